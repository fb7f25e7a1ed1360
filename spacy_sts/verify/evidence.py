"""Finding the statements of a source that bear on a claim."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from spacy_sts.support.arrays import Floats, unit
from spacy_sts.text.analysis import Analysis
from spacy_sts.text.passage import DSSM, Passage
from spacy_sts.text.spacing import ReadTokens
from spacy_sts.text.words import Kind, Word
from spacy_sts.verify.cutting import Statement, cut

_MOST_CHOSEN = 4
# Word vectors count from this cosine on.
_LEAST_COSINE = 0.35
# A further statement must add this share of the claim.
_LEAST_GAIN = 0.08
# What a statement gains by all that it has of the claim, and by standing beside a chosen one.
_OWN_WEIGHT, _NEIGHBOUR_BONUS = 0.15, 0.03
_PAIR_WEIGHT = 0.3
_PRONOUNS = frozenset("he she it they his her its their him them this these".split())  # noqa: SIM905
_OPENING_WORDS = 6


class Retrieved(NamedTuple):
    statements: list[int]
    """The best first."""
    words_in_evidence: float
    pairs_in_source: float


def words_of(passages: Sequence[Passage]) -> list[Word]:
    return [word for passage in passages for word in passage.words.items]


def _vectors(passages: Sequence[Passage]) -> Floats:
    """A row a word, which is empty for a model without word vectors."""
    rows = [
        each.embeddings[DSSM].words if DSSM in each.embeddings else np.zeros((len(each.words), 0))
        for each in passages
    ]
    return np.concatenate(rows)


def _wording(statement: Statement) -> str:
    return " ".join(statement.text.lower().split()).rstrip(" .!")


class Source:
    """The statements of some texts, and which words each has."""

    def __init__(self, texts: Sequence[Doc | Span], analyses: Sequence[Analysis]) -> None:
        self.passages: list[Passage] = []
        self.statements: list[Statement] = []
        owners: list[int] = []
        for origin, (text, analysis) in enumerate(zip(texts, analyses, strict=True)):
            own, places = cut(text, origin), ReadTokens(text).places
            if not own:
                continue
            tokens = [text[places[p.start + i]] for p in analysis.passages for i in p.words.tokens]
            ends = [token.idx + len(token) - 1 - text[0].idx for token in tokens]
            found = np.searchsorted([statement.start for statement in own], ends, "right") - 1
            owners += (len(self.statements) + found.clip(0)).tolist()
            self.statements += own
            self.passages += analysis.passages
        self._by_wording = {_wording(each): i for i, each in enumerate(self.statements)}
        words = words_of(self.passages)
        self._lemmas: dict[str, int] = {}
        self._words = np.array([self._lemmas.setdefault(w.lemma, len(self._lemmas)) for w in words])
        self._owners = np.array(owners, dtype=int)
        self._pairs: dict[tuple[str, str], set[int]] = {}
        for (first, second), owner in zip(pairwise(words), owners, strict=False):
            self._pairs.setdefault((first.lemma, second.lemma), set()).add(owner)
        firsts = np.unique(self._words, return_index=True)[1]
        self._vectors = unit(
            _vectors(self.passages)[firsts].astype(float) if words else np.zeros(0)
        )

    def repeated(self, claim: Statement) -> Statement | None:
        """The statement that has the claim's very words."""
        position = self._by_wording.get(_wording(claim))
        return None if position is None else self.statements[position]

    def _matches(self, claim: Sequence[Passage], chosen: list[int]) -> Floats:
        """How well each statement has each of the chosen words, from 0 to 1."""
        cosines = unit(_vectors(claim)[chosen].astype(float)) @ self._vectors.T
        alike = ((cosines - _LEAST_COSINE) / (1 - _LEAST_COSINE)).clip(0, 1)
        words = words_of(claim)
        for row, position in enumerate(chosen):
            if (column := self._lemmas.get(words[position].lemma)) is not None:
                alike[row, column] = 1
        owners, starts = np.unique(self._owners, return_index=True)
        matches = np.zeros((len(chosen), len(self.statements)))
        matches[:, owners] = np.maximum.reduceat(alike[:, self._words], starts, axis=1)
        return matches.round(6)

    def retrieve(self, claim: Sequence[Passage]) -> Retrieved:
        """Each further statement is the one that adds most to what the chosen ones have."""
        words = words_of(claim)
        if not (words and self._lemmas):  # Preprocessing may have removed them all.
            return Retrieved([0], 0, 0)
        content = [i for i, word in enumerate(words) if word.kind != Kind.FUNCTION]
        content = content or list(range(len(words)))
        matches = self._matches(claim, content)
        importance = np.array([words[i].importance for i in content])
        importance /= importance.sum()
        # A word that is all over the source does not point to a statement.
        weights = importance * np.log(1 + len(self.statements) / (1 + (matches > 0.9).sum(1)))
        weights /= weights.sum()
        holders = [self._pairs.get((a.lemma, b.lemma), set()) for a, b in pairwise(words)]
        pairs = np.bincount([i for own in holders for i in own], minlength=len(self.statements))
        own = weights @ matches + _PAIR_WEIGHT * pairs / len(words)
        chosen = [int(own.argmax())]
        while len(chosen) < _MOST_CHOSEN:
            gain = weights @ (matches - matches[:, chosen].max(1, keepdims=True)).clip(0)
            beside = np.isin(np.arange(len(own)), [i + step for i in chosen for step in (-1, 1)])
            worth = gain + _OWN_WEIGHT * own + _NEIGHBOUR_BONUS * beside
            worth[chosen] = 0
            if worth.max() < _LEAST_GAIN:
                break
            chosen.append(int(worth.argmax()))
        return Retrieved(
            chosen,
            float(importance @ matches[:, chosen].max(1)),
            float(np.mean(list(map(bool, holders)))) if holders else float(matches.max()),
        )

    def with_antecedent(self, position: int) -> list[int]:
        """A statement that opens with a pronoun needs the one before it."""
        opening = self.statements[position].text.lower().split()[:_OPENING_WORDS]
        needs = position and not _PRONOUNS.isdisjoint(opening)
        return [position, position - 1] if needs else [position]
