"""The papers' two Sent2Vec networks, the DSSM and the CDSSM, which share their first layer."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_sts.encoders.products import one_blas_thread, product
from spacy_sts.encoders.protocol import Embedding, split_embeddings
from spacy_sts.lexicon.spelling import correct
from spacy_sts.support.arrays import Floats, unit, unpack_strings
from spacy_sts.support.word_cache import word_cache

LONGEST_WORD = 40
"""Only a word's first characters are read, which bounds the cost of one huge token."""

# The outputs are principal components, so the first few serve as a word's vector in context.
_WINDOW_WIDTH = 96
_TEXTS_AT_ONCE = 64


def input_names(word: str) -> list[str]:
    """The network's inputs for a word: the whole word, then its letter trigrams."""
    marked = f"#{word}#"
    return [f"={word}", *(marked[i : i + 3] for i in range(len(word)))]


class Sent2Vec:
    """A word's vector is the sum of the rows of its inputs.

    The DSSM adds the word vectors up and passes the sum through a residual layer. The CDSSM
    narrows them, convolves windows of three words, and pools by maximum.
    """

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        names = unpack_strings(weights["inputs"])
        self._rows = dict(zip(names, range(len(names)), strict=True))
        self._table, self._scales = weights["table"], weights["scales"]
        self._layers = {
            name: values.astype(np.float64)
            for name, values in weights.items()
            if name.startswith(("dssm_", "cdssm_"))
        }
        self._convolutions = np.split(self._layers["cdssm_convolution"], 3)
        self._window_output = self._layers["cdssm_output"][:, :_WINDOW_WIDTH].copy()
        self._word = word_cache(self._encode_word)

    def _known_parts(self, word: str) -> list[str]:
        """For an unknown word: one a letter away, two that it joins, or one that it mostly is."""
        if not word.isalpha() or f"={word}" in self._rows:
            return [word]
        if (near := correct(word)) != word:
            return [near]
        # Two known words of four letters or more, or a known one of six with a short ending.
        for cut in range(len(word) - 1, 3, -1):
            head, tail = word[:cut], word[cut:]
            if f"={head}" in self._rows:
                if len(tail) > 3 and f"={tail}" in self._rows:
                    return [head, tail]
                if len(head) > 5 and len(tail) < 4:
                    return [head]
        return [word]

    def _encode_word(self, word: str) -> Floats:
        names = [name for part in self._known_parts(word) for name in input_names(part)]
        rows = [self._rows[name] for name in names if name in self._rows]
        return np.asarray(self._scales.take(rows) @ self._table.take(rows, 0).astype(np.float32))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        table = np.array([self._word(word[:LONGEST_WORD]) for word in words], dtype=np.float32)
        return table.reshape(-1, self._table.shape[1])

    def _dssm(self, sums: Sequence[Floats]) -> Floats:
        pooled = unit(np.array(sums))
        hidden = np.maximum(product(pooled, self._layers["dssm_hidden"]), 0)
        return pooled + product(hidden, self._layers["dssm_output"])

    def sentence_vectors(self, texts: Sequence[Sequence[str]]) -> Floats:
        """The DSSM's alone, for one or more texts."""
        with one_blas_thread():
            return self._dssm([self.word_vectors(words).sum(0) for words in texts])

    def embed(self, texts: Sequence[Sequence[str]]) -> list[tuple[Embedding, Embedding]]:
        """The DSSM's and the CDSSM's embedding of each text, given as its lower-case words."""
        found = []
        with one_blas_thread():
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                found += self._embed(texts[start : start + _TEXTS_AT_ONCE])
        return found

    def _embed(self, texts: Sequence[Sequence[str]]) -> list[tuple[Embedding, Embedding]]:
        layers, lengths = self._layers, np.array([len(text) for text in texts])
        ends = np.cumsum(lengths)
        extents = list(map(slice, (ends - lengths).tolist(), ends.tolist()))
        words = [word[:LONGEST_WORD] for text in texts for word in text]
        distinct = {word: row for row, word in enumerate(dict.fromkeys(words))}
        rows = np.array([distinct[word] for word in words], dtype=np.intp)
        table = self.word_vectors(list(distinct))
        vectors = table[rows]
        dssm = self._dssm([vectors[extent].sum(0) for extent in extents])

        # The convolution is linear, so each distinct word is multiplied once. Row -1 is no word.
        narrow = np.zeros((len(table) + 1, layers["cdssm_narrow"].shape[1]))
        narrow[:-1] = product(table, layers["cdssm_narrow"])
        before, after = np.roll(rows, 1), np.roll(rows, -1)
        before[(ends - lengths)[lengths > 0]] = after[ends[lengths > 0] - 1] = -1
        windows = np.zeros((len(rows), len(self._window_output)))
        for weights, chosen in zip(self._convolutions, (before, rows, after), strict=True):
            windows += (narrow @ weights)[chosen]
        local = np.tanh(windows.astype(np.float32))
        largest = np.array([local[extent].max(0, initial=-1) for extent in extents])
        cdssm = product(largest, layers["cdssm_output"]) + layers["cdssm_bias"]
        cdssm[lengths == 0] = 0
        in_context = product(local, self._window_output)
        both = (
            split_embeddings(dssm, vectors, extents),
            split_embeddings(cdssm, in_context, extents),
        )
        return list(zip(*both, strict=True))
