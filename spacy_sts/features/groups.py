"""Cosines between groups of words: what is left unmatched, roles, and phrase entities."""

import numpy as np

from spacy_sts.compare.grid import Grid
from spacy_sts.compare.pea import pea_score
from spacy_sts.features.coverage import ROLES, weights
from spacy_sts.support.arrays import Floats, halves, ratio
from spacy_sts.text.structure import Role

_ROLES = ROLES | {"recipient": Role.RECIPIENT, "source": Role.SOURCE, "goal": Role.GOAL}
_ROLE_COLUMN = np.array([*_ROLES.values()])[:, None]

GROUPS = ("leftover", *(f"same_{role}" for role in _ROLES), "crossed_roles", "phrases")


def _memberships(grid: Grid) -> Floats:
    """Side by group by word: the leftover, each role, then each phrase."""
    sides = grid.sides
    counts, starts, sizes = sides.phrases
    filled = np.arange(counts.max()) < counts[:, None]
    phrases = np.zeros((*filled.shape, len(sides.places)), dtype=bool)
    phrases[filled] = (sides.places >= starts[:, None]) & (sides.places < (starts + sizes)[:, None])
    groups = grid.matches("lemma").best[:, None] == 0, sides.roles[:, None] == _ROLE_COLUMN, phrases
    return np.asarray(np.concatenate(groups, axis=1) * weights(sides)[:, None])


def group_cosines(grid: Grid, name: str) -> Floats:
    """From -1 to 1, and 0 where either group is empty.

    ``crossed_roles`` is how much better agent and patient match when they are exchanged.
    """
    groups = _memberships(grid)
    squares = np.vecdot(groups @ grid.sides.cosines(name, slice(None), slice(None)), groups)
    (a, b), (length_a, length_b) = halves(groups), halves(np.sqrt(np.maximum(squares, 0)))
    lengths = length_a[:, :, None] * length_b[:, None, :]
    cosines = ratio(a @ grid.cosines(name) @ b.mT, lengths).round(10)
    fixed = 1 + len(_ROLES)
    agent, patient = GROUPS.index("same_agent"), GROUPS.index("same_patient")
    crossed = cosines[:, agent, patient] + cosines[:, patient, agent]
    straight = cosines[:, agent, agent] + cosines[:, patient, patient]
    phrases = [
        pea_score(matrix[: len(first.phrases), : len(second.phrases)])
        for matrix, (first, second) in zip(cosines[:, fixed:, fixed:], grid.pairs, strict=True)
    ]
    same = cosines.diagonal(axis1=1, axis2=2)[:, :fixed]
    return np.column_stack([same, (crossed - straight).clip(0, 2) / 2, phrases])
