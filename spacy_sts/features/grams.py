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


def _jaccards(items: Ints, lengths: Ints, sizes: Sequence[int]) -> Floats:
    """``items`` holds every first text, then every second; the result has a column a size."""
    pairs = len(lengths) // 2
    text, left = expand_ranges(-lengths, lengths * 0)
    side, pair = np.divmod(text.astype(np.uint64), np.uint64(pairs))
    labels = (pair * np.uint64(len(sizes)) << np.uint64(_HASH_BITS)) + side
    hashes, keys = np.zeros(len(items), dtype=np.uint64), []
    for n in range(1, max(sizes) + 1):
        hashes = (hashes ^ (hashes >> 29) ^ np.roll(items, 1 - n).astype(np.uint64)) * _MIXER
        if n in sizes:
            key = (hashes >> (65 - _HASH_BITS) << 1) + labels + (sizes.index(n) << _HASH_BITS)
            keys.append(key[left <= -n])
    ordered = np.sort(np.concatenate(keys))
    steps = np.diff(ordered >> 1, prepend=~np.uint64(0))
    # After sorting, a shared n-gram is one that changes only its side.
    shared = (steps == 0) & (np.diff(ordered, prepend=np.uint64(0)) == 1)
    cells = (ordered >> _HASH_BITS).astype(np.intp)
    both, either = (
        np.bincount(cells[m], minlength=pairs * len(sizes)) for m in (shared, steps > 0)
    )
    return ratio(both, either).reshape(pairs, -1)


def _word_jaccards(grid: Grid, in_a: Ints, in_b: Ints) -> Floats:
    items = np.concatenate([in_a[grid.a.mask], in_b[grid.b.mask]])
    return _jaccards(items, np.concatenate([grid.a.lengths, grid.b.lengths]), (1, 2, 3))


def character_grams(grid: Grid) -> Floats:
    """Over the words joined by single spaces."""
    texts = [" ".join(passage.words.forms) for passage in (*grid.a.passages, *grid.b.passages)]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), dtype="<u4")
    return _jaccards(characters, np.array(list(map(len, texts))), (2, 3, 4))


def word_grams(grid: Grid) -> Floats:
    return _word_jaccards(grid, grid.a.forms, grid.b.forms)


def tag_and_lemma_grams(grid: Grid) -> Floats:
    """Of the words' Penn tags, and of their WordNet lemmas."""
    a, b = grid.a, grid.b
    return np.hstack(
        [_word_jaccards(grid, a.tags, b.tags), _word_jaccards(grid, a.lemmas, b.lemmas)]
    )
