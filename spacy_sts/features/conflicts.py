"""Conflicts, and plain differences in negations and numbers, as features."""

import numpy as np

from spacy_sts.compare.conflict import RULE_KINDS
from spacy_sts.compare.grid import Grid
from spacy_sts.compare.rules import rule_conflicts
from spacy_sts.support.arrays import Floats
from spacy_sts.text.structure import Structure

CONFLICT_NAMES = (*(f"conflict_{kind}" for kind in RULE_KINDS), "conflict_any")
DIGITS_NAME = "conflict_digits"
COUNT_NAMES = ("negation_difference", "number_difference")


def conflict_chances(grid: Grid) -> Floats:
    """From 0 to 1: the chance that one at least holds, taking each strength as a chance."""
    absent = np.ones((len(grid.pairs), len(RULE_KINDS)))
    for row, conflicts in zip(absent, rule_conflicts(grid), strict=True):
        for conflict in conflicts:
            row[RULE_KINDS.index(conflict.kind)] *= 1 - conflict.strength
    return 1 - np.column_stack([absent, absent.prod(1)])


def number_chance(grid: Grid) -> Floats:
    """The one kind that needs no English, as long as the numbers are written in digits."""
    return conflict_chances(grid)[:, RULE_KINDS.index("number")]


def _counted(structure: Structure) -> int:
    return sum([value.numeric and not value.loose for value in structure.values])


def count_differences(grid: Grid) -> Floats:
    """How many more negations, and numbers, one text has than the other, up to 3."""
    structures = ((a.structure, b.structure) for a, b in grid.pairs)
    differences = [
        (len(a.negations) - len(b.negations), _counted(a) - _counted(b)) for a, b in structures
    ]
    return np.minimum(np.abs(differences), 3.0)
