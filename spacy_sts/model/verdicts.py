"""From a Comparison to its verdict."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_sts.compare.assessment import assess, check_by_rule
from spacy_sts.compare.comparison import Comparison, apply_rules
from spacy_sts.compare.conflict import MEANING, ConflictCheck
from spacy_sts.compare.decision import SAME
from spacy_sts.judge.network import LIKELY, UNRELATED, Reading
from spacy_sts.model.model import Model, referee_of, scores_of

CONTRADICTS, DIFFERENT = "contradicts", "different"
A_SAYS_MORE, B_SAYS_MORE = "a_says_more", "b_says_more"

# Without a judge, "same" is as likely as not at this score, and the odds grow this fast with it.
_EVEN_SCORE, _STEEPNESS = 4.5, 4


class TokenVerdict(NamedTuple):
    label: str
    same: float
    score: float
    check: ConflictCheck


def _is_blank(comparison: Comparison) -> bool:
    return not all(text.identity for text in comparison.texts)


def chances_of_same(model: Model, comparisons: Sequence[Comparison]) -> list[float]:
    """With a judge, these need no score."""
    if referee := referee_of(model):
        chances = [each.same for each in assess(referee, comparisons)]
    else:
        by_score = 1 / (1 + np.exp(_STEEPNESS * (_EVEN_SCORE - scores_of(model, comparisons))))
        apply_rules(comparisons)
        chances = [
            1.0 if not each.pairing.pairs else 0.0 if any(each.by_rule) else chance
            for each, chance in zip(comparisons, by_score.tolist(), strict=True)
        ]
    return [0.0 if _is_blank(c) else same for c, same in zip(comparisons, chances, strict=True)]


def label_of(reading: Reading, kinds: Sequence[str], threshold: float) -> str:
    """``kinds`` are those of the conflicts."""
    if reading.same >= threshold:
        return SAME
    if any(kind != MEANING for kind in kinds) or reading.contradiction >= LIKELY:
        return CONTRADICTS
    if kinds or reading.one_way < LIKELY:
        return DIFFERENT
    return A_SAYS_MORE if reading.forth > reading.back else B_SAYS_MORE


def verdicts_of(model: Model, comparisons: Sequence[Comparison]) -> list[TokenVerdict]:
    """Each for the texts in the order in which they were given."""
    scores, referee = scores_of(model, comparisons).tolist(), referee_of(model)
    chances, verdicts = chances_of_same(model, comparisons), []
    for comparison, score, same in zip(comparisons, scores, chances, strict=True):
        if referee:
            [found] = assess(referee, [comparison])
            reading, check = found.overall, found.check
            if comparison.turned:
                reading, check = reading.mirrored(), check.mirrored()
        else:
            reading, [check] = UNRELATED, check_by_rule([comparison])
        kinds = [conflict.kind for conflict in check.conflicts]
        threshold = referee.same.threshold if referee else LIKELY
        label = label_of(reading._replace(same=same), kinds, threshold)
        verdicts.append(TokenVerdict(label, same, score, check))
    return verdicts
