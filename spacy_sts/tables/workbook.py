"""Reading and writing .xlsx. openpyxl is slow to import, so that waits until it is needed."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain, count, islice
from typing import IO, Any, NamedTuple

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.tables.columns import Layout, Wanted, best_layouts
from spacy_sts.tables.rows import HEAD_ROWS, Row, as_text
from spacy_sts.tables.source import Source

# openpyxl has no error of its own, and raises every kind.
_DAMAGE = (Exception,), "is not an .xlsx workbook, or is damaged or encrypted"
_MAX_ROWS = 1_048_576
_MAX_CELL_CHARACTERS = 32_767
_MAX_EXACT_INTEGER = 10**15
_TIMES = (datetime.date, datetime.time, datetime.timedelta)

# What XML cannot hold is written as _xHHHH_, and so is a "_" that would start such an escape.
_ESCAPE = re.compile("_x(00[0-7][0-9A-F]|FFF[EF])_", re.IGNORECASE)
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=[xX][0-9A-Fa-f]{4})")

# A format such as 00000 or 000\-00\-0000 shows a code, whose zeros are part of it.
_CODE_PART = re.compile(r'0|"[^"]*"|\\.|[-() ]')

_STRICT, _USUAL = b'="http://purl.oclc.org/ooxml/', b'="http://schemas.openxmlformats.org/'
_RESPELLINGS = {
    _STRICT + b"spreadsheetml/main": _USUAL + b"spreadsheetml/2006/main",
    _STRICT + b"officeDocument/relationships": _USUAL + b"officeDocument/2006/relationships",
    b"<fill/>": b"<fill><patternFill/></fill>",
    b"<fill />": b"<fill><patternFill/></fill>",
}

ERROR_VALUES = frozenset(
    ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
)


class ErrorValue(str):
    """A cell that holds an error, such as ``#N/A``, where a value should be."""


class _Formatted(NamedTuple):
    """A workbook's number or date."""

    value: Any
    number_format: str


def read_workbook(source: Source, wanted: Wanted, name: str | None) -> tuple[Layout, Iterator[Row]]:
    """The layout and rows of the named sheet, or of the one sheet that has the columns."""
    file = source.seekable_bytes()
    titles = [sheet.title for sheet in _load(file, source, data_only=False).worksheets]
    if name is not None and name not in titles:
        raise InputError(f"{source.name} has no sheet {name!r}; it has {titles}.")
    rows = {title: _rows(file, source, title) for title in ([name] if name else titles)}
    heads = {title: list(islice(each, HEAD_ROWS)) for title, each in rows.items()}
    longest_first = dict(sorted(heads.items(), key=lambda item: -len(item[1])))
    (title, layout), *others = best_layouts(longest_first, wanted, source.name).items()
    if others:
        raise InputError(
            f"{source.name}: the table could be on the sheet {title!r} or {others[0][0]!r}. "
            "Choose one (--sheet)."
        )
    return layout, chain(heads[title], rows[title])


class _RespellingArchive(zipfile.ZipFile):
    """Shows openpyxl valid XML that it cannot read, such as Strict Open XML, as what it can."""

    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        part = super().open(*arguments, **options)
        read = part.read

        # Sheets are read in pieces, but the first holds their namespaces.
        def respelled(size: int = -1) -> bytes:
            content = read(size)
            for written, usual in _RESPELLINGS.items():
                content = content.replace(written, usual)
            return content

        part.read = respelled  # type: ignore[method-assign]
        return part


def _read_strings(reader: Any) -> None:
    """openpyxl's own drops each "x005F_", which would make an escape of the text after it."""
    from openpyxl.cell.text import Text
    from openpyxl.xml import constants, functions

    if part := reader.package.find(constants.SHARED_STRINGS):
        with reader.archive.open(part.PartName[1:]) as file:
            for _, node in functions.iterparse(file):
                if node.tag.endswith("}si"):
                    text: Any = Text.from_tree(node)
                    reader.shared_strings.append(text.content)
                    node.clear()


def _load(file: IO[bytes], source: Source, *, data_only: bool) -> Any:
    from openpyxl.reader.excel import ExcelReader

    with source.reporting(*_DAMAGE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # About styles, which are not copied.
        reader = ExcelReader(file, read_only=True, data_only=data_only, keep_links=False)
        reader.archive = _RespellingArchive(file)
        reader.read_strings = partial(_read_strings, reader)  # type: ignore[method-assign]
        reader.read()
    return source.stack.enter_context(closing(reader.wb))


def _cells(file: IO[bytes], source: Source, title: str, *, data_only: bool) -> Iterator[Any]:
    sheet = _load(file, source, data_only=data_only)[title]
    sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
    with source.reporting(*_DAMAGE):
        yield from sheet.iter_rows()


def _rows(file: IO[bytes], source: Source, title: str) -> Iterator[Row]:
    # openpyxl gives either formulas or their results. Results alone would show a formula that was
    # never calculated as an empty cell, so both are read, the results only once there is a need.
    results = enumerate(_cells(file, source, title, data_only=True), start=1)
    warned = False
    for line, cells in enumerate(_cells(file, source, title, data_only=False), start=1):
        values = [_value(cell) for cell in cells]
        if formulas := [index for index, cell in enumerate(cells) if cell.data_type == "f"]:
            calculated = next(row for number, row in results if number == line)
            for index in formulas:
                if calculated[index].value is not None or calculated[index].data_type == "str":
                    values[index] = _value(calculated[index])
                elif not warned:
                    warned = True
                    message = "a formula has no saved result, so it is read as text"
                    warnings.warn(f"{source.name}, line {line}: {message}.", StsWarning, 2)
        while values and values[-1] is None:
            values.pop()
        if (row := Row(line, list(map(_shown, values)), values)).filled():
            yield row


def _value(cell: Any) -> object:
    if cell.data_type == "e" and cell.value:
        return ErrorValue(cell.value)
    if isinstance(cell.value, (int, float, *_TIMES)):
        return _Formatted(cell.value, cell.number_format)
    if isinstance(cell.value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), cell.value)
    return getattr(cell.value, "text", cell.value)  # An array formula is an object.


def _shown(cell: object) -> object:
    """For other formats. A number keeps all its digits, however few of them the sheet shows."""
    if not isinstance(cell, _Formatted):
        return cell
    value, form = cell.value, cell.number_format.partition(";")[0]
    if isinstance(value, datetime.datetime):
        from openpyxl.styles.numbers import is_datetime

        if value.time() == datetime.time() and is_datetime(form) == "date":
            return value.date()
    is_whole = type(value) in (int, float) and value >= 0 and value % 1 == 0
    if is_whole and not _CODE_PART.sub("", form):
        parts = _CODE_PART.findall(form)
        if (places := parts.count("0")) > 1:
            digits = str(int(value)).zfill(places)
            filling = iter([digits[: 1 - places], *digits[1 - places :]])
            return "".join(next(filling) if x == "0" else x.strip('"\\') for x in parts)
    return value


@contextmanager
def sheet_writer(file: IO[bytes]) -> Iterator[Callable[[Sequence[object]], None]]:
    """Yields what writes a row of the one sheet. What .xlsx cannot hold is a ``ValueError``."""
    from openpyxl import Workbook
    from openpyxl.writer.excel import ExcelWriter

    book, lines = Workbook(write_only=True), count(1)
    sheet = book.create_sheet()

    def write(values: Sequence[object]) -> None:
        if next(lines) > _MAX_ROWS:
            raise ValueError(f"a sheet holds only {_MAX_ROWS:,} rows")
        sheet.append([_written(sheet, value) for value in values])

    try:
        yield write
        # After a failure, Workbook.save leaves its archive open, to complain when it is collected.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    except BaseException:
        with suppress(Exception):  # A second error would hide the first, such as a full disk.
            sheet.close()
        raise


def _written(sheet: Any, value: object) -> Any:
    from openpyxl.cell.cell import WriteOnlyCell

    if value is None or value == "":
        return None
    if isinstance(value, float) and getattr(value, "fits_a_float", math.isfinite(value)):
        value = _Formatted(float(value), "General")
    if isinstance(value, _Formatted):
        # openpyxl would round a number to 16 digits.
        is_number = type(value.value) in (int, float)
        cell = WriteOnlyCell(sheet, repr(value.value) if is_number else value.value)
        cell.data_type = "n" if is_number else cell.data_type
        cell.number_format = value.number_format
        return cell
    if (isinstance(value, _TIMES) and not getattr(value, "tzinfo", None)) or (
        isinstance(value, int) and abs(value) < _MAX_EXACT_INTEGER
    ):
        return value
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", as_text(value))
    text.encode()  # A lone surrogate would make the workbook unreadable.
    if len(text) > _MAX_CELL_CHARACTERS:
        raise ValueError(f"a cell holds only {_MAX_CELL_CHARACTERS:,} characters")
    cell = WriteOnlyCell(sheet, text)
    # Or else "=1+1" would be a formula, and the text "#N/A" an error.
    cell.data_type = "e" if isinstance(value, ErrorValue) else "s"
    return cell
