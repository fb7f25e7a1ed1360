"""The papers' features that compare words as they are written."""

import math

import numpy as np
from rapidfuzz.distance import LCSseq

from spacy_sts.compare.grid import Grid
from spacy_sts.support.arrays import Floats, ratio

SET_NAMES = (
    "size_a", "size_b", "only_a", "only_a_ratio", "only_b", "only_b_ratio", "shared", "union",
)  # fmt: skip

# With the pair's two sentences as the documents, a shared word has an idf of 1.
_UNSHARED_IDF = math.log(3 / 2) + 1


def set_features(grid: Grid) -> Floats:
    """Counts of distinct words, from 0 up; the ratios are |A-B| / |B| and |B-A| / |A|."""
    a, b = (np.count_nonzero(side.counts, axis=1) for side in (grid.a, grid.b))
    shared = np.count_nonzero(grid.a.counts * grid.same_form.any(2), axis=1)
    only_a, only_b = a - shared, b - shared
    return np.column_stack(
        [a, b, only_a, ratio(only_a, b), only_b, ratio(only_b, a), shared, a + only_b]
    )


def longest_common_subsequence(grid: Grid) -> Floats:
    """Its length in words over the shorter text's, from 0 to 1."""
    lengths = [LCSseq.similarity(a.words.forms, b.words.forms) for a, b in grid.pairs]
    return ratio(np.array(lengths), np.minimum(grid.a.lengths, grid.b.lengths))


def tfidf(grid: Grid) -> Floats:
    """The cosine, from 0 to 1, without words of one letter."""
    a, b = (side.counts * (side.letters > 1) for side in (grid.a, grid.b))
    a_in_b, b_in_a = (
        np.einsum("pij,pj->pi", grid.same_form, b),
        np.einsum("pij,pi->pj", grid.same_form, a),
    )
    length_a, length_b = (
        np.linalg.norm(own * np.where(other > 0, 1, _UNSHARED_IDF), axis=1)
        for own, other in ((a, a_in_b), (b, b_in_a))
    )
    return np.minimum(ratio((a * a_in_b).sum(1), length_a * length_b), 1)
