"""A page on how well a model's scores agree with gold scores, and where they do not."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from spacy_sts.api.explaining import explain_pairs
from spacy_sts.api.scoring import score_pairs, with_gold
from spacy_sts.explain.rendering.page import render
from spacy_sts.explain.results import Explanation
from spacy_sts.model.metrics import Evaluation, measure
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import Floats, Mask, ratio
from spacy_sts.tables.pairs import Pair

_WORST_ERRORS = 10
_DOTS_PER_POINT = 10
_THRESHOLDS = np.arange(501) / 100
_LISTED_THRESHOLDS = range(50, 500, 50)


class Dot(NamedTuple):
    """Pairs that are close on both axes are one dot, so the page's size is bounded."""

    gold: float
    score: float
    pairs: int


class Cut(NamedTuple):
    """How well "a score of at least the threshold" finds the pairs that are the same."""

    threshold: float
    precision: float
    recall: float
    f1: float
    accepted: int


class Thresholds(NamedTuple):
    curve: list[Cut]
    listed: list[Cut]
    recommended: Cut


@dataclass(frozen=True)
class _Section:
    name: str
    evaluation: Evaluation
    dots: list[Dot]
    thresholds: Thresholds | None
    worst: list[tuple[float, Explanation]]


def _dots(scores: Floats, gold: Floats) -> list[Dot]:
    places = np.rint(np.column_stack([gold, scores]) * _DOTS_PER_POINT) / _DOTS_PER_POINT
    distinct, counts = np.unique(places, axis=0, return_counts=True)
    return [Dot(x, y, n) for (x, y), n in zip(distinct.tolist(), counts.tolist(), strict=True)]


def find_thresholds(scores: Floats, same: Mask) -> Thresholds:
    accepted = len(scores) - np.sort(scores).searchsorted(_THRESHOLDS)
    found = same.sum() - np.sort(scores[same]).searchsorted(_THRESHOLDS)
    f1 = 2 * found / (accepted + same.sum())
    columns = _THRESHOLDS, ratio(found, accepted), found / same.sum(), f1, accepted
    cuts = [Cut(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
    # The middle one of the best thresholds leaves the most room on both sides.
    best = np.flatnonzero(f1 == f1.max())
    recommended = cuts[best[len(best) // 2]]
    listed = sorted({recommended, *(cuts[step] for step in _LISTED_THRESHOLDS)})
    return Thresholds([cut for cut in cuts if cut.accepted], listed, recommended)


def _section(nlp: Language, name: str, pairs: Sequence[Pair]) -> _Section:
    labelled, gold, skipped = with_gold(pairs, f"pairs of {name}")
    scores = score_pairs(nlp, labelled)
    worst = np.argsort(-abs(scores - gold), kind="stable")[:_WORST_ERRORS]
    explanations = explain_pairs(nlp, [labelled[position] for position in worst])
    return _Section(
        name,
        measure(scores, gold, skipped=skipped),
        _dots(scores, gold),
        find_thresholds(scores, gold == gold.max()) if len(np.unique(gold)) == 2 else None,
        list(zip(gold[worst].tolist(), explanations, strict=True)),
    )


def evaluation_report(nlp: Language, sets: Mapping[str, Sequence[Pair]]) -> str:
    """One self-contained page, with a section for each named set of pairs.

    Gold scores are from 0 to 5. Where they take only two values, those mean different and same,
    and the section recommends a threshold.
    """
    sections = [_section(nlp, name, pairs) for name, pairs in sets.items()]
    return render("report.html", sections=sections, fingerprint=sts_of(nlp).fingerprint)
