"""Cosines between groups of words: what is left unmatched, roles, and phrase entities."""

import numpy as np

from spacy_sts.compare.grid import Grid, Side
from spacy_sts.compare.pea import pea_score
from spacy_sts.features.coverage import ROLES, weights
from spacy_sts.support.arrays import Floats, ratio
from spacy_sts.text.structure import Role

_PLACES = {"recipient": Role.RECIPIENT, "source": Role.SOURCE, "goal": Role.GOAL}
_ROLES = {**ROLES, **_PLACES}

GROUPS = ("leftover", *(f"same_{role}" for role in _ROLES), "crossed_roles", "phrases")


def _memberships(side: Side, unmatched: Floats) -> Floats:
    """Pair by group by word: the leftover, each role, then each phrase."""
    counts, starts, sizes = side.phrases
    words = np.arange(side.mask.shape[1])
    phrases = np.zeros((len(counts), counts.max(), len(words)))
    inside = (words >= starts[:, None]) & (words < (starts + sizes)[:, None])
    phrases[np.arange(counts.max()) < counts[:, None]] = inside
    fixed = np.stack([unmatched, *(side.roles == role for role in _ROLES.values())], axis=1)
    return np.asarray(np.hstack([fixed, phrases]) * weights(side)[:, None, :])


def _lengths(side: Side, groups: Floats, name: str) -> Floats:
    squares = (groups @ side.cosines(side, name) * groups).sum(2)
    return np.asarray(np.sqrt(squares.clip(0)))


def group_cosines(grid: Grid, name: str) -> Floats:
    """From -1 to 1, and 0 where either group is empty.

    ``crossed_roles`` is how much better agent and patient match when they are exchanged.
    """
    a = _memberships(grid.a, np.where(grid.same_lemma.any(2), 0.0, 1.0))
    b = _memberships(grid.b, np.where(grid.same_lemma.any(1), 0.0, 1.0))
    lengths = _lengths(grid.a, a, name)[:, :, None] * _lengths(grid.b, b, name)[:, None, :]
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
