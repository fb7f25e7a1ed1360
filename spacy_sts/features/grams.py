"""The papers' n-gram features: Jaccard overlaps from 0 to 1, counted for a whole batch."""

from collections.abc import Sequence

import numpy as np

from spacy_sts.compare.grid import Grid
from spacy_sts.support.arrays import Floats, Ints, expand_ranges, ratio

CHARACTER_NAMES = tuple(f"char_{n}gram" for n in (2, 3, 4))
WORD_NAMES = tuple(f"word_{n}gram" for n in (1, 2, 3))
TAG_AND_LEMMA_NAMES = tuple(f"{unit}_{n}gram" for unit in ("pos", "lemma") for n in (1, 2, 3))

_MIXER = np.uint64(0x9E3779B97F4A7C15)
# A key is the pair and n in 12 bits, the n-gram's hash in 51, and the side in the last.
_HASH_BITS = 52
_LAST_KEY = np.array([2**64 - 1], dtype=np.uint64)


def _jaccards(items: Ints, lengths: Ints, sizes: Sequence[int]) -> Floats:
    """``items`` holds every first text, then every second; the result has a column a size."""
    pairs = len(lengths) // 2
    text, left = expand_ranges(-lengths, lengths * 0)
    side, pair = np.divmod(np.arange(len(lengths), dtype=np.uint64), pairs)
    labels = ((pair * len(sizes) << _HASH_BITS) + side)[text]
    padded = np.concatenate([items, np.zeros(max(sizes), dtype=np.uint64)])
    hashes, keys = np.zeros(len(items), dtype=np.uint64), [_LAST_KEY]
    for n in range(1, max(sizes) + 1):
        hashes = (hashes ^ (hashes >> 29) ^ padded[n - 1 : n - 1 + len(items)]) * _MIXER
        if n in sizes:
            key = (hashes >> (65 - _HASH_BITS) << 1) + labels + (sizes.index(n) << _HASH_BITS)
            keys.append(key[left <= -n])
    ordered = np.sort(np.concatenate(keys))
    # After sorting, a shared n-gram is one that changes only its side.
    changes = ordered[:-1] ^ ordered[1:]
    cells = (ordered[:-1] >> _HASH_BITS).astype(np.intp)
    both, either = (np.bincount(cells, m, pairs * len(sizes)) for m in (changes == 1, changes > 1))
    return ratio(both, either).reshape(pairs, -1)


def character_grams(grid: Grid) -> Floats:
    """Over the words joined by single spaces."""
    texts = [" ".join(passage.words.forms) for passage in grid.sides.passages]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), dtype="<u4")
    return _jaccards(characters, np.array(list(map(len, texts))), (2, 3, 4))


def _form_tag_and_lemma_grams(grid: Grid) -> Floats:
    sides = grid.sides
    units = np.array([sides.forms, sides.tags, sides.lemmas]).transpose(1, 0, 2)
    items = units[sides.mask[:, None].repeat(3, axis=1)]
    return _jaccards(items, sides.lengths.repeat(3), (1, 2, 3)).reshape(len(grid.pairs), -1)


def word_grams(grid: Grid) -> Floats:
    return grid.once(_form_tag_and_lemma_grams)[:, : len(WORD_NAMES)]


def tag_and_lemma_grams(grid: Grid) -> Floats:
    """Of the words' Penn tags, and of their WordNet lemmas."""
    return grid.once(_form_tag_and_lemma_grams)[:, len(WORD_NAMES) :]
