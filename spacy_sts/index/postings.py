"""A sparse index of how texts are spelt, which finds the codes and names that vectors blur."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from spacy_sts.index.neighbours import best_positions
from spacy_sts.support.arrays import Floats, Ints, Mask, ratio
from spacy_sts.text.words import UNSPACED_SCRIPTS

Sparse = Any
"""An array of SciPy's, which is imported on first use."""

_COLUMNS = 2**18
_MOST_VISITS = 10_000
"""Of a query's rarest terms to the texts that have them. It keeps a join's time linear."""
_FAR = 0.3
"""Of the nearest text's cosine."""
_ACCENTS = re.compile("[\u0300-\u036f]")
# "NP-FH50" and "npfh50" are one code.
_JOINERS = re.compile(r"[-\u2010-\u2013/.'\u2019]")
_RUN = re.compile(r"\w+")
WORD = re.compile(rf"[{UNSPACED_SCRIPTS}]|[^\W{UNSPACED_SCRIPTS}]+")


def fold(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def _column(term: str) -> int:
    return crc32(term.encode()) % _COLUMNS


def _matrix(rows: Iterable[Iterable[int]], width: int = _COLUMNS) -> Sparse:
    """How often each row names each column."""
    from scipy.sparse import csr_array

    columns: list[int] = []
    ends = [0]
    for row in rows:
        columns += row
        ends.append(len(columns))
    places = np.array(columns, np.int32), np.array(ends, np.int32)
    matrix = csr_array((np.ones(len(columns), np.float32), *places), (len(ends) - 1, width))
    matrix.sum_duplicates()
    return matrix


def _trigram_columns(run: str) -> list[int]:
    marked = f" {run} "
    # Sister products' codes share nearly every trigram, so a code also counts as a whole.
    whole = [marked] if any(map(str.isdigit, run)) and any(map(str.isalpha, run)) else []
    return list(map(_column, [*(marked[i : i + 3] for i in range(len(run))), *whole]))


def trigrams(texts: Iterable[str]) -> Sparse:
    """A row a text. Its letter trigrams are weighted so that a long word counts as a short one."""
    numbers: dict[str, int] = {}
    runs = (set(_RUN.findall(_JOINERS.sub("", fold(text)))) for text in texts)
    rows = [[numbers.setdefault(run, len(numbers)) for run in each] for each in runs]
    has_run = _matrix(rows, len(numbers))
    spelt = _matrix(map(_trigram_columns, numbers))
    lengths = np.array(list(map(len, numbers)))
    # In 64ths, sums are exact, and so the same in any order.
    has_run.data *= (np.ceil(64 / np.sqrt(lengths)) / 64)[has_run.indices]
    return (has_run @ spelt).sorted_indices()


def words(texts: Iterable[str]) -> Sparse:
    return _matrix(set(map(_column, WORD.findall(fold(text)))) for text in texts)


class Overlap(NamedTuple):
    """Between a query and each text, from 0 to 1."""

    cosine: Floats
    coverage: Floats
    """The share of the query's terms that the text has."""


class Postings:
    """The texts that have each term. A term counts by its inverse document frequency."""

    def __init__(self, texts_by_terms: Sparse) -> None:
        self._matrix = texts_by_terms.tocsc()

    def extended(self, rows: Sparse) -> "Postings":
        from scipy.sparse import vstack

        return Postings(vstack([self._matrix, rows.tocsc()], format="csc"))

    def kept(self, rows: Sequence[int]) -> "Postings":
        return Postings(self._matrix[np.array(rows, np.int32)])

    def _counts(self, columns: Ints) -> Ints:
        starts: Ints = self._matrix.indptr
        return starts[columns + 1] - starts[columns]

    def _rarity(self, columns: Ints) -> Floats:
        return np.asarray(1 + np.log((self._matrix.shape[0] + 1) / (self._counts(columns) + 1)))

    def count_words(self, found: Iterable[str]) -> Ints:
        """How many texts have each word."""
        return self._counts(np.array([_column(fold(word)) for word in found], np.int32))

    @cached_property
    def _lengths(self) -> Floats:
        squares = (self._rarity(np.arange(_COLUMNS)) ** 2).astype(np.float32)
        return np.asarray(np.sqrt(self._matrix.power(2) @ squares))

    def overlap(self, query: Sparse) -> Overlap:
        """Reads only the columns of the query, which is one row."""
        rarity, shared = self._rarity(query.indices), self._matrix[:, query.indices]
        weights = query.data * rarity
        cosine = ratio(shared @ (weights * rarity), self._lengths * np.sqrt(weights @ weights))
        return Overlap(cosine, ratio(shared.sign() @ rarity, rarity.sum()))

    def nearest(self, queries: Sparse, count: int, allowed: Mask) -> Iterator[list[int]]:
        """For each query, the allowed texts that share most of its rarer terms."""
        most, starts = _MOST_VISITS * len(allowed) / max(allowed.sum(), 1), self._matrix.indptr
        for own in starmap(slice, pairwise(queries.indptr)):
            terms, counts = queries.indices[own], self._counts(queries.indices[own])
            order = np.argsort(counts, kind="stable")
            order = order[counts[order].cumsum() - counts[order] < most]
            weights = queries.data[own][order] * self._rarity(terms[order]) ** 2
            sizes = counts[order]
            visits = np.repeat(starts[terms[order]] - sizes.cumsum() + sizes, sizes)
            visits += np.arange(len(visits))
            rows, places = np.unique(self._matrix.indices[visits], return_inverse=True)
            sums = np.bincount(places, self._matrix.data[visits] * np.repeat(weights, sizes))
            sums = sums * allowed[rows] / self._lengths[rows]
            near = sums > _FAR * sums.max(initial=0)
            yield rows[near][best_positions(sums[near], count)].tolist()

    def cosines(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """Of any texts' trigrams, each weighted by its rarity here."""
        places: dict[str, int] = {}
        a, b = np.array([[places.setdefault(t, len(places)) for t in pair] for pair in pairs]).T
        rows = trigrams(places).astype(float)
        rows.data *= self._rarity(rows.indices)
        lengths = np.sqrt(rows.power(2).sum(1))
        return ratio((rows[a] * rows[b]).sum(1), lengths[a] * lengths[b])

    def rare_part(self, most_texts: int) -> Sparse:
        """The texts' unit vectors, cut to the terms that a few of them share."""
        counts = self._counts(np.arange(_COLUMNS))
        columns = np.flatnonzero((counts > 1) & (counts <= most_texts))
        part = self._matrix[:, columns].multiply(self._rarity(columns)).tocoo()
        part.data /= self._lengths[part.row]
        return part.tocsr()
