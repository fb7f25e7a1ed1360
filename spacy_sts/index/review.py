"""The pairs that a person should look at, with all that it takes to learn from the answers."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from spacy_sts.index.entries import Id
from spacy_sts.index.evidence import Finding

_DOUBTFUL_ODDS = 4
"""A chance is doubtful while its odds are within this factor of the threshold's."""
_MOST_NAMED = 8


class Doubt(NamedTuple):
    a_id: Id
    b_id: Id
    a: str
    b: str
    accepted: bool
    chance: float
    threshold: float
    reason: str
    decision: str
    evidence: Mapping[str, float] | None
    """Where it depends on the table, and so cannot be found again from the two texts."""


def _sureness(chance: float, threshold: float) -> float:
    odds = sorted((chance * (1 - threshold), threshold * (1 - chance)))
    return odds[1] / max(odds[0], 1e-12) if odds[1] else 1


def is_doubtful(chance: float, threshold: float) -> bool:
    return _sureness(chance, threshold) < _DOUBTFUL_ODDS


def most_informative_first(doubts: Iterable[Doubt]) -> list[Doubt]:
    """A label teaches most where the decision is least sure."""
    return sorted(doubts, key=lambda each: _sureness(each.chance, each.threshold))


def reason_for(finding: Finding) -> str:
    parts = {
        "columns that differ": finding.differed,
        **{
            f"only in {name}": [word.text for word, _ in side.lacking()]
            for name, side in zip("ab", finding.sides, strict=True)
        },
    }
    reasons = [f"{kind}: {', '.join(own[:_MOST_NAMED])}" for kind, own in parts.items() if own]
    if finding.evidence.get("lead", 1) < 0.1:
        reasons.append("another row is about as near")
    return "; ".join(reasons) or "little in common"
