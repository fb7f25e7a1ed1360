"""How well each word is matched on the other side, weighted by its importance.

Each measure is taken from both sides and given as the smaller and the larger of the two, so
that it is the same either way round. All are 0 for an empty text.
"""

from collections.abc import Callable

import numpy as np

from spacy_sts.compare.grid import Grid, Matches, Side
from spacy_sts.support.arrays import Floats, ratio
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

Measure = Callable[[Matches, Side, Side], list[Floats]]
_CLEARLY_MATCHED = 0.7


def two_sided(prefix: str, measures: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{prefix}_{measure}_{end}" for measure in measures for end in ("min", "max"))


def _smaller_and_larger(a: list[Floats], b: list[Floats]) -> Floats:
    return np.array([np.minimum(a, b), np.maximum(a, b)]).T.reshape(len(a[0]), -1)


def both_ways(grid: Grid, name: str, measure: Measure) -> Floats:
    from_a, from_b = grid.matches(name)
    return _smaller_and_larger(measure(from_a, grid.a, grid.b), measure(from_b, grid.b, grid.a))


def weights(side: Side) -> Floats:
    """The DSSM's learned weight of each word; without a DSSM, all words count alike."""
    if DSSM not in side.passages[0].embeddings:
        return side.mask.astype(float)
    return side.vectors(DSSM).masses


COVERAGE = ("mean", "worst", "missing", "close", "order")


def coverage(matches: Matches, side: Side, other: Side) -> list[Floats]:
    """The mean best match; the largest and the summed shortfall; the share of close matches;
    and the share of neighbours whose matches are neighbours too."""
    best, partner, weight = matches.best, matches.partner, weights(side)
    total, shortfall = weight.sum(1), weight * (1 - best)
    in_step = (np.diff(partner) == 1) * best[:, 1:] * best[:, :-1]
    return [
        ratio((weight * best).sum(1), total),
        shortfall.max(1),
        np.log1p(shortfall.sum(1).clip(0)),
        ratio((weight * (best > _CLEARLY_MATCHED)).sum(1), total),
        ratio(in_step.sum(1), (side.lengths - 1).clip(0)),
    ]


RARITY = ("rare_mean", "rare_missing")


def rarity(matches: Matches, side: Side, other: Side) -> list[Floats]:
    """The mean best match and the summed shortfall, with words weighted by rarity."""
    matched = (side.importance * matches.best).sum(1)
    total = side.importance.sum(1)
    return [ratio(matched, total), np.log1p((total - matched).clip(0))]


PARTS = (*_CLASSES, *ROLES, "context")


def parts(matches: Matches, side: Side, other: Side) -> list[Floats]:
    """The summed shortfall by word class and by role; and the mean match of a word together
    with the word that it depends on."""
    (similarity, best, partner), weight = matches, weights(side)
    shortfall = (weight * (1 - best)).clip(0)
    groups = [side.kinds == kind for kind in _CLASSES.values()]
    groups += [side.roles == role for role in ROLES.values()]
    pairs = np.arange(len(best))[:, None]
    ours, theirs = side.governors, other.governors[pairs, partner]
    governors = np.where((ours < 0) | (theirs < 0), ours == theirs, similarity[pairs, ours, theirs])
    context = ratio((weight * best * governors).sum(1), weight.sum(1))
    return [*(np.log1p((shortfall * group).sum(1)) for group in groups), context]


SIZES = ("words", "weight")


def sizes(grid: Grid) -> Floats:
    a, b = ([np.log1p(side.lengths), np.log1p(weights(side).sum(1))] for side in (grid.a, grid.b))
    return _smaller_and_larger(a, b)
