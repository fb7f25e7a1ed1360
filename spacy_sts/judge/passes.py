"""Running the network on every core, while the caller is still finding what it should read."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

import numpy as np

from spacy_sts.judge.pieces import Inputs
from spacy_sts.support.arrays import Floats
from spacy_sts.support.runtime import usable_threads

# Fetching the weights costs as much as 20 pieces do. A much larger pass outgrows the cache.
_PIECES_A_PASS = 110

_Key = TypeVar("_Key", bound=Hashable)


def _groups(windows: Iterable[tuple[_Key, Inputs]]) -> Iterator[list[tuple[_Key, Inputs]]]:
    """Of one length each, since padding would change the rounding."""
    waiting: dict[int, list[tuple[_Key, Inputs]]] = defaultdict(list)
    for key, window in windows:
        length = len(window.ids)
        waiting[length].append((key, window))
        if length * len(waiting[length]) >= _PIECES_A_PASS:
            yield waiting.pop(length)
    yield from waiting.values()


@contextmanager
def passes(
    run: Callable[[Inputs], Floats], windows: Iterable[tuple[_Key, Inputs]]
) -> Iterator[Callable[[], dict[_Key, Floats]]]:
    """Starts on the windows as they come, and yields the function that waits for their outputs."""
    started: list[tuple[tuple[_Key, ...], Callable[[], Floats]]] = []

    def finish() -> dict[_Key, Floats]:
        return {key: row for keys, rows in started for key, row in zip(keys, rows(), strict=True)}

    threads = usable_threads()
    pool = ThreadPoolExecutor(threads)
    try:
        for group in _groups(windows):
            keys, own = zip(*group, strict=True)
            work: Callable[[], Floats] = partial(
                run, Inputs(*map(np.stack, zip(*own, strict=True)))
            )
            # Once the main thread has ended, a pool takes no work, so the caller does it.
            with suppress(RuntimeError):
                work = pool.submit(work).result if threads > 1 else work
            started.append((keys, work))
        yield finish
    finally:
        pool.shutdown(cancel_futures=True)
