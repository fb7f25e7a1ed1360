"""From a score, the judge's reading and the conflicts to one decision."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

from spacy_sts.compare.conflict import MEANING, ConflictCheck
from spacy_sts.compare.find import Inquiry, find_conflicts
from spacy_sts.judge.network import LIKELY
from spacy_sts.model.model import Model, extractor_of, score_analyses
from spacy_sts.text.analysis import AnalysisPair, are_equal

SAME, CONTRADICTS, DIFFERENT = "same", "contradicts", "different"
A_SAYS_MORE, B_SAYS_MORE = "a_says_more", "b_says_more"

LEAST_SAME_SCORE = 3.5
"""Below this, the scale itself says that something important differs."""
# Without a judge, "same" is as likely as not at this score, and the odds grow this fast with it.
_EVEN_SCORE, _STEEPNESS = 4.5, 4


class TokenVerdict(NamedTuple):
    label: str
    same: float
    score: float
    check: ConflictCheck


def _chance_of_same(score: float, inquiry: Inquiry) -> float:
    if inquiry.reading is None:
        return 0.0 if inquiry.check.conflicts else 1 / (1 + exp(_STEEPNESS * (_EVEN_SCORE - score)))
    most = 1 if score >= LEAST_SAME_SCORE else LIKELY * score / LEAST_SAME_SCORE
    return min(inquiry.reading.same, most)


def _label(same: float, inquiry: Inquiry) -> str:
    (conflicts, _), reading = inquiry
    if same >= LIKELY:
        return SAME
    by_rule = any(conflict.kind != MEANING for conflict in conflicts)
    if by_rule or (reading and reading.contradiction >= LIKELY):
        return CONTRADICTS
    if reading is None or reading.one_way < LIKELY:
        return DIFFERENT
    return A_SAYS_MORE if reading.forth > reading.back else B_SAYS_MORE


def _verdict(pair: AnalysisPair, score: float, inquiry: Inquiry) -> TokenVerdict:
    if are_equal(pair):
        return TokenVerdict(SAME, 1.0, score, inquiry.check)
    same = _chance_of_same(score, inquiry)
    return TokenVerdict(_label(same, inquiry), same, score, inquiry.check)


def judge_analyses(
    model: Model, pairs: Sequence[AnalysisPair], scores: Sequence[float] | None = None
) -> list[TokenVerdict]:
    """``scores`` spares scoring the pairs again."""
    extractor = extractor_of(model)
    scores = score_analyses(model, pairs).tolist() if scores is None else scores
    inquiries = find_conflicts(extractor.analyser, extractor.judge, pairs)
    return list(map(_verdict, pairs, scores, inquiries))
