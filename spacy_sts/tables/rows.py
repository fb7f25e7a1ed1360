"""Rows and cells, whichever format they came from."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from spacy_sts.errors import InputError

# The first rows of a table, from which its layout is told.
HEAD_ROWS = 100

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


class Row(NamedTuple):
    """The cells that start on one line, or of one item of an array.

    ``native`` is what a writer of the row's own format copies: JSON as it was written, a sheet's
    cells with their number formats, or Arrow's columns and a position. ``error`` says why the row
    is refused.
    """

    line: int
    cells: Sequence[object]
    native: Any = None
    error: str | None = None

    def cell(self, index: int | None) -> object:
        return self.cells[index] if index is not None and index < len(self.cells) else None

    def filled(self) -> list[object]:
        return [cell for cell in self.cells if not is_blank(cell)]


class WrittenNumber(float):
    """A number that is written again with the digits that it had, such as ``1.10``."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text

    @property
    def fits_a_float(self) -> bool:
        return Decimal(self._text) in (Decimal(repr(self)), Decimal(f"{self:.17g}"))


def line_error(source: str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def as_text(cell: object) -> str:
    """A cell as it is written in a CSV file."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, bool | list | tuple | dict):
        return as_json(cell)
    return str(cell)


def as_json(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_json(str(k))}: {as_json(v)}' for k, v in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_json, value))}]"
    if isinstance(value, WrittenNumber):
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=as_text)


def as_number(cell: object) -> float | None:
    """The number in a cell, with a decimal point or comma. ``NaN`` and ``inf`` are not numbers."""
    text = unicodedata.normalize("NFKC", str(cell)).strip().replace("\N{MINUS SIGN}", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
