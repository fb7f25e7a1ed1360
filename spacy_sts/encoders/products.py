"""Matrix products whose rows hardly depend on the batch, and which leave the other cores alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from spacy_sts.arrays import Floats

_BLOCK_ROWS = 64


def product(rows: Floats, matrix: Floats) -> Floats:
    """BLAS picks its kernel by shape, so the blocks have one size. On some processors a row's
    place in its block still moves the last digits."""
    padded = np.zeros((len(rows) + -len(rows) % _BLOCK_ROWS, len(matrix)), dtype=np.float32)
    padded[: len(rows)] = rows
    blocks = padded.reshape(-1, _BLOCK_ROWS, len(matrix)) @ matrix
    return np.asarray(blocks.reshape(-1, matrix.shape[1])[: len(rows)])


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Small blocks gain little from threads, and wait long for them when the cores are busy."""
    # threadpoolctl's own limit would also restore a 1, which may be another thread's passing one.
    counts = [(library, library.num_threads or 1) for library in _blas_libraries()]
    lowered = [(library, count) for library, count in counts if count > 1]
    try:
        for library, _ in lowered:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in lowered:
            library.set_num_threads(count)
