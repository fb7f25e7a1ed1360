"""The semantic-vector similarity of Li et al. (2006), for sentences and for phrases."""

from typing import NamedTuple

import numpy as np

from spacy_sts.support.arrays import Floats, Ints, Mask, ratio, row_maxima

SEMANTIC_CUTOFF = 0.2


class WordRows(NamedTuple):
    """Padded rows of words."""

    forms: Ints
    information: Floats
    mask: Mask


def _first_occurrences(forms: Ints, mask: Mask) -> Mask:
    earliest = (forms[:, :, None] == forms[:, None, :]).argmax(2)
    return np.asarray(mask & (earliest == np.arange(forms.shape[1])))


def _entries(similarity: Floats, words: WordRows, others: WordRows) -> tuple[Floats, Floats]:
    """For each distinct word, its entry in its own text's vector and in the other's."""
    best, position = row_maxima(similarity)
    partner = others.information[np.arange(len(position))[:, None], position]
    information = words.information * _first_occurrences(words.forms, words.mask)
    return information**2, np.where(best > SEMANTIC_CUTOFF, best, 0) * information * partner


def semantic_similarity(similarity: Floats, a: WordRows, b: WordRows) -> Floats:
    """The cosine of the two semantic vectors over the joint word set, one a row."""
    cells = a.mask[:, :, None] & b.mask[:, None, :]
    similarity = similarity * cells
    a_in_a, a_in_b = _entries(similarity, a, b)
    b_in_b, b_in_a = _entries(similarity.mT, b, a)
    only_b = ~((a.forms[:, :, None] == b.forms[:, None, :]) & cells).any(1)
    vector_a = np.hstack([a_in_a, b_in_a * only_b])
    vector_b = np.hstack([a_in_b, b_in_b * only_b])
    lengths = np.sqrt((vector_a**2).sum(1) * (vector_b**2).sum(1))
    return np.minimum(ratio((vector_a * vector_b).sum(1), lengths), 1)
