"""A batch of passage pairs as padded arrays: pair by word, or pair by word by word."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_sts.alignment.conflicts import Clash, find_clashes
from spacy_sts.alignment.conflicts.numbers import agreeing_words
from spacy_sts.arrays import Floats, Ints, Mask, ratio
from spacy_sts.lexicon.similarity import word_similarities
from spacy_sts.text.passage import DSSM, ENCODER, Passage
from spacy_sts.text.words import WORD_RECORD, Kind

PassagePair = tuple[Passage, Passage]

_MOST_CELLS = 40_000
_MOST_PAIRS = 192
# Words one link apart reach at most exp(-0.2) = 0.82, so only those of one synset pass this.
_SAME_SYNSET = 0.85
_SAME_VALUE = 0.95


class Side:
    """The first, or the second, passage of every pair. Padding is zero."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.lengths = np.array([len(passage.words) for passage in passages])
        self.mask: Mask = np.arange(max(self.lengths.max(), 1)) < self.lengths[:, None]
        records = np.frombuffer(b"".join([p.words.records for p in passages]), dtype=WORD_RECORD)
        self.forms: Ints = self.pad(records["form"])
        self.lemmas: Ints = self.pad(records["lemma"])
        self.kinds: Ints = self.pad(records["kind"])
        self.information: Floats = self.pad(records["information"])
        self.importance: Floats = self.pad(records["importance"])
        self.entries: Ints = self.pad(records["entries"] + 1) - 1
        self.content: Mask = self.kinds != Kind.FUNCTION
        self._vectors: dict[str, tuple[Floats, Floats]] = {}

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

    def vectors(self, name: str) -> tuple[Floats, Floats]:
        """An embedding's word vectors, in whole numbers, and the inverse of their lengths."""
        if name not in self._vectors:
            flat = np.concatenate([passage.embeddings[name].words for passage in self.passages])
            vectors = self.pad(flat, np.float32)
            lengths = np.sqrt(np.vecdot(vectors, vectors), dtype=np.float64)
            self._vectors[name] = vectors, ratio(np.ones(1), lengths)
        return self._vectors[name]

    def masses(self, name: str) -> Floats:
        flat = np.concatenate([passage.embeddings[name].masses for passage in self.passages])
        return self.pad(flat, np.float64)

    def sentences(self, name: str) -> Floats:
        return np.array([passage.embeddings[name].sentence for passage in self.passages], float)

    def cosines(self, other: "Side", name: str) -> Floats:
        (ours, our_scale), (theirs, their_scale) = self.vectors(name), other.vectors(name)
        return np.asarray(ours @ theirs.mT * our_scale[:, :, None] * their_scale[:, None, :])


class Grid:
    """Word similarities, each computed on first use."""

    def __init__(self, pairs: Sequence[PassagePair]) -> None:
        self.pairs = pairs
        self.a, self.b = Side([a for a, _ in pairs]), Side([b for _, b in pairs])
        self.mask: Mask = self.a.mask[:, :, None] & self.b.mask[:, None, :]
        self._cosines: dict[str, Floats] = {}

    def cosines(self, name: str) -> Floats:
        if name not in self._cosines:
            self._cosines[name] = self.a.cosines(self.b, name)
        return self._cosines[name]

    @cached_property
    def same_form(self) -> Mask:
        return np.asarray((self.a.forms[:, :, None] == self.b.forms[:, None, :]) & self.mask)

    @cached_property
    def same_lemma(self) -> Mask:
        return np.asarray((self.a.lemmas[:, :, None] == self.b.lemmas[:, None, :]) & self.mask)

    @cached_property
    def wordnet(self) -> Floats:
        """Li's similarity, and 1 for the same word."""
        return np.maximum(word_similarities(self.a.entries, self.b.entries), self.same_form)

    @cached_property
    def similarity(self) -> Floats:
        """The best evidence that two words agree: a lemma, a synset, a value, or close vectors."""
        content = self.a.content[:, :, None] & self.b.content[:, None, :]
        synonyms = np.where(content & (self.wordnet > _SAME_SYNSET), 0.9 * self.wordnet, 0)
        similarity: Floats = np.maximum(synonyms, self.same_lemma)
        for matrix, (a, b) in zip(similarity, self.pairs, strict=True):
            for cell in agreeing_words(a.structure, b.structure):
                matrix[cell] = max(matrix[cell], _SAME_VALUE)
        names = [name for name in (DSSM, ENCODER) if name in self.pairs[0][0].embeddings]
        return np.clip(self.cosines(names[0]), similarity, 1) if names else similarity

    def each(self, matrices: Floats) -> Iterator[Floats]:
        """Each pair's matrix without its padding."""
        for matrix, (a, b) in zip(matrices, self.pairs, strict=True):
            yield matrix[: len(a.words), : len(b.words)]

    @cached_property
    def clashes(self) -> list[list[Clash]]:
        matrices = zip(self.pairs, self.each(self.similarity), strict=True)
        return [find_clashes(a, b, similarity) for (a, b), similarity in matrices]


def grids(pairs: Sequence[PassagePair]) -> Iterator[tuple[list[int], Grid]]:
    """Batches of pairs of about one size, each with the positions of its pairs."""
    sizes = [max(len(a.words), len(b.words)) for a, b in pairs]
    batch: list[int] = []
    for position in sorted(range(len(pairs)), key=sizes.__getitem__):
        if len(batch) >= _MOST_PAIRS or len(batch) * sizes[position] ** 2 > _MOST_CELLS:
            yield batch, Grid([pairs[member] for member in batch])
            batch = []
        batch.append(position)
    if batch:
        yield batch, Grid([pairs[member] for member in batch])
