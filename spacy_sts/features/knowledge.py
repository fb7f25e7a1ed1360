"""The papers' features that rest on WordNet and the Brown corpus."""

import numpy as np

from spacy_sts.compare.grid import Grid, Matches
from spacy_sts.compare.pea import pea_score, phrase_matrices
from spacy_sts.compare.semantic import WordRows, semantic_similarity
from spacy_sts.support.arrays import Floats, Ints, ratio

ORDER_CUTOFF = 0.4


def _positions_in_other(matches: Matches) -> Ints:
    return np.where(matches.best > ORDER_CUTOFF, matches.partner + 1, 0)


def word_order(grid: Grid) -> Floats:
    """1 - |r1 - r2| / |r1 + r2| over the joint word set, from 0 to 1; 0 for two empty texts."""
    a, b = grid.a, grid.b
    joint = np.hstack([a.counts > 0, (b.counts > 0) & ~grid.same_form.any(1)])
    from_a, from_b = grid.matches("wordnet")
    in_a = np.hstack([a.mask.cumsum(1), _positions_in_other(from_b)]) * joint
    in_b = np.hstack([_positions_in_other(from_a), b.mask.cumsum(1)]) * joint
    total = np.linalg.norm(in_a + in_b, axis=1)
    return ratio(total - np.linalg.norm(in_a - in_b, axis=1), total)


def semantic(grid: Grid) -> Floats:
    """Li's similarity of the whole texts, from 0 to 1; 0 if either is empty."""
    a, b = (WordRows(side.forms, side.information, side.mask) for side in (grid.a, grid.b))
    return semantic_similarity(grid.wordnet, a, b)


def pea(grid: Grid) -> Floats:
    """Phrase Entity Alignment, from 0 to 1; 0 if either text has no phrase entity."""
    return np.array([pea_score(matrix) for matrix in phrase_matrices(grid)])
