"""From two texts to the network's inputs. Training reads its pairs through this module too."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from spacy_sts.support.arrays import Ints, unpack_strings

WINDOW = 256
"""The most pieces of both texts that one pass reads."""
START, SEPARATOR, UNKNOWN = 1, 2, 3
MARKS_A_TEXT = 5
MARKS_A_PAIR = 2 * MARKS_A_TEXT
SIGHTINGS = 4
"""A piece is in no claim; or the source lacks it, has it, or has it after the same piece."""
SCORE, SAME, FORTH, BACK, IDLE, SUPPORT, DOUBTS = 0, 1, slice(2, 5), slice(5, 8), 8, 9, 10
"""The network's outputs. From ``DOUBTS`` on, there is one for each piece."""
SCORE_RANGE = -0.3, 5.3
"""The score's sigmoid is stretched, so that it can reach both ends of the scale."""

# Skin tones, joiners and variation selectors style a symbol and leave its meaning.
_STYLE = re.compile("[\U0001f3fb-\U0001f3ff\u200d\ufe0e\ufe0f]")
_PLAIN_QUOTES = str.maketrans("‘’“”−", "''\"\"-")
_FROM_THE_ARROWS_ON = re.compile("[\u2190-\U0010ffff]")


class Pieces(NamedTuple):
    ids: list[int]
    forms: list[str]
    """Without case or spacing, to be looked for in the other text."""


Sightings = frozenset[str | tuple[str, str]]
"""The forms of a whole source's pieces, alone and in pairs."""


class Inputs(NamedTuple):
    ids: NDArray[np.int64]
    marks: NDArray[np.int64]
    """Which text each piece is in, and whether the other text has it and its neighbours."""


def _named(symbol: re.Match[str]) -> str:
    """The network knows few emoji, but it knows the words of their names."""
    is_picture = unicodedata.category(symbol[0]) == "So"
    return f" ({unicodedata.name(symbol[0]).lower()}) " if is_picture else symbol[0]


def plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _STYLE.sub("", text)).translate(_PLAIN_QUOTES)
    if text.isupper() and len(text.split()) > 1:
        text = text.lower()
    return " ".join(_FROM_THE_ARROWS_ON.sub(_named, text).split())


class Splitter:
    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        from tokenizers import Tokenizer, models, pre_tokenizers

        vocabulary = list(zip(pieces, scores, strict=True))
        self._tokenizer = Tokenizer(models.Unigram(vocabulary, UNKNOWN, False))
        self._tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()

    def __call__(self, text: str) -> Pieces:
        # One text a call: the batch methods start threads, which a fork would lose.
        encoding = self._tokenizer.encode(plain(text))
        return Pieces(encoding.ids, [piece.lstrip("▁").casefold() for piece in encoding.tokens])

    def cut(self, text: str, room: int) -> str:
        """As much of its start as has no more pieces than that."""
        while (size := len(self(text).ids)) > room:
            text = text[: len(text) * room // size]
        return text

    def words(self, text: str) -> list[int]:
        """For each piece, the number of the word of ``text.split()`` that it is part of."""
        owners = [i for i, word in enumerate(text.split()) for _ in plain(word).split()]
        encoding = self._tokenizer.encode(plain(text))
        return [owners[min(word or 0, len(owners) - 1)] for word in encoding.word_ids]

    def sightings(self, source: str) -> Sightings:
        forms = self(source).forms
        return frozenset([*forms, *pairwise(forms)])


class Vocabulary:
    """The pieces and their vectors, of which each byte stands for two dimensions."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.split = Splitter(unpack_strings(arrays["pieces"]), arrays["scores"].tolist())
        self._codes, self._codebook = arrays["codes"], arrays["codebook"]
        self._centre = arrays["centre"]

    def vectors(self, ids: Ints) -> NDArray[np.float32]:
        points = self._codebook.take(self._codes[ids], axis=0)
        return np.asarray(points.reshape(*ids.shape, -1) + self._centre)


def _marks(ours: list[str], theirs: list[str]) -> list[int]:
    known, pairs = set(theirs), set(zip([None, *theirs], [*theirs, None], strict=True))
    kept = [pair in pairs for pair in zip([None, *ours], [*ours, None], strict=True)]
    return [(form in known) * (1 + kept[i] + 2 * kept[i + 1]) for i, form in enumerate(ours)]


def join(a: Pieces, b: Pieces, source: Sightings | None = None) -> Inputs:
    """With a ``source``, ``a`` is evidence from it and ``b`` is a claim."""
    second = [MARKS_A_TEXT + mark for mark in (*_marks(b.forms, a.forms), 0)]
    if source is not None:
        for i, pair in enumerate(pairwise(["", *b.forms])):
            second[i] += MARKS_A_PAIR * (1 + (pair[1] in source) + (pair in source))
    return Inputs(
        np.array([START, *a.ids, SEPARATOR, *b.ids, SEPARATOR], dtype=np.int64),
        np.array([0, *_marks(a.forms, b.forms), 0, *second], dtype=np.int64),
    )


def windows(a: Pieces, b: Pieces) -> list[Inputs]:
    """A pair that is too long is cut at the same shares of both texts."""
    count = max(-(-(len(a.ids) + len(b.ids)) // WINDOW), 1)
    count += count > 1  # Rounding can add a piece to a part.

    def part(text: Pieces, number: int) -> Pieces:
        own = slice(len(text.ids) * number // count, len(text.ids) * (number + 1) // count)
        return Pieces(text.ids[own], text.forms[own])

    return [join(part(a, number), part(b, number)) for number in range(count)]
