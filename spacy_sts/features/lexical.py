"""The papers' features that compare words as they are written."""

import math

import numpy as np
from rapidfuzz.distance import LCSseq

from spacy_sts.compare.grid import Grid
from spacy_sts.support.arrays import Floats, halves, ratio

SET_NAMES = (
    "size_a", "size_b", "only_a", "only_a_ratio", "only_b", "only_b_ratio", "shared", "union",
)  # fmt: skip

# With the pair's two sentences as the documents, a shared word has an idf of 1.
_UNSHARED_IDF = math.log(3 / 2) + 1


def set_features(grid: Grid) -> Floats:
    """Counts of distinct words, from 0 up; the ratios are |A-B| / |B| and |B-A| / |A|."""
    distinct = grid.sides.counts > 0
    (a, b), shared = halves(distinct.sum(1)), (distinct & grid.shared)[grid.a].sum(1)
    only_a, only_b = a - shared, b - shared
    columns = [a, b, only_a, ratio(only_a, b), only_b, ratio(only_b, a), shared, a + only_b]
    return np.array(columns).T


def longest_common_subsequence(grid: Grid) -> Floats:
    """Its length in words over the shorter text's, from 0 to 1."""
    lengths = [LCSseq.similarity(a.words.forms, b.words.forms) for a, b in grid.pairs]
    return ratio(np.array(lengths), np.minimum(*halves(grid.sides.lengths)))


def tfidf(grid: Grid) -> Floats:
    """The cosine, from 0 to 1, without words of one letter."""
    counts = grid.sides.counts * (grid.sides.letters > 1)
    weighted = counts * np.where(grid.shared, 1, _UNSHARED_IDF)
    length_a, length_b = halves(np.sqrt(np.vecdot(weighted, weighted)))
    a, b = halves(counts)
    product = np.vecdot(a, np.vecdot(grid.same_form, b[:, None]))
    return np.minimum(ratio(product, length_a * length_b), 1)
