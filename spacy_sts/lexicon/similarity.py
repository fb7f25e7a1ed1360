"""The word similarity of Li et al. (2006), for a whole batch at once."""

import numpy as np

from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.arrays import Floats, Ints, expand_ranges

ALPHA = 0.2
BETA = 0.45

# These tables reach past the longest path in WordNet, and its deepest synset.
_BY_LENGTH = np.exp(-ALPHA * np.arange(64))
_BY_DEPTH = np.tanh(BETA * np.arange(32))


def word_similarities(entries: Ints) -> Floats:
    """exp(-0.2 l) tanh(0.45 h) at each word pair's best common subsumer, or 0 without one.

    The WordNet entries are shaped (text, word, slot) and padded with -1: every first text, then
    every second. The result is shaped (pair, word of a, word of b).
    """
    net, pairs, width = wordnet(), len(entries) // 2, entries.shape[1]
    text, word, _ = places = (entries >= 0).nonzero()
    entry = entries[places]
    # A row for every ancestor of every word, keyed by its pair and its synset.
    owner, row = expand_ranges(net.ancestor_starts[entry], net.ancestor_starts[entry + 1])
    text, word, synset, distance = text[owner], word[owner], net.ancestors[row], net.distances[row]
    keys, middle = text % pairs * len(net.depths) + synset, text.searchsorted(pairs)
    order = keys[middle:].argsort() + middle
    keys_a, keys_b = keys[:middle], keys[order]
    in_a, in_b = expand_ranges(keys_b.searchsorted(keys_a), keys_b.searchsorted(keys_a, "right"))
    in_b = order[in_b]
    values = _BY_LENGTH[distance[in_a] + distance[in_b]] * _BY_DEPTH[net.depths[synset[in_a]]]
    result = np.zeros(pairs * width * width)
    np.maximum.at(result, (text * width + word)[in_a] * width + word[in_b], values)
    return result.reshape(pairs, width, width)
