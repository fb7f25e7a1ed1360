"""What every result can do: become plain data, and pickle."""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, cast

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab


class Result:
    """The base of the dataclasses that users get."""

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON. A Span becomes its ``text``, and its ``start`` and ``end`` characters."""
        return cast(dict[str, Any], plain(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), _without_spans(_fields(self), {}))

    def __copy__(self) -> "Result":
        return _restore(type(self), _fields(self))


def _fields(result: Any) -> dict[str, object]:
    """By ``getattr``, since a field may be found only when it is read."""
    return {**{each.name: getattr(result, each.name) for each in fields(result)}, **vars(result)}


def plain(value: object) -> object:
    if isinstance(value, Span):
        return {"text": value.text, "start": value.start_char, "end": value.end_char}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        value = _fields(value)
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return value


def without_nan(value: object) -> object:
    """Plain data in which an undefined correlation is ``None``, since JSON has no NaN."""
    return json.loads(json.dumps(plain(value)), parse_constant=lambda _: None)


class _Call:
    """Unpickles as what the function returns."""

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def _without_spans(value: object, docs: dict[Doc, _Call]) -> object:
    """spaCy refuses to pickle a Span, and a pickled Doc would take its whole Vocab along."""
    if isinstance(value, Span):
        if value.doc not in docs:
            content = value.doc.to_bytes(exclude=["tensor", "user_data", "spans"])
            docs[value.doc] = _Call(_read_doc, content)
        return _Call(Span, docs[value.doc], value.start, value.end, value.label_)
    if isinstance(value, Result):
        return _Call(_restore, type(value), _without_spans(_fields(value), docs))
    if type(value) is list:
        return [_without_spans(item, docs) for item in value]
    if type(value) is dict:
        return {name: _without_spans(item, docs) for name, item in value.items()}
    return value


@cache
def _shared_vocab() -> Vocab:
    return Vocab()


def _read_doc(content: bytes) -> Doc:
    return Doc(_shared_vocab()).from_bytes(content)


def _restore(kind: type[Result], values: Mapping[str, object]) -> Result:
    result = object.__new__(kind)
    vars(result).update(values)
    return result
