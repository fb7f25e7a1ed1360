"""From what is known of a claim to its support and its label."""

import json
from functools import cache
from math import exp, log
from typing import NamedTuple

from spacy_sts.judge.network import LIKELY
from spacy_sts.support.arrays import LEARNED

SUPPORTED, CONTRADICTED, UNSUPPORTED = LABELS = "supported", "contradicted", "unsupported"
SCALE_FILE = LEARNED / "support.json"

LEAST_THRESHOLD = 0.5
# What is left of the support beside an objection, which puts it below any threshold.
_DOUBT = 0.45
_SUREST = 0.999
_UNRELATED, _SAME_TOPIC = 0.05, 0.6
"""Shares of a claim's words in its evidence."""


class Signals(NamedTuple):
    """All are from 0 to 1."""

    follows: float = 0
    """The judge's chance that the claim follows from the evidence."""
    contradicts: float = 0
    words_in_evidence: float = 0
    pairs_in_source: float = 0
    lacks_value: bool = False
    lacks_name: bool = False
    conflict: float = 0
    """The strength of what the rules find between the claim and its best evidence."""
    foreign: bool = False
    verbatim: bool = False

    @property
    def weighed(self) -> dict[str, float]:
        follows = min(max(self.follows, 1 - _SUREST), _SUREST)
        return {
            "judge": log(follows / (1 - follows)),
            # A judge that is sure has found the other words in a paraphrase.
            "words_in_evidence": max(self.words_in_evidence, follows**2),
            "pairs_in_source": self.pairs_in_source,
            "lacks_value": float(self.lacks_value),
            "lacks_name": float(self.lacks_name),
            "conflict": self.conflict,
            "constant": 1,
        }

    @property
    def denial(self) -> float:
        """How surely the judge or a rule finds the claim ruled out."""
        # To the judge, a sentence about something else often contradicts.
        on_topic = min(self.words_in_evidence / _SAME_TOPIC, 1) * (not self.foreign)
        return max(self.contradicts * on_topic, self.conflict**2 * (1 - self.follows))


class Scale(NamedTuple):
    """The numbers that ``training.build.build_support`` fits."""

    weights: dict[str, float]
    supported: float
    """The least support of a supported claim."""
    contradicted: float
    """The least ``denial`` of a contradicted one."""

    def support(self, signals: Signals) -> float:
        if signals.verbatim or not signals.follows:
            return float(signals.verbatim)
        total = sum(self.weights[name] * value for name, value in signals.weighed.items())
        doubted = signals.follows < LIKELY or signals.words_in_evidence < _UNRELATED
        objection = doubted or signals.lacks_value or signals.foreign
        return round((_DOUBT if objection else 1) / (1 + exp(-total)), 6)

    def label(self, signals: Signals) -> str:
        if self.support(signals) >= self.supported:
            return SUPPORTED
        return CONTRADICTED if signals.denial >= self.contradicted else UNSUPPORTED


@cache
def shipped_scale() -> Scale:
    return Scale(**json.loads(SCALE_FILE.read_bytes()))
