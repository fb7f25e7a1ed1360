"""The papers' features that rest on WordNet and the Brown corpus."""

import numpy as np

from spacy_sts.compare.grid import Grid
from spacy_sts.compare.pea import pea_score, phrase_matrices
from spacy_sts.compare.semantic import WordRows, semantic_similarity
from spacy_sts.support.arrays import Floats, ratio

ORDER_CUTOFF = 0.4


def word_order(grid: Grid) -> Floats:
    """1 - |r1 - r2| / |r1 + r2| over the joint word set, from 0 to 1; 0 for two empty texts."""
    sides, matches = grid.sides, grid.matches("wordnet")
    joint = sides.counts > 0
    joint[grid.b] &= ~grid.shared[grid.b]
    own, other = sides.places + 1, (matches.best > ORDER_CUTOFF) * (matches.partner + 1)
    squares = np.vecdot(np.array([own + other, own - other]) ** 2, joint)
    total, apart = np.sqrt(squares[:, grid.a] + squares[:, grid.b])
    return ratio(total - apart, total)


def semantic(grid: Grid) -> Floats:
    """Li's similarity of the whole texts, from 0 to 1; 0 if either is empty."""
    sides = grid.sides
    return semantic_similarity(grid.wordnet, WordRows(sides.forms, sides.information, sides.mask))


def pea(grid: Grid) -> Floats:
    """Phrase Entity Alignment, from 0 to 1; 0 if either text has no phrase entity."""
    return np.array([pea_score(matrix) for matrix in phrase_matrices(grid)])
