"""Which passages of two texts are compared: the whole texts, or their matching sentences."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spacy_sts.support.arrays import Floats, ratio
from spacy_sts.text.analysis import Analyser, Analysis, direction, sentence_vector
from spacy_sts.text.passage import Passage

_BLOCK = 512
# What a cosine loses from one end of a text to the other: enough to break a tie, and no more.
_DISTANCE_COST = 0.01


class PassageMatch(NamedTuple):
    a: Passage
    b: Passage
    weight: float
    """The share of both texts' words that the match stands for; the weights sum to 1."""


def directions(passages: Sequence[Passage]) -> Floats:
    return np.array([direction(sentence_vector(p), [p]) for p in passages], dtype=np.float32)


def _best_partners(ours: Floats, theirs: Floats) -> Iterator[int]:
    """For each of our sentences, the closest of theirs; among equals, the nearest in position."""
    our_lengths, their_lengths = (np.sqrt(np.vecdot(v, v), dtype=float) for v in (ours, theirs))
    our_places, their_places = (np.linspace(0, 1, len(v)) for v in (ours, theirs))
    for start in range(0, len(ours), _BLOCK):
        block = slice(start, start + _BLOCK)
        cosines = ratio(ours[block] @ theirs.T, our_lengths[block, None] * their_lengths)
        distances = abs(our_places[block, None] - their_places)
        yield from (cosines - _DISTANCE_COST * distances).argmax(1).tolist()


def match_passages(analyser: Analyser, a: Analysis, b: Analysis) -> list[PassageMatch]:
    """Every sentence of each text is in some match, so nothing is left out."""
    if a.whole is not None and b.whole is not None:
        return [PassageMatch(a.whole, b.whole, 1.0)]
    first, second = analyser.sentences(a), analyser.sentences(b)
    vectors_a, vectors_b = directions(first), directions(second)
    words: dict[tuple[int, int], int] = defaultdict(int)
    for i, j in enumerate(_best_partners(vectors_a, vectors_b)):
        words[i, j] += len(first[i].words)
    for j, i in enumerate(_best_partners(vectors_b, vectors_a)):
        words[i, j] += len(second[j].words)
    total = sum(words.values())
    return [PassageMatch(first[i], second[j], n / total) for (i, j), n in sorted(words.items())]
