"""Phrase Entity Alignment, as Sowmya et al. (2017) define it."""

import numpy as np

from spacy_sts.compare.grid import Grid
from spacy_sts.compare.semantic import WordRows, semantic_similarity
from spacy_sts.support.arrays import Floats, Ints, expand_ranges, halves

Link = tuple[int, int, float]
_SIZE_CLASSES = np.array([5, 12])  # The most words of a short phrase, and of a middling one.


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


def _similarities(grid: Grid, rows: Ints, starts: Ints, sizes: Ints) -> Floats:
    """Of the phrases in the first half of the arguments to those in the second."""
    steps = np.arange(max(sizes.max(), 1))
    mask = steps < sizes[:, None]
    words, rows = (starts[:, None] + steps) * mask, rows[:, None]
    a, b = halves(words)
    similarity = grid.wordnet[rows[: len(a), None], a[:, :, None], b[:, None, :]]
    phrases = WordRows(grid.sides.forms[rows, words], grid.sides.information[rows, words], mask)
    return semantic_similarity(similarity, phrases)


def phrase_matrices(grid: Grid) -> list[Floats]:
    """For each pair, the semantic similarity of every phrase of a to every phrase of b."""
    counts, starts, sizes = grid.sides.phrases
    counts_a, counts_b = halves(counts)
    rows, ends_b = np.arange(len(counts)).repeat(counts), counts.cumsum()[grid.b]
    in_a, in_b = expand_ranges((ends_b - counts_b).repeat(counts_a), ends_b.repeat(counts_a))
    values = np.zeros(len(in_a))
    # Phrases are padded among others of their size, so that one long phrase costs little.
    classes = _SIZE_CLASSES.searchsorted(np.maximum(sizes[in_a], sizes[in_b]))
    for size_class in set(classes.tolist()):
        chosen = classes == size_class
        phrases = np.concatenate([in_a[chosen], in_b[chosen]])
        values[chosen] = _similarities(grid, rows[phrases], starts[phrases], sizes[phrases])
    # Equal phrases must tie exactly, whatever the padding did to the last digit.
    values = values.round(10)
    ends = (counts_a * counts_b).cumsum().tolist()
    shapes = zip(ends, counts_a.tolist(), counts_b.tolist(), strict=True)
    return [values[end - m * n : end].reshape(m, n) for end, m, n in shapes]
