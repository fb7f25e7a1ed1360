"""How well scores tell the pairs that are the same from those that are not."""

from typing import NamedTuple

import numpy as np

from spacy_sts.support.arrays import Floats, Mask, ratio

_THRESHOLDS = np.arange(501) / 100
_LISTED_THRESHOLDS = range(50, 500, 50)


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


def yes_or_no(gold: Floats) -> Mask | None:
    """Where labels take two values, which pairs have the higher."""
    return gold == gold.max() if len(np.unique(gold)) == 2 else None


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
