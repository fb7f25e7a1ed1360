"""Phrase Entity Alignment, as Sowmya et al. (2017) define it."""

import numpy as np

from spacy_sts.compare.grid import Grid, Side
from spacy_sts.compare.semantic import WordRows, semantic_similarity
from spacy_sts.support.arrays import Floats, Ints, expand_ranges

Link = tuple[int, int, float]
_SIZE_CLASSES = (3, 12)  # The most words of a short phrase, and of a middling one.


def greedy_links(matrix: Floats) -> list[Link]:
    """Take the largest entry, delete its row and column, and repeat."""
    height, width = matrix.shape
    values = matrix.ravel().tolist()
    links: list[Link] = []
    rows, columns = set(), set()
    for cell in sorted(range(len(values)), key=values.__getitem__, reverse=True):
        row, column = divmod(cell, width)
        if row not in rows and column not in columns:
            links.append((row, column, values[cell]))
            if len(links) in (height, width):
                break
            rows.add(row)
            columns.add(column)
    return links


def pea_score(matrix: Floats) -> float:
    """The sum over the aligned pairs, divided by the larger number of phrases."""
    return sum([value for _, _, value in greedy_links(matrix)]) / max(*matrix.shape, 1)


def _gather(side: Side, pairs: Ints, starts: Ints, sizes: Ints) -> tuple[Ints, WordRows]:
    steps = np.arange(max(sizes.max(), 1))
    mask = steps < sizes[:, None]
    words = np.where(mask, starts[:, None] + steps, 0)
    rows = pairs[:, None]
    return words, WordRows(side.forms[rows, words], side.information[rows, words], mask)


def phrase_matrices(grid: Grid) -> list[Floats]:
    """For each pair, the semantic similarity of every phrase of a to every phrase of b."""
    counts_a, starts_a, sizes_a = grid.a.phrases
    counts_b, starts_b, sizes_b = grid.b.phrases
    pair_of_a = np.repeat(np.arange(len(counts_a)), counts_a)
    ends_b = np.cumsum(counts_b)
    in_a, in_b = expand_ranges((ends_b - counts_b)[pair_of_a], ends_b[pair_of_a])
    values = np.zeros(len(in_a))
    # Phrases are padded among others of their size, so that one long phrase costs little.
    class_a, class_b = (np.searchsorted(_SIZE_CLASSES, s) for s in (sizes_a[in_a], sizes_b[in_b]))
    classes = class_a * (len(_SIZE_CLASSES) + 1) + class_b
    for size_class in np.unique(classes):
        chosen = classes == size_class
        a, b = in_a[chosen], in_b[chosen]
        pairs = pair_of_a[a]
        words_a, rows_a = _gather(grid.a, pairs, starts_a[a], sizes_a[a])
        words_b, rows_b = _gather(grid.b, pairs, starts_b[b], sizes_b[b])
        similarity = grid.wordnet[pairs[:, None, None], words_a[:, :, None], words_b[:, None, :]]
        values[chosen] = semantic_similarity(similarity, rows_a, rows_b)
    # Equal phrases must tie exactly, whatever the padding did to the last digit.
    values = values.round(10)
    ends = np.cumsum(counts_a * counts_b).tolist()
    shapes = zip(ends, counts_a.tolist(), counts_b.tolist(), strict=True)
    return [values[end - m * n : end].reshape(m, n) for end, m, n in shapes]
