"""Pairs and texts from a table in any format."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import NamedTuple

from spacy_sts.errors import InputError
from spacy_sts.support.storage import PathLike
from spacy_sts.tables import names
from spacy_sts.tables.columns import Column, Wanted, column_index, header_layout
from spacy_sts.tables.delimited import read_delimited
from spacy_sts.tables.json_lines import read_json_lines
from spacy_sts.tables.rows import HEAD_ROWS, Row, as_text, at_line, is_blank, line_error
from spacy_sts.tables.source import DEFAULT_ENCODING, Source, table_format
from spacy_sts.tables.workbook import read_workbook

Check = Callable[[str], object]
"""May refuse a text. The error then names its line."""


class PairRow(NamedTuple):
    """Two texts, ``""`` where one is missing; the gold cell as it is; and the whole row."""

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
    """A text and its id: the id column's cell as text, or else its number, counted from 1."""

    id: str | int
    text: str


class Table:
    """An open table, whose rows can be read once.

    Attributes:
        name: The file's name, for messages.
        header: The column names, if there are any. In JSON Lines they grow as rows are read.
    """

    def __init__(
        self, source: Source, wanted: Wanted, kind: str | None, sheet: str | None, check: Check
    ) -> None:
        self._check = check
        self.name = source.name
        self._wanted = wanted
        self.header: list[str] | None = None
        if kind != "xlsx" and "".join(source.lines[:5]).lstrip().startswith(('{"', "{ ", "[{")):
            kind = kind or "jsonl"
        self.is_json, self.is_workbook = kind == "jsonl", kind == "xlsx"
        if self.is_json:
            self.header = []
            rows = read_json_lines(source, self.header)
            if not (head := list(islice(rows, HEAD_ROWS))):
                raise InputError(f"{self.name} is empty.")
            self.layout = header_layout(Row(head[0].line, self.header), wanted, self.name)
            self._rows: Iterator[Row] = chain(head, rows)
            return
        if self.is_workbook:
            self.layout, self._rows = read_workbook(source, wanted, sheet)
        else:
            self.layout, self._rows = read_delimited(source, wanted, tabs_expected=kind == "tsv")
        if (header := self.layout.header) is not None:
            self.header = [as_text(cell) for cell in header.cells]
            self._rows = (row for row in self._rows if row.line > header.line)

    def index_of(self, column: Column, option: str) -> int:
        """The index of a further column, which the user named with ``option``."""
        line = self.layout.header.line if self.layout.header else 1
        positions = [f"column {i + 1}" for i in range(self.layout.width)]
        return column_index(Row(line, self.header or positions), _column(column), self.name, option)

    def records(self) -> Iterator[tuple[list[str], object, Row]]:
        """Each row's texts, its gold or id cell, and the row itself."""
        for row in self._rows:
            if self.is_json and self.header and len(self.header) > self.layout.width:
                self.layout = header_layout(Row(row.line, self.header), self._wanted, self.name)
            cells = [row.cell(index) for index in self.layout.texts]
            if any(isinstance(cell, list | dict) for cell in cells):
                raise line_error(self.name, row.line, "expected a text, not a list or an object.")
            texts = list(map(as_text, cells))
            with at_line(self.name, row.line):
                for text in texts:
                    self._check(text)
            yield texts, row.cell(self.layout.extra), row


class PairTable(Table):
    """An open table of pairs: iterate over it, once."""

    def __iter__(self) -> Iterator[PairRow]:
        return (PairRow(a, b, label, row) for (a, b), label, row in self.records())


@contextmanager
def open_pairs(
    path: PathLike,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    sheet: str | None = None,
    format: str | None = None,
    labels: bool = False,
    check: Check = str,
) -> Iterator[PairTable]:
    """Open a table of pairs, to be read a row at a time.

    The options are those of ``read_pairs``, and ``columns`` may also be one string, such as
    ``"left,right,3"``. With ``labels`` it looks for a gold column too.
    """
    listed = columns.split(",") if isinstance(columns, str) else columns or ()
    given = [_column(column) for column in listed]
    if len(given) not in (0, 2, 3) or len(set(given)) < len(given):
        raise InputError(
            f"Expected two different text columns and perhaps a score column, not {columns!r}."
        )
    gold = given[2] if len(given) == 3 else None
    wanted = Wanted(names.PAIR_NAMES, names.GOLD_NAMES if labels else (), given[:2], gold, header)
    with ExitStack() as stack:
        source = Source(path, encoding, stack)
        yield PairTable(source, wanted, table_format(path, format), sheet, check)


def read_texts(
    path: PathLike,
    *,
    text_column: Column | None = None,
    id_column: Column | None = None,
    encoding: str = DEFAULT_ENCODING,
    header: bool | None = None,
    sheet: str | None = None,
    format: str | None = None,
    check: Check = str,
) -> Iterator[TextRow]:
    """Texts with unique ids, from a table or from a text a line.

    The input is a table if its extension or ``format`` says so, or a column is named. Otherwise
    each line that is not blank is a text, and its line number is its id. The other options are
    those of ``open_pairs``.
    """
    kind = table_format(path, format)
    with ExitStack() as stack:
        source = Source(path, encoding, stack)
        if kind is None and text_column is None and id_column is None and not header:
            for number, line in enumerate(source.lines, start=1):
                if line.strip():
                    with at_line(source.name, number):
                        check(text := line.rstrip("\r\n"))
                    yield TextRow(number, text)
            return
        texts = [] if text_column is None else [_column(text_column)]
        ids = None if id_column is None else _column(id_column)
        wanted = Wanted(names.TEXT_NAMES, names.ID_NAMES, texts, ids, header)
        yield from _identified(Table(source, wanted, kind, sheet, check))


def _column(column: Column) -> Column:
    """A command line gives positions as text."""
    return int(column) if isinstance(column, str) and column.strip().isdecimal() else column


def _identified(table: Table) -> Iterator[TextRow]:
    lines: dict[str, int] = {}
    for number, ((text,), cell, row) in enumerate(table.records(), start=1):
        if table.layout.extra is None:
            yield TextRow(number, text)
            continue
        key = as_text(cell)
        if is_blank(key) or key in lines:
            cause = f"{key!r} is also on line {lines[key]}" if key in lines else "is empty"
            raise line_error(table.name, row.line, f"the id {cause}. Give each text its own id.")
        lines[key] = row.line
        yield TextRow(key, text)
