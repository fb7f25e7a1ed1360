"""The word similarity of Li et al. (2006), for a whole batch at once."""

import numpy as np

from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.arrays import Floats, Ints, expand_ranges

ALPHA = 0.2
BETA = 0.45

# These tables reach past the longest path in WordNet, and its deepest synset.
_BY_LENGTH = np.exp(-ALPHA * np.arange(64))
_BY_DEPTH = np.tanh(BETA * np.arange(32))


def _ancestry(entries: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """The text, word, synset and distance of every ancestor of every word."""
    net = wordnet()
    text, word, slot = (entries >= 0).nonzero()
    entry = entries[text, word, slot]
    owner, row = expand_ranges(net.ancestor_starts[entry], net.ancestor_starts[entry + 1])
    return text[owner], word[owner], net.ancestors[row], net.distances[row]


def word_similarities(entries_a: Ints, entries_b: Ints) -> Floats:
    """exp(-0.2 l) tanh(0.45 h) at each word pair's best common subsumer, or 0 without one.

    The arguments are WordNet entries shaped (pair, word, slot) and padded with -1. The result is
    shaped (pair, word of a, word of b).
    """
    depths = wordnet().depths
    text_a, word_a, synset_a, distance_a = _ancestry(entries_a)
    text_b, word_b, synset_b, distance_b = _ancestry(entries_b)
    keys_a, keys_b = text_a * len(depths) + synset_a, text_b * len(depths) + synset_b
    order = keys_b.argsort()
    keys_b = keys_b[order]
    in_a, in_b = expand_ranges(keys_b.searchsorted(keys_a), keys_b.searchsorted(keys_a, "right"))
    in_b = order[in_b]
    values = _BY_LENGTH[distance_a[in_a] + distance_b[in_b]] * _BY_DEPTH[depths[synset_a[in_a]]]
    pairs, rows, columns = len(entries_a), entries_a.shape[1], entries_b.shape[1]
    result = np.zeros(pairs * rows * columns)
    np.maximum.at(result, (text_a * rows + word_a)[in_a] * columns + word_b[in_b], values)
    return result.reshape(pairs, rows, columns)
