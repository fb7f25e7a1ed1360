"""A conflict by the positions of its tokens."""

from typing import NamedTuple

from spacy_sts.text.annotation import Range

KINDS = ("negation", "number", "antonym", "role", "name")


class TokenConflict(NamedTuple):
    """A conflict between two token ranges."""

    kind: str
    a: Range
    b: Range
    strength: float
    """Above 0 and up to 1: how sure the conflict is, and how well the rest matches."""
