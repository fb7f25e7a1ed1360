"""Pairs and texts from a table in any format."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from spacy_sts.errors import InputError
from spacy_sts.support.storage import PathLike
from spacy_sts.tables.columns import (
    Clue,
    Column,
    Layout,
    NoLayoutError,
    Wanted,
    column_index,
    further_matches,
    header_layout,
)
from spacy_sts.tables.delimited import is_delimited, read_delimited
from spacy_sts.tables.delimited_writer import Form
from spacy_sts.tables.json_rows import json_format, read_json
from spacy_sts.tables.names import GOLD_NAMES, ID_NAMES, PAIR_NAMES, TEXT_NAMES
from spacy_sts.tables.parquet import read_parquet
from spacy_sts.tables.rows import HEAD_ROWS, Row, as_text, is_blank
from spacy_sts.tables.source import DEFAULT_ENCODING, Source, table_format
from spacy_sts.tables.workbook import ERROR_VALUES, ErrorValue, read_workbook

Check = Callable[[str], object]
"""May refuse a text, with an ``InputError``."""

_UNITS = {"json": "item", "parquet": "row"}


class PairRow(NamedTuple):
    """Two texts, ``""`` if missing or refused; the gold cell as it is; and the whole row."""

    a: str
    b: str
    label: object
    row: Row

    @property
    def line(self) -> int:
        return self.row.line

    @property
    def has_empty_text(self) -> bool:
        return is_blank(self.a) or is_blank(self.b)


class TextRow(NamedTuple):
    """An id; a text, ``""`` if it is missing or refused; and the whole row.

    The id is the id column's cell as text, or else the row's or the line's number, from 1.
    """

    id: str | int
    text: str
    row: Row


class Table:
    """An open table, whose rows can be read once. Its attributes outlast its file.

    Attributes:
        name: The file's name, for messages.
        format: One of ``FORMATS``.
        header: The column names, if there are any. In JSON they grow as rows are read.
        form: How a CSV or TSV file is written.
        schema: A Parquet file's.
        widest: The most cells in a row so far.
        keep_going: Whether a refused row is given with its ``error``, rather than raised.
        refused: How many such rows there have been.
        first_refusal: Where the first was, and why.
    """

    def __init__(
        self,
        source: Source,
        wanted: Wanted,
        *,
        format: str | None = None,
        sheet: str | None = None,
        check: Check = str,
        keep_going: bool = False,
        lists: bool = False,
    ) -> None:
        self.name, self.close = source.name, source.stack.close
        self.keep_going, self.refused, self.first_refusal = keep_going, 0, ""
        self._wanted, self._check, self._lists = wanted, check, lists
        self.header: list[str] | None = None
        self.form = Form()
        self.schema: Any = None
        self.widest = 0
        stated = table_format(source.name, format)
        self.format = _recognised(source, wanted, stated)
        try:
            self.layout, self._rows = self._open(source, sheet)
        except NoLayoutError as error:
            if stated is None and wanted.count == 1:
                raise InputError(f"{error} If each line is a text: --format lines.") from None
            raise

    @property
    def is_json(self) -> bool:
        return self.format in ("json", "jsonl")

    def where(self, line: int) -> str:
        """The start of a message about a row."""
        return f"{self.name}, {_UNITS.get(self.format, 'line')} {line}"

    def refuse(self, row: Row, cause: str) -> Row:
        """Raise an error that names the row; or, with ``keep_going``, mark and count it."""
        message = f"{self.where(row.line)}: {cause}"
        if not self.keep_going:
            raise RowError(message)
        self.first_refusal = self.first_refusal or message
        self.refused += 1
        return row._replace(error=cause)

    def index_of(self, column: Column, option: str) -> int:
        """The index of a further column, which the user named with ``option``."""
        line = self.layout.header.line if self.layout.header else 1
        positions = [f"column {i + 1}" for i in range(self.layout.width)]
        return column_index(Row(line, self.header or positions), _column(column), self.name, option)

    def further_column(self, usual_names: Sequence[str]) -> int | None:
        """The index of the first of these names that the table has, other than as a text's."""
        found = further_matches(Row(1, self.header or ()), usual_names, self.layout.texts)
        return found[0][0] if found else None

    def records(self) -> Iterator[tuple[list[str], object, Row]]:
        """Each row's texts, its gold or id cell, and the row itself."""
        for row in self._rows:
            if self.is_json and self.header and len(self.header) > self.layout.width:
                self.layout = header_layout(Row(row.line, self.header), self._wanted, self.name)
            self.widest = max(self.widest, len(row.cells))
            try:
                texts = self._texts(row)
            except InputError as error:
                texts, row = [""] * self._wanted.count, self.refuse(row, str(error))
            yield texts, row.cell(self.layout.extra), row

    def _texts(self, row: Row) -> list[str]:
        if row.error:
            raise InputError(row.error)
        cells = list(map(row.cell, self.layout.texts))
        if self._lists and isinstance(cells[-1], list):
            # The passages of a source become its paragraphs.
            cells[-1] = "\n\n".join(map(_text, cells[-1]))
        texts = list(map(_text, cells))
        # Saved as CSV, a spreadsheet's errors are mere text, and would match each other.
        if ERROR_VALUES.issuperset(texts):
            return [""] * len(texts)
        for text in texts:
            self._check(text)
        return texts

    def _open(self, source: Source, sheet: str | None) -> tuple[Layout, Iterator[Row]]:
        rows: Iterator[Row]
        if self.format in ("csv", "tsv", "xlsx"):
            if self.format == "xlsx":
                layout, rows = read_workbook(source, self._wanted, sheet)
            else:
                tabs = self.format == "tsv"
                layout, rows, self.form = read_delimited(source, self._wanted, tabs_expected=tabs)
            if (header := layout.header) is None:
                return layout, rows
            self.header = [as_text(cell) for cell in header.cells]
            return layout, (row for row in rows if row.line > header.line)
        if self.format == "lines":
            if self._wanted.count > 1 or self._wanted.texts:
                raise InputError(f"With a text a line, {self.name} has no columns to choose from.")
            self.header = ["text"]
            lines = enumerate(source.lines, start=1)
            rows = (Row(number, [line.rstrip("\r\n")]) for number, line in lines if line.strip())
            return Layout(Row(1, self.header), 1, (0,), None, Clue.TEXTS), rows
        if self.format == "parquet":
            self.schema, rows = read_parquet(source)
            self.header = self.schema.names
        else:
            self.header = []
            rows = read_json(source, self.header, is_array=self.format == "json")
        if not (head := list(islice(rows, HEAD_ROWS))):
            raise InputError(f"{self.name} is empty.")
        layout = header_layout(Row(head[0].line, self.header or ()), self._wanted, self.name)
        return layout, chain(head, rows)


class RowError(InputError):
    """A row that ``keep_going`` would have gone past."""


class IdError(InputError):
    """An id that is empty or repeated."""


class PairTable(Table):
    """An open table of pairs: iterate over it, once."""

    def __iter__(self) -> Iterator[PairRow]:
        return (PairRow(a, b, label, row) for (a, b), label, row in self.records())


class TextTable(Table):
    """An open table of texts with unique ids: iterate over it, once."""

    def __iter__(self) -> Iterator[TextRow]:
        seen: dict[str, int] = {}
        for number, ((text,), cell, row) in enumerate(self.records(), start=1):
            if self.layout.extra is None:
                yield TextRow(row.line if self.format == "lines" else number, text, row)
                continue
            # A separator that split a cell has moved those after it.
            moved = row.error and self.layout.extra and len(row.cells) > self.layout.width
            key = self.where(row.line) if moved else as_text(cell)
            if is_blank(key) or key in seen:
                unit = _UNITS.get(self.format, "line")
                cause = f"{key!r} is also on {unit} {seen[key]}" if key in seen else "is empty"
                fix = "Give each text its own id."
                raise IdError(f"{self.where(row.line)}: the id {cause}. {fix}")
            seen[key] = row.line
            yield TextRow(key, text, row)


@contextmanager
def open_pairs(
    path: PathLike,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    labels: bool = False,
    usual_names: Sequence[tuple[str, str]] = PAIR_NAMES,
    **options: Any,
) -> Iterator[PairTable]:
    """Open a table of pairs, to be read a row at a time.

    The options are those of ``read_pairs`` and ``Table``, and ``columns`` may also be one string,
    such as ``"left,right,3"``. With ``labels`` it looks for a gold column too.
    """
    given = _columns(columns, (2, 3), "two different text columns and perhaps a score column")
    gold = given[2] if len(given) == 3 else None
    wanted = Wanted(usual_names, GOLD_NAMES if labels else (), given[:2], gold, header)
    with ExitStack() as stack:
        yield PairTable(Source(path, encoding, stack), wanted, **options)


@contextmanager
def open_texts(
    path: PathLike,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    usual_names: Sequence[tuple[str]] = TEXT_NAMES,
    **options: Any,
) -> Iterator[TextTable]:
    """Open a table of texts, or a file with a text a line. ``columns`` are the text's and the id's.

    The other options are those of ``open_pairs``.
    """
    given = _columns(columns, (1, 2), "the texts' column and perhaps the ids'")
    wanted = Wanted(usual_names, ID_NAMES, given[:1], given[1] if given[1:] else None, header)
    with ExitStack() as stack:
        yield TextTable(Source(path, encoding, stack), wanted, **options)


@contextmanager
def open_records(
    path: PathLike,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    **options: Any,
) -> Iterator[Table]:
    """Open a table whose ``records`` give any number of text columns; by default its usual one."""
    given = _columns(columns, range(1, sys.maxsize), "text columns")
    usual_names = [name * max(len(given), 1) for name in TEXT_NAMES]
    with ExitStack() as stack:
        wanted = Wanted(usual_names, (), given, None, header)
        yield Table(Source(path, encoding, stack), wanted, **options)


def _recognised(source: Source, wanted: Wanted, stated: str | None) -> str:
    if stated in (None, "json", "jsonl") and (found := json_format(source, stated)):
        return found
    if stated:
        return stated
    return "csv" if wanted.count > 1 or wanted.texts or is_delimited(source, wanted) else "lines"


def _text(cell: object) -> str:
    if isinstance(cell, list | dict | bytes):
        raise InputError("expected a text, not a list, an object or bytes.")
    missing = isinstance(cell, ErrorValue) or (isinstance(cell, float) and not math.isfinite(cell))
    return "" if missing else as_text(cell)


def _columns(columns: Sequence[Column] | None, counts: Sequence[int], what: str) -> list[Column]:
    listed = columns.split(",") if columns and isinstance(columns, str) else columns or ()
    given = [_column(column) for column in listed]
    repeated = len(set(given)) < len(given) and counts[0] > 1
    if given and (len(given) not in counts or repeated):
        raise InputError(f"Expected {what}, not {columns!r}.")
    return given


def _column(column: Column) -> Column:
    """A command line gives positions as text."""
    return int(column) if isinstance(column, str) and column.strip().isdecimal() else column
