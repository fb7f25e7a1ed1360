"""The nearest vectors by cosine. One thread builds the graph, so results are repeatable."""

import ctypes
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from more_itertools import flatten, sliced

from spacy_sts.support.arrays import Floats, Vectors, ratio
from spacy_sts.support.runtime import usable_threads

MOST_EXACT = 8192
"""Comparing every text with every other is quadratic; past this many, a graph is quicker."""
_ROWS_AT_ONCE = 256

# Half of usearch's usual effort: duplicates are so near that they are easy to find.
_EFFORT: dict[str, Any] = {"expansion_add": 64, "expansion_search": 32}


@cache
def _usearch() -> Any:
    if sys.platform == "linux":
        # USearch's wheel holds its own libstdc++, which shares state with the system's and crashes
        # ONNX Runtime. With the system's symbols made global, there is one library.
        ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
    import usearch.index

    return usearch.index


def cosines(ours: Vectors, theirs: Vectors) -> Floats:
    """The same on every machine, since float32 holds these dot products exactly."""
    a, b = ours.astype(np.float32), theirs.astype(np.float32)
    lengths_a, lengths_b = (np.sqrt(np.vecdot(each, each)) for each in (a, b))
    return ratio(a @ b.T, lengths_a[:, None] * lengths_b)


def cosine_rows(ours: Vectors, theirs: Vectors) -> Iterator[Floats]:
    """The rows of ``cosines``, made a few at a time."""
    return flatten(cosines(part, theirs) for part in sliced(ours, _ROWS_AT_ONCE))


def best_positions(values: Floats, count: int) -> list[int]:
    """The positions of the largest values; among equals, the earliest."""
    least = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    reaching = np.flatnonzero(values >= least)
    best: list[int] = reaching[np.argsort(-values[reaching], kind="stable")[:count]].tolist()
    return best


def nearest(vectors: Vectors, query: Vectors, count: int) -> list[int]:
    """The exact answer for one query."""
    if len(vectors) <= max(MOST_EXACT, count) or not query.any():
        return best_positions(cosines(query[None], vectors[: max(MOST_EXACT, count)])[0], count)
    # Its kernels take the cosine of 8-bit vectors in place, where NumPy would first widen them all.
    found = _usearch().search(vectors, query, count, exact=True, threads=1)
    rows: list[int] = found.keys.tolist()
    return rows


class GrowingSet:
    """Chosen rows of a matrix, searched exactly while they are few, and then through a graph."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._rows: list[int] = []
        self._graph: Any = None

    def add(self, rows: Sequence[int]) -> None:
        # A text without words is near nothing, and many equal vectors would clog the graph.
        rows = [row for row in rows if self._vectors[row].any()]
        self._rows += rows
        if self._graph is None and len(self._rows) > MOST_EXACT:
            width = self._vectors.shape[1]
            self._graph = _usearch().Index(ndim=width, metric="cos", dtype="i8", **_EFFORT)
            rows = self._rows
        if self._graph is not None and rows:
            self._graph.add(np.array(rows), self._vectors[rows], threads=1)

    def nearest(self, rows: Sequence[int], count: int) -> list[list[int]]:
        """For each of the matrix's rows, the nearest chosen ones, nearest first."""
        queries = self._vectors[list(rows)]
        if self._graph is None:
            table = cosine_rows(queries, self._vectors[self._rows])
            return [[self._rows[i] for i in best_positions(values, count)] for values in table]
        found = self._graph.search(queries, count, threads=usable_threads())
        return [each.keys.tolist() for each in (found if len(rows) > 1 else [found])]
