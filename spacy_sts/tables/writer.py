"""Writing rows in any format: a table's own again, with added columns, or new ones."""

import gzip
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from csv import Error as CsvError
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from stat import S_ISREG
from typing import IO, Any, cast

from spacy_sts.errors import InputError, StorageError
from spacy_sts.support.storage import PathLike, replacing_file
from spacy_sts.tables.delimited_writer import DelimitedWriter, Form
from spacy_sts.tables.parquet import arrow, write_parquet
from spacy_sts.tables.reader import Table
from spacy_sts.tables.rows import Row, as_json, as_text
from spacy_sts.tables.source import STANDARD_STREAM, TABLE_FORMATS, is_compressed, table_format
from spacy_sts.tables.workbook import SheetWriter

ERROR_COLUMN = "sts_error"

_Cells = Sequence[object]


@dataclass(frozen=True)
class Output:
    """Where and how to write. ``None`` leaves a choice to the file's name, or to what it replaces.

    Attributes:
        path: A file, which appears only when it is complete; ``-`` or ``None`` is standard output.
        format: One of ``FORMATS``; by default the file's extension, or CSV on standard output.
        separator, bom, decimal: For CSV and TSV.
    """

    path: PathLike | None = None
    format: str | None = None
    separator: str | None = None
    bom: bool | None = None
    decimal: str | None = None


class TableWriter:
    """Writes rows, each with the values of the added columns.

    Attributes:
        added: The added columns' names, ``sts_error`` last if the table goes past refused rows.
            One that the table has already gets a number: ``sts_score_2``.
        renamed: Whether any did.
    """

    def __init__(self, table: Table | None, added: Sequence[str]) -> None:
        self._table = table
        self._notes_errors = table is not None and table.keep_going
        wanted = [*added, *[ERROR_COLUMN] * self._notes_errors]
        self.added = _unique(wanted, self._header)
        self.renamed = self.added != wanted

    def write(self, row: Row, values: _Cells | None = None) -> None:
        """Write a row, as often as wanted. ``None`` is an empty cell, or else all of them."""
        width = len(self.added) - self._notes_errors
        if values is not None and len(values) != width:
            raise ValueError(f"Expected a value for each of {self.added[:width]}, not {values!r}.")
        if values is None or row.error:
            values = [None] * width
        # NumPy's scalars are not all Python numbers.
        plain = [value.item() if hasattr(value, "item") else value for value in values]
        with self._reporting(row.line):
            self._write(row, [*plain, *[row.error] * self._notes_errors])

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
        padded = [*self._header, *[""] * (width - len(self._header))]
        names = [name if name.strip() else f"column_{i}" for i, name in enumerate(padded, 1)]
        return _unique(names, self.added)

    def _in_grid(self, row: Row, values: _Cells) -> _Cells:
        # The added cells stay under their names: a long row's surplus follows them.
        return [*map(row.cell, range(self._width)), *values, *row.cells[self._width :]]

    @contextmanager
    def _reporting(self, line: int) -> Iterator[None]:
        try:
            yield
        except (ValueError, CsvError) as error:
            where = self._table.where(line) if self._table else f"Result {line}"
            fix = "Change it, or choose another output format."
            raise InputError(f"{where}: cannot write this row: {error}. {fix}") from None


class _GridWriter(TableWriter):
    """CSV, TSV or .xlsx."""

    def __init__(
        self, table: Table | None, added: Sequence[str], write_cells: Callable[[_Cells], None]
    ) -> None:
        super().__init__(table, added)
        self._write_cells = write_cells
        self._header_due = table is None or table.header is not None

    def finish(self) -> None:
        self._write_header()

    def _write(self, row: Row, values: _Cells) -> None:
        self._write_header()
        self._write_cells(self._in_grid(row, values))

    def _write_header(self) -> None:
        if self._header_due:
            self._header_due = False
            with self._reporting(1):
                self._write_cells([*self._header, *_unique(self.added, self._header)])


class _Waiting:
    """Rows kept in a temporary file of this process's own."""

    def __init__(self, stack: ExitStack) -> None:
        self._file = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._count = 0

    def add(self, row: Row, values: _Cells) -> None:
        pickle.dump((Row(row.line, row.cells), values), self._file)
        self._count += 1

    def __iter__(self) -> Iterator[tuple[Row, _Cells]]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


class _DeferredGridWriter(_GridWriter):
    """A grid from JSON, whose last row may still bring a new column."""

    def __init__(self, *arguments: Any, waiting: _Waiting) -> None:
        super().__init__(*arguments)
        self._waiting = waiting

    def _write(self, row: Row, values: _Cells) -> None:
        self._waiting.add(row, values)

    def finish(self) -> None:
        self._write_header()
        for row, values in self._waiting:
            with self._reporting(row.line):
                super()._write(row, values)


class _ParquetWriter(TableWriter):
    """Its columns and their types must be known before the first row is written."""

    def __init__(
        self, table: Table | None, added: Sequence[str], file: IO[bytes], waiting: _Waiting
    ) -> None:
        super().__init__(table, added)
        arrow()  # A missing extra is reported before the work.
        self._file, self._waiting, self._widest = file, waiting, 0

    def _write(self, row: Row, values: _Cells) -> None:
        "".join(map(as_text, row.cells)).encode()  # Finds a lone surrogate while its row is known.
        self._waiting.add(row, values)
        self._widest = max(self._widest, len(row.cells))

    def finish(self) -> None:
        keys = self._keys(max(self._widest, self._width))

        def rows() -> Iterator[_Cells]:
            return ([*map(row.cell, range(len(keys))), *values] for row, values in self._waiting)

        types = self._table.types if self._table else ()
        write_parquet(self._file, [*keys, *self.added], rows, types)


class _JsonWriter(TableWriter):
    """An object a line, which an array has too."""

    def __init__(
        self, table: Table | None, added: Sequence[str], file: IO[bytes], *, array: bool
    ) -> None:
        super().__init__(table, added)
        self._file, self._array, self._started = file, array, False
        self._known_keys: list[str] = []

    def _write(self, row: Row, values: _Cells) -> None:
        if not row.json and len(self._known_keys) < len(row.cells):
            self._known_keys = self._keys(len(row.cells))
        # An object is extended as written, so that its numbers and escapes stay as they are.
        record = row.json or as_json(dict(zip(self._known_keys, row.cells, strict=False)))
        additions = as_json(dict(zip(_unique(self.added, self._header), values, strict=True)))
        members = ", ".join(filter(None, (text[1:-1].strip() for text in (record, additions))))
        before, after = (",\n" if self._started else "[\n", "") if self._array else ("", "\n")
        self._file.write(f"{before}{{{members}}}{after}".encode())
        self._started = True

    def finish(self) -> None:
        if self._array:
            self._file.write(b"\n]\n" if self._started else b"[]\n")


class _LinesWriter(TableWriter):
    def __init__(self, table: Table | None, added: Sequence[str], file: IO[bytes]) -> None:
        super().__init__(table, added)
        if self.added or table is None or table.format != "lines":
            raise InputError("A text a line cannot hold these columns. Write a table, such as CSV.")
        self._file = file

    def _write(self, row: Row, values: _Cells) -> None:
        self._file.write(f"{row.cell(0)}\n".encode())


@contextmanager
def write_table(
    output: Output, table: Table | None, added: Sequence[str] = ()
) -> Iterator[TableWriter]:
    """Write any of the rows of ``table``, which may be closed by now, with further columns."""
    path = STANDARD_STREAM if output.path is None else os.fspath(output.path)
    in_place = table is not None and _replaces(path, table)
    kind = _format(path, output, table, in_place=in_place)
    with ExitStack() as stack:
        file = _opened(path, stack)
        sheet = stack.enter_context(closing(SheetWriter())) if kind == "xlsx" else None
        writer: TableWriter
        if kind == "lines":
            writer = _LinesWriter(table, added, file)
        elif kind == "parquet":
            writer = _ParquetWriter(table, added, file, _Waiting(stack))
        elif kind in ("json", "jsonl"):
            writer = _JsonWriter(table, added, file, array=kind == "json")
        else:
            form = _form(output, kind, table if in_place else None)
            write = (sheet or DelimitedWriter(file, form, _name_on_disk(path))).write
            if table and table.is_json:
                writer = _DeferredGridWriter(table, added, write, waiting=_Waiting(stack))
            else:
                writer = _GridWriter(table, added, write)
        yield writer
        writer.finish()
        if sheet:
            sheet.save(file)
        file.flush()
        if table and in_place:
            table.close()  # Windows replaces no file that is open.


def write_rows(output: Output, header: Sequence[str], rows: Iterable[_Cells]) -> None:
    """Write a new table."""
    with write_table(output, None, header) as writer:
        for number, cells in enumerate(rows, start=1):
            writer.write(Row(number, ()), cells)


def _opened(path: str, stack: ExitStack) -> IO[bytes]:
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        return sys.stdout.buffer
    file = stack.enter_context(stack.enter_context(replacing_file(path)).open("wb"))
    if not is_compressed(path):
        return file
    # The header would otherwise name the scratch file.
    compressed = gzip.GzipFile(Path(path).name, "wb", compresslevel=6, fileobj=file)
    return cast(IO[bytes], stack.enter_context(compressed))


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


def _unique(names: Iterable[str], taken: Collection[str]) -> list[str]:
    unique: list[str] = []
    for name in names:
        numbered = (name if number == 1 else f"{name}_{number}" for number in count(1))
        unique.append(next(each for each in numbered if each not in taken and each not in unique))
    return unique
