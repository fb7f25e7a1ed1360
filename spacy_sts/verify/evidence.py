"""Finding the statements of a source that bear on a claim."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spacy_sts.judge.pieces import WINDOW, Sightings, Splitter
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.arrays import Floats, unit
from spacy_sts.support.word_cache import word_cache
from spacy_sts.text.statements.context import subject_of
from spacy_sts.text.statements.statement import Form, Statement
from spacy_sts.values.numerals import CARDINALS

_MOST_PIECES = 140
"""Of a claim's evidence. The judge has learned from as many."""
_LEAST_COSINE = 0.35
"""Word vectors count from here on."""
_LEAST_WORTH = 0.07
"""A further statement must be worth this share of the claim."""
# What a statement gains by all that it has of the claim, and by its pairs of words.
_OWN_WEIGHT, _PAIR_WEIGHT = 0.2, 0.3
_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_DENIAL = re.compile(
    r"(?:\w+,? )?(?:[Tt]h(?:is|at)|[Ii]t)(?: \w+){0,2} (?:is|was|proved|turned out)"
    r"(?: to be| \w+ly)? (?:false|untrue|wrong|incorrect|a myth|a hoax|(?:not|no longer) true)"
    r"(?! (?:that|to)\b)"
)

WordVectors = Callable[[Sequence[str]], Floats]


class Retrieved(NamedTuple):
    statements: list[int]
    """The best first."""
    premise: str
    overlap: dict[str, float]
    """Shares of the claim's words, as evidence for the decision."""


@word_cache
def _lemma(word: str) -> str:
    return min((form for form, _ in wordnet().readings(word)), key=len, default=word)


def _lemmas(text: str) -> list[str]:
    return [_lemma(word[:48]) for word in _WORD.findall(text.lower())]


def _content(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return [_lemma(word[:48]) for word in [w for w in words if w not in STOP_WORDS] or words]


class Source:
    """The statements of some texts, and which words each has."""

    def __init__(
        self, texts: Sequence[Sequence[Statement]], split: Splitter, vectors: WordVectors
    ) -> None:
        self._split, self._vectors = split, vectors
        self.statements = [each for text in texts for each in text]
        self.origins = [origin for origin, text in enumerate(texts) for _ in text]
        firsts = np.cumsum([0, *map(len, texts)]).tolist()
        self._contexts = [
            [firsts[origin] + i for i in (*each.above, *each.before)]
            for origin, each in zip(self.origins, self.statements, strict=True)
        ]
        self._words = [_content(each.text) or [""] for each in self.statements]
        self._columns: dict[str, int] = {}
        flat = [self._columns.setdefault(w, len(self._columns)) for own in self._words for w in own]
        self._flat, self._starts = np.array(flat), np.cumsum([0, *map(len, self._words)])[:-1]
        self._table = unit(vectors(list(self._columns)))
        links = [(i, j) for i, own in enumerate(self._contexts) for j in own]
        self._links = np.array(links, dtype=int).reshape(-1, 2).T
        self._pairs: dict[tuple[str, str], set[int]] = defaultdict(set)
        self._subjects = list(map(self._subject, range(len(self.statements))))
        self._about: dict[str, list[int]] = defaultdict(list)
        for position, statement in enumerate(self.statements):
            for pair in pairwise(_lemmas(statement.text)):
                self._pairs[pair].add(position)
            for name in self._subjects[position]:
                self._about[name].append(position)

    @cached_property
    def text(self) -> str:
        return " ".join(each.text for each in self.statements)

    @cached_property
    def sightings(self) -> Sightings:
        return self._split.sightings(self.text)

    def _subject(self, position: int) -> frozenset[str]:
        """The names of what a statement is about: its own, or else its nearest context's."""
        own = self.statements[position]
        context = [self.statements[i] for i in self._contexts[position][::-1]]
        if own.form is Form.TURN:
            return frozenset()
        candidates = context if own.label or own.leans else [own, *context]
        return frozenset(_content(next(filter(None, map(subject_of, candidates)), "")))

    def _counterpart(self, position: int, claimed: set[str]) -> int:
        """The like statement about what the claim names, if this one is about something else.

        So the price in one row, or under one heading, is no evidence for that of another.
        """
        subject, words = self._subjects[position], self._words[position]
        if subject <= claimed:
            return position

        def likeness(other: int) -> float:
            ours, theirs = (
                [w for w in self._words[i] if w not in self._subjects[i]] for i in (position, other)
            )
            shared = len({*ours} & {*theirs}) / max(min(len({*ours}), len({*theirs})), 1)
            return shared + 0.5 * (ours[:2] == theirs[:2] != [])

        named = {i for name in claimed - subject - {*words} for i in self._about.get(name, ())}
        others = sorted(i for i in named if self._subjects[i] <= claimed)
        best = max(others, key=likeness, default=position)
        return best if likeness(best) >= 0.5 else position

    def _matches(self, words: Sequence[str]) -> Floats:
        """How well each statement has each of the words, from 0 to 1."""
        cosines = unit(self._vectors(words)).astype(float) @ self._table.T
        alike = ((cosines - _LEAST_COSINE) / (1 - _LEAST_COSINE)).clip(0, 1)
        for row, word in zip(alike, words, strict=True):
            row *= word.isalpha() and word not in CARDINALS  # "Four" is near "five", and no match.
            if word in self._columns:
                row[self._columns[word]] = 1
        return np.asarray(np.maximum.reduceat(alike[:, self._flat], self._starts, axis=1).round(4))

    def _needs(self, position: int, *, is_best: bool) -> list[int]:
        """With its context and, for the best, a next statement that may qualify it."""
        after = position + 1
        follows = after < len(self.statements) and self.statements[after].leans
        sequel = [after] * (is_best and follows and position in self._contexts[after])
        wanted = [position, *self._contexts[position][::-1], *sequel]
        return [i + self._is_denied(i) for i in wanted]

    def _is_denied(self, position: int) -> bool:
        """Whether the next statement calls it false. That one is then read in its place."""
        after = self.statements[position + 1 : position + 2]
        return any(each.leans and _DENIAL.match(each.wording.text) for each in after)

    def _premise(self, chosen: Sequence[int]) -> str:
        parts = []
        for last, position in pairwise([-2, *sorted(chosen)]):
            own = self.statements[position]
            text = own.wording.closed(":" if own.form is Form.HEADING else ".").text
            goes_on = last == position - 1 and self.statements[last].label == own.label
            parts.append(f"{own.label}: {text}" if own.label and not goes_on else text)
        return " ".join(parts)

    def _size(self, text: str) -> int:
        return len(self._split(text).ids)

    def retrieve(self, claim: str) -> Retrieved:
        """Each further statement is the one that adds most to what the chosen ones have."""
        words = _content(claim) or [""]
        alone = self._matches(words)
        matches = alone.copy()
        np.maximum.at(matches.T, self._links[0], 0.9 * alone.T[self._links[1]])
        importance = np.array(list(map(frequencies().importance, words)))
        shares = importance / importance.sum()
        # A word that is all over the source does not point to a statement.
        weights = shares * np.log(1 + len(self.statements) / (1 + (alone > 0.9).sum(1)))
        weights /= weights.sum()
        holders = [self._pairs.get(pair, set()) for pair in pairwise(_lemmas(claim))]
        pairs = np.bincount([i for own in holders for i in own], minlength=len(self.statements))
        own = weights @ (matches + alone) / 2 + _PAIR_WEIGHT * pairs / (len(holders) + 1)
        room = max(WINDOW - self._size(claim), WINDOW // 4)
        left, chosen, tried = min(room, _MOST_PIECES), list[int](), list[int]()
        covered, worth = np.zeros((len(words), 1)), own
        while not tried or (worth.max() >= _LEAST_WORTH and len(tried) < _MOST_PIECES // 8):
            tried.append(int(worth.argmax()))
            position = self._counterpart(tried[-1], set(words))
            for i in self._needs(position, is_best=not chosen):
                size = self._size(self.statements[i].text) + 1
                if i not in chosen and (size <= left or not chosen):
                    chosen.append(i)
                    left -= size
                elif i == position and i not in chosen:
                    break
            covered = alone[:, chosen].max(1, keepdims=True)
            novel = weights @ (alone - covered).clip(0)
            worth = novel + _OWN_WEIGHT * own * np.minimum(1, 0.5 + 10 * novel)
            worth[chosen + tried] = 0
        overlap = {
            "words_in_best": float(shares @ matches[:, chosen[0]]),
            "words_in_evidence": float(shares @ covered[:, 0]),
            "words_in_source": float(shares @ alone.max(1)),
            "weight_lacking": float(importance @ (1 - alone.max(1))),
            "pairs_in_source": float(np.mean([*map(bool, holders)] or [alone.max()])),
        }
        return Retrieved(chosen, self._split.cut(self._premise(chosen), room), overlap)
