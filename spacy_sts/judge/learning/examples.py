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
    source: str | None = None
    """If there is one, ``a`` is evidence from it, ``b`` a claim, and ``forth`` its support."""
    wrong: tuple[int, ...] | None = None
    """The numbers of the claim's words that the source does not bear out, if they are known."""
    idle: float = nan
    """Whether ``b`` claims nothing, as a greeting does."""

    def flipped(self) -> "Example":
        return self._replace(a=self.b, b=self.a, forth=self.back, back=self.forth)
