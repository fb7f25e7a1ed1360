"""Writing rows in any format: a table's own again, with added columns, or new ones."""

import gzip
import os
import pickle
import sys
import tempfile
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from csv import Error as CsvError
from dataclasses import dataclass, replace
from itertools import count, islice, zip_longest
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any, cast

from spacy_sts.errors import InputError, StorageError
from spacy_sts.support.storage import PathLike, replacing_file
from spacy_sts.tables.delimited_writer import DelimitedWriter, Form, Verbatim
from spacy_sts.tables.parquet import (
    BATCH_ROWS,
    INDEX_COLUMN,
    ArrowCell,
    arrow,
    gathered,
    pandas_index,
    write_parquet,
)
from spacy_sts.tables.reader import Table
from spacy_sts.tables.rows import Row, as_json, as_text
from spacy_sts.tables.source import STANDARD_STREAM, TABLE_FORMATS, is_compressed, table_format
from spacy_sts.tables.workbook import sheet_writer

ERROR_COLUMN = "sts_error"

_Cells = Sequence[object]


@dataclass(frozen=True)
class Output:
    """Where and how to write. ``None`` leaves a choice to the file's name, or to what it replaces.

    Attributes:
        path: A file, which appears only when it is complete; ``-`` or ``None`` is standard output.
        format: One of ``FORMATS``; by default the file's extension, or CSV on standard output.
        separator, bom, decimal: For CSV and TSV.
        raw: For those too: whether text that a spreadsheet would run goes without an apostrophe.
    """

    path: PathLike | None = None
    format: str | None = None
    separator: str | None = None
    bom: bool | None = None
    decimal: str | None = None
    raw: bool = False


class TableWriter:
    """Writes rows, each with the values of the added columns."""

    def __init__(
        self, kind: str, table: Table | None, added: Sequence[str], right: Table | None
    ) -> None:
        self._kind, self._table, self._right, self._given = kind, table, right, added
        self._notes_errors = table is not None and table.keep_going
        theirs = _names(right.header or [], max(right.widest, right.layout.width)) if right else []
        self._right_names = [f"right_{name.strip()}" for name in theirs]
        self._wanted = [*self._right_names, *added, *[ERROR_COLUMN] * self._notes_errors]

    @property
    def added(self) -> list[str]:
        """The right table's columns, the given ones, and ``sts_error`` if rows may be refused.

        A name that the table has, by the rows read so far, gets a number: ``sts_score_2``.
        """
        return _unique(self._wanted, self._header)

    @property
    def renamed(self) -> bool:
        return self.added != self._wanted

    def write(self, row: Row, values: _Cells | None = None, partner: Row | None = None) -> None:
        """Write a row, as often as wanted, perhaps with a ``partner`` from the right table.

        ``None`` is an empty cell, or else all of them.
        """
        if values is not None and len(values) != len(self._given):
            raise ValueError(f"Expected a value for each of {self._given}, not {values!r}.")
        if values is None or row.error:
            values, partner = [None] * len(self._given), None
        # NumPy's scalars are not all Python numbers.
        plain = [value.item() if hasattr(value, "item") else value for value in values]
        partner = self._carried(self._right, partner) if partner else Row(0, ())
        theirs = map(partner.cell, range(len(self._right_names)))
        errors = [row.error] * self._notes_errors
        with self._reporting(row.line):
            self._write(self._carried(self._table, row), [*theirs, *plain, *errors])

    def write_new(self, rows: Iterable[_Cells]) -> None:
        """Write rows that come from no table, and so hold the added cells alone."""
        for number, cells in enumerate(rows, start=1):
            self.write(Row(number, ()), cells)

    def _carried(self, table: Table | None, row: Row) -> Row:
        """With its cells as its table had them, where the output's format is of that kind."""
        formats = {self._kind, table and table.format}
        if formats <= {"csv", "tsv"}:
            return Row(row.line, list(map(Verbatim, row.cells)))
        if formats == {"xlsx"}:
            return Row(row.line, row.native)
        if formats == {"parquet"}:
            columns, position = row.native
            return Row(row.line, [ArrowCell(column, position) for column in columns])
        return row if formats <= {"json", "jsonl"} else Row(row.line, row.cells)

    def finish(self) -> None:
        """Write whatever had to wait for the last row."""

    def _write(self, row: Row, values: _Cells) -> None:
        raise NotImplementedError

    @property
    def _header(self) -> list[str]:
        return (self._table and self._table.header) or []

    @property
    def _width(self) -> int:
        return self._table.layout.width if self._table else 0

    def _keys(self, width: int) -> list[str]:
        """A name of its own for each of the table's columns."""
        return _unique(_names(self._header, width), self.added)

    @contextmanager
    def _reporting(self, line: int) -> Iterator[None]:
        try:
            yield
        except (ValueError, CsvError) as error:
            where = self._table.where(line) if self._table else f"Result {line}"
            fix = "Change it, or choose another output format."
            raise InputError(f"{where}: cannot write this row: {error}. {fix}") from None


class _Waiting:
    """Rows or batches, kept in a temporary file of this process's own."""

    def __init__(self, stack: ExitStack) -> None:
        self._file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._count = 0

    def add(self, *parts: object) -> None:
        pickle.dump(parts, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


class _GridWriter(TableWriter):
    """CSV, TSV or .xlsx. Rows from JSON wait, since the last may still bring a new column."""

    def __init__(
        self, *arguments: Any, write_cells: Callable[[_Cells], None], stack: ExitStack
    ) -> None:
        super().__init__(*arguments)
        self._write_cells = write_cells
        self._header_due = self._table is None or self._table.header is not None
        self._waiting = _Waiting(stack) if self._table and self._table.is_json else None

    def _write(self, row: Row, values: _Cells) -> None:
        (self._waiting.add if self._waiting else self._write_now)(row, values)

    def finish(self) -> None:
        self._write_header()
        for row, values in self._waiting or ():
            with self._reporting(row.line):
                self._write_now(row, values)

    def _write_now(self, row: Row, values: _Cells) -> None:
        self._write_header()
        # The added cells stay under their names: a long row's surplus follows them.
        self._write_cells([*map(row.cell, range(self._width)), *values, *row.cells[self._width :]])

    def _write_header(self) -> None:
        if self._header_due:
            self._header_due = False
            with self._reporting(1):
                was_csv = self._table and self._table.format in ("csv", "tsv")
                names = map(Verbatim if was_csv else str, self._header)
                self._write_cells([*names, *self.added])


class _ParquetWriter(TableWriter):
    """Its columns and their types must be known before the first row is written."""

    def __init__(self, *arguments: Any, file: IO[bytes], waiting: _Waiting) -> None:
        super().__init__(*arguments)
        arrow()  # A missing extra is reported before the work.
        self._file, self._waiting = file, waiting
        self._batch: list[tuple[_Cells, _Cells]] = []
        self._lines = array("q")

    def _write(self, row: Row, values: _Cells) -> None:
        for cell in (*row.cells, *values):  # Finds a lone surrogate while its row is known.
            if isinstance(cell, str | list | dict):
                as_text(cell).encode()
        self._lines.append(row.line)
        self._batch.append((row.cells, values))
        if len(self._batch) == BATCH_ROWS:
            self._put_aside()

    def _put_aside(self) -> None:
        parts = [list(map(gathered, zip_longest(*rows))) for rows in zip(*self._batch, strict=True)]
        self._waiting.add(len(self._batch), *parts)
        self._batch.clear()

    def finish(self) -> None:
        if self._batch:
            self._put_aside()
        keys = self._keys(max(self._table.widest if self._table else 0, self._width))
        schema, theirs = (table and table.schema for table in (self._table, self._right))
        known = dict(enumerate(schema or ()))
        known |= {i: field.with_nullable(True) for i, field in enumerate(theirs or (), len(keys))}
        index, metadata = pandas_index(schema and schema.metadata, self._lines)

        def batches() -> Iterator[_Cells]:
            lines = iter(self._lines)
            for rows, own, added in self._waiting:
                labels = [[index[line - 1] for line in islice(lines, rows)]] if index else []
                yield [*own, *[[None] * rows] * (len(keys) - len(own)), *added, *labels]

        names = [*keys, *self.added, *[INDEX_COLUMN] * bool(index)]
        write_parquet(self._file, names, batches, known, metadata)


class _JsonWriter(TableWriter):
    """An object a line, which an array has too."""

    def __init__(self, *arguments: Any, file: IO[bytes]) -> None:
        super().__init__(*arguments)
        self._file, self._array, self._started = file, self._kind == "json", False
        self._known_keys: list[str] = []

    def _write(self, row: Row, values: _Cells) -> None:
        if not row.native and len(self._known_keys) < len(row.cells):
            self._known_keys = self._keys(len(row.cells))
        # An object is extended as written, so that its numbers and escapes stay as they are.
        record = row.native or as_json(dict(zip(self._known_keys, row.cells, strict=False)))
        additions = as_json(dict(zip(self.added, values, strict=True)))
        members = ", ".join(filter(None, (text[1:-1].strip() for text in (record, additions))))
        before, after = (",\n" if self._started else "[\n", "") if self._array else ("", "\n")
        self._file.write(f"{before}{{{members}}}{after}".encode())
        self._started = True

    def finish(self) -> None:
        if self._array:
            self._file.write(b"\n]\n" if self._started else b"[]\n")


class _LinesWriter(TableWriter):
    def __init__(self, *arguments: Any, file: IO[bytes]) -> None:
        super().__init__(*arguments)
        if self.added or self._table is None or self._table.format != "lines":
            raise InputError("A text a line cannot hold these columns. Write a table, such as CSV.")
        self._file = file

    def _write(self, row: Row, values: _Cells) -> None:
        self._file.write(f"{row.cell(0)}\n".encode())


@contextmanager
def write_table(
    output: Output, table: Table | None, added: Sequence[str] = (), *, right: Table | None = None
) -> Iterator[TableWriter]:
    """Write any of the rows of ``table``, which may be closed by now, with further columns.

    Those of a ``right`` table, which has been read, come before the ``added`` ones.
    """
    path = STANDARD_STREAM if output.path is None else os.fspath(output.path)
    in_place = table is not None and _replaces(path, table)
    kind = _format(path, output, table, in_place=in_place)
    arguments = kind, table, added, right
    with _opened(path) as file, ExitStack() as stack:
        writer: TableWriter
        if kind == "lines":
            writer = _LinesWriter(*arguments, file=file)
        elif kind == "parquet":
            writer = _ParquetWriter(*arguments, file=file, waiting=_Waiting(stack))
        elif kind in ("json", "jsonl"):
            writer = _JsonWriter(*arguments, file=file)
        elif kind == "xlsx":
            write = stack.enter_context(sheet_writer(file))
            writer = _GridWriter(*arguments, write_cells=write, stack=stack)
        else:
            form = _form(output, kind, table if in_place else None)
            write = DelimitedWriter(file, form, _name_on_disk(path), raw=output.raw).write
            writer = _GridWriter(*arguments, write_cells=write, stack=stack)
        yield writer
        writer.finish()
        if table and in_place:
            table.close()  # Windows replaces no file that is open.


def write_rows(output: Output, header: Sequence[str], rows: Iterable[_Cells]) -> None:
    """Write a new table."""
    with write_table(output, None, header) as writer:
        writer.write_new(rows)


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    with replacing_file(path) as scratch, scratch.open("wb") as file:
        if is_compressed(path):
            # The header would otherwise name the scratch file.
            with gzip.GzipFile(Path(path).name, "wb", compresslevel=6, fileobj=file) as compressed:
                yield cast(IO[bytes], compressed)
        else:
            yield file


def _name_on_disk(path: str) -> str | None:
    """``None`` for a terminal or a pipe."""
    if path != STANDARD_STREAM:
        return path
    with suppress(OSError):
        if S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            return "The output"
    return None


def _format(path: str, output: Output, table: Table | None, *, in_place: bool) -> str:
    kind = table_format(path, output.format) or ("csv" if path == STANDARD_STREAM else None)
    if table and not output.format:
        ends_alike = Path(path).suffixes[-2:] == Path(table.name).suffixes[-2:]
        if in_place or (kind is None and ends_alike):
            kind = table.format
    if kind is None:
        endings = ", ".join(f".{name}" for name in TABLE_FORMATS)
        raise InputError(
            f"Cannot tell which format to write {path} in: end it in one of {endings}."
        )
    if kind == "xlsx" and is_compressed(path):
        raise InputError(f"A workbook is compressed already: leave .gz out of {path}.")
    if kind not in ("csv", "tsv") and (output.separator or output.bom or output.decimal):
        raise InputError(f"A separator, byte-order mark or decimal mark is for CSV, not {kind}.")
    return kind


def _form(output: Output, kind: str, replaced: Table | None) -> Form:
    form = Form("\t" if kind == "tsv" else ",")
    if replaced and replaced.format == kind:
        form = replaced.form
    if output.separator:
        form = replace(form, separator=output.separator, quoted=True)
    bom = form.bom if output.bom is None else output.bom
    return replace(form, bom=bom, decimal=output.decimal or form.decimal)


def _replaces(path: str, table: Table) -> bool:
    """The output may replace its own input, unless that holds more than the table."""
    if not (Path(path).exists() and Path(table.name).exists() and Path(path).samefile(table.name)):
        return False
    if table.format == "xlsx":
        lost = "its formulas, styles and any other sheets"
    elif not table.is_json and table.layout.header and table.layout.header.line > 1:
        lost = "what is above its header"
    else:
        return True
    raise StorageError(f"Replacing {path} would lose {lost}. Give the output another name.")


def _names(header: Sequence[str], width: int) -> list[str]:
    padded = [*header, *[""] * (width - len(header))]
    return [name if name.strip() else f"column_{i}" for i, name in enumerate(padded, 1)]


def _unique(names: Iterable[str], taken: Collection[str]) -> list[str]:
    unique: list[str] = []
    for name in names:
        numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
        unique.append(next(each for each in numbered if each not in taken and each not in unique))
    return unique
