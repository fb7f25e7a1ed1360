"""How well scores agree with gold scores."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from spacy_sts.model.decision_fitting import least_chance_for
from spacy_sts.model.thresholds import find_thresholds, yes_or_no
from spacy_sts.support.arrays import Floats, Ints, Mask
from spacy_sts.support.results import Result

FIGURES = ("pearson", "spearman", "mae")
_YES_OR_NO_FIGURES = ("auc", "average_precision", "threshold", "precision", "recall")

_RESAMPLES = 1000
_LISTED_CHANCES = [step / 20 for step in range(1, 20)]
_FEWEST_YESES = 10
"""Fewer say too little about a precision."""


@dataclass(frozen=True)
class Evaluation(Result):
    """A correlation is NaN where the scores or the labels do not vary.

    The figures from ``auc`` on are ``None`` unless the labels take just two values, of which the
    higher means "the same".
    """

    pairs: int
    pearson: float
    spearman: float
    mae: float
    """The mean absolute error, on the 0-5 scale."""
    intervals: Mapping[str, tuple[float, float]]
    """A 95% bootstrap interval for each of the three."""
    skipped: int = 0
    """The number of pairs without a gold score."""
    _: KW_ONLY
    auc: float | None = None
    average_precision: float | None = None
    threshold: float | None = None
    """The least score of "the same" that gives the best F1, with this precision and recall."""
    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True)
class Validation(Evaluation):
    """Figures on training pairs that were held out."""

    base: Evaluation | None = None
    """For an adapted model, the starting model's figures on the same pairs."""


@dataclass(frozen=True)
class Outcome:
    """Of saying yes from a chance on."""

    threshold: float
    precision: float
    recall: float
    f1: float
    accuracy: float
    wrong_yes: int
    wrong_no: int

    @classmethod
    def at(cls, threshold: float, chances: Floats, yes: Mask) -> "Outcome":
        said = chances >= threshold
        right, extra, missed = (int(own.sum()) for own in (said & yes, said & ~yes, ~said & yes))
        shares = (right / (right + wrong or 1) for wrong in (extra, missed, (extra + missed) / 2))
        precision, recall, f1 = shares
        return cls(threshold, precision, recall, f1, 1 - (extra + missed) / len(yes), extra, missed)


@dataclass(frozen=True)
class Mistake:
    position: int
    """Among the rows that were given, from 0."""
    a: str
    b: str
    label: bool
    chance: float


@dataclass(frozen=True, kw_only=True)
class DecisionEvaluation(Validation):
    """Of a decision's chances. ``threshold``, ``precision`` and ``recall`` are its own label's."""

    task: str
    f1: float
    accuracy: float
    wrong_yes: int
    wrong_no: int
    by_threshold: list[Outcome]
    for_precision: Outcome | None = None
    """If a precision was asked for and is reached, at the lowest threshold that does."""
    worst: list[Mistake] = field(default_factory=list)
    """A model keeps none, since they hold texts."""


def pearson(scores: Floats, gold: Floats) -> float:
    if not (np.ptp(scores) and np.ptp(gold)):
        return float("nan")
    return float(np.corrcoef(scores, gold)[0, 1])


def _mean_ranks(levels: Ints) -> Floats:
    """Ranks from each value's place among the distinct values, which spares a sort a resample."""
    counts = np.bincount(levels)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[levels])


def _yes_or_no_figures(scores: Floats, gold: Floats) -> dict[str, float]:
    if (same := yes_or_no(gold)) is None:
        return {}
    from sklearn.metrics import average_precision_score, roc_auc_score

    cut = find_thresholds(scores, same).recommended
    areas = float(roc_auc_score(same, scores)), float(average_precision_score(same, scores))
    figures = *areas, cut.threshold, cut.precision, cut.recall
    return dict(zip(_YES_OR_NO_FIGURES, figures, strict=True))


def measure(scores: Floats, gold: Floats, *, skipped: int = 0) -> Evaluation:
    levels = [np.unique(values, return_inverse=True)[1] for values in (scores, gold)]

    def figures(chosen: Ints) -> tuple[float, float, float]:
        ours, theirs = scores[chosen], gold[chosen]
        spearman = pearson(_mean_ranks(levels[0][chosen]), _mean_ranks(levels[1][chosen]))
        return pearson(ours, theirs), spearman, float(np.abs(ours - theirs).mean())

    rng = np.random.default_rng(0)
    resampled = np.array(
        [figures(rng.integers(len(gold), size=len(gold))) for _ in range(_RESAMPLES)]
    )
    intervals = {}
    for name, values in zip(FIGURES, resampled.T, strict=True):
        defined = values[~np.isnan(values)]
        low, high = np.percentile(defined if len(defined) else values, [2.5, 97.5])
        intervals[name] = float(low), float(high)
    overall = figures(np.arange(len(gold)))
    return Evaluation(len(gold), *overall, intervals, skipped, **_yes_or_no_figures(scores, gold))


def outcome_for(precision: float | None, chances: Floats, labels: Floats) -> Outcome | None:
    least = precision and least_chance_for(precision, chances[chances > 0], labels[chances > 0])
    enough = least and (chances >= least).sum() >= _FEWEST_YESES
    return Outcome.at(least, chances, labels > 0) if least and enough else None


def measure_decision(
    task: str, chances: Floats, labels: Floats, threshold: float, skipped: int
) -> DecisionEvaluation:
    listed = {bar: Outcome.at(bar, chances, labels > 0) for bar in [*_LISTED_CHANCES, threshold]}
    figures = vars(measure(5 * chances, 5 * labels, skipped=skipped)) | vars(listed[threshold])
    table = [listed[bar] for bar in sorted(listed)]
    return DecisionEvaluation(**figures, task=task, by_threshold=table)


def _read_figures(stored: Mapping[str, Any]) -> dict[str, Any]:
    def number(value: float | None) -> float:
        return np.nan if value is None else value

    intervals = {name: tuple(map(number, ends)) for name, ends in stored["intervals"].items()}
    figures = {name: number(stored[name]) for name in ("pairs", "skipped", *intervals)}
    optional = {name: stored.get(name) for name in _YES_OR_NO_FIGURES}
    return {**figures, **optional, "intervals": intervals}


def read_validation(stored: Mapping[str, Any]) -> Validation:
    if "task" in stored:
        base, reached = stored["base"], stored["for_precision"]
        own = {
            "base": base and read_validation(base),
            "for_precision": reached and Outcome(**reached),
            "by_threshold": [Outcome(**each) for each in stored["by_threshold"]],
        }
        return DecisionEvaluation(**{**stored, **_read_figures(stored), **own})
    base = Evaluation(**_read_figures(stored["base"])) if stored["base"] else None
    return Validation(**_read_figures(stored), base=base)
