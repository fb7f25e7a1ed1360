"""Conflicts by the positions of their tokens."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy_sts.text.annotation import Range

MEANING = "meaning"
RULE_KINDS = ("negation", "number", "antonym", "role", "name")
"""Saved regressors and matchers have an input for each, in this order."""
KINDS = (*RULE_KINDS, MEANING)


class TokenConflict(NamedTuple):
    """A conflict between two token ranges."""

    kind: str
    a: Range
    b: Range
    strength: float
    """Above 0 and up to 1: how sure the conflict is, and how well the rest matches."""
    sure: bool = False
    """Whether it rests on values that were read exactly, so that the judge cannot overrule it."""

    def mirrored(self) -> "TokenConflict":
        return self._replace(a=self.b, b=self.a)

    def shifted(self, by_a: int, by_b: int) -> "TokenConflict":
        (start_a, end_a), (start_b, end_b) = self.a, self.b
        return self._replace(a=(start_a + by_a, end_a + by_a), b=(start_b + by_b, end_b + by_b))


class ConflictCheck(NamedTuple):
    """What looking for conflicts between two whole texts gave."""

    conflicts: tuple[TokenConflict, ...]
    """In the first text's order."""
    unchecked: tuple[str, ...]
    """The kinds that could not be looked for."""

    @classmethod
    def of(cls, conflicts: Iterable[TokenConflict], unchecked: Iterable[str]) -> "ConflictCheck":
        in_order = sorted(conflicts, key=lambda conflict: (conflict.a, conflict.b))
        return cls(tuple(in_order), tuple(sorted(set(unchecked), key=KINDS.index)))

    def mirrored(self) -> "ConflictCheck":
        return self.of(map(TokenConflict.mirrored, self.conflicts), self.unchecked)
