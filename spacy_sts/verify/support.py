"""From what is found of a text's claims to their support and labels, and to ``faithful``."""

from collections.abc import Sequence
from math import log

from spacy_sts.compare.decision import FAITHFUL, FALLING, FREE, RISING, SUPPORT, as_evidence
from spacy_sts.errors import InputError
from spacy_sts.judge.network import log_odds
from spacy_sts.model.model import Model, decision_of
from spacy_sts.verify.checking import Finding, required_referee

SUPPORTED, CONTRADICTED, UNSUPPORTED = LABELS = "supported", "contradicted", "unsupported"

SUPPORT_SIGNS = {
    **dict.fromkeys(("judge_support", "judge_follows", "same", "pairs_in_source"), RISING),
    **dict.fromkeys(("words_in_best", "words_in_evidence", "words_in_source"), RISING),
    **dict.fromkeys(("judge_doubt", "weight_lacking", "lacks_value", "lacks_name"), FALLING),
    **dict.fromkeys(
        ("value_elsewhere", "value_at_odds", "conflict", "pair_contradiction"), FALLING
    ),
}
FAITHFUL_SIGNS = {"least": RISING, "second": RISING, "claims": FREE}


def evidence_of_faithful(supports: Sequence[float]) -> dict[str, float]:
    """Claims do not fail independently, so their number is weighed, and not multiplied in."""
    least = sorted(map(log_odds, supports))
    return {"least": least[0], "second": least[:2][-1], "claims": log(len(supports))}


class Decider:
    def __init__(self, model: Model, min_support: float | None = None) -> None:
        required_referee(model)
        self._support, self._faithful = (decision_of(model, each) for each in (SUPPORT, FAITHFUL))
        self._threshold = least = self._support.threshold if min_support is None else min_support
        if not (isinstance(least, int | float) and 0 <= least <= 1):
            raise InputError(f"min_support must be a number from 0 to 1, not {least!r}.")

    def _supports(self, claims: Sequence[Finding]) -> list[float]:
        weighed = [each.weighed for each in claims if each.weighed]
        chances = iter(self._support.chances(as_evidence(weighed)).tolist() if weighed else ())
        found = [next(chances) if each.weighed else float(bool(each.evidence)) for each in claims]
        return [chance * (not each.vetoed) for chance, each in zip(found, claims, strict=True)]

    def __call__(self, claims: Sequence[Finding]) -> tuple[list[float], list[str], float]:
        """Each one's support and label, and ``faithful``."""
        supports = self._supports(claims)
        labels = [
            SUPPORTED
            if support and support >= self._threshold
            else (CONTRADICTED if each.contradicted else UNSUPPORTED)
            for each, support in zip(claims, supports, strict=True)
        ]
        faithful = least = min(supports, default=1.0)
        if 0 < least < 1:
            chance = self._faithful.chances(as_evidence([evidence_of_faithful(supports)])).item()
            faithful = min(chance, least)
        return supports, labels, faithful
