"""JSON Lines: an object a line, whose keys need not be the same from line to line."""

import json
from collections.abc import Iterator

from spacy_sts.tables.rows import Row, line_error
from spacy_sts.tables.source import Source


def read_json_lines(source: Source, keys: list[str]) -> Iterator[Row]:
    """Rows whose cells follow ``keys``, to which each new key is appended as it is met."""
    known = set(keys)
    for line, text in enumerate(source.lines, start=1):
        if not text.strip():
            continue
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            raise line_error(
                source.name, line, f"this is not JSON ({cause}). Write one whole object a line."
            ) from None
        if not isinstance(record, dict):
            example = '{"text_a": "...", "text_b": "..."}'
            raise line_error(source.name, line, f"expected one object a line, such as {example}.")
        keys.extend(key for key in record if key not in known)
        known.update(record)
        yield Row(line, [record.get(key) for key in keys], text.strip())
