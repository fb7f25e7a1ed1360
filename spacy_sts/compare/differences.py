"""What two texts say once the sentences that they share are set aside."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spacy_sts.compare.excerpts import Excerpts, Sentence, sentences_of, spell
from spacy_sts.compare.passages import closest
from spacy_sts.judge.network import EQUAL, UNRELATED, Question
from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.passage import DSSM

# In a templated text every sentence is close to every other, so an unshared one gets a head start.
_UNSHARED_BONUS = 0.25
# The judge reads this many unshared tokens together. Among more, it would overlook one change.
_READ_TOGETHER = 60
# Sentences of so many words, with vectors so far apart, need no judge. One of several sentences
# weighs little in the score, so there the bar is higher.
_UNRELATED_WORDS, _UNRELATED_COSINE, _UNRELATED_COSINE_AMONG_OTHERS = 5, 0.1, 0.25


class SentencePair(NamedTuple):
    a: Sentence
    b: Sentence
    for_a: bool
    """Whether ``a`` is unshared, and ``b`` is the closest sentence to it."""
    for_b: bool

    def plainly_unrelated(self, bar: float) -> bool:
        a, b = self.a.passage, self.b.passage
        if DSSM not in a.embeddings or min(len(a.words), len(b.words)) < _UNRELATED_WORDS:
            return False
        cosine = a.embeddings[DSSM].sentence.astype(float) @ b.embeddings[DSSM].sentence
        return bool(cosine < bar)


def _unshared(ours: Sequence[Sentence], theirs: Sequence[Sentence]) -> list[int]:
    known = {spell(each.tokens) for each in theirs}
    return [i for i, each in enumerate(ours) if spell(each.tokens) not in known]


def _partners(ours: Sequence[Sentence], theirs: Sequence[Sentence], free: list[int]) -> list[int]:
    if len(theirs) == 1:
        return [0] * len(ours)
    bonus = np.zeros(len(theirs))
    bonus[free] = _UNSHARED_BONUS
    return closest([each.passage for each in ours], [each.passage for each in theirs], bonus)


def _size(sentences: Sequence[Sentence]) -> int:
    return sum(len(each.tokens) for each in sentences)


class Difference:
    """The unshared sentences of two texts, each with its closest partner."""

    def __init__(self, analyser: Analyser, a: Analysis, b: Analysis) -> None:
        self.texts = a, b
        self.a, self.b = first, second = sentences_of(analyser, a), sentences_of(analyser, b)
        equal = a.identity == b.identity
        only_a, only_b = ([], []) if equal else (_unshared(first, second), _unshared(second, first))
        in_b, in_a = _partners(first, second, only_b), _partners(second, first, only_a)
        for_a, for_b = {(i, in_b[i]) for i in only_a}, {(in_a[j], j) for j in only_b}
        self.pairs = [
            SentencePair(first[i], second[j], (i, j) in for_a, (i, j) in for_b)
            for i, j in sorted(for_a | for_b)
        ]
        self.only_a, self.only_b = [first[i] for i in only_a], [second[j] for j in only_b]

    @property
    def is_simple(self) -> bool:
        return len(self.a) == len(self.b) == 1

    @property
    def shared_share(self) -> float:
        """Of both texts' tokens."""
        return 1 - _size(self.only_a + self.only_b) / max(_size(self.a + self.b), 1)

    @cached_property
    def excerpts(self) -> list[Excerpts]:
        """Of each pair."""
        return [Excerpts.of([pair.a], [pair.b]).trimmed() for pair in self.pairs]

    @cached_property
    def questions(self) -> list[Question]:
        """For each pair, what the judge must read, or the answer if that is plain."""
        bar = _UNRELATED_COSINE if self.is_simple else _UNRELATED_COSINE_AMONG_OTHERS
        return [
            UNRELATED if pair.plainly_unrelated(bar) else question(excerpts)
            for pair, excerpts in zip(self.pairs, self.excerpts, strict=True)
        ]

    @cached_property
    def question_of_rest(self) -> Question | None:
        """Of the unshared sentences together, so that one may answer for two, if they are few."""
        if len(self.pairs) < 2 or not (self.only_a and self.only_b):
            return None
        few = _size(self.only_a + self.only_b) <= _READ_TOGETHER
        return question(Excerpts.of(self.only_a, self.only_b)) if few else None

    @property
    def all_questions(self) -> list[Question]:
        return self.questions + ([self.question_of_rest] if self.question_of_rest else [])


def question(excerpts: Excerpts) -> Question:
    a, b = excerpts.strings
    return UNRELATED if not (a and b) else EQUAL if a == b else (a, b)
