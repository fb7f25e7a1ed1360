"""What ``search``, ``link`` and ``dedup`` share: reading texts, and indexing them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from spacy_sts.api.table_scoring import DECIMALS, describe_conflicts
from spacy_sts.cli import options as shared
from spacy_sts.cli import output
from spacy_sts.errors import InputError
from spacy_sts.index import Index, Match
from spacy_sts.index.entries import Id
from spacy_sts.tables import Table, TextRow, open_records, open_texts
from spacy_sts.tables.reader import IdError
from spacy_sts.text.checks import check_text

TEXTS = "a table, or a text a line; - for standard input"


def add_least(parser: ArgumentParser, name: str, most: int, default: float) -> None:
    parser.add_argument(
        f"--min-{name}",
        type=float,
        default=default,
        metavar=name.upper(),
        help=f"from 0 to {most} (default: %(default)g)",
    )


def add_texts(parser: ArgumentParser) -> None:
    shared.add_table(parser, "TEXT[,ID]")
    parser.add_argument(
        "--record-columns", metavar="COLUMNS", help="compare these columns together, as one text"
    )


def read_texts(options: Namespace) -> tuple[Table, list[TextRow]]:
    if options.record_columns:
        if options.columns:
            options.misuse("give --columns or --record-columns, not both")
        return read_records(options, options.input, options.record_columns, "--record-columns")
    joining = f"To compare several columns, use --record-columns {options.columns}"
    commas = (options.columns or "").count(",")
    if commas > 1:
        options.misuse(f"--columns takes the texts' column and perhaps the ids'. {joining}")
    try:
        with open_texts(options.input, **shared.table_options(options)) as table:
            rows = list(table)
    except IdError as error:
        raise InputError(f"{error} {joining}.") if commas else error from None
    if commas and 2 * sum(" " in str(row.id).strip() for row in rows) > len(rows):
        output.say(f"warning: the second of --columns is the id, and is not compared. {joining}.")
    return table, _with_warning(table, rows)


def read_records(
    options: Namespace, path: str, columns: str | None, option: str = "--columns"
) -> tuple[Table, list[TextRow]]:
    """The columns of each row as one text, with the row's number as its id."""
    rows = []
    reading: dict[str, Any] = {**shared.table_options(options), "columns": columns}
    with ExitStack() as stack:
        try:
            table = stack.enter_context(open_records(path, **reading))
        except InputError as error:
            raise InputError(str(error).replace("--columns", option)) from None
        for number, (cells, _, row) in enumerate(table.records(), 1):
            text = " ".join(filter(str.strip, cells))
            try:
                check_text(text)
            except InputError as error:
                text, row = "", table.refuse(row, str(error))
            rows.append(TextRow(row.line if table.format == "lines" else number, text, row))
    return table, _with_warning(table, rows)


def _with_warning(table: Table, rows: list[TextRow]) -> list[TextRow]:
    if empty := [row.line for _, text, row in rows if not (text.strip() or row.error)]:
        found = output.counted(len(empty), "empty text")
        output.say(f"warning: {found} will match nothing; the first is {table.where(empty[0])}.")
    return rows


@contextmanager
def open_workers(options: Namespace) -> Iterator[dict[str, Any]]:
    """The arguments that say where an index does its work."""
    with shared.open_cluster(options.scheduler) as executor:
        yield {"n_process": options.jobs, "executor": executor, "progress": output.shows_progress()}


def build(options: Namespace, rows: Sequence[TextRow], workers: Mapping[str, Any]) -> Index:
    texts: dict[Id, str] = {key: text for key, text, row in rows if not row.error}
    return Index(shared.load_pipeline(options), texts.values(), ids=texts.keys(), **workers)


def match_cells(match: Match) -> dict[str, object]:
    return {
        "sts_relevance": round(match.relevance, DECIMALS),
        "sts_score": round(match.score, DECIMALS),
        "sts_verdict": match.verdict,
        "sts_conflicts": describe_conflicts(match.conflicts),
        "sts_unchecked": "; ".join(match.unchecked),
    }
