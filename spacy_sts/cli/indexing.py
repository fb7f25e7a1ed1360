"""What ``search``, ``link`` and ``dedup`` share: reading texts, and indexing them."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

from spacy_sts.api.table_scoring import DECIMALS, describe_conflicts
from spacy_sts.cli import options as shared
from spacy_sts.cli import output
from spacy_sts.errors import InputError
from spacy_sts.index import Index, Match
from spacy_sts.index.entries import Id
from spacy_sts.index.inputs import Given, check_given, item_of
from spacy_sts.support.runtime import usable_threads
from spacy_sts.tables import Table, open_records, open_texts
from spacy_sts.tables.names import name_key
from spacy_sts.tables.reader import IdError
from spacy_sts.tables.rows import Row, as_text

TEXTS = "a table, or a text a line; - for standard input"
COLUMN_RESULTS = "sts_agreed", "sts_differed"
_FEW_ROWS = 2000
"""They take no longer than starting processes would."""


class GivenRow(NamedTuple):
    id: Id
    text: str
    row: Row
    given: Given
    """The text, or the record that it is joined from."""


def add_least(parser: ArgumentParser, name: str, most: int, meaning: str) -> None:
    parser.add_argument(
        f"--min-{name}", type=float, metavar=name.upper(), help=f"from 0 to {most}: {meaning}"
    )


def add_texts(parser: ArgumentParser) -> None:
    shared.add_table(parser, "TEXT[,ID]")
    parser.add_argument(
        "--record-columns", metavar="COLUMNS", help="compare these columns, one by one"
    )


def read_texts(options: Namespace) -> tuple[Table, list[GivenRow]]:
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
            rows = [GivenRow(*each, each.text) for each in table]
    except IdError as error:
        raise InputError(f"{error} {joining}.") if commas else error from None
    if commas and 2 * sum(" " in str(row.id).strip() for row in rows) > len(rows):
        output.say(f"warning: the second of --columns is the id, and is not compared. {joining}.")
    return table, _with_warning(table, rows)


def read_records(
    options: Namespace, path: str, columns: str | None, option: str = "--columns"
) -> tuple[Table, list[GivenRow]]:
    """Each row's columns as a record, or its one column as a text. Ids are row numbers."""
    rows = []
    reading: dict[str, Any] = {**shared.table_options(options), "columns": columns}
    with ExitStack() as stack:
        try:
            table = stack.enter_context(open_records(path, **reading))
        except InputError as error:
            raise InputError(str(error).replace("--columns", option)) from None
        for number, (cells, _, row) in enumerate(table.records(), 1):
            names = _column_names(table)
            try:
                given = check_given(dict(zip(names, cells, strict=True)) if cells[1:] else cells[0])
            except InputError as error:
                given, row = "", table.refuse(row, str(error))
            key = row.line if table.format == "lines" else number
            rows.append(GivenRow(key, item_of(given).text, row, given))
    return table, _with_warning(table, rows)


def _column_names(table: Table) -> list[str]:
    names = [as_text(Row(0, table.header or ()).cell(i)).strip() for i in table.layout.texts]
    return [
        name if name and names.count(name) == 1 else f"column_{i + 1}"
        for name, i in zip(names, table.layout.texts, strict=True)
    ]


def paired(queries: Sequence[GivenRow], columns: Sequence[str]) -> list[Given]:
    """Columns go together by name or else in order. Where their numbers differ, they are joined."""

    def fitted(row: GivenRow) -> Given:
        if not isinstance(row.given, Mapping) or len(row.given) != len(columns):
            return row.text
        ours = {name_key(name): cell for name, cell in row.given.items()}
        named = {name: ours.pop(name_key(name)) for name in columns if name_key(name) in ours}
        rest = iter(ours.values())
        return {name: named[name] if name in named else next(rest, "") for name in columns}

    return list(map(fitted, queries))


def _with_warning(table: Table, rows: list[GivenRow]) -> list[GivenRow]:
    if empty := [row.line for _, text, row, _ in rows if not (text.strip() or row.error)]:
        found = output.counted(len(empty), "empty text")
        output.say(f"warning: {found} will match nothing; the first is {table.where(empty[0])}.")
    return rows


@contextmanager
def open_workers(options: Namespace, rows: int = 0) -> Iterator[dict[str, Any]]:
    """The arguments that say where an index does its work."""
    jobs = options.jobs or (usable_threads() if rows > _FEW_ROWS and not options.scheduler else 1)
    with shared.open_cluster(options.scheduler) as executor:
        yield {"n_process": jobs, "executor": executor, "progress": output.shows_progress()}


def build(options: Namespace, rows: Sequence[GivenRow], workers: Mapping[str, Any]) -> Index:
    texts = {key: given for key, _, row, given in rows if not row.error}
    return Index(shared.load_pipeline(options), texts.values(), ids=texts.keys(), **workers)


def match_cells(match: Match) -> dict[str, object]:
    return {
        "sts_relevance": round(match.relevance, DECIMALS),
        "sts_score": round(match.score, DECIMALS),
        "sts_verdict": match.verdict,
        "sts_conflicts": describe_conflicts(match.conflicts),
        "sts_unchecked": "; ".join(match.unchecked),
        "sts_same": round(match.same, DECIMALS),
        "sts_confidence": round(match.confidence, DECIMALS),
        "sts_agreed": "; ".join(match.agreed),
        "sts_differed": "; ".join(match.differed),
    }
