"""WordNet's opposites and proper names."""

from bisect import bisect_left
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from spacy_sts.support.arrays import DATA, read_arrays, unpack_strings


class Category(IntEnum):
    OTHER = 0
    PLACE = 1
    WEEKDAY = 2
    MONTH = 3
    DRUG = 4
    CODE = 5


_SURE_PLACE = f"\t{Category.PLACE.value} 1"


class KnownName(NamedTuple):
    category: Category
    mostly: bool
    """Whether the word is a name even when it is typed in lower case."""
    referents: frozenset[str]
    """Aliases and demonyms share one."""


def _fields(lines: list[str], key: str) -> list[str]:
    # Searching sorted lines spares the time that a dictionary would take to load.
    prefix = key + "\t"
    row = bisect_left(lines, prefix)
    found = row < len(lines) and lines[row].startswith(prefix)
    return lines[row][len(prefix) :].split() if found else []


class Relations:
    """Keys are in lower case, with underscores between words."""

    def __init__(self) -> None:
        arrays = read_arrays((DATA / "lexicon/relations.npz").read_bytes())
        self._poles = unpack_strings(arrays["poles"])
        self._names = unpack_strings(arrays["names"])
        places = (line for line in self._names if _SURE_PLACE in line)
        self.place_openers = {line.partition("_")[0] for line in places if "_" in line}
        """Holds the first word of each place such as "new_york" that is ``mostly`` a name."""

    def poles(self, lemma: str) -> dict[str, int]:
        """The ends of oppositions, such as ``+12`` and ``-12``, that a lemma is near.

        The distance is 0 for WordNet's own antonyms, 1 for their synonyms, satellites and derived
        forms, and 2 for rare senses of those and for manners of a verb.
        """
        return {field[1:]: int(field[0]) for field in _fields(self._poles, lemma)}

    def name(self, key: str) -> KnownName | None:
        fields = _fields(self._names, key)
        if not fields:
            return None
        return KnownName(Category(int(fields[0])), fields[1] == "1", frozenset(fields[2:]))


@cache
def relations() -> Relations:
    return Relations()
