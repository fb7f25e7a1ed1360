"""What users have stored in an index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from more_itertools import map_reduce

from spacy_sts.index.cells import Cells, Item

Id = str | int
Data = dict[str, Any]
Where = Mapping[str, Any] | Callable[[Mapping[str, Any]], object]


class Entry(NamedTuple):
    position: int
    """Greater for a later entry."""
    id: Id
    text: str
    data: Data
    cells: Cells | None = None
    """Of a record, whose text is those cells joined."""

    @property
    def item(self) -> Item:
        return Item(self.text, self.cells)


Copies = Mapping[str, Sequence[Entry]]
"""The entries that have each text, oldest first."""


def by_text(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    return dict(map_reduce(entries, lambda entry: entry.text))
