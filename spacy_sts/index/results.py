"""What an index answers with."""

from dataclasses import dataclass, field
from typing import Any

from spacy_sts.explain.results import Conflict
from spacy_sts.index.entries import Id
from spacy_sts.support.results import Result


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
    """

    id: Id
    text: str
    score: float
    conflicts: list[Conflict]
    unchecked: list[str]
    relevance: float = 0.0
    verdict: str = "different"
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Duplicate(Result):
    """A text (``a``) that was removed in favour of an earlier one (``b``)."""

    id: Id
    text: str
    duplicate_of: Id
    score: float
    verdict: str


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
    """The first test that the pair failed: ``conflict``, ``score`` or ``verdict``."""


@dataclass(frozen=True)
class Deduplication(Result):
    """Each id is either kept or removed. All lists are in the order of adding."""

    kept: list[Id]
    removed: list[Duplicate]
    kept_apart: list[KeptApart]
    groups: list[list[Id]]
    """What ``Index.duplicates`` gives."""
