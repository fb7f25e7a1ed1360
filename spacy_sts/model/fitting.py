"""From rows of features to a validated regressor."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_sts.errors import InputError
from spacy_sts.model import regressors
from spacy_sts.model.conversion import to_onnx
from spacy_sts.model.ensemble import Ensemble, Part
from spacy_sts.model.metrics import Validation, measure
from spacy_sts.model.model import final_scores
from spacy_sts.support.arrays import Floats, Ints

FOLDS = 5
# With more pairs than this, one fold gives a narrow enough interval.
_CROSS_VALIDATED_PAIRS = 3000


@dataclass(frozen=True)
class Examples:
    rows: Floats
    gold: Floats
    fixed: Floats
    """Each pair's ``fixed_score``."""
    groups: Sequence[Hashable]


@dataclass(frozen=True)
class Learner:
    regressor: str
    features: tuple[str, ...]
    seed: int
    base: Ensemble | None
    anchors: Floats | None = None
    """Rows that are to score no higher than with the base. They take no part in validation."""

    def fit(self, rows: Floats, gold: Floats) -> Ensemble:
        """With a base, a line through its scores, and the regressor on what that leaves."""
        start = self.base or Ensemble()
        scores = start.predict(rows)
        slope = 1.0
        if np.ptp(scores):
            slope = max(float(np.polyfit(scores, gold, 1)[0]), 0.0)
        offset = float((gold - slope * scores).mean())
        left = gold - slope * scores - offset
        members = regressors.members(self.regressor, self.features, adapting=bool(self.base))
        parts = []
        for learner, columns in members:
            fitted = regressors.fit(learner, rows[:, columns], left, self.seed)
            parts.append(Part(1 / len(members), columns, to_onnx(fitted)))
        return self._anchored(start.extended(slope, offset, parts), rows)

    def _anchored(self, adapted: Ensemble, rows: Floats) -> Ensemble:
        """One more part, which takes the anchors back down and leaves the labelled rows alone."""
        if self.base is None or self.anchors is None or not len(self.anchors):
            return adapted
        drops = np.minimum(self.base.predict(self.anchors) - adapted.predict(self.anchors), 0)
        changes = np.concatenate([np.zeros(len(rows)), drops])
        # Trees make a sharp step. LightGBM is used only if it was asked for, as it needs OpenMP.
        learner = "boosting" if self.regressor in ("blend", "boosting") else "bagging"
        fitted = regressors.fit(learner, np.vstack([rows, self.anchors]), changes, self.seed)
        return adapted.extended(1, 0, [Part(1, range(rows.shape[1]), to_onnx(fitted))])

    def validate(self, examples: Examples, *, skipped: int) -> Validation:
        rows, gold = examples.rows, examples.gold
        predicted = np.full(len(gold), np.nan)
        splits = split(examples.groups, self.seed)
        for seen, unseen in splits[: FOLDS if len(gold) <= _CROSS_VALIDATED_PAIRS else 1]:
            predicted[unseen] = self.fit(rows[seen], gold[seen]).predict(rows[unseen])
        held = ~np.isnan(predicted)
        fixed = examples.fixed[held]
        figures = measure(final_scores(predicted[held], fixed), gold[held], skipped=skipped)
        base = None
        if self.base:
            base = measure(final_scores(self.base.predict(rows[held]), fixed), gold[held])
        return Validation(**vars(figures), base=base)


def split(keys: Iterable[Hashable], seed: int) -> list[tuple[Ints, Ints]]:
    """Each fold's positions to fit and to hold out. Equal keys stay together."""
    from sklearn.model_selection import GroupKFold

    numbers: dict[Hashable, int] = {}
    groups = [numbers.setdefault(key, len(numbers)) for key in keys]
    sizes = np.bincount(groups)
    if len(groups) - sizes.max() < FOLDS:
        raise InputError(
            f"Validation needs at least {FOLDS} pairs outside the largest group, which holds "
            f"{sizes.max()} of the {len(groups)}. Add other pairs, or use finer groups."
        )
    # GroupKFold's own shuffle would not keep the folds of like size.
    shuffled = np.random.default_rng(seed).permutation(len(sizes))[groups]
    return list(GroupKFold(min(FOLDS, len(sizes))).split(groups, groups=shuffled))
