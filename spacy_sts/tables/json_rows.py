"""JSON Lines and JSON arrays: an object a row, whose keys need not be the same from row to row."""

import json
import re
from collections.abc import Iterator
from itertools import count

from spacy_sts.errors import InputError
from spacy_sts.tables.rows import Row, WrittenNumber, line_error
from spacy_sts.tables.source import Source

_Record = tuple[int, dict[str, object], str | None]
"""Its number, its value, and how it was written."""

_EXAMPLE = '{"text_a": "...", "text_b": "..."}'
_OBJECTS = re.compile(r'\s*(\[\s*)?\{\s*"')
_PUNCTUATION = re.compile(r"\s*(.?)\s*")
_DECODER = json.JSONDecoder(parse_float=WrittenNumber)


def json_format(source: Source, stated: str | None) -> str | None:
    """``json`` or ``jsonl``, if the input is either. Files named .json are as often the latter."""
    start = "".join(source.lines[:5]).lstrip()
    if stated != "json" and not _OBJECTS.match(start):
        return stated
    return "json" if start.startswith("[") else "jsonl"


def read_json(source: Source, keys: list[str], *, is_array: bool) -> Iterator[Row]:
    """Rows whose cells follow ``keys``, to which each new key is appended as it is met.

    An array's item that is a string is a row with the one column ``text``.
    """
    known = set(keys)
    for number, record, written in _items(source) if is_array else _lines(source):
        keys.extend(key for key in record if key not in known)
        known.update(record)
        yield Row(number, [record.get(key) for key in keys], written)


def _not_json(source: Source, line: int, error: Exception) -> InputError:
    cause = error.msg if isinstance(error, json.JSONDecodeError) else error
    fix = "Write one whole object a line, or one array of objects."
    return line_error(source.name, line, f"this is not JSON ({cause}). {fix}")


def _lines(source: Source) -> Iterator[_Record]:
    for line, text in enumerate(source.lines, start=1):
        if not text.strip():
            continue
        try:
            record = _DECODER.decode(text)
        except (ValueError, RecursionError) as error:
            raise _not_json(source, line, error) from None
        if not isinstance(record, dict):
            raise line_error(source.name, line, f"expected one object a line, such as {_EXAMPLE}.")
        yield line, record, text.strip()


def _items(source: Source) -> Iterator[_Record]:
    """Decoded one by one, so that each is known as it was written."""
    text = "".join(source.lines)

    def punctuation(position: int) -> tuple[str, int]:
        found = _PUNCTUATION.match(text, position)
        assert found
        return found[1], found.end()

    mark, start = punctuation(0)
    if text.startswith("]", start):
        mark, start = punctuation(start)
    for number in count(1):
        if mark == "]" and start == len(text):
            return
        try:
            if mark != ("[" if number == 1 else ","):
                raise json.JSONDecodeError("Expecting a comma, or the array's end", text, start)
            item, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, getattr(error, "pos", start)) + 1
            raise _not_json(source, line, error) from None
        if isinstance(item, dict):
            yield number, item, " ".join(map(str.strip, re.split("[\r\n]+", text[start:end])))
        elif isinstance(item, str):
            yield number, {"text": item}, None
        else:
            raise InputError(f"{source.name}, item {number}: expected an object, as in {_EXAMPLE}.")
        mark, start = punctuation(end)
