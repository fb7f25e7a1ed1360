"""The records of an index's distinct texts, by row, and their form on disk."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from more_itertools import constrained_batches

from spacy_sts.index.records import Records, Vectors, restore
from spacy_sts.support.arrays import read_arrays
from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.processing import MOST_REMEMBERED, RecentAnalyses, weight

_Rows = TypeVar("_Rows", bound=tuple[int, ...])

_ARRAYS = "arrays.npz"
_ROWS_A_FILE = 2000


def _records_file(first_row: int) -> str:
    return f"records-{first_row // _ROWS_A_FILE:05}.msgpack"


class Store:
    def __init__(self, analyser: Analyser) -> None:
        self.rows: dict[str, int] = {}
        self.records: list[bytes | memoryview] = []
        self.identities = np.zeros(0, dtype=np.uint64)
        self.vectors: Vectors = np.zeros((0, 0), dtype=np.int8)
        self.texts: list[str] = []
        self._analyser = analyser
        self._recent = RecentAnalyses()

    def __len__(self) -> int:
        return len(self.texts)

    def extend(self, texts: Sequence[str], batches: Sequence[Records]) -> None:
        if not texts:
            return
        earlier = [self.vectors] if self.texts else []
        self.vectors = np.concatenate([*earlier, *(batch.vectors for batch in batches)])
        identities = [np.array(batch.identities, dtype=np.uint64) for batch in batches]
        self.identities = np.concatenate([self.identities, *identities])
        self.records += [packed for batch in batches for packed in batch.packed]
        self._append_texts(texts)

    def keep(self, texts: Iterable[str]) -> None:
        """Only these texts, in this order."""
        distinct = list(dict.fromkeys(texts))
        rows = [self.rows[text] for text in distinct]
        self.vectors, self.identities = self.vectors[rows], self.identities[rows]
        self.records = [self.records[row] for row in rows]
        self.rows, self.texts, self._recent = {}, [], RecentAnalyses()
        self._append_texts(distinct)

    def _append_texts(self, texts: Sequence[str]) -> None:
        self.rows.update({text: row for row, text in enumerate(texts, len(self.texts))})
        self.texts += texts

    def portions(self, items: Iterable[_Rows]) -> Iterator[Sequence[_Rows]]:
        """Tuples of rows, in runs whose analyses may be in memory together."""

        def size(rows: _Rows) -> int:
            return sum(weight(self.texts[row]) for row in rows)

        return constrained_batches(items, MOST_REMEMBERED, get_len=size, strict=False)

    def analyses(self, rows: Sequence[int]) -> list[Analysis]:
        return self._recent.get([self.texts[row] for row in rows], self._restore)

    def _restore(self, texts: list[str]) -> list[Analysis]:
        return restore(self._analyser, [self.records[self.rows[text]] for text in texts])

    def files(self) -> dict[str, bytes]:
        sizes = np.array(list(map(len, self.records)), dtype=np.int64)
        arrays = io.BytesIO()
        np.savez(arrays, vectors=self.vectors, identities=self.identities, sizes=sizes)
        files = {_ARRAYS: arrays.getvalue()}
        for start in range(0, len(self), _ROWS_A_FILE):
            rows = slice(start, start + _ROWS_A_FILE)
            files[_records_file(start)] = joined = b"".join(self.records[rows])
            # The records now live in the file's bytes, so saving does not double the memory.
            self.records[rows] = _split(joined, sizes[rows].tolist())
        return files

    def read_files(self, texts: Iterable[str], files: Mapping[str, bytes]) -> None:
        arrays = read_arrays(files[_ARRAYS])
        self.vectors, self.identities = arrays["vectors"], arrays["identities"]
        self._append_texts(list(dict.fromkeys(texts)))
        for start in range(0, len(self), _ROWS_A_FILE):
            sizes = arrays["sizes"][start : start + _ROWS_A_FILE].tolist()
            self.records += _split(files[_records_file(start)], sizes)


def _split(joined: bytes, sizes: Sequence[int]) -> list[bytes | memoryview]:
    view = memoryview(joined)
    return [view[start:end] for start, end in pairwise([0, *np.cumsum(sizes).tolist()])]
