"""The options that several commands share, and what they open."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from spacy.language import Language

from spacy_sts.api.loading import load
from spacy_sts.errors import StsError, missing_extra
from spacy_sts.model.model import DEFAULT_MODEL, SHIPPED_MODELS
from spacy_sts.tables import DEFAULT_ENCODING, FORMATS, Output
from spacy_sts.text.checks import check_text

MODEL_CHOICES = f"{', '.join(SHIPPED_MODELS)} or a model's folder"
PAIR_COLUMNS = "A,B[,SCORE]"


def add_model(
    parser: ArgumentParser, purpose: str = f"{MODEL_CHOICES} (default: {DEFAULT_MODEL})"
) -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", metavar="NAME", help=purpose)
    group.add_argument(
        "--pipeline", metavar="NAME", help="a spaCy pipeline to use in place of the bundled one"
    )
    group.add_argument("--device", help="where an encoder runs, such as cuda:0 (default: cpu)")


def load_pipeline(options: Namespace) -> Language:
    model = DEFAULT_MODEL if options.model is None else options.model
    return load(model, pipeline=options.pipeline, device=options.device)


def add_table(parser: ArgumentParser, columns: str, *, labels: bool = False) -> None:
    """A command without labels may go past a refused row; figures would be skewed by that."""
    group = parser.add_argument_group("reading tables")
    group.add_argument(
        "--columns", metavar=columns, help="names, or positions from 1 (default: their usual names)"
    )
    if labels:
        group.add_argument(
            "--scale",
            nargs=2,
            type=float,
            default=(0, 5),
            metavar=("LOW", "HIGH"),
            help="the lowest and highest label (default: 0 5)",
        )
    else:
        group.add_argument(
            "--keep-going",
            action="store_true",
            help="go past a row that is refused: give it no results, and say why in sts_error",
        )
    group.add_argument("--encoding", default=DEFAULT_ENCODING, help="(default: UTF-8)")
    group.add_argument("--header", action=BooleanOptionalAction, help="whether there is a header")
    group.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    group.add_argument("--format", choices=FORMATS, help="(default: by the file's extension)")


def table_options(options: Namespace) -> dict[str, Any]:
    """The arguments of ``open_pairs`` and ``open_texts``."""
    names = "columns", "encoding", "header", "sheet", "format", "keep_going"
    return {
        "check": check_text,
        **{name: getattr(options, name) for name in names if name in options},
    }


def _separator(value: str) -> str:
    if (separator := "\t" if value in ("tab", "\\t") else value) not in (",", ";", "|", "\t"):
        raise ArgumentTypeError(f"expected ',', ';', '|' or tab, not {value!r}")
    return separator


def add_output(parser: ArgumentParser, purpose: str = "(default: CSV on standard output)") -> None:
    group = parser.add_argument_group("writing tables")
    group.add_argument("--output", metavar="FILE", help=purpose)
    group.add_argument("--output-format", choices=FORMATS, help="(default: by the extension)")
    group.add_argument(
        "--output-separator", type=_separator, metavar="MARK", help="for CSV: ',', ';', '|' or tab"
    )
    group.add_argument(
        "--output-decimal", choices=(".", ","), metavar="MARK", help="for CSV: '.' or ','"
    )
    group.add_argument(
        "--output-bom",
        action=BooleanOptionalAction,
        help="for CSV: a byte-order mark, by which Excel knows UTF-8",
    )
    group.add_argument(
        "--output-raw",
        action="store_true",
        help="for CSV: no apostrophe before text that a spreadsheet would run as a formula",
    )


def output_of(options: Namespace) -> Output:
    """The first argument of ``write_table`` and ``write_rows``."""
    return Output(
        options.output,
        options.output_format,
        options.output_separator,
        options.output_bom,
        options.output_decimal,
        options.output_raw,
    )


def _jobs(value: str) -> int:
    if value != "-1" and not (value.isdecimal() and int(value)):
        raise ArgumentTypeError(f"expected 1 or more, or -1 for one a core, not {value!r}")
    return int(value)


def add_workers(parser: ArgumentParser, default: int | None = 1) -> None:
    usual = default or "one a core for a large file"
    group = parser.add_argument_group("workers").add_mutually_exclusive_group()
    group.add_argument(
        "--jobs",
        type=_jobs,
        default=default,
        metavar="N",
        help=f"local processes; -1 for one a core (default: {usual})",
    )
    group.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster's scheduler")


@contextmanager
def open_cluster(address: str | None) -> Iterator[Executor | None]:
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error
    try:
        client: Any = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise StsError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    try:
        with client:
            yield client.get_executor()
    except KilledWorker as error:
        raise StsError("The cluster's workers keep dying; they may lack memory.") from error
    except CancelledError as error:
        raise StsError(f"The scheduler at {address} is gone, or cancelled the work.") from error
