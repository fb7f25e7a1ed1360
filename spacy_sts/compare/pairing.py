"""Which sentence of one text goes with which of the other, in order and with its context."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked
from rapidfuzz.distance import LCSseq

from spacy_sts.compare.passages import directions
from spacy_sts.compare.sentences import Sentence
from spacy_sts.support.arrays import Ints, unit
from spacy_sts.text.statements.context import subject_of
from spacy_sts.text.statements.statement import Form

# In a templated text every sentence is close to every other. So a cosine gains if the other
# sentence is unshared too, and for each of: the same gap between shared ones, context and words.
_UNSHARED_BONUS, _PLACE_BONUS = 0.25, 0.1
_BLOCK = 256

Positions = tuple[int, int]


class SentencePair(NamedTuple):
    a: Sentence
    b: Sentence
    for_a: bool
    """Whether ``a`` is unshared, and ``b`` is the closest sentence to it."""
    for_b: bool
    crossed: tuple[Sentence, Sentence] | None = None
    """If they are said of different things: those headings or antecedents, or else themselves."""


class Pairing(NamedTuple):
    shared: list[Positions]
    """The sentences that have the same words and say them of the same thing, in any order."""
    pairs: list[SentencePair]
    """Each other sentence with its closest."""


def _numbered(first: Sequence[Hashable], second: Sequence[Hashable]) -> tuple[Ints, Ints]:
    numbers: dict[Hashable, int] = {}
    a, b = ([numbers.setdefault(key, len(numbers)) for key in own] for own in (first, second))
    return np.array(a), np.array(b)


def in_order(a: Sequence[int], b: Sequence[int]) -> list[Positions]:
    """The positions of a longest run of items that both have, perhaps with others between."""
    blocks = LCSseq.editops(a, b).as_matching_blocks()
    return [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]


def _context(sentences: Sequence[Sentence], own: Sentence) -> Hashable:
    header = own.statement.text if own.statement.form is Form.RECORD else ""
    context = (*own.statement.above[-1:], *own.statement.before[-1:])
    return header, *(sentences[i].key for i in context)


class _Side(NamedTuple):
    sentences: Sequence[Sentence]
    places: Ints
    """For each sentence, numbers for its gap, its context and its words."""
    free: Ints


def _closest(ours: _Side, theirs: _Side) -> Iterator[Positions]:
    if len(theirs.sentences) == 1 or not len(ours.free):
        yield from ((i, 0) for i in ours.free.tolist())
        return
    others = unit(directions([each.passage for each in theirs.sentences]).astype(float))
    bonus = _UNSHARED_BONUS * np.isin(np.arange(len(others)), theirs.free)
    for rows in chunked(ours.free.tolist(), _BLOCK):
        own = unit(directions([ours.sentences[i].passage for i in rows]).astype(float))
        alike = (ours.places[rows, None] == theirs.places).sum(2)
        apart = abs(
            np.array(rows)[:, None] / len(ours.sentences) - np.arange(len(others)) / len(others)
        )
        # The distance is there to break ties.
        worth = (own @ others.T).round(6) + bonus + _PLACE_BONUS * (alike - apart / 10)
        yield from zip(rows, worth.argmax(1).tolist(), strict=True)


class _Contexts:
    def __init__(
        self,
        a: Sequence[Sentence],
        b: Sequence[Sentence],
        linked: set[Positions],
        mutual: set[Positions],
    ) -> None:
        self._a, self._b, self._linked = a, b, linked
        self._in_a, self._in_b = {i for i, _ in mutual}, {j for _, j in mutual}

    def crossed(self, x: Sentence, y: Sentence) -> tuple[Sentence, Sentence] | None:
        """A context that is new or reworded is judged in its own right, and crosses nothing."""
        is_copy = x.key == y.key
        if is_copy and x.statement.form is Form.RECORD and x.statement.text != y.statement.text:
            return x, y
        ours, theirs = x.statement, y.statement
        for i, j, needed in (
            (ours.above[-1:], theirs.above[-1:], is_copy),
            (ours.before[-1:], theirs.before[-1:], is_copy and ours.leans),
        ):
            if not (self._in_a.issuperset(i) and self._in_b.issuperset(j)):
                continue
            if i and j and (*i, *j) not in self._linked:
                first, second = self._a[i[0]], self._b[j[0]]
                names = {subject_of(first.statement), subject_of(second.statement)}
                is_one = len(names) == 1 and all(names) and first.statement.form is Form.SENTENCE
                if first.key != second.key and not is_one:
                    return first, second
            elif needed and bool(i) != bool(j):
                return x, y
        return None


def pair_sentences(a: Sequence[Sentence], b: Sequence[Sentence]) -> Pairing:
    if len(a) == len(b) == 1:
        is_copy = a[0].key == b[0].key
        return Pairing([(0, 0)] * is_copy, [SentencePair(a[0], b[0], True, True)] * (not is_copy))
    words = _numbered(*([each.key for each in own] for own in (a, b)))
    contexts = _numbered(*([_context(own, each) for each in own] for own in (a, b)))
    first, second = _numbered(
        *(list(zip(*own, strict=True)) for own in zip(words, contexts, strict=True))
    )
    anchors = in_order(first.tolist(), second.tolist())
    waiting: dict[int, deque[int]] = defaultdict(deque)
    for j in sorted({*range(len(b))} - {j for _, j in anchors}):
        waiting[second[j]].append(j)
    left = sorted({*range(len(a))} - {i for i, _ in anchors})
    shared = anchors + [(i, waiting[first[i]].popleft()) for i in left if waiting[first[i]]]
    sides = []
    for side, own in enumerate((a, b)):
        positions = np.arange(len(own))
        gaps = np.searchsorted([each[side] for each in anchors], positions)
        free = np.setdiff1d(positions, [each[side] for each in shared])
        sides.append(_Side(own, np.column_stack([gaps, contexts[side], words[side]]), free))
    for_a, for_b = set(_closest(*sides)), {(i, j) for j, i in _closest(*sides[::-1])}
    known, pairs = _Contexts(a, b, {*shared, *for_a, *for_b}, {*shared, *(for_a & for_b)}), []
    for i, j in sorted(for_a | for_b):
        is_mutual, is_copy = (i, j) in for_a and (i, j) in for_b, a[i].key == b[j].key
        crossed = known.crossed(a[i], b[j]) if is_mutual or is_copy else None
        if is_mutual and is_copy and not crossed:
            shared.append((i, j))
        else:
            pairs.append(SentencePair(a[i], b[j], (i, j) in for_a, (i, j) in for_b, crossed))
    return Pairing(sorted(shared), pairs)
