"""What an index answers with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from spacy_sts.explain.results import Conflict
from spacy_sts.index.entries import Id
from spacy_sts.support.locks import new_lock
from spacy_sts.support.results import Result

_LAZY = "removed", "kept_apart"


@dataclass(frozen=True)
class Match(Result):
    """A stored text that a search found.

    Attributes:
        score: Against the query, from 0 to 5.
        conflicts: Where the query (``a``) and the text (``b``) disagree.
        unchecked: The kinds of conflict that could not be looked for.
        relevance: From 0 to 1: how well the text answers to the query, in this index.
        verdict: The label of the pair's ``Verdict``.
        data: A copy of what was stored with the text.
        same: The chance that either can stand for the other.
        confidence: The chance that it is the query's partner, allowing that there may be none.
        agreed, differed: Of two records, the columns that neither leaves empty.
    """

    id: Id
    text: str
    score: float
    conflicts: list[Conflict]
    unchecked: list[str]
    relevance: float = 0.0
    verdict: str = "different"
    data: dict[str, Any] = field(default_factory=dict)
    same: float = 0.0
    confidence: float = 0.0
    agreed: list[str] = field(default_factory=list)
    differed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Duplicate(Result):
    """A text (``a``) that was removed in favour of an earlier one (``b``)."""

    id: Id
    text: str
    duplicate_of: Id
    score: float
    verdict: str
    same: float = 0.0
    confidence: float | None = None
    """This and the columns are given where records were compared."""
    agreed: list[str] = field(default_factory=list)
    differed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class KeptApart(Result):
    """A text (``a``) that was kept, though it is close to an earlier one (``b``)."""

    id: Id
    text: str
    close_to: Id
    score: float
    verdict: str
    conflicts: list[Conflict]
    reason: str
    """The first test that the pair failed: ``conflict``, ``score``, ``verdict``, ``same`` or
    ``confidence``; or ``group``, if the text is at odds with another member of that group."""
    same: float = 0.0
    confidence: float | None = None
    agreed: list[str] = field(default_factory=list)
    differed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Deduplication(Result):
    """Each id is either kept or removed. All lists are in the order of adding."""

    __slots__ = ("_pending",)

    kept: list[Id]
    removed: list[Duplicate]
    kept_apart: list[KeptApart]
    groups: list[list[Id]]
    """What ``Index.duplicates`` gives."""

    @classmethod
    def lazily(
        cls, kept: list[Id], groups: list[list[Id]], *reasons: Callable[[], object]
    ) -> "Deduplication":
        """``removed`` and ``kept_apart`` are found when they are first read."""
        result = object.__new__(cls)
        vars(result).update(kept=kept, groups=groups)
        object.__setattr__(result, "_pending", (new_lock(), reasons))
        return result

    if not TYPE_CHECKING:  # Type checkers would take any name for an attribute.

        def __getattr__(self, name):
            if name not in _LAZY:
                raise AttributeError(f"'Deduplication' object has no attribute {name!r}")
            lock, reasons = self._pending
            with lock:
                if name not in vars(self):
                    vars(self)[name] = reasons[_LAZY.index(name)]()
            return vars(self)[name]
