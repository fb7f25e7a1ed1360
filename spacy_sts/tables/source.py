"""A file or standard input: its format, and its lines."""

import codecs
import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, cast

from more_itertools import consume, peekable

from spacy_sts.errors import InputError
from spacy_sts.support.storage import PathLike
from spacy_sts.tables.rows import line_error

DEFAULT_ENCODING = "utf-8-sig"
TABLE_FORMATS = ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")
FORMATS = (*TABLE_FORMATS, "lines")
STANDARD_STREAM = "-"
BOM = "\N{ZERO WIDTH NO-BREAK SPACE}"

_OTHER_SUFFIXES = {"tab": "tsv", "ndjson": "jsonl", "xlsm": "xlsx"}
_SUFFIXES = {name: name for name in TABLE_FORMATS} | _OTHER_SUFFIXES
_UNREADABLE_SUFFIXES = {"xls", "xlsb", "ods", "numbers", "zip", "tar", "bz2", "xz", "zst"}
_UNREADABLE_SUFFIXES |= {"doc", "docx", "odt", "pages", "pdf", "rtf"}
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error), "is not a gzip file, or is damaged"
_ENCODING_FIX = "Save it as UTF-8, or name its encoding (--encoding), such as cp1252 or utf-16."


def table_format(path: PathLike, stated: str | None) -> str | None:
    """The stated format, else the one that the file's extension stands for, if any."""
    if stated is not None and stated not in FORMATS:
        raise InputError(f"There is no format {stated!r}; choose from {', '.join(FORMATS)}.")
    return stated or _SUFFIXES.get(_suffix(path))


def is_compressed(path: PathLike) -> bool:
    """A file named .parquet.gz is by custom plain Parquet, which compresses its own pages."""
    return Path(path).suffix.lower() == ".gz" and _suffix(path) != "parquet"


def _suffix(path: PathLike) -> str:
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix.lstrip(".")


class Source:
    """An open input. Whatever it opens is closed with ``stack``.

    Attributes:
        lines: Every line with its ending, once. A slice looks ahead without using them up.
        encoding: Without ``-sig``.
        has_bom: Whether the lines that have been read began with a byte-order mark.
    """

    def __init__(self, path: PathLike, encoding: str, stack: ExitStack) -> None:
        self.stack = stack
        try:
            # The mark is taken off here, where it can be noted.
            self.encoding = codecs.lookup(encoding).name.removesuffix("-sig")
        except LookupError:
            raise InputError(f"There is no text encoding {encoding!r}.") from None
        self.has_bom = False
        self.lines = peekable(self._decoded())
        self._bytes: IO[bytes]
        if os.fspath(path) == STANDARD_STREAM:
            self.name, self._bytes, self._seekable = "standard input", sys.stdin.buffer, False
            return
        self.name = os.fspath(path)
        if _suffix(path) in _UNREADABLE_SUFFIXES:
            raise InputError(f"Cannot read {self.name}: save it as CSV, JSON, .xlsx or plain text.")
        try:
            self._bytes = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None
        self._seekable = self._bytes.seekable()
        if is_compressed(path):
            self._bytes = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=self._bytes)))

    def seekable_bytes(self) -> IO[bytes]:
        if self._seekable and not is_compressed(self.name):
            return self._bytes
        copy = self.stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with self.reporting(*_DAMAGE):
            shutil.copyfileobj(self._bytes, copy)
        return copy

    def rereadable(self) -> Callable[[], Iterator[str]]:
        """Gives every line as often as it is called; a pipe is copied to disk."""
        if self._seekable:
            consume(self.lines)  # Finds a decoding error while its line is known.
            text: IO[str] = self._text
        else:
            text = self.stack.enter_context(
                tempfile.TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
            )
            text.writelines(self.lines)

        def lines() -> Iterator[str]:
            text.seek(0)
            return chain([text.readline().removeprefix(BOM)], text)

        return lines

    @cached_property
    def _text(self) -> io.TextIOWrapper:
        try:
            text = io.TextIOWrapper(self._bytes, self.encoding, newline="")
        except LookupError:
            raise InputError(f"There is no text encoding {self.encoding!r}.") from None
        # Left attached, the wrapper would close standard input.
        self.stack.callback(text.detach)
        return text

    @contextmanager
    def reporting(self, errors: tuple[type[Exception], ...], cause: str) -> Iterator[None]:
        """Turns a library's ``errors`` into one that names the file and the cause."""
        try:
            yield
        except MemoryError:
            raise
        except errors as error:
            raise InputError(f"{self.name} {cause} ({error}).") from None

    def _decoded(self) -> Iterator[str]:
        text, count = self._text, 0
        cause = f"this is not {self.encoding} text. {_ENCODING_FIX}"
        try:
            with self.reporting(*_DAMAGE):
                for count, line in enumerate(text, start=1):
                    if count == 1:
                        if line.count("\0") > len(line) / 4:  # UTF-16 or binary data.
                            raise line_error(self.name, 1, cause)
                        self.has_bom = line.startswith(BOM)
                    yield line.removeprefix(BOM) if count == 1 else line
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += error.object[: error.start].count(b"\n")
            raise line_error(self.name, count + 1, cause) from None
