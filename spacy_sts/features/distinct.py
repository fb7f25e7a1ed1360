"""Coverage by what each word means apart from its sentence.

A sentence encoder mixes the whole sentence into every word, so that in two texts on one subject
all words match. Without that shared direction, only the words that correspond still do.
"""

import numpy as np

from spacy_sts.compare.grid import Grid, Sides, both_ways
from spacy_sts.features.coverage import smaller_and_larger, two_sided
from spacy_sts.support.arrays import Floats, halves, ratio, unit
from spacy_sts.text.passage import ENCODER

DISTINCT_NAMES = two_sided("distinct", ("mean", "worst", "missing"))
# In most languages short words say little, and no word list is needed to find them.
_FULL_LETTERS = 8


def _distinct_vectors(sides: Sides) -> Floats:
    vectors = sides.vectors(ENCODER)
    words, sentence = vectors.words * vectors.scales[:, :, None], vectors.sentences[:, None]
    # Joined poolings, or a layer after the pooling, put the sentence in another space.
    if words.shape[-1] != sentence.shape[-1]:
        return words
    return unit(words - np.vecdot(words, sentence)[:, :, None] * sentence)


def distinct_coverage(grid: Grid) -> Floats:
    """The mean best match, and the largest and the summed shortfall."""
    a, b = halves(_distinct_vectors(grid.sides))
    best = both_ways(a @ b.mT).max(2).clip(0, 1)
    weight = np.minimum(grid.sides.letters / _FULL_LETTERS, 1)
    mean, shortfall = ratio(np.vecdot(weight, best), weight.sum(1)), weight * (1 - best)
    return smaller_and_larger([mean, shortfall.max(1), np.log1p(shortfall.sum(1))])
