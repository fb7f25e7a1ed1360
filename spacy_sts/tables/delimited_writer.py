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


class Verbatim(str):
    """A cell of a CSV or TSV file, which stays as it was."""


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
    """Unless ``raw``, text that a spreadsheet would run gets an apostrophe before it.

    ``name`` is that of a file which one might open, for a warning of such a ``Verbatim`` cell.
    """

    def __init__(self, file: IO[bytes], form: Form, name: str | None, *, raw: bool) -> None:
        self._file, self._form, self._unwarned, self._raw = file, form, name, raw
        self._encode = codecs.getincrementalencoder(form.encoding)().encode
        # Some encoders begin with a mark of their own.
        self._start = self._encode("") or self._encode(BOM if form.bom else "")

    def _text(self, cell: object) -> str:
        text = as_text(cell)
        if isinstance(cell, float):
            return text.replace(".", self._form.decimal)
        if self._raw or not _is_formula(text):
            return text
        if not isinstance(cell, Verbatim):
            return f"'{text}"
        if self._unwarned:
            warnings.warn(
                f"{self._unwarned} holds text that a spreadsheet would run as a formula, as its "
                f"input did, such as {text[:40]!r}. To open it in one, write .xlsx instead.",
                StsWarning,
                stacklevel=2,
            )
            self._unwarned = None
        return text

    def write(self, cells: Sequence[object]) -> None:
        form, line = self._form, io.StringIO()
        # Before Python 3.13, csv quotes a carriage return only if lines end in one.
        bare: dict[str, Any] = {} if form.quoted else {"quoting": csv.QUOTE_NONE, "quotechar": None}
        csv.writer(line, delimiter=form.separator, **bare).writerow(map(self._text, cells))
        ended = line.getvalue().removesuffix("\r\n") + form.newline
        self._file.write(self._start + self._encode(ended))
        self._start = b""


def _is_formula(text: str) -> bool:
    return len(text) > 1 and text.lstrip().startswith(_FORMULA_STARTS) and as_number(text) is None
