"""The papers' features that compare words as they are written."""

import math
from collections import Counter

import numpy as np
from rapidfuzz.distance import LCSseq

from spacy_sts.alignment.grid import Grid
from spacy_sts.arrays import Floats, ratio
from spacy_sts.text.passage import Passage

SET_NAMES = (
    "size_a", "size_b", "only_a", "only_a_ratio", "only_b", "only_b_ratio", "shared", "union",
)  # fmt: skip

# With the pair's two sentences as the documents, a shared word has an idf of 1.
_UNSHARED_IDF = math.log(3 / 2) + 1


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _forms(passage: Passage) -> list[str]:
    return [word.form for word in passage.words.items]


def set_features(grid: Grid) -> Floats:
    """Counts of distinct words, from 0 up; the ratios are |A-B| / |B| and |B-A| / |A|."""
    rows = []
    for pair in grid.pairs:
        a, b = (set(_forms(passage)) for passage in pair)
        shared = len(a & b)
        only_a, only_b = len(a) - shared, len(b) - shared
        ratios = _share(only_a, len(b)), _share(only_b, len(a))
        rows.append((len(a), len(b), only_a, ratios[0], only_b, ratios[1], shared, len(a) + only_b))
    return np.array(rows, dtype=float)


def longest_common_subsequence(grid: Grid) -> Floats:
    """Its length in words over the shorter text's, from 0 to 1."""
    lengths = [LCSseq.similarity(_forms(a), _forms(b)) for a, b in grid.pairs]
    return ratio(np.array(lengths), np.minimum(grid.a.lengths, grid.b.lengths))


def _tfidf_length(counts: Counter[str], other: Counter[str]) -> float:
    return math.hypot(*[n if word in other else n * _UNSHARED_IDF for word, n in counts.items()])


def tfidf(grid: Grid) -> Floats:
    """The cosine, from 0 to 1, without words of one letter."""
    values = []
    for pair in grid.pairs:
        a, b = (Counter([form for form in _forms(p) if len(form) > 1]) for p in pair)
        product = sum([a[word] * b[word] for word in a.keys() & b.keys()])
        values.append(min(_share(product, _tfidf_length(a, b) * _tfidf_length(b, a)), 1))
    return np.array(values, dtype=float)
