"""Array types, and the few array routines that several layers share."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Vectors = NDArray[np.int8]

DATA = Path(__file__).parents[1] / "data"
LEARNED = DATA / "learned"


def read_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    """The arrays of an ``.npz`` file, which may hold no pickle."""
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(strings).encode(), dtype=np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def expand_ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """For every position in the ranges: the number of its range, and the position."""
    lengths = stops - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]


def row_maxima(matrices: Floats) -> tuple[Floats, Ints]:
    """Each row's largest value and its first position. NumPy's ``max`` is slow on short rows."""
    positions = matrices.argmax(2)
    starts = np.arange(0, matrices.size, matrices.shape[2]).reshape(positions.shape)
    return matrices.take(starts + positions), positions


def halves(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    middle = len(rows) // 2
    return rows[:middle], rows[middle:]


def ratio(numerator: Floats | Ints | float, denominator: Floats | Ints) -> Floats:
    """The quotient, or 0 where the denominator is 0."""
    return np.asarray(numerator / np.where(denominator == 0, np.inf, denominator))


def unit(vectors: Floats) -> Floats:
    return ratio(vectors, np.sqrt((vectors * vectors).sum(-1, keepdims=True)))


def quantise(vectors: Floats) -> NDArray[np.int8]:
    """Each row's direction in 8 bits.

    Dot products of such rows are whole numbers that float32 holds exactly, up to 1,040
    dimensions, so they do not depend on how a batch is padded or summed.
    """
    largest = np.abs(vectors).max(-1, keepdims=True, initial=1e-30)
    return np.asarray(np.rint(vectors * (127 / largest)), dtype=np.int8)
