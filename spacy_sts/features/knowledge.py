"""The papers' features that rest on WordNet and the Brown corpus."""

import numpy as np

from spacy_sts.alignment.grid import Grid
from spacy_sts.alignment.pea import pea_score, phrase_matrices
from spacy_sts.alignment.semantic import WordRows, first_occurrences, semantic_similarity
from spacy_sts.arrays import Floats, Ints, ratio

ORDER_CUTOFF = 0.4


def _positions_in_other(similarity: Floats) -> Ints:
    return np.where(similarity.max(2) > ORDER_CUTOFF, similarity.argmax(2) + 1, 0)


def word_order(grid: Grid) -> Floats:
    """1 - |r1 - r2| / |r1 + r2| over the joint word set, from 0 to 1; 0 for two empty texts."""
    a, b = grid.a, grid.b
    only_b = first_occurrences(b.forms, b.mask) & ~grid.same_form.any(1)
    joint = np.hstack([first_occurrences(a.forms, a.mask), only_b])
    in_a = np.hstack([a.mask.cumsum(1), _positions_in_other(grid.wordnet.mT)]) * joint
    in_b = np.hstack([_positions_in_other(grid.wordnet), b.mask.cumsum(1)]) * joint
    total = np.linalg.norm(in_a + in_b, axis=1)
    return ratio(total - np.linalg.norm(in_a - in_b, axis=1), total)


def semantic(grid: Grid) -> Floats:
    """Li's similarity of the whole texts, from 0 to 1; 0 if either is empty."""
    a, b = (WordRows(side.forms, side.information, side.mask) for side in (grid.a, grid.b))
    return semantic_similarity(grid.wordnet, a, b)


def pea(grid: Grid) -> Floats:
    """Phrase Entity Alignment, from 0 to 1; 0 if either text has no phrase entity."""
    return np.array([pea_score(matrix) for matrix in phrase_matrices(grid)])
