"""How well scores agree with gold scores."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

import numpy as np

from spacy_sts.model.thresholds import find_thresholds, yes_or_no
from spacy_sts.support.arrays import Floats, Ints
from spacy_sts.support.results import Result

YES_OR_NO_FIGURES = ("auc", "average_precision", "threshold", "precision", "recall")

_RESAMPLES = 1000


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
    return dict(zip(YES_OR_NO_FIGURES, figures, strict=True))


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
    for name, values in zip(("pearson", "spearman", "mae"), resampled.T, strict=True):
        defined = values[~np.isnan(values)]
        low, high = np.percentile(defined if len(defined) else values, [2.5, 97.5])
        intervals[name] = float(low), float(high)
    overall = figures(np.arange(len(gold)))
    return Evaluation(len(gold), *overall, intervals, skipped, **_yes_or_no_figures(scores, gold))
