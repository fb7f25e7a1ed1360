"""A file or standard input: its format, and its lines."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import IO

from more_itertools import consume, peekable

from spacy_sts.errors import InputError
from spacy_sts.support.storage import PathLike
from spacy_sts.tables.rows import line_error

DEFAULT_ENCODING = "utf-8-sig"
FORMATS = ("csv", "tsv", "jsonl", "xlsx")
STANDARD_STREAM = "-"

_SUFFIXES = {name: name for name in FORMATS} | {"tab": "tsv", "ndjson": "jsonl", "xlsm": "xlsx"}
_UNREADABLE_SUFFIXES = {".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".gz", ".zip"}
_ENCODING_FIX = "Save it as UTF-8, or name its encoding (--encoding), such as cp1252 or utf-16."


def table_format(path: PathLike, stated: str | None) -> str | None:
    """The stated format, else the one that the file's extension stands for, if any."""
    if stated is not None and stated not in FORMATS:
        raise InputError(f"There is no format {stated!r}; choose from {', '.join(FORMATS)}.")
    return stated or _SUFFIXES.get(Path(path).suffix.lower().lstrip("."))


class Source:
    """An open input. Whatever it opens is closed with ``stack``.

    Attributes:
        lines: Every line with its ending, once. A slice looks ahead without using them up.
    """

    def __init__(self, path: PathLike, encoding: str, stack: ExitStack) -> None:
        self.stack = stack
        self._encoding = encoding
        self.lines = peekable(self._decoded())
        self._bytes: IO[bytes]
        if os.fspath(path) == STANDARD_STREAM:
            self.name, self._bytes, self._seekable = "standard input", sys.stdin.buffer, False
            return
        self.name = os.fspath(path)
        if Path(path).suffix.lower() in _UNREADABLE_SUFFIXES:
            raise InputError(f"Cannot read {self.name}: save it as CSV, TSV, JSON Lines or .xlsx.")
        try:
            self._bytes = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None
        self._seekable = self._bytes.seekable()

    def seekable_bytes(self) -> IO[bytes]:
        if self._seekable:
            return self._bytes
        copy = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(self._bytes, copy)
        return copy

    def rereadable(self) -> IO[str]:
        """The whole text at its start, in a file that can be rewound; a pipe is copied to disk."""
        if self._seekable:
            consume(self.lines)  # Finds a decoding error while its line is known.
            text: IO[str] = self._text
        else:
            text = self.stack.enter_context(
                tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
            )
            text.writelines(self.lines)
        text.seek(0)
        return text

    @cached_property
    def _text(self) -> io.TextIOWrapper:
        try:
            text = io.TextIOWrapper(self._bytes, self._encoding, newline="")
        except LookupError:
            raise InputError(f"There is no text encoding {self._encoding!r}.") from None
        # Left attached, the wrapper would close standard input.
        self.stack.callback(text.detach)
        return text

    def _decoded(self) -> Iterator[str]:
        text, count = self._text, 0
        cause = f"this is not {self._encoding.removesuffix('-sig')} text. {_ENCODING_FIX}"
        try:
            for line in text:
                count += 1
                if count == 1 and line.count("\0") > len(line) / 4:  # UTF-16 or binary data.
                    raise line_error(self.name, 1, cause)
                yield line.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}") if count == 1 else line
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += error.object[: error.start].count(b"\n")
            raise line_error(self.name, count + 1, cause) from None
