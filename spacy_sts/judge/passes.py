"""Running the network on every core, while the caller is still finding what it should read."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Lock
from typing import TypeVar

import numpy as np

from spacy_sts.judge.pieces import Inputs
from spacy_sts.support.arrays import Floats
from spacy_sts.support.runtime import usable_threads

# Fetching the weights costs as much as 20 pieces do. A much larger pass outgrows the cache.
_PIECES_A_PASS = 400

_Key = TypeVar("_Key", bound=Hashable)


@contextmanager
def passes(
    run: Callable[[Inputs], Floats], windows: Iterable[tuple[_Key, Inputs]]
) -> Iterator[Callable[[], dict[_Key, Floats]]]:
    """Starts on the windows as they come, and yields the function that helps to finish them."""
    waiting: dict[int, list[tuple[_Key, Inputs]]] = {}
    outputs: dict[_Key, Floats] = {}
    started: list[Future[None]] = []
    lock, helpers = Lock(), usable_threads() - 1

    def run_fullest() -> None:
        """A pass has windows of one length, since padding would change the rounding."""
        with lock:
            if not waiting:
                return
            length = max(waiting, key=lambda each: each * len(waiting[each]))
            own = waiting.pop(length)
            group = [own.pop() for _ in range(min(len(own), -(-_PIECES_A_PASS // length)))]
            if own:
                waiting[length] = own
        keys, inputs = zip(*group, strict=True)
        stack = Inputs(*map(np.array, zip(*inputs, strict=True)))
        outputs.update(zip(keys, run(stack), strict=True))

    def finish() -> dict[_Key, Floats]:
        while waiting:
            run_fullest()
        for future in started:
            future.result()
        return outputs

    pool = ThreadPoolExecutor(helpers or 1)
    try:
        for key, window in windows:
            with lock:
                waiting.setdefault(len(window.ids), []).append((key, window))
            # Once the main thread has ended, a pool takes no work, so the caller does it all.
            with suppress(RuntimeError):
                started += [pool.submit(run_fullest)] if helpers else []
        yield finish
    finally:
        pool.shutdown(cancel_futures=True)
