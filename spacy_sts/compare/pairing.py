"""Which sentence of one text goes with which of the other, in order and with its context."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from operator import eq
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, split_when
from rapidfuzz.distance import LCSseq

from spacy_sts.compare.passages import directions
from spacy_sts.compare.sentences import Sentence, words_of
from spacy_sts.support.arrays import Ints, unit
from spacy_sts.text.statements.context import subject_of
from spacy_sts.text.statements.statement import Form

# In a templated text every sentence is close to every other. So a cosine gains if the other
# sentence is unshared too, and for each of: the same gap between shared ones, context and words.
_UNSHARED_BONUS, _PLACE_BONUS = 0.25, 0.1
_BLOCK = 256

Positions = tuple[int, int]
_Texts = tuple[Sequence[Sentence], Sequence[Sentence]]


class SentencePair(NamedTuple):
    a: Sentence
    b: Sentence
    for_a: bool
    """Whether ``a`` is unshared, and ``b`` is the closest sentence to it."""
    for_b: bool
    crossed: tuple[Sentence, Sentence] | None = None
    """If they are said of different things: those headings or antecedents, or else themselves."""


class Group(NamedTuple):
    """Adjoining sentences that stand for each other: one on each side, unless split or joined."""

    a: range
    b: range
    pairs: Sequence[int]


class Pairing(NamedTuple):
    shared: list[Positions]
    """The sentences that have the same words and say them of the same thing, in any order."""
    pairs: list[SentencePair]
    """Each other sentence with its closest."""
    groups: list[Group]
    """No sentence is in two. One that is in none, and is not shared, was added or removed."""


def _numbered(first: Sequence[Hashable], second: Sequence[Hashable]) -> list[list[int]]:
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(key, len(numbers)) for key in own] for own in (first, second)]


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


def _equal(keys: Sequence[Sequence[Hashable]], taken: Sequence[Positions]) -> list[Positions]:
    """Of the other sentences, those that have the same key, first with first."""
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for j in sorted({*range(len(keys[1]))} - {j for _, j in taken}):
        waiting[keys[1][j]].append(j)
    left = sorted({*range(len(keys[0]))} - {i for i, _ in taken})
    return [(i, waiting[keys[0][i]].popleft()) for i in left if waiting[keys[0][i]]]


def _overlap(*sides: Iterable[Sentence]) -> float:
    a, b = weights = defaultdict[str, float](float), defaultdict[str, float](float)
    for own, sentences in zip(weights, sides, strict=True):
        for word in words_of(sentences):
            own[word.lemma] += word.importance
    return sum(min(a[lemma], b[lemma]) for lemma in a) / (sum([*a.values(), *b.values()]) or 1)


def _grown(texts: _Texts, seed: Positions, loose: Sequence[set[int]]) -> list[list[int]]:
    """Two partners, and each loose neighbour with which they have more of their words in common."""
    runs = [[seed[0]], [seed[1]]]

    def overlap(*runs: list[int]) -> float:
        return _overlap(*([text[i] for i in run] for text, run in zip(texts, runs, strict=True)))

    for side, end in product((0, 1), (-1, 0)):
        while (neighbour := runs[side][end] + (1 if end else -1)) in loose[side]:
            wider = [sorted([*run, neighbour]) if i == side else run for i, run in enumerate(runs)]
            if overlap(*wider) <= overlap(*runs):
                break
            loose[side].remove(neighbour)
            runs = wider
    return runs


def _groups(texts: _Texts, pairs: Sequence[SentencePair], partners: set[Positions]) -> list[Group]:
    """``partners`` are the pairs that belong to one."""
    numbers = {(pair.a.position, pair.b.position): number for number, pair in enumerate(pairs)}

    def is_apart(last: Positions, own: Positions) -> bool:
        # A sentence that is too long is cut in other places once it has gained or lost a word.
        goes_on = all(text[i].is_cut for text, i in zip(texts, last, strict=True))
        return not (any(map(eq, last, own)) or (goes_on and own == (last[0] + 1, last[1] + 1)))

    groups = []
    for run in split_when(sorted(partners), is_apart):
        a, b = (range(min(own), max(own) + 1) for own in zip(*run, strict=True))
        groups.append(Group(a, b, [numbers[each] for each in run]))
    return groups


def pair_sentences(a: Sequence[Sentence], b: Sequence[Sentence], *, lone: bool = True) -> Pairing:
    """Without ``lone``, a sentence that was added or removed is in no pair."""
    if len(a) == len(b) == 1:
        if a[0].key == b[0].key:
            return Pairing([(0, 0)], [], [])
        return Pairing([], [SentencePair(a[0], b[0], True, True)], [Group(range(1), range(1), [0])])
    words = _numbered(*([each.key for each in own] for own in (a, b)))
    contexts = _numbered(*([_context(own, each) for each in own] for own in (a, b)))
    both = _numbered(*(list(zip(*own, strict=True)) for own in zip(words, contexts, strict=True)))
    anchors = in_order(*both)
    shared = anchors + _equal(both, anchors)
    gaps = [
        np.searchsorted([each[side] for each in anchors], range(len(words[side]))).tolist()
        for side in (0, 1)
    ]
    copies = _equal([list(zip(*own, strict=True)) for own in zip(gaps, words, strict=True)], shared)
    sides = []
    for side, own in enumerate((a, b)):
        free = np.setdiff1d(range(len(own)), [each[side] for each in shared + copies])
        sides.append(_Side(own, np.column_stack([gaps[side], contexts[side], words[side]]), free))
    to_b, to_a = dict(_closest(*sides)), dict(_closest(*sides[::-1]))
    mutual = {(i, j) for i, j in to_b.items() if to_a.get(j) == i}
    loose = {*to_b} - {i for i, _ in mutual}, {*to_a} - {j for _, j in mutual}
    partners = set(copies)
    for i, j in sorted(mutual):
        ours, theirs = _grown((a, b), (i, j), loose)
        to_b.update(dict.fromkeys(ours, j))
        to_a.update(dict.fromkeys(theirs, i))
        partners.update(product(ours, [j]), product([i], theirs))
    # What stands alone between the same neighbours has replaced the other, however unlike it is.
    linked = {(-1, -1), *shared, *partners, (len(a), len(b))}
    for i, j in ((i + 1, j + 1) for i, j in linked if (i + 2, j + 2) in linked):
        if i in loose[0] and j in loose[1]:
            to_b[i], to_a[j] = j, i
            partners.add((i, j))
    for_a, for_b = {*to_b.items(), *copies}, {*((i, j) for j, i in to_a.items()), *copies}
    known, pairs = _Contexts(a, b, {*shared, *for_a, *for_b}, {*shared, *(for_a & for_b)}), []
    for i, j in sorted(for_a | for_b):
        is_mutual, is_copy = (i, j) in for_a and (i, j) in for_b, a[i].key == b[j].key
        crossed = known.crossed(a[i], b[j]) if is_mutual or is_copy else None
        if is_mutual and is_copy and not crossed:
            shared.append((i, j))
        elif lone or (i, j) in partners:
            pairs.append(SentencePair(a[i], b[j], (i, j) in for_a, (i, j) in for_b, crossed))
    return Pairing(sorted(shared), pairs, _groups((a, b), pairs, partners - {*shared}))
