"""The papers' features that compare words, lemmas, tags and letters as they are written."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq

from spacy_sts.alignment.grid import Grid
from spacy_sts.arrays import Floats
from spacy_sts.text.passage import Passage

SET_NAMES = (
    "size_a", "size_b", "only_a", "only_a_ratio", "only_b", "only_b_ratio", "shared", "union",
)  # fmt: skip
CHARACTER_NAMES = tuple(f"char_{n}gram" for n in (2, 3, 4))
WORD_NAMES = tuple(f"word_{n}gram" for n in (1, 2, 3))
TAG_AND_LEMMA_NAMES = tuple(f"{unit}_{n}gram" for unit in ("pos", "lemma") for n in (1, 2, 3))

# With the pair's two sentences as the documents, a shared word has an idf of 1.
_UNSHARED_IDF = math.log(3 / 2) + 1


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _forms(passage: Passage) -> list[str]:
    return [word.form for word in passage.words.items]


def _grams(items: Sequence[str], n: int) -> set[tuple[str, ...]]:
    return set(zip(*[items[start:] for start in range(n)], strict=False))


def _jaccards(a: Sequence[str], b: Sequence[str], sizes: Sequence[int]) -> list[float]:
    values = []
    for n in sizes:
        first, second = _grams(a, n), _grams(b, n)
        shared = len(first & second)
        values.append(_share(shared, len(first) + len(second) - shared))
    return values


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
    return np.array(lengths) / np.maximum(np.minimum(grid.a.lengths, grid.b.lengths), 1)


def character_grams(grid: Grid) -> Floats:
    """Jaccard overlaps, from 0 to 1, over the words joined by single spaces."""
    joined = ((" ".join(_forms(a)), " ".join(_forms(b))) for a, b in grid.pairs)
    return np.array([_jaccards(a, b, (2, 3, 4)) for a, b in joined])


def word_grams(grid: Grid) -> Floats:
    """Jaccard overlaps, from 0 to 1."""
    return np.array([_jaccards(_forms(a), _forms(b), (1, 2, 3)) for a, b in grid.pairs])


def tag_and_lemma_grams(grid: Grid) -> Floats:
    """Jaccard overlaps, from 0 to 1, of the words' Penn tags and of their WordNet lemmas."""
    rows = []
    for pair in grid.pairs:
        tags = [[p.annotation.tags[token] for token in p.words.tokens] for p in pair]
        lemmas = [[word.lemma for word in p.words.items] for p in pair]
        rows.append([value for a, b in (tags, lemmas) for value in _jaccards(a, b, (1, 2, 3))])
    return np.array(rows)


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
