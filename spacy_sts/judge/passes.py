"""Running the network on every core, while the caller is still finding what it should read."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from threading import Lock

import numpy as np
from more_itertools import spy

from spacy_sts.judge.pieces import Inputs
from spacy_sts.support.arrays import Floats
from spacy_sts.support.runtime import usable_threads

# Fetching the weights costs as much as 20 pieces do. A much larger pass outgrows the cache.
_PIECES_A_PASS = 400


def passes(run: Callable[[Inputs], Floats], windows: Iterable[Inputs]) -> list[Floats]:
    """The output for each window. Other threads start on them as they come."""
    waiting: dict[int, list[tuple[int, Inputs]]] = {}
    outputs: dict[int, Floats] = {}
    started: list[Future[None]] = []
    first, windows = spy(windows)
    lock, helpers = Lock(), usable_threads() - 1 if first else 0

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
        numbers, inputs = zip(*group, strict=True)
        stack = Inputs(*map(np.array, zip(*inputs, strict=True)))
        outputs.update(zip(numbers, run(stack), strict=True))

    pool = ThreadPoolExecutor(helpers or 1)
    try:
        for number, window in enumerate(windows):
            with lock:
                waiting.setdefault(len(window.ids), []).append((number, window))
            # Once the main thread has ended, a pool takes no work, so the caller does it all.
            with suppress(RuntimeError):
                started += [pool.submit(run_fullest)] if helpers else []
        while waiting:
            run_fullest()
        for future in started:
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return [outputs[number] for number in range(len(outputs))]
