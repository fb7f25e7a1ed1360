"""All that an index derives from its distinct texts, by row, and its form on disk."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache
from more_itertools import constrained_batches
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sts.compare.comparison import Comparison
from spacy_sts.index import postings
from spacy_sts.index.postings import Postings
from spacy_sts.index.records import Records, doc_of, identity_key, pack, restore
from spacy_sts.model.model import Model, compare, extractor_of
from spacy_sts.support.arrays import Vectors, read_arrays
from spacy_sts.text.analysis import Analysis, AnalysisPair
from spacy_sts.text.processing import MOST_REMEMBERED, RecentAnalyses, to_docs, weight

RowPair = tuple[int | Analysis, int]
"""A row or a query, and a row."""

_Found = TypeVar("_Found")

_ARRAYS = "arrays.npz"
_ROWS_A_FILE = 2000


def _records_file(first_row: int) -> str:
    return f"records-{first_row // _ROWS_A_FILE:05}.msgpack"


class Store:
    """A row may gain its parse, and never changes otherwise, so threads can share it."""

    def __init__(self, nlp: Language, model: Model) -> None:
        self.nlp, self.model = nlp, model
        self.texts: list[str] = []
        self.rows: dict[str, int] = {}
        self.records: list[bytes | memoryview] = []
        self.identities = np.zeros(0, dtype=np.uint64)
        self.vectors: Vectors = np.zeros((0, 0), dtype=np.int8)
        self.trigrams = Postings(postings.trigrams([]))
        self.words = Postings(postings.words([]))
        self._recent = RecentAnalyses()

    def __len__(self) -> int:
        return len(self.texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Store.from_files, (self.nlp, self.model, self.texts, self.files())

    def _with_texts(self, texts: Sequence[str]) -> "Store":
        store = copy(self)
        store.texts = [*self.texts, *texts]
        store.rows = self.rows | {text: row for row, text in enumerate(texts, len(self))}
        store.trigrams = self.trigrams.extended(postings.trigrams(texts))
        store.words = self.words.extended(postings.words(texts))
        return store

    def __copy__(self) -> "Store":
        store = object.__new__(Store)
        vars(store).update(vars(self))
        return store

    def extended(self, texts: Sequence[str], batches: Sequence[Records]) -> "Store":
        if not texts:
            return self
        store = self._with_texts(texts)
        earlier = [self.vectors] if self.texts else []
        store.vectors = np.concatenate([*earlier, *(batch.vectors for batch in batches)])
        identities = np.array(list(map(identity_key, texts)), dtype=np.uint64)
        store.identities = np.concatenate([self.identities, identities])
        store.records = self.records + [packed for batch in batches for packed in batch.packed]
        return store

    def kept(self, texts: Iterable[str]) -> "Store":
        """Only these texts, in this order."""
        store = Store(self.nlp, self.model)
        store.texts = list(dict.fromkeys(texts))
        store.rows = {text: row for row, text in enumerate(store.texts)}
        rows = [self.rows[text] for text in store.texts]
        store.vectors, store.identities = self.vectors[rows], self.identities[rows]
        store.records = [self.records[row] for row in rows]
        store.trigrams, store.words = self.trigrams.kept(rows), self.words.kept(rows)
        return store

    def compare(
        self, function: Callable[[list[AnalysisPair]], Iterable[_Found]], pairs: Iterable[RowPair]
    ) -> list[_Found]:
        """The function's result for each pair, got in runs whose analyses fit in memory."""

        def texts_of(pair: RowPair) -> list[str]:
            return [self.texts[side] for side in pair if isinstance(side, int)]

        def size(pair: RowPair) -> int:
            return sum(map(weight, texts_of(pair)))

        found: list[_Found] = []
        for run in constrained_batches(pairs, MOST_REMEMBERED, get_len=size, strict=False):
            texts = [text for pair in run for text in texts_of(pair)]
            stored = iter(self._recent.get(texts, self._restore))
            found.extend(
                function(
                    [(next(stored) if isinstance(a, int) else a, next(stored)) for a, _ in run]
                )
            )
        return found

    def _restore(self, texts: list[str]) -> list[Analysis]:
        analyser = extractor_of(self.model).analyser
        known = {text: record for text in texts if (record := self.records[self.rows[text]])}
        found = dict(zip(known, restore(analyser, list(known.values())), strict=True))
        if new := [text for text in texts if text not in known]:
            analyses = analyser.analyse(docs := to_docs(self.nlp, new))
            for text, analysis, record in zip(new, analyses, pack(docs, analyses), strict=True):
                found[text], self.records[self.rows[text]] = analysis, record
        return [found[text] for text in texts]

    def doc_at(self, row: int) -> Doc:
        """Its tokens, without annotation. Another thread or process may have compared it."""
        if not self.records[row]:
            self._restore([self.texts[row]])
        return doc_of(self.nlp.vocab, self.records[row])

    def files(self) -> dict[str, bytes]:
        """The postings are left out, since they are quick to make."""
        records, arrays = self.records.copy(), io.BytesIO()
        sizes = np.array(list(map(len, records)), dtype=np.int64)
        np.savez(arrays, vectors=self.vectors, identities=self.identities, sizes=sizes)
        files = {_ARRAYS: arrays.getvalue()}
        for start in range(0, len(self), _ROWS_A_FILE):
            rows = slice(start, start + _ROWS_A_FILE)
            files[_records_file(start)] = joined = b"".join(records[rows])
            # The records now live in the file's bytes, so saving does not double the memory.
            for row, view in enumerate(_split(joined, sizes[rows].tolist()), start):
                if view:
                    records[row] = self.records[row] = view
        return files

    @classmethod
    def from_files(
        cls, nlp: Language, model: Model, texts: Iterable[str], files: Mapping[str, bytes]
    ) -> "Store":
        store = cls(nlp, model)._with_texts(list(dict.fromkeys(texts)))
        arrays = read_arrays(files[_ARRAYS])
        store.vectors, store.identities = arrays["vectors"], arrays["identities"]
        for start in range(0, len(store), _ROWS_A_FILE):
            sizes = arrays["sizes"][start : start + _ROWS_A_FILE].tolist()
            store.records += _split(files[_records_file(start)], sizes)
        return store


class Comparer:
    """Keeps the latest Comparisons, so that no step repeats another's work. For one thread."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._kept = LRUCache[RowPair, Comparison](
            2 * MOST_REMEMBERED,
            lambda each: min(sum(weight(t.text) for t in each.texts), MOST_REMEMBERED),
        )

    def ask(
        self,
        function: Callable[[Model, Sequence[Comparison]], Iterable[_Found]],
        pairs: Sequence[RowPair],
    ) -> list[_Found]:
        model, keys = self._store.model, iter(pairs)

        def answer(analyses: list[AnalysisPair]) -> Iterable[_Found]:
            made = zip(compare(model, analyses), keys, strict=False)
            return function(model, [self._kept.setdefault(key, new) for new, key in made])

        return self._store.compare(answer, pairs)


def _split(joined: bytes, sizes: Sequence[int]) -> list[bytes | memoryview]:
    view = memoryview(joined)
    return [view[start:end] for start, end in pairwise([0, *np.cumsum(sizes).tolist()])]
