"""How likely a stored text is to be the one that a query asks for, from 0 to 1.

Vectors know what ordinary words mean, and next to nothing of codes and rare names, which must be
spelt alike. So the more of a query is such words, the more its spelling counts. The weights are
round numbers, chosen on the valid splits of ``training.measure.measure_matching``.
"""

from typing import NamedTuple

import numpy as np

from spacy_sts.index.evidence import IMAGINED_TEXTS, IMAGINED_WORDS
from spacy_sts.index.neighbours import cosines
from spacy_sts.index.postings import Overlap
from spacy_sts.index.store import Store
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.support.arrays import Floats, Mask, Vectors, ratio
from spacy_sts.text.analysis import Analysis, direction
from spacy_sts.text.passage import DSSM, ENCODER

_LEAST_SPELLING, _MOST_SPELLING = 0.1, 0.8
_COVERAGE = 0.4
"""Of the spelling. A text may say more than the query, and should not say less."""
_QUERY_WORDS = 2 / 3
"""Of the word match, for the same reason."""
_SCORE = 0.35
"""Of the meaning. The rest is the vectors' cosine and the word match."""
_STATIC_COSINE, _ENCODER_COSINE = 0.35, 0.55
_ROUGH_SPELLING = 0.3
"""Until the words are matched, the spelling stands in for them."""

_RARE_SHARE = 1e-6
_MOST_WORDS = 400
_MOST_REMEMBERED = 2000


class _Words(NamedTuple):
    weights: Floats
    """They sum to 1."""
    lemmas: np.ndarray
    vectors: Vectors
    literal: Mask
    """Whether each is a number, a code or a rare word."""
    whole: Vectors


def spelling(overlap: Overlap) -> Floats:
    return (1 - _COVERAGE) * overlap.cosine + _COVERAGE * overlap.coverage


class Relevance:
    """For one batch of queries, since it keeps their analyses."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[Analysis, _Words] = {}

    def _words(self, text: Analysis) -> _Words:
        if text not in self._known:
            if len(self._known) >= _MOST_REMEMBERED:
                self._known.clear()
            self._known[text] = self._read_words(text)
        return self._known[text]

    def _read_words(self, text: Analysis) -> _Words:
        parts = text.passages
        lowers = [word.lower for part in parts for word in part.words.items]
        if parts[0].english:
            shares = np.array(list(map(frequencies().share, lowers)))
            literal = shares < _RARE_SHARE
        else:
            shares = np.zeros(len(lowers))
            literal = np.array([any(map(str.isdigit, word)) for word in lowers], dtype=bool)
        imagined = IMAGINED_TEXTS * np.minimum(IMAGINED_WORDS * shares, 1)
        counts = self._store.words.count_words(lowers) + imagined
        weights = 1 + np.log((len(self._store) + IMAGINED_TEXTS + 1) / (counts + 1))
        found = [part.embeddings.get(DSSM) or part.embeddings.get(ENCODER) for part in parts]
        vectors = [each.words for each in found if each and len(each.words)]
        rarest = np.argsort(-weights, kind="stable")[:_MOST_WORDS]
        return _Words(
            ratio(weights[rarest], weights[rarest].sum()),
            np.concatenate([part.words.table["lemma"] for part in parts])[rarest],
            np.concatenate(vectors or [np.zeros((len(lowers), 1), np.int8)])[rarest],
            literal[rarest],
            direction(text.vector, parts),
        )

    def meaning(self, query: Analysis, text: Analysis) -> float:
        """As far as it can be told without the score."""
        share = _ENCODER_COSINE if ENCODER in query.passages[0].embeddings else _STATIC_COSINE
        a, b = self._words(query), self._words(text)
        cosine = max(cosines(a.whole[None], b.whole[None]).item(), 0.0)
        return share * cosine + (1 - share) * self._word_match(a, b)

    @staticmethod
    def _word_match(a: _Words, b: _Words) -> float:
        """How near each word comes to one of the other text, with the index's rare words first."""
        if not (len(a.weights) and len(b.weights)):
            return 0.0
        near = np.maximum(cosines(a.vectors, b.vectors), a.lemmas[:, None] == b.lemmas)
        forth, back = a.weights @ near.max(1), b.weights @ near.max(0)
        return float(_QUERY_WORDS * forth + (1 - _QUERY_WORDS) * back)

    def _spelling_weight(self, query: Analysis) -> float:
        words = self._words(query)
        return min(_LEAST_SPELLING + float(words.weights @ words.literal), _MOST_SPELLING)

    def rough(self, query: Analysis, spelt: Floats, cosine: Floats) -> Floats:
        """An order for a shortlist, from the two indexes alone."""
        weight = max(self._spelling_weight(query), _ROUGH_SPELLING)
        return weight * spelt + (1 - weight) * cosine

    def unscored(self, query: Analysis, spelt: Floats, meaning: Floats) -> Floats:
        """The relevance at a score of 0."""
        weight = self._spelling_weight(query)
        return np.asarray(weight * spelt + (1 - weight) * (1 - _SCORE) * meaning)

    def scored(self, query: Analysis, unscored: float, score: float) -> float:
        gain = (1 - self._spelling_weight(query)) * _SCORE * score / 5
        return round(min(unscored + gain, 1.0), 6)
