"""Rows and cells, whichever format they came from."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from spacy_sts.errors import InputError

# The first rows of a table, from which its layout is told.
HEAD_ROWS = 100

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


class Row(NamedTuple):
    """The cells that start on one line, or of one item of an array.

    ``json`` is the row as it was written, in JSON. ``error`` says why it is refused.
    """

    line: int
    cells: Sequence[object]
    json: str | None = None
    error: str | None = None

    def cell(self, index: int | None) -> object:
        return self.cells[index] if index is not None and index < len(self.cells) else None

    def filled(self) -> list[object]:
        return [cell for cell in self.cells if not is_blank(cell)]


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
    if isinstance(cell, bool | list | dict):
        return as_json(cell)
    return str(cell)


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=as_text)


def as_number(cell: object) -> float | None:
    """The number in a cell, with a decimal point or comma. ``NaN`` and ``inf`` are not numbers."""
    text = unicodedata.normalize("NFKC", str(cell)).strip().replace("\N{MINUS SIGN}", "-")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
