"""The texts, ids and options that users give an index, checked."""

import json
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from more_itertools import constrained_batches
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.index.cells import Cells, Item, is_missing
from spacy_sts.index.entries import Data, Id, Where
from spacy_sts.tables.rows import as_text
from spacy_sts.text.checks import Text, characters, check_text

Given = Text | Mapping[str, Any]
"""A text or a record."""

RANKS = BY_SCORE, BY_RELEVANCE = "score", "relevance"

_Given = TypeVar("_Given", bound=Given)

_MOST_TEXTS = 1000
_MOST_CHARACTERS = 100_000


def item_of(given: Given) -> Item:
    return Item.of(given.text if isinstance(given, Doc | Span) else given)


def text_of(given: Given) -> Text:
    return Item.of(given).text if isinstance(given, Mapping) else given


def _cell(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple | set | bytes | np.ndarray):
        raise InputTypeError(f"A cell must be a text, a number or a date, not {value!r:.40}.")
    # A frame turns whole numbers into floats wherever one is missing.
    whole = isinstance(value, float | np.floating) and float(value).is_integer()
    text = as_text(int(value) if whole else value)
    return "" if text == "NaT" or is_missing(text) else text


def check_given(given: Any) -> Given:
    """A text, or a record: a dict, or a frame's row."""
    if hasattr(given, "_asdict"):
        given = {name: cell for name, cell in given._asdict().items() if name != "Index"}
    if not hasattr(given, "items"):
        return check_text(given)
    cells = {str(name): _cell(value) for name, value in given.items()}
    check_text(Item.of(cells).text)
    return cells


def check_texts(texts: Iterable[Given]) -> list[Given]:
    if isinstance(texts, Mapping):
        raise InputTypeError(
            "Give a mapping as its parts: texts.values(), ids=texts.keys(). Put a record in a list."
        )
    if hasattr(texts, "columns"):
        texts = _rows_of(texts)
    if isinstance(texts, str | bytes | Doc | Span) or not isinstance(texts, Iterable):
        raise InputTypeError(f"Expected a list of texts, not a {type(texts).__name__}.")
    if getattr(texts, "ndim", 1) > 1:
        raise InputTypeError(f"Give one column of the {type(texts).__name__}, not all of it.")
    listed = []
    for position, text in enumerate(texts):
        try:
            listed.append(check_given(text))
        except InputError as error:
            raise type(error)(f"The text at position {position}: {error}") from None
    return listed


def _rows_of(frame: Any) -> Iterable[Given]:
    """Of Polars, Arrow or pandas."""
    own = getattr(type(frame), "to_dicts", None) or getattr(type(frame), "to_pylist", None)
    rows: Iterable[Given] = own(frame) if own else frame.to_dict("records")
    return rows


def check_columns(given: Iterable[Given], stored: Iterable[Cells | None]) -> None:
    """Records that share no column with the stored ones could never match."""
    names, columns = (
        {name for each in given if isinstance(each, Mapping) for name in each},
        dict[str, str](),
    )
    for cells in stored if names else ():
        if cells is None or not names.isdisjoint(cells):
            return
        columns.update(cells)
    if columns:
        raise InputError(
            f"The records' columns ({', '.join(sorted(names)):.200}) are none of the index's "
            f"({', '.join(columns):.200}). Give them the same names, or give texts."
        )


def check_ids(ids: Iterable[Id]) -> list[Id]:
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise InputTypeError(f"Expected a list of ids, not a {type(ids).__name__}.")
    return list(map(_check_id, ids))


def _check_id(key: object) -> Id:
    if isinstance(key, str):
        return str(key)
    if isinstance(key, Integral) and not isinstance(key, bool):
        return int(key)
    raise InputTypeError(f"An id must be a str or an int, not {type(key).__name__} ({key!r:.40}).")


def check_unused(ids: Iterable[Id], taken: Container[Id]) -> None:
    seen = set()
    for key in ids:
        if key in seen or key in taken:
            cause = "is given twice" if key in seen else "is in the index already"
            raise InputError(f"The id {key!r} {cause}. Give each text an id of its own.")
        seen.add(key)


def _json_value(value: object) -> object:
    """A copy, so that the caller's later changes do not reach the index."""
    if isinstance(value, Mapping):
        if odd := [key for key in value if not isinstance(key, str)]:
            raise TypeError(f"the key {odd[0]!r:.40} is not a str")
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_json_value, value))
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return json.loads(json.dumps(value, allow_nan=False))


def _json_object(value: object, name: str) -> Any:
    if not isinstance(value, Mapping):
        raise InputTypeError(f"{name} must be a dict, not {type(value).__name__} ({value!r:.40}).")
    try:
        return _json_value(value)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(
            f"{name} is not JSON: {error}. Use str, int, float, bool, list and dict, and None "
            "for a missing value."
        ) from None


def check_data(data: Iterable[Mapping[str, Any] | None]) -> list[Data]:
    if (
        isinstance(data, str | Mapping)
        or not isinstance(data, Iterable)
        or hasattr(data, "columns")
    ):
        raise InputTypeError(f"Expected a list of dicts, one a text, not a {type(data).__name__}.")
    return [
        {} if each is None else _json_object(each, f"The data at position {position}")
        for position, each in enumerate(data)
    ]


def check_where(where: Where | None) -> Callable[[Data], object] | None:
    if callable(where):
        return lambda data: where(MappingProxyType(data))
    if where is None:
        return None
    wanted = _json_object(where, "The filter, unless it is a function,").items()
    return lambda data: wanted <= data.items()


def check_least(name: str, value: object, most: int) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= most:
        raise InputError(f"The least {name} must be a number from 0 to {most}, not {value!r}.")
    return float(value)


def check_rank(rank: str) -> str:
    if rank not in RANKS:
        raise InputError(f"Matches are ranked by {' or '.join(map(repr, RANKS))}, not {rank!r}.")
    return rank


def check_top_k(top_k: object) -> int:
    if not isinstance(top_k, Integral) or int(top_k) < 1:
        raise InputError(f"The number of matches must be 1 or more, not {top_k!r}.")
    return int(top_k)


def text_batches(texts: Iterable[_Given], most: int = _MOST_TEXTS) -> Iterator[Sequence[_Given]]:
    def size(given: Given) -> int:
        return characters(text_of(given))

    return constrained_batches(texts, _MOST_CHARACTERS, most, size, strict=False)
