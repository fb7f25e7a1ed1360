"""The features from which links between chunks, and their relations, are predicted.

They serve explanations alone, and change whenever the aligner is rebuilt.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from spacy_sts.compare.grid import SYNONYM_SIMILARITY
from spacy_sts.explain.word_matrices import WordMatrices
from spacy_sts.lexicon.relations import relations
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.arrays import Floats, Ints, Mask, ratio, unit
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.words import Kind

_FUNCTION_WEIGHT = 0.05
_LEAST_CONTENT_WEIGHT = 0.4  # Just under a content word's weight, which runs from 0.5 to 1.
_MATCHED = 0.8
_COUNTED_KINDS = (
    [Kind.NOUN, Kind.PROPER], [Kind.VERB], [Kind.ADJECTIVE, Kind.ADVERB], [Kind.NUMBER],
    [Kind.FUNCTION],
)  # fmt: skip
_OPENINGS = {"IN": 1, "TO": 2, "VB": 3, "MD": 3, "RB": 4, "CC": 5, "WD": 6, "WP": 6, "PR": 7}
_LONGEST_SPELLING = 30


@lru_cache(maxsize=20_000)
def _synsets(entries: tuple[int, ...]) -> tuple[frozenset[int], frozenset[int]]:
    """A word's own synsets, and those above them."""
    net = wordnet()
    own, above = set(), set()
    for entry in entries:
        rows = slice(*net.ancestor_starts[entry : entry + 2])
        own.update(net.ancestors[rows][net.distances[rows] == 0].tolist())
        above.update(net.ancestors[rows][net.distances[rows] > 0].tolist())
    return frozenset(own), frozenset(above)


def _meet(rows: Sequence[frozenset[object]], columns: Sequence[frozenset[object]]) -> Floats:
    return np.array([[not row.isdisjoint(column) for column in columns] for row in rows], float)


class _Text:
    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        table = passage.words.table
        self.kinds: Ints = table["kind"]
        self.content: Mask = self.kinds != Kind.FUNCTION
        self.weights = np.where(self.content, 0.5 + 0.5 * table["importance"], _FUNCTION_WEIGHT)
        self.tokens = np.array(passage.words.tokens)
        self.tags = [passage.annotation.tags[token] for token in passage.words.tokens]
        self.spellings = [word.lower[:_LONGEST_SPELLING] for word in passage.words.items]
        entries = (tuple(e for e in row if e >= 0) for row in table["entries"].tolist())
        self.synsets, self.hypernyms = zip(*map(_synsets, entries), strict=True)
        poles = [relations().poles(word.lemma) for word in passage.words.items]
        self.poles = [frozenset(p for p, distance in own.items() if distance < 2) for own in poles]
        flip = str.maketrans("+-", "-+")
        self.other_poles = [frozenset(pole.translate(flip) for pole in own) for own in self.poles]


class _Chunks:
    """Some ranges of one text, with the words of each."""

    def __init__(self, text: _Text, ranges: Sequence[Range]) -> None:
        self.text = text
        starts, ends = np.array(ranges).T
        self.members: Mask = (text.tokens >= starts[:, None]) & (text.tokens < ends[:, None])
        self.weights = self.members * text.weights
        order = np.arange(len(text.tokens))
        self.firsts = self.members.argmax(1)
        self.lasts = (self.members * order).argmax(1)
        # The head is the last content word or, without one, the last word.
        self.heads = (self.members * (1 + order + len(order) * text.content)).argmax(1)
        self.roles = np.array(text.passage.structure.roles)[self.heads]
        self.governors = np.array(text.passage.structure.governors)[self.heads]
        self.openings = np.array([_OPENINGS.get(text.tags[i][:2], 0) for i in self.firsts])
        self.places = (self.firsts + self.lasts + 1) / (2 * len(order))
        self.kinds = np.array([np.isin(text.kinds, kinds) for kinds in _COUNTED_KINDS])

    def vectors(self, name: str) -> Floats:
        return unit(self.weights @ unit(self.text.passage.embeddings[name].words.astype(float)))

    def traits(self) -> list[Floats | Ints]:
        text = self.text
        return [
            self.members.sum(1),
            self.weights.sum(1),
            *(self.kinds.astype(float) @ self.members.T),
            text.kinds[self.heads],
            text.weights[self.heads],
            np.array([text.tags[head] in ("NNS", "NNPS") for head in self.heads]),
            self.openings,
            self.roles,
            self.places,
        ]


def _one_way(
    views: Floats, is_kind_of: Floats, ours: _Chunks, theirs: _Chunks
) -> tuple[Floats, Floats]:
    """How far our chunks are found in theirs, and then what kind of chunks they are.

    ``views[0]`` is the overall word similarity.
    """
    best = (views[:, :, None, :] * theirs.members).max(3)
    content = (ours.members & ours.text.content)[:, :, None]
    missing = best[0] < _MATCHED
    # A word that is missing here, but has its match elsewhere, belongs with another chunk.
    elsewhere = views[0].max(1, keepdims=True) - best[0]
    shares = ratio(ours.weights, ours.weights.sum(1, keepdims=True))
    found = [
        *(shares @ best),
        *np.where(content, best[[0, -1], None], 1).min(2),
        best[0][ours.heads],
        *((ours.members * ours.kinds[:, None]).astype(float) @ missing),
        ours.weights @ (1 - best[0]),
        shares @ elsewhere,
        shares @ views[0].max(1, keepdims=True),
    ]
    kinds = [
        is_kind_of[ours.heads][:, theirs.heads],
        (ours.weights @ (missing * (is_kind_of @ theirs.weights.T > _LEAST_CONTENT_WEIGHT))),
        *(trait[:, None] for trait in ours.traits()),
    ]
    shape = len(ours.heads), len(theirs.heads)
    return _stack(found, shape), _stack(kinds, shape)


def _at(matrix: Floats, rows: Ints, columns: Ints) -> Floats:
    """The entries, or -1 where a position is outside the text."""
    return np.asarray(np.pad(matrix, (0, 1), constant_values=-1)[rows][:, columns])


def _stack(features: Sequence[Floats | Ints | Mask | float], shape: tuple[int, int]) -> Floats:
    stacked = np.empty((*shape, len(features)), dtype=np.float32)
    for position, feature in enumerate(features):
        stacked[:, :, position] = feature
    return stacked


class LinkFeatures:
    """What is known of two passages' words, with the named embeddings."""

    def __init__(self, comparison: WordMatrices, embeddings: Sequence[str]) -> None:
        from rapidfuzz.distance import JaroWinkler
        from rapidfuzz.process import cdist

        self._embeddings = embeddings
        a, b = self._a, self._b = _Text(comparison.a), _Text(comparison.b)
        lemmas_a, lemmas_b = (text.passage.words.table["lemma"] for text in (a, b))
        spelling = cdist(a.spellings, b.spellings, scorer=JaroWinkler.similarity)
        same = (lemmas_a[:, None] == lemmas_b) | (spelling == 1)
        both_content = a.content[:, None] & b.content
        synonyms = SYNONYM_SIMILARITY * _meet(a.synsets, b.synsets) * both_content
        cosines = [comparison.cosines[name] for name in embeddings]
        overall = np.max([same, synonyms, *cosines[:1]], axis=0)
        self._views = np.array(
            [overall, same, spelling, comparison.wordnet * both_content, *cosines]
        )
        self._a_is_kind_of_b = _meet(a.hypernyms, b.synsets)
        self._b_is_kind_of_a = _meet(b.hypernyms, a.synsets)
        self._opposed = _meet(a.poles, b.other_poles) * both_content * ~same

    def describe(self, in_a: Sequence[Range], in_b: Sequence[Range]) -> Floats:
        """The features of each range of ``a`` with each range of ``b``."""
        a, b, views = _Chunks(self._a, in_a), _Chunks(self._b, in_b), self._views
        forth = _one_way(views, self._a_is_kind_of_b, a, b)
        back = [part.swapaxes(0, 1) for part in _one_way(views.mT, self._b_is_kind_of_a, b, a)]
        mutual = _stack(self._mutual(a, b), (len(in_a), len(in_b)))
        return np.dstack([*forth, *back, forth[0] - back[0], mutual])

    def _mutual(self, a: _Chunks, b: _Chunks) -> list[Floats | Ints | Mask | float]:
        views, overall = self._views, self._views[0]
        best = (views[:, :, None, :] * b.weights.clip(0, 0.5) * 2).max(3)
        return [
            *(best[:, None] * (a.weights.clip(0, 0.5) * 2)[:, :, None]).max(2),
            *views[:, a.heads][:, :, b.heads],
            *(a.vectors(name) @ b.vectors(name).T for name in self._embeddings),
            _at(overall, a.firsts, b.firsts),
            _at(overall, a.firsts - 1, b.firsts - 1),
            _at(overall, a.lasts + 1, b.lasts + 1),
            _at(overall, a.governors, b.governors),
            a.members @ self._opposed @ b.members.T,
            a.roles[:, None] == b.roles,
            a.openings[:, None] == b.openings,
            a.text.kinds[a.heads][:, None] == b.text.kinds[b.heads],
            (a.firsts[:, None] == 0) & (b.firsts == 0),
            abs(a.places[:, None] - b.places),
            a.weights.sum(1)[:, None] - b.weights.sum(1),
            np.average(overall.max(1), weights=a.text.weights)
            + np.average(overall.max(0), weights=b.text.weights),
        ]
