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
from spacy_sts.model.thresholds import Thresholds, find_thresholds, yes_or_no
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import Floats
from spacy_sts.tables.pairs import Pair

_WORST_ERRORS = 10
_DOTS_PER_POINT = 10


class Dot(NamedTuple):
    """Pairs that are close on both axes are one dot, so the page's size is bounded."""

    gold: float
    score: float
    pairs: int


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


def _section(nlp: Language, name: str, pairs: Sequence[Pair]) -> _Section:
    labelled, gold, skipped = with_gold(pairs, f"pairs of {name}")
    scores = score_pairs(nlp, labelled)
    worst = np.argsort(-abs(scores - gold), kind="stable")[:_WORST_ERRORS]
    explanations = explain_pairs(nlp, [labelled[position] for position in worst])
    return _Section(
        name,
        measure(scores, gold, skipped=skipped),
        _dots(scores, gold),
        None if (same := yes_or_no(gold)) is None else find_thresholds(scores, same),
        list(zip(gold[worst].tolist(), explanations, strict=True)),
    )


def evaluation_report(nlp: Language, sets: Mapping[str, Sequence[Pair]]) -> str:
    """One self-contained page, with a section for each named set of pairs.

    Gold scores are from 0 to 5. Where they take only two values, those mean different and same,
    and the section recommends a threshold.
    """
    sections = [_section(nlp, name, pairs) for name, pairs in sets.items()]
    return render("report.html", sections=sections, fingerprint=sts_of(nlp).fingerprint)


def decision_report(
    nlp: Language, results: Mapping[str, Evaluation], precision: float | None
) -> str:
    """A section for each result of ``evaluate`` with a task."""
    model = sts_of(nlp).fingerprint
    return render("decision_report.html", results=results, precision=precision, fingerprint=model)
