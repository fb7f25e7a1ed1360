"""Remembering what was worked out for a word, in bounded memory."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

# All the caches together take about 3 kB a word.
_MOST_WORDS = 10_000
_LONGEST = 40

_Function = TypeVar("_Function", bound=Callable[..., Any])


def word_cache(function: _Function) -> _Function:
    """The word is the first argument. A long one, such as a hash or a URL, is not kept."""
    cached = lru_cache(_MOST_WORDS)(function)

    @wraps(function)
    def looked_up(word: str, *others: Any) -> Any:
        return (cached if len(word) <= _LONGEST else function)(word, *others)

    return cast(_Function, looked_up)
