"""The texts, ids and options that users give an index, checked."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real

from more_itertools import constrained_batches
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.index.folder import Id
from spacy_sts.text.checks import Text, characters, check_text

_MOST_TEXTS = 1000
_MOST_CHARACTERS = 100_000


def as_string(text: Text) -> str:
    return text if isinstance(text, str) else text.text


def check_texts(texts: Iterable[Text]) -> list[Text]:
    if isinstance(texts, Mapping):
        raise InputTypeError("Give a mapping as its parts: texts.values(), ids=texts.keys().")
    if isinstance(texts, str | bytes | Doc | Span) or not isinstance(texts, Iterable):
        raise InputTypeError(f"Expected a list of texts, not a {type(texts).__name__}.")
    if getattr(texts, "ndim", 1) > 1:  # Iterating over a DataFrame gives its columns' names.
        raise InputTypeError(f"Give one column of the {type(texts).__name__}, not all of it.")
    listed = []
    for position, text in enumerate(texts):
        try:
            listed.append(check_text(text))
        except InputError as error:
            raise type(error)(f"The text at position {position}: {error}") from None
    return listed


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


def check_min_score(min_score: object) -> float:
    if not isinstance(min_score, Real) or not 0 <= float(min_score) <= 5:
        raise InputError(f"The least score must be a number from 0 to 5, not {min_score!r}.")
    return float(min_score)


def check_top_k(top_k: object) -> int:
    if not isinstance(top_k, Integral) or int(top_k) < 1:
        raise InputError(f"The number of matches must be 1 or more, not {top_k!r}.")
    return int(top_k)


def text_batches(texts: Iterable[Text]) -> Iterator[Sequence[Text]]:
    return constrained_batches(texts, _MOST_CHARACTERS, _MOST_TEXTS, characters, strict=False)
