"""A batch of passage pairs as padded arrays: side by word, or pair by word by word.

A single pair's time goes into the overhead of NumPy's calls, so one call serves both sides.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.lexicon.similarity import word_similarities
from spacy_sts.support.arrays import Floats, Ints, Mask, halves, ratio, row_maxima, unit
from spacy_sts.text.passage import DSSM, ENCODER, Passage
from spacy_sts.text.words import WORD_RECORD, Kind
from spacy_sts.values.comparing import agreeing_words

PassagePair = tuple[Passage, Passage]
Ruled = dict[PassagePair, list[TokenConflict]]
_Result = TypeVar("_Result")

_MOST_CELLS = 40_000
_MOST_PAIRS = 192
# Words one link apart reach at most exp(-0.2) = 0.82, so only those of one synset pass this.
_SAME_SYNSET = 0.85
_SAME_VALUE = 0.95
SYNONYM_SIMILARITY = 0.9


class Vectors(NamedTuple):
    """One embedding of every side."""

    words: Floats
    """In whole numbers."""
    scales: Floats
    """The inverse of each word vector's length."""
    masses: Floats
    sentences: Floats


class Matches(NamedTuple):
    """A similarity as each side sees it."""

    similarity: Floats
    best: Floats
    """Each word's largest similarity, or 0 if that is negative."""
    partner: Ints


class Sides:
    """The first passage of every pair, then the second of every pair. Padding is zero."""

    def __init__(self, pairs: Sequence[PassagePair]) -> None:
        self.passages = [a for a, _ in pairs] + [b for _, b in pairs]
        self.rows = np.arange(len(self.passages))[:, None]
        self.others = (self.rows + len(pairs)) % len(self.passages)
        """For each row, the row of the pair's other passage."""
        lengths = [len(passage.words) for passage in self.passages]
        self.lengths = np.array(lengths)
        self.places = np.arange(max(*lengths, 1))
        self.mask: Mask = self.places < self.lengths[:, None]
        size = len(self.places) * WORD_RECORD.itemsize
        padded = b"".join([passage.words.records.ljust(size, b"\0") for passage in self.passages])
        records = np.frombuffer(padded, dtype=WORD_RECORD).reshape(self.mask.shape)
        self.forms: Ints = records["form"].copy()
        self.lemmas: Ints = records["lemma"].copy()
        self.tags: Ints = records["tag"]
        self.letters: Ints = records["letters"]
        self.kinds: Ints = records["kind"]
        self.information: Floats = records["information"]
        self.importance: Floats = records["importance"]
        self.entries: Ints = np.where(self.mask[:, :, None], records["entries"], -1)
        self._vectors: dict[str, Vectors] = {}

    def pad(self, flat: NDArray[Any], dtype: Any = None) -> NDArray[Any]:
        padded = np.zeros(self.mask.shape + flat.shape[1:], dtype=dtype or flat.dtype)
        padded[self.mask] = flat
        return padded

    def _pad_numbers(self, rows: Iterable[Sequence[int]]) -> Ints:
        return self.pad(np.fromiter(chain.from_iterable(rows), dtype=np.int64))

    @cached_property
    def roles(self) -> Ints:
        return self._pad_numbers(passage.structure.roles for passage in self.passages)

    @cached_property
    def governors(self) -> Ints:
        return self._pad_numbers(passage.structure.governors for passage in self.passages)

    @cached_property
    def negated(self) -> Ints:
        return self._pad_numbers(passage.structure.negated for passage in self.passages)

    @cached_property
    def phrases(self) -> tuple[Ints, Ints, Ints]:
        """Each passage's number of phrases; then every phrase's first word and number of words."""
        edges = [
            bisect_left(passage.words.tokens, edge)
            for passage in self.passages
            for phrase in passage.phrases
            for edge in phrase
        ]
        starts, ends = np.array(edges, dtype=np.int64).reshape(-1, 2).T
        return np.array([len(passage.phrases) for passage in self.passages]), starts, ends - starts

    @cached_property
    def counts(self) -> Ints:
        """How often each form occurs in its passage, given at its first place and else 0."""
        first = (self.forms[:, :, None] == self.forms[:, None, :]).argmax(2)
        cells = first + self.rows * first.shape[1]
        return np.bincount(cells[self.mask], minlength=first.size).reshape(first.shape)

    def vectors(self, name: str) -> Vectors:
        if name not in self._vectors:
            embeddings = [passage.embeddings[name] for passage in self.passages]
            words = self.pad(np.concatenate([found.words for found in embeddings]), np.float32)
            self._vectors[name] = Vectors(
                words,
                ratio(1, np.sqrt(np.vecdot(words, words), dtype=np.float64)),
                self.pad(np.concatenate([found.masses for found in embeddings]), np.float64),
                # Unit length in float32 would leave a cosine of 1 on either side of a tree's split.
                unit(np.array([found.sentence for found in embeddings], dtype=np.float64)),
            )
        return self._vectors[name]

    def cosines(self, name: str, ours: slice, theirs: slice) -> Floats:
        """Between the words of two runs of rows."""
        words, scales, _, _ = self.vectors(name)
        products = words[ours] @ words[theirs].mT
        return np.asarray(products * scales[ours, :, None] * scales[theirs, None, :])


def both_ways(matrices: NDArray[Any]) -> NDArray[Any]:
    """A matrix for each side, with a row for each of its own words."""
    return np.concatenate([matrices, matrices.mT])


class Grid:
    """Word similarities, each computed on first use."""

    def __init__(self, pairs: Sequence[PassagePair], ruled: Sequence[Ruled] = ()) -> None:
        self.pairs = pairs
        self.ruled = ruled or [{} for _ in pairs]
        """For each pair, where its Comparison keeps what the rules found."""
        self.sides = Sides(pairs)
        self.a, self.b = slice(len(pairs)), slice(len(pairs), None)
        """The rows of the first passages, and of the second."""
        self.mask = self._crossed(np.logical_and, self.sides.mask)
        self._cosines: dict[str, Floats] = {}
        self._matches: dict[str, Matches] = {}
        self._computed: dict[object, object] = {}

    def _crossed(self, relation: np.ufunc, words: NDArray[Any]) -> Mask:
        return np.asarray(relation(words[self.a, :, None], words[self.b, None, :]))

    def cosines(self, name: str) -> Floats:
        if name not in self._cosines:
            self._cosines[name] = self.sides.cosines(name, self.a, self.b)
        return self._cosines[name]

    def sentence_cosines(self, name: str) -> Floats:
        return np.asarray(np.vecdot(*halves(self.sides.vectors(name).sentences)))

    @cached_property
    def same_form(self) -> Mask:
        return self._crossed(np.equal, self.sides.forms) & self.mask

    @cached_property
    def same_lemma(self) -> Mask:
        return self._crossed(np.equal, self.sides.lemmas) & self.mask

    @cached_property
    def shared(self) -> Mask:
        """For each side's words, whether the other side has that form too."""
        return np.asarray(both_ways(self.same_form).any(2))

    @cached_property
    def wordnet(self) -> Floats:
        """Li's similarity, and 1 for the same word."""
        return np.maximum(word_similarities(self.sides.entries), self.same_form)

    @cached_property
    def similarity(self) -> Floats:
        """The best evidence that two words agree: a lemma, a synset, a value, or close vectors."""
        content = self._crossed(np.logical_and, self.sides.kinds != Kind.FUNCTION.value)
        synonyms = (content & (self.wordnet > _SAME_SYNSET)) * SYNONYM_SIMILARITY * self.wordnet
        similarity: Floats = np.maximum(synonyms, self.same_lemma)
        for matrix, (a, b) in zip(similarity, self.pairs, strict=True):
            for cell in agreeing_words(a.structure, b.structure):
                matrix[cell] = max(matrix[cell], _SAME_VALUE)
        names = [name for name in (DSSM, ENCODER) if name in self.pairs[0][0].embeddings]
        return self.cosines(names[0]).clip(similarity, 1) if names else similarity

    def matches(self, name: str) -> Matches:
        """By ``match``, ``lemma``, ``wordnet`` or an embedding's cosines."""
        if name not in self._matches:
            similarity = both_ways(self._matrix(name))
            best, partner = row_maxima(similarity)
            self._matches[name] = Matches(similarity, np.maximum(best, 0), partner)
        return self._matches[name]

    def _matrix(self, name: str) -> Floats:
        if name == "match":
            return self.similarity
        if name == "lemma":
            return self.same_lemma * 1.0
        return self.wordnet if name == "wordnet" else self.cosines(name)

    def each(self, matrices: Floats) -> Iterator[Floats]:
        """Each pair's matrix without its padding."""
        for matrix, (a, b) in zip(matrices, self.pairs, strict=True):
            yield matrix[: len(a.words), : len(b.words)]

    def once(self, compute: Callable[["Grid"], _Result]) -> _Result:
        """What ``compute`` gives for this Grid, kept for the next caller."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        return cast(_Result, self._computed[compute])


def grids(
    pairs: Sequence[PassagePair], ruled: Sequence[Ruled] = ()
) -> Iterator[tuple[list[int], Grid]]:
    """Batches of pairs of about one size, each with the positions of its pairs."""
    sizes = [max(len(a.words), len(b.words)) for a, b in pairs]
    batches: list[list[int]] = []
    for position in sorted(range(len(pairs)), key=sizes.__getitem__):
        count = len(batches[-1]) if batches else _MOST_PAIRS
        if count >= _MOST_PAIRS or count * sizes[position] ** 2 > _MOST_CELLS:
            batches.append([])
        batches[-1].append(position)
    for batch in batches:
        yield batch, Grid([pairs[i] for i in batch], [ruled[i] for i in batch if ruled])
