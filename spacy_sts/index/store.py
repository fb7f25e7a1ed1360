"""The records of an index's distinct texts, by row, and their form on disk."""

import io
import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from spacy_sts.index.records import Records, Vectors, restore
from spacy_sts.support.arrays import read_arrays
from spacy_sts.text.analysis import Analyser, Analysis

_Rows = TypeVar("_Rows", bound=tuple[int, ...])

_ARRAYS = "arrays.npz"
_ROWS_A_FILE = 2000
_MOST_CACHED_BYTES = 32 << 20
# An analysis weighs about this much a character, and its sentence vectors as much as 30 of them.
_BYTES_A_CHARACTER = 250


def _records_file(first_row: int) -> str:
    return f"records-{first_row // _ROWS_A_FILE:05}.msgpack"


def _weight(text: str) -> int:
    # Sentence vectors weigh as much as 30 characters' worth, however short the text.
    return (len(text) + 30) * _BYTES_A_CHARACTER


class Store:
    def __init__(self, analyser: Analyser) -> None:
        self.rows: dict[str, int] = {}
        self.records: list[bytes | memoryview] = []
        self.identities = np.zeros(0, dtype=np.uint64)
        self.vectors: Vectors = np.zeros((0, 0), dtype=np.int8)
        self.texts: list[str] = []
        self._analyser = analyser
        self._recent: OrderedDict[str, Analysis] = OrderedDict()
        self._recent_bytes = 0
        self._recent_lock = threading.Lock()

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
        self.rows, self.texts, self._recent_bytes = {}, [], 0
        self._recent.clear()
        self._append_texts(distinct)

    def _append_texts(self, texts: Sequence[str]) -> None:
        self.rows.update({text: row for row, text in enumerate(texts, len(self.texts))})
        self.texts += texts

    def portions(self, items: Iterable[_Rows]) -> Iterator[list[_Rows]]:
        """Tuples of rows, in runs whose analyses may be in memory together."""
        portion: list[_Rows] = []
        weight = 0
        for rows in items:
            portion.append(rows)
            weight += sum(_weight(self.texts[row]) for row in rows)
            if weight > _MOST_CACHED_BYTES:
                yield portion
                portion, weight = [], 0
        if portion:
            yield portion

    def analyses(self, rows: Sequence[int]) -> list[Analysis]:
        with self._recent_lock:
            found = {row: self._recent.get(self.texts[row]) for row in rows}
        missing = [row for row, analysis in found.items() if analysis is None]
        restored = restore(self._analyser, [self.records[row] for row in missing])
        known = {row: each for row, each in found.items() if each is not None}
        known.update(zip(missing, restored, strict=True))
        with self._recent_lock:
            for row, analysis in known.items():
                self._remember(self.texts[row], analysis)
        return [known[row] for row in rows]

    def _remember(self, text: str, analysis: Analysis) -> None:
        if self._recent.pop(text, None) is None:
            self._recent_bytes += _weight(text)
        self._recent[text] = analysis
        while self._recent_bytes > _MOST_CACHED_BYTES:
            self._recent_bytes -= _weight(self._recent.popitem(last=False)[0])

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
