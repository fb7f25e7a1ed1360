"""A page on how well a model's scores agree with gold scores, and where they do not."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from spacy_sts.api.explaining import explain_pairs
from spacy_sts.api.scoring import Scored
from spacy_sts.explain.rendering.page import render
from spacy_sts.model.metrics import Evaluation
from spacy_sts.model.thresholds import find_thresholds, yes_or_no
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import Floats

_WORST_ERRORS = 10
_DOTS_PER_POINT = 10


class Dot(NamedTuple):
    """Pairs that are close on both axes are one dot, so the page's size is bounded."""

    gold: float
    score: float
    pairs: int


def _dots(scores: Floats, gold: Floats) -> list[Dot]:
    places = np.rint(np.column_stack([gold, scores]) * _DOTS_PER_POINT) / _DOTS_PER_POINT
    distinct, counts = np.unique(places, axis=0, return_counts=True)
    return [Dot(x, y, n) for (x, y), n in zip(distinct.tolist(), counts.tolist(), strict=True)]


def _section(nlp: Language, name: str, scored: Scored) -> dict[str, object]:
    pairs, gold, scores, evaluation = scored
    worst = np.argsort(-abs(scores - gold), kind="stable")[:_WORST_ERRORS]
    explanations = explain_pairs(nlp, [pairs[position] for position in worst])
    return {
        "name": name,
        "evaluation": evaluation,
        "dots": _dots(scores, gold),
        "thresholds": None if (same := yes_or_no(gold)) is None else find_thresholds(scores, same),
        "worst": list(zip(gold[worst].tolist(), explanations, strict=True)),
    }


def evaluation_report(nlp: Language, sets: Mapping[str, Scored]) -> str:
    """A section for each set. Where its gold takes two values, it recommends a threshold."""
    sections = [_section(nlp, name, scored) for name, scored in sets.items()]
    return render("report.html", sections=sections, fingerprint=sts_of(nlp).fingerprint)


def decision_report(
    nlp: Language, results: Mapping[str, Evaluation], precision: float | None
) -> str:
    """A section for each result of ``evaluate`` with a task."""
    model = sts_of(nlp).fingerprint
    return render("decision_report.html", results=results, precision=precision, fingerprint=model)
