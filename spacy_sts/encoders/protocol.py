"""What an encoder must offer, and the vectors that a passage keeps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spacy_sts.errors import ModelError
from spacy_sts.support.arrays import Floats, quantise, unit


class Encoder(Protocol):
    """Anything that gives a vector for each text. Words are then encoded one by one."""

    def encode(self, texts: list[str], /) -> ArrayLike: ...


@dataclass(frozen=True)
class Pieces:
    """A text's vector, and the vector and character range of each of its subword pieces."""

    vector: Floats
    vectors: Floats
    offsets: Sequence[tuple[int, int]]


@runtime_checkable
class ContextualEncoder(Protocol):
    """An encoder whose word vectors depend on the rest of the text."""

    def encode_pieces(self, texts: list[str], /) -> list[Pieces]: ...


@dataclass(frozen=True, slots=True)
class Embedding:
    sentence: NDArray[np.float32]
    """Of unit length, or all zero."""
    words: NDArray[np.int8]
    """The direction of each word's vector."""
    masses: NDArray[np.float32]
    """How much each word counts, on the encoder's own scale."""


def split_embeddings(sentences: Floats, words: Floats, extents: Sequence[slice]) -> list[Embedding]:
    """An embedding for each sentence vector, with its extent of the word vectors."""
    directions, masses = quantise(words), np.sqrt(np.vecdot(words, words), dtype=np.float32)
    # Copies, so that keeping one text does not keep its whole batch in memory.
    return [
        Embedding(sentence.astype(np.float32), directions[extent].copy(), masses[extent].copy())
        for sentence, extent in zip(unit(sentences), extents, strict=True)
    ]


def _embedding(sentence: Floats, words: Floats) -> Embedding:
    return split_embeddings(sentence[None], words, [slice(None)])[0]


def _pool_pieces(pieces: Pieces, words: Sequence[tuple[int, int]]) -> Embedding:
    word, piece = np.array(words).reshape(-1, 2), np.array(pieces.offsets).reshape(-1, 2)
    overlaps = (piece[:, 0] < word[:, 1:]) & (piece[:, 1] > word[:, :1])
    return _embedding(pieces.vector, overlaps.astype(np.float32) @ pieces.vectors)


def embed(
    encoder: Encoder | ContextualEncoder,
    texts: list[str],
    words: Sequence[Sequence[tuple[int, int]]],
) -> list[Embedding]:
    """The embedding of each text, given the character ranges of its words."""
    if isinstance(encoder, ContextualEncoder):
        return list(map(_pool_pieces, encoder.encode_pieces(texts), words))
    embeddings = []
    for text, ranges in zip(texts, words, strict=True):
        parts = [text, *(text[start:end] for start, end in ranges)]
        vectors = np.asarray(encoder.encode(parts), dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(parts) or not np.isfinite(vectors).all():
            raise ModelError(
                f"An encoder must give one finite vector a text; for {len(parts)} texts, "
                f"{type(encoder).__name__}.encode gave an array shaped {vectors.shape}."
            )
        embeddings.append(_embedding(vectors[0], vectors[1:]))
    return embeddings
