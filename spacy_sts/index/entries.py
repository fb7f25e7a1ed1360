"""What users have stored in an index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from more_itertools import map_reduce

Id = str | int
Data = dict[str, Any]
Where = Mapping[str, Any] | Callable[[Mapping[str, Any]], object]


class Entry(NamedTuple):
    position: int
    """Greater for a later entry."""
    id: Id
    text: str
    data: Data


Copies = Mapping[str, Sequence[Entry]]
"""The entries that have each text, oldest first."""


def by_text(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    return dict(map_reduce(entries, lambda entry: entry.text))
