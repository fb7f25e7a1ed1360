"""A small fitted model from evidence to a calibrated chance, with one threshold.

Each piece of evidence adds to the log odds along a curve of straight segments, so a decision is
plain JSON, and can be read.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from spacy_sts.support.arrays import LEARNED, Floats

SAME, SUPPORT, FAITHFUL = "same", "support", "faithful"
RISING, FREE, FALLING = 1, 0, -1
"""What more of a piece of evidence may do to the chance."""

Evidence = Mapping[str, Floats]
"""By name, a number for each case, or NaN where it is not known."""


@dataclass(frozen=True)
class Curve:
    """It is level beyond its first and last knot."""

    knots: Sequence[float]
    odds: Sequence[float]
    """The log odds that it adds at each knot."""
    unknown: float = 0.0
    """What it adds where the evidence is missing."""

    def __call__(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.unknown, np.interp(values, self.knots, self.odds))


@dataclass(frozen=True)
class Decision:
    curves: Mapping[str, Curve]
    bias: float
    threshold: float = 0.5
    """The least chance that gets a yes."""
    reach: int | None = None
    """Of ``same``: the most tokens that are read together, if labels bore out more than usual."""

    def log_odds(self, evidence: Evidence) -> Floats:
        added = [curve(evidence[name]) for name, curve in self.curves.items()]
        return np.asarray(self.bias + np.sum(added, axis=0))

    def chances(self, evidence: Evidence) -> Floats:
        return np.asarray(1 / (1 + np.exp(-self.log_odds(evidence)))).round(6)

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode() + b"\n"

    @classmethod
    def from_bytes(cls, content: bytes) -> "Decision":
        stored = json.loads(content)
        curves = {name: Curve(**curve) for name, curve in stored["curves"].items()}
        return cls(curves, stored["bias"], stored["threshold"], stored.get("reach"))


def as_evidence(rows: Sequence[Mapping[str, float]]) -> dict[str, Floats]:
    """From a mapping for each of one or more cases."""
    return {name: np.array([row[name] for row in rows], dtype=float) for name in rows[0]}


def decision_file(name: str) -> str:
    return f"decision-{name}.json"


@cache
def shipped_decision(name: str) -> Decision:
    return Decision.from_bytes((LEARNED / decision_file(name)).read_bytes())
