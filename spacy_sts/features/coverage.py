"""How well each word is matched on the other side, weighted by its importance.

Each measure is taken from both sides and given as the smaller and the larger of the two, so
that it is the same either way round. All are 0 for an empty text.
"""

from collections.abc import Callable, Sequence

import numpy as np

from spacy_sts.compare.grid import Grid, Matches, Sides
from spacy_sts.support.arrays import Floats, Ints, ratio
from spacy_sts.text.passage import DSSM
from spacy_sts.text.structure import Role
from spacy_sts.text.words import Kind

_CLASSES = {
    "noun": Kind.NOUN,
    "name": Kind.PROPER,
    "verb": Kind.VERB,
    "adjective": Kind.ADJECTIVE,
    "number": Kind.NUMBER,
}
ROLES = {"predicate": Role.PREDICATE, "agent": Role.AGENT, "patient": Role.PATIENT}

_CLASS_COLUMN, _ROLE_COLUMN = (np.array([*each.values()])[:, None] for each in (_CLASSES, ROLES))

Measure = Callable[[Matches, Sides], list[Floats]]
_CLEARLY_MATCHED = 0.7


def two_sided(prefix: str, measures: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{prefix}_{measure}_{end}" for measure in measures for end in ("min", "max"))


def smaller_and_larger(measures: Sequence[Floats | Ints]) -> Floats:
    """From a value for each side to two columns for each pair."""
    ends = np.array(measures).reshape(len(measures), 2, -1).transpose(2, 0, 1)
    return np.sort(ends).reshape(len(ends), -1)


def weights(sides: Sides) -> Floats:
    """The DSSM's learned weight of each word; without a DSSM, all words count alike."""
    if DSSM not in sides.passages[0].embeddings:
        return sides.mask.astype(float)
    return sides.vectors(DSSM).masses


COVERAGE = ("mean", "worst", "missing", "close", "order")


def coverage(matches: Matches, sides: Sides) -> list[Floats]:
    """The mean best match; the largest and the summed shortfall; the share of close matches;
    and the share of neighbours whose matches are neighbours too."""
    best, partner, weight = matches.best, matches.partner, weights(sides)
    shortfall = weight * (1 - best)
    mean, close = ratio(np.vecdot(weight, [best, best > _CLEARLY_MATCHED]), weight.sum(1))
    in_step = (partner[:, 1:] - partner[:, :-1] == 1) * best[:, 1:]
    return [
        mean,
        shortfall.max(1),
        np.log1p(np.maximum(shortfall.sum(1), 0)),
        close,
        np.vecdot(in_step, best[:, :-1]) / np.maximum(sides.lengths - 1, 1),
    ]


RARITY = ("rare_mean", "rare_missing")


def rarity(matches: Matches, sides: Sides) -> list[Floats]:
    """The mean best match and the summed shortfall, with words weighted by rarity."""
    matched, total = np.vecdot(sides.importance, matches.best), sides.importance.sum(1)
    return [ratio(matched, total), np.log1p(np.maximum(total - matched, 0))]


PARTS = (*_CLASSES, *ROLES, "context")


def parts(matches: Matches, sides: Sides) -> list[Floats]:
    """The summed shortfall by word class and by role; and the mean match of a word together
    with the word that it depends on."""
    (similarity, best, partner), weight = matches, weights(sides)
    shortfall = np.maximum(weight * (1 - best), 0)
    groups = [sides.kinds[:, None] == _CLASS_COLUMN, sides.roles[:, None] == _ROLE_COLUMN]
    by_group = np.vecdot(np.concatenate(groups, axis=1), shortfall[:, None])
    ours, theirs = sides.governors, sides.governors[sides.others, partner]
    is_root = np.minimum(ours, theirs) < 0
    governors = np.where(is_root, ours == theirs, similarity[sides.rows, ours, theirs])
    return [*np.log1p(by_group.T), ratio(np.vecdot(weight * best, governors), weight.sum(1))]


SIZES = ("words", "weight")


def sizes(grid: Grid) -> Floats:
    return np.log1p(smaller_and_larger([grid.sides.lengths, weights(grid.sides).sum(1)]))
