"""Records, and the texts and cells that say nothing."""

import re
from collections.abc import Mapping
from itertools import filterfalse
from typing import NamedTuple

Cells = Mapping[str, str]
"""By column. A missing cell is empty."""

_PLACEHOLDER = re.compile(
    r"[\s\-\u2010-\u2015_.?*#/\\()\[\]<>]*"
    r"(n[/.]a|na|nan|nil|null|none|unknown|undefined|missing|empty|blank|tb[acd]|no data"
    r"|not (available|applicable|known|specified|provided))?"
    r"[\s.)\]>]*",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER = 40


class Item(NamedTuple):
    """A text, or a record with its cells joined into one."""

    text: str
    cells: Cells | None = None

    @property
    def key(self) -> object:
        """Equal for equal items."""
        return self.text, frozenset((self.cells or {}).items())

    @classmethod
    def of(cls, given: str | Cells) -> "Item":
        if isinstance(given, str):
            return cls(given)
        return cls(" ".join(filterfalse(is_missing, given.values())), given)


def is_missing(text: str) -> bool:
    """Whether it is blank, or a placeholder such as "N/A" or "-"."""
    text = text.strip()
    return len(text) <= _LONGEST_PLACEHOLDER and _PLACEHOLDER.fullmatch(text) is not None
