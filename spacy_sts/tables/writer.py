"""Writing a table's rows again, with added columns, in any format."""

import csv
import io
import json
import os
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

from spacy_sts.errors import InputError, StorageError
from spacy_sts.support.storage import PathLike, replacing_file
from spacy_sts.tables.reader import PairRow, Table
from spacy_sts.tables.rows import Row, as_text, line_error
from spacy_sts.tables.source import FORMATS, STANDARD_STREAM, table_format
from spacy_sts.tables.workbook import SheetWriter

_WriteCells = Callable[[Sequence[object]], None]


class TableWriter:
    """Writes rows of one table, each with the values of the added columns.

    Attributes:
        added: The added columns' names. One that the table has already gets a number:
            ``sts_score_2``.
    """

    def __init__(self, table: Table, added: Sequence[str]) -> None:
        self.added = _unique(added, table.header or ())
        self._table = table

    def write(self, pair: PairRow, values: Sequence[object]) -> None:
        """Write a row; a value of ``None`` is an empty cell, or ``null``."""
        if len(values) != len(self.added):
            raise ValueError(f"Expected a value for each of {self.added}, not {values!r}.")
        # NumPy's scalars are not all Python numbers.
        plain = [value.item() if hasattr(value, "item") else value for value in values]
        with self._reporting(pair.line):
            self._write(pair.row, plain)

    def finish(self) -> None:
        """Write whatever had to wait for the last row."""

    def _write(self, row: Row, values: Sequence[object]) -> None:
        raise NotImplementedError

    @contextmanager
    def _reporting(self, line: int) -> Iterator[None]:
        try:
            yield
        except (ValueError, csv.Error) as error:
            cause = f"cannot write this row: {error}. Change it, or choose another output format."
            raise line_error(self._table.name, line, cause) from None


class _GridWriter(TableWriter):
    """CSV, TSV or .xlsx."""

    def __init__(self, table: Table, added: Sequence[str], write_cells: _WriteCells) -> None:
        super().__init__(table, added)
        self._write_cells = write_cells
        if table.header is not None and table.layout.header is not None:
            with self._reporting(table.layout.header.line):
                write_cells([*table.header, *self.added])

    def _write(self, row: Row, values: Sequence[object]) -> None:
        # The added cells stay under their names: a long row's surplus follows them.
        width = self._table.layout.width
        self._write_cells([*map(row.cell, range(width)), *values, *row.cells[width:]])


class _DeferredGridWriter(TableWriter):
    """A grid from JSON Lines, whose last line may still bring a new column."""

    def __init__(
        self, table: Table, added: Sequence[str], write_cells: _WriteCells, waiting: IO[str]
    ) -> None:
        super().__init__(table, added)
        self._write_cells = write_cells
        self._waiting = waiting

    def _write(self, row: Row, values: Sequence[object]) -> None:
        self._waiting.write(json.dumps([row.line, row.cells, values]) + "\n")

    def finish(self) -> None:
        grid = _GridWriter(self._table, self.added, self._write_cells)
        self._waiting.seek(0)
        for line, cells, values in map(json.loads, self._waiting):
            with self._reporting(line):
                grid._write(Row(line, cells), values)


class _JsonLinesWriter(TableWriter):
    def __init__(self, table: Table, added: Sequence[str], file: IO[bytes]) -> None:
        super().__init__(table, added)
        self._file = file
        self._keys: list[str] = []

    def _write(self, row: Row, values: Sequence[object]) -> None:
        # A JSON line is extended as written, so that its numbers and escapes stay as they are.
        record = row.json or _dumps(dict(zip(self._keys_for(row), row.cells, strict=False)))
        names = _unique(self.added, self._table.header or ())
        additions = _dumps(dict(zip(names, values, strict=True)))
        members = [text for text in (record[1:-1], additions[1:-1]) if text.strip()]
        self._file.write(f"{{{', '.join(members)}}}\n".encode())

    def _keys_for(self, row: Row) -> list[str]:
        if len(self._keys) < len(row.cells):
            header = self._table.header or []
            padded = [*header, *[""] * (len(row.cells) - len(header))]
            names = [name if name.strip() else f"column_{i}" for i, name in enumerate(padded, 1)]
            self._keys = _unique(names, self.added)
        return self._keys


@contextmanager
def write_table(
    path: PathLike | None, table: Table, added: Sequence[str], *, format: str | None = None
) -> Iterator[TableWriter]:
    """Write rows of ``table`` with further columns, in UTF-8.

    Args:
        path: A file, which appears only once the block has succeeded; or ``-`` or ``None`` for
            standard output.
        table: The open table that the rows come from.
        added: The names of the further columns.
        format: One of ``FORMATS``; by default the file's extension, or CSV on standard output.
    """
    path = STANDARD_STREAM if path is None else path
    to_stdout = os.fspath(path) == STANDARD_STREAM
    kind = table_format(path, format) or ("csv" if to_stdout else None)
    if kind is None:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(
            f"Cannot tell which format to write {path} in: end it in one of {endings}."
        )
    _check_in_place(path, table)
    with ExitStack() as stack:
        if to_stdout:
            sys.stdout.flush()
        scratch = None if to_stdout else stack.enter_context(replacing_file(path))
        file = stack.enter_context(scratch.open("wb")) if scratch else sys.stdout.buffer
        sheet = stack.enter_context(closing(SheetWriter())) if kind == "xlsx" else None
        write_cells = sheet.write if sheet else delimited_writer(file, kind)
        writer: TableWriter
        if kind == "jsonl":
            writer = _JsonLinesWriter(table, added, file)
        elif table.is_json:
            waiting = stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii"))
            writer = _DeferredGridWriter(table, added, write_cells, waiting)
        else:
            writer = _GridWriter(table, added, write_cells)
        yield writer
        writer.finish()
        if sheet:
            sheet.save(file)
        file.flush()


def _check_in_place(path: PathLike, table: Table) -> None:
    """The output may replace its own input, unless that holds more than the table."""
    if not (Path(path).exists() and Path(table.name).exists() and Path(path).samefile(table.name)):
        return
    if table.is_workbook:
        lost = "its formulas, styles and any other sheets"
    elif not table.is_json and table.layout.header and table.layout.header.line > 1:
        lost = "what is above its header"
    else:
        return
    raise StorageError(f"Replacing {path} would lose {lost}. Give the output another name.")


def delimited_writer(file: IO[bytes], kind: str) -> _WriteCells:
    def write_cells(cells: Sequence[object]) -> None:
        # Before Python 3.13, csv quotes a carriage return only if lines end in one.
        line = io.StringIO()
        csv.writer(line, delimiter="\t" if kind == "tsv" else ",").writerow(map(as_text, cells))
        file.write(line.getvalue().removesuffix("\r\n").encode() + b"\n")

    return write_cells


def _dumps(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, default=as_text)


def _unique(names: Iterable[str], taken: Collection[str]) -> list[str]:
    unique: list[str] = []
    for name in names:
        numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
        unique.append(next(each for each in numbered if each not in taken and each not in unique))
    return unique
