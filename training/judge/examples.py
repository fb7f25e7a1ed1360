"""What the judge is taught about one pair. Whatever is not known is NaN, and teaches nothing."""

from math import nan
from typing import NamedTuple


class Inference(NamedTuple):
    """What one text says of the other."""

    entails: float = nan
    contradicts: float = nan
    """If it does not entail it."""


ENTAILS, CONTRADICTS, NEUTRAL = Inference(1), Inference(0, 1), Inference(0, 0)
NOT_ENTAILED = Inference(0)

# By what the second text is to the first: contradictory, different, less, more or the same.
RELATIONS = {
    "c": (CONTRADICTS, CONTRADICTS),
    "d": (Inference(0, 0.15), Inference(0, 0.15)),
    "l": (ENTAILS, NEUTRAL),
    "m": (NEUTRAL, ENTAILS),
    "s": (ENTAILS, ENTAILS),
}
FIRST_HELD_OUT = ("modal", "tense", "question", "direction", "emoji", "variant", "pronoun")
"""The first round lacks the kinds that start so, and its checkpoint shows what generalises."""
PARAPHRASE_SCORE = 4.85
MADE_UP_WEIGHT = 0.35
"""Of a score that a rule gave, against one that people gave."""


class Example(NamedTuple):
    kind: str
    a: str
    b: str
    score: float = nan
    weight: float = 1.0
    """Of the score."""
    same: float = nan
    forth: Inference = Inference()
    back: Inference = Inference()

    def flipped(self) -> "Example":
        return self._replace(a=self.b, b=self.a, forth=self.back, back=self.forth)


def foil_score(text: str) -> float:
    """On the STS scale, 3 is "important information differs". One change matters less in a long
    sentence."""
    return 2.3 + 0.045 * min(len(text.split()), 20)


def related(kind: str, a: str, b: str, relation: str, score: float | None = None) -> Example:
    """A pair in one of the ``RELATIONS``."""
    same = relation == "s"
    weight = 0.7 if same or score is not None else MADE_UP_WEIGHT
    if score is None:
        score = PARAPHRASE_SCORE if same else foil_score(a) + 0.4 * (relation in "lm")
    return Example(kind, a, b, score, weight, float(same), *RELATIONS[relation])
