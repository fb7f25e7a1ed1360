"""The semantic-vector similarity of Li et al. (2006), for sentences and for phrases."""

from typing import NamedTuple

import numpy as np

from spacy_sts.compare.grid import both_ways
from spacy_sts.support.arrays import Floats, Ints, Mask, halves, ratio, row_maxima

SEMANTIC_CUTOFF = 0.2


class WordRows(NamedTuple):
    """Padded rows of words: every first text, then every second."""

    forms: Ints
    information: Floats
    mask: Mask


def _first_occurrences(forms: Ints, mask: Mask) -> Mask:
    earliest = (forms[:, :, None] == forms[:, None, :]).argmax(2)
    return np.asarray(mask & (earliest == np.arange(forms.shape[1])))


def semantic_similarity(similarity: Floats, words: WordRows) -> Floats:
    """The cosine of the two semantic vectors over the joint word set, one a pair."""
    pairs = len(similarity)
    (in_a, in_b), (forms_a, forms_b) = halves(words.mask), halves(words.forms)
    cells = in_a[:, :, None] & in_b[:, None, :]
    best, position = row_maxima(both_ways(similarity * cells))
    partner = words.information[np.arange(-pairs, pairs)[:, None], position]
    joint = _first_occurrences(words.forms, words.mask)
    joint[pairs:] &= ~((forms_a[:, :, None] == forms_b[:, None, :]) & cells).any(1)
    information = words.information * joint
    # Each word has an entry in its own text's vector, and one in the other's.
    own, other = information**2, (best > SEMANTIC_CUTOFF) * best * information * partner
    a = np.concatenate([own[:pairs], other[pairs:]], axis=1)
    b = np.concatenate([other[:pairs], own[pairs:]], axis=1)
    return np.minimum(ratio(np.vecdot(a, b), np.sqrt(np.vecdot(a, a) * np.vecdot(b, b))), 1)
