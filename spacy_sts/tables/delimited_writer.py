"""Writing CSV and TSV in a given form."""

import codecs
import csv
import io
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any

from spacy_sts.errors import StsWarning
from spacy_sts.tables.rows import as_number, as_text
from spacy_sts.tables.source import BOM

_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Form:
    """All that a CSV or TSV file is besides its cells."""

    separator: str = ","
    quoted: bool = True
    newline: str = "\n"
    encoding: str = "utf-8"
    bom: bool = False
    decimal: str = "."


class DelimitedWriter:
    """``name`` is that of a file which a spreadsheet might open, for a warning."""

    def __init__(self, file: IO[bytes], form: Form, name: str | None) -> None:
        self._file, self._form, self._unwarned = file, form, name
        self._encode = codecs.getincrementalencoder(form.encoding)().encode
        # Some encoders begin with a mark of their own.
        self._start = self._encode("") or self._encode(BOM if form.bom else "")

    def write(self, cells: Sequence[object]) -> None:
        form, line = self._form, io.StringIO()
        texts = [
            as_text(cell).replace(".", form.decimal) if isinstance(cell, float) else as_text(cell)
            for cell in cells
        ]
        if self._unwarned and (formula := next(filter(_is_formula, texts), None)):
            warnings.warn(
                f"{self._unwarned} holds text that a spreadsheet would run as a formula, such as "
                f"{formula[:40]!r}. To open it in one, write .xlsx instead.",
                StsWarning,
                stacklevel=2,
            )
            self._unwarned = None
        # Before Python 3.13, csv quotes a carriage return only if lines end in one.
        bare: dict[str, Any] = {} if form.quoted else {"quoting": csv.QUOTE_NONE, "quotechar": None}
        csv.writer(line, delimiter=form.separator, **bare).writerow(texts)
        ended = line.getvalue().removesuffix("\r\n") + form.newline
        self._file.write(self._start + self._encode(ended))
        self._start = b""


def _is_formula(text: str) -> bool:
    return len(text) > 1 and text.lstrip().startswith(_FORMULA_STARTS) and as_number(text) is None
