"""How well a model's decision agrees with a user's labels."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_sts.api.labels import Labels
from spacy_sts.api.weighing import weigh
from spacy_sts.compare.decision import shipped_decision
from spacy_sts.errors import InputError
from spacy_sts.model.cases import chances_of
from spacy_sts.model.metrics import DecisionEvaluation, Mistake, measure_decision, outcome_for
from spacy_sts.model.model import DEFAULT_MODEL, Model, decision_of, open_model
from spacy_sts.pipeline.components import sts_of

_WORST_MISTAKES = 10


def check_precision(precision: object, task: str | None) -> None:
    if precision is not None and not (isinstance(precision, int | float) and 0 < precision <= 1):
        raise InputError(f"A precision is a number above 0 and at most 1, not {precision!r}.")
    if precision is not None and task is None:
        raise InputError('A precision is that of a decision. Name its task, such as "same".')


def evaluate_decision(
    nlp: Language,
    task: str,
    labels: Labels,
    base: Model | None,
    precision: float | None,
    **workers: Any,
) -> DecisionEvaluation:
    """Without a ``base``, a taught decision is set beside the default model's."""
    model, gold = sts_of(nlp).sts_model, labels.values
    name, cases = weigh(nlp, model, task, labels.rows, **workers)
    decision = decision_of(model, name)
    chances = chances_of(decision, cases)
    if base is None and decision != shipped_decision(name):
        base = open_model(DEFAULT_MODEL)
    before = None
    if base:
        start, cases = decision_of(base, name), weigh(nlp, base, task, labels.rows, **workers).cases
        before = measure_decision(
            task, chances_of(start, cases), gold, start.threshold, labels.skipped
        )
    order = np.argsort(-abs(chances - gold), kind="stable").tolist()
    wrong = [i for i in order if (chances[i] >= decision.threshold) != gold[i]][:_WORST_MISTAKES]

    def mistake(i: int) -> Mistake:
        a, b = labels.rows[i].texts
        return Mistake(labels.positions[i], a, b, bool(gold[i]), float(chances[i]))

    return replace(
        measure_decision(task, chances, gold, decision.threshold, labels.skipped),
        base=before,
        for_precision=outcome_for(precision, chances, gold),
        worst=list(map(mistake, wrong)),
    )
