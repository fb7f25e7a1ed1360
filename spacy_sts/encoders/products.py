"""Matrix products whose rows do not depend on the batch, and which leave the other cores alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from thinc.api import NumpyOps

from spacy_sts.support.arrays import Floats


def product(rows: Floats, matrix: Floats) -> Floats:
    """BLAS orders a row's sums by its place in the batch. In float64 that moves only digits which
    float32 then drops."""
    return np.asarray(rows.astype(np.float64) @ matrix, dtype=np.float32)


@cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Small products gain little from threads, and wait long for them when the cores are busy."""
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


class BlasOps(NumpyOps):  # type: ignore[misc]
    """Thinc's own BLIS takes three times as long on a processor that it does not know."""

    def gemm(self, *arrays: Any, **options: Any) -> Any:
        with one_blas_thread():
            return super().gemm(*arrays, **options)
