"""The papers' two Sent2Vec networks, the DSSM and the CDSSM, which share their first layer."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_sts.arrays import Floats, quantise, unit, unpack_strings
from spacy_sts.encoders.protocol import Embedding
from spacy_sts.lexicon.spelling import correct

LONGEST_WORD = 40
"""Only a word's first characters are read, which bounds the cost of one huge token."""

# The outputs are principal components, so the first few serve as a word's vector in context.
_WINDOW_WIDTH = 96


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
            name: values.astype(np.float32)
            for name, values in weights.items()
            if name.startswith(("dssm_", "cdssm_"))
        }
        self._window_output = self._layers["cdssm_output"][:, :_WINDOW_WIDTH].copy()
        self._word = lru_cache(maxsize=30_000)(self._encode_word)

    def _known_parts(self, word: str) -> list[str]:
        """For an unknown word: one a letter away, two that it joins, or one that it mostly is."""
        if not word.isalpha() or f"={word}" in self._rows:
            return [word]
        if (near := correct(word)) != word:
            return [near]
        for cut in range(len(word) - 1, 3, -1):
            head, tail = word[:cut], word[cut:]
            if f"={head}" in self._rows:
                if len(tail) > 3 and f"={tail}" in self._rows:
                    return [head, tail]
                if len(head) > 5 and len(tail) < 4:
                    return [head]
        return [word]

    def _encode_word(self, word: str) -> tuple[Floats, Floats, NDArray[np.int8], float]:
        names = [name for part in self._known_parts(word) for name in input_names(part)]
        rows = [self._rows[name] for name in names if name in self._rows]
        vector = self._scales[rows] @ self._table[rows].astype(np.float32)
        mass = float(np.sqrt(vector @ vector))
        return vector, vector @ self._layers["cdssm_narrow"], quantise(vector), mass

    def embed(self, words: Sequence[str]) -> tuple[Embedding, Embedding]:
        """The DSSM's and the CDSSM's embeddings of lower-case words.

        A text is computed alone, so that its vectors never depend on a batch.
        """
        layers = self._layers
        if not words:
            width = self._table.shape[1]
            return (
                Embedding.of(np.zeros(width), np.zeros((0, width))),
                Embedding.of(np.zeros(width), np.zeros((0, self._window_output.shape[1]))),
            )
        encoded = [self._word(word[:LONGEST_WORD]) for word in words]
        vectors, narrow, directions, masses = map(np.array, zip(*encoded, strict=True))
        pooled = unit(vectors.sum(0))
        pooled += np.maximum(pooled @ layers["dssm_hidden"], 0) @ layers["dssm_output"]
        dssm = Embedding(unit(pooled), directions, masses.astype(np.float32))

        windows = np.zeros((len(words), 3, narrow.shape[1]), dtype=np.float32)
        windows[1:, 0], windows[:, 1], windows[:-1, 2] = narrow[:-1], narrow, narrow[1:]
        local = np.tanh(windows.reshape(len(words), -1) @ layers["cdssm_convolution"])
        sentence = local.max(0) @ layers["cdssm_output"] + layers["cdssm_bias"]
        return dssm, Embedding.of(sentence, local @ self._window_output)
