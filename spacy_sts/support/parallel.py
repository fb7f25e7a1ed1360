"""Mapping a function over batches, in order: here, on local processes or on any executor.

An executor cannot address a worker, and may replace one at any time. So a batch travels alone, and
only when a worker answers that it lacks the function is the batch sent again with it.
"""

import os
import threading
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import srsly
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError, StsError
from spacy_sts.support.runtime import usable_cores

_Batch = TypeVar("_Batch", bound=Sequence[Any])
_Result = TypeVar("_Result")
_Function = Callable[[Any], Any]

_MOST_IN_FLIGHT = 512
_MOST_RECEIVED = 2

_STARTED_HERE: dict[str, _Function] = {}
"""The functions of this process's running jobs, which threads and forked children simply find."""
_RECEIVED: dict[str, _Function] = {}
_RECEIVING = threading.Lock()
_HOST_KEY = uuid.uuid4().hex


class _Reply(NamedTuple):
    process: str
    thread: int
    served: bool
    result: Any


def _receive(job: str, pickled: bytes) -> _Function:
    with _RECEIVING:
        if job not in _RECEIVED:
            for old in list(_RECEIVED)[: 1 - _MOST_RECEIVED]:
                del _RECEIVED[old]
            _RECEIVED[job] = srsly.pickle_loads(pickled)
        return _RECEIVED[job]


def _run_batch(job: str, attempt: int, batch: Any, pickled: bytes | None) -> _Reply:
    """``attempt`` keeps Dask from answering a second try with the first one's result."""
    function = _STARTED_HERE.get(job) or _RECEIVED.get(job)
    if function is None and pickled is not None:
        function = _receive(job, pickled)
    result = None if function is None else function(batch)
    return _Reply(f"{_HOST_KEY}/{os.getpid()}", threading.get_ident(), function is not None, result)


def _holds_docs(batch: Sequence[Any]) -> bool:
    items = chain.from_iterable(item if isinstance(item, tuple) else (item,) for item in batch)
    return any(isinstance(item, Doc | Span) for item in items)


@dataclass
class _Task:
    batch: Any
    future: "Future[_Reply] | None" = None
    """``None`` while it waits for another task to deliver the function."""
    attempt: int = 0
    delivers_to: str | None = None
    waits_for: str | None = None
    finished: bool = False


class _Job:
    def __init__(self, key: str, function: _Function, executor: Executor, workers: int) -> None:
        self._key = key
        self._function = function
        self._executor = executor
        self._stated_workers = workers
        self._seen_workers: set[tuple[str, int]] = set()
        self._last_served: dict[str, int] = {}
        self._tasks: deque[_Task] = deque()
        self._attempts = count()

    def results(self, batches: Iterator[Sequence[Any]]) -> Iterator[Any]:
        try:
            while True:
                for batch in islice(batches, self._room()):
                    self._start(batch)
                if not self._tasks:
                    return
                if self._tasks[0].finished and (future := self._tasks.popleft().future):
                    yield future.result().result
                else:
                    self._settle_some()
        except BrokenExecutor as error:
            raise StsError(
                "A worker process died. If it ran out of memory, use fewer (n_process, --jobs). "
                'Where processes are spawned, a script needs: if __name__ == "__main__".'
            ) from error
        finally:
            for task in self._tasks:
                if task.future:
                    task.future.cancel()

    def _room(self) -> int:
        # An executor does not tell its size, so the window grows as more workers answer.
        workers = max(self._stated_workers, len(self._seen_workers))
        return min(2 * workers + 2, _MOST_IN_FLIGHT) - len(self._tasks)

    def _start(self, batch: Sequence[Any]) -> None:
        task = _Task(batch)
        self._tasks.append(task)
        if _holds_docs(batch):
            task.future, task.finished = Future(), True
            task.future.set_result(_Reply("", 0, True, self._function(batch)))
        else:
            self._submit(task, delivers_to=None)

    @cached_property
    def _pickled(self) -> bytes:
        pickled: bytes = srsly.pickle_dumps(self._function)
        return pickled

    def _submit(self, task: _Task, *, delivers_to: str | None) -> None:
        task.attempt, task.delivers_to, task.waits_for = next(self._attempts), delivers_to, None
        arguments = self._key, task.attempt, task.batch
        if delivers_to is None:
            task.future = self._executor.submit(_run_batch, *arguments, None)
            return
        with warnings.catch_warnings():
            # Dask advises scattering instead, but scattered data dies with its workers.
            warnings.filterwarnings("ignore", "Sending large graph")
            task.future = self._executor.submit(_run_batch, *arguments, self._pickled)

    def _settle_some(self) -> None:
        running = {task.future: task for task in self._tasks if task.future and not task.finished}
        done = wait(running, return_when=FIRST_COMPLETED).done
        for future, task in running.items():
            if future in done:
                self._settle(task, future)

    def _settle(self, task: _Task, future: "Future[_Reply]") -> None:
        if target := task.delivers_to:
            task.delivers_to = None
            for other in self._tasks:
                if other.waits_for == target:
                    self._submit(other, delivers_to=None)
        if future.cancelled() or future.exception():
            task.finished = True  # It raises in its turn.
            return
        reply = future.result()
        self._seen_workers.add((reply.process, reply.thread))
        if reply.served:
            task.finished = True
            self._last_served[reply.process] = next(self._attempts)
        elif task.attempt < self._last_served.get(reply.process, 0):
            self._submit(task, delivers_to=None)  # The function has arrived there since.
        elif any(other.delivers_to == reply.process for other in self._tasks):
            task.future, task.waits_for = None, reply.process
        else:
            self._submit(task, delivers_to=reply.process)


def _process_count(n_process: int, executor: Executor | None) -> int:
    if not isinstance(n_process, Integral | int) or not (n_process > 0 or n_process == -1):
        raise InputError(f"n_process must be 1 or more, or -1 for every core, not {n_process!r}.")
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(
            f"Expected a concurrent.futures executor, not {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    if executor is not None and n_process != 1:
        raise InputError("Give n_process or an executor, not both.")
    return int(n_process) if n_process > 0 else usable_cores()


def map_batches(
    function: Callable[[_Batch], _Result],
    batches: Iterable[_Batch],
    *,
    n_process: int = 1,
    executor: Executor | None = None,
) -> Generator[_Result, None, None]:
    """Each batch's result, in order, with a bounded number of batches read ahead.

    Args:
        function: Sent once to each worker, so it is what holds the pipeline: for example
            ``functools.partial(work, nlp)``. Its results must pickle.
        batches: Sequences of texts, or of tuples that hold texts. One with a Doc or a Span is
            done in this process, which has its annotation already.
        n_process: The number of local processes, or -1 for one a core.
        executor: Where to run instead. It is left open.
    """
    workers = _process_count(n_process, executor)
    remaining: Iterator[_Batch] = iter(batches)
    if workers > 1:
        first = list(islice(remaining, workers))
        workers, remaining = len(first), chain(first, remaining)
    if executor is None and workers <= 1:
        yield from map(function, remaining)
        return
    key = uuid.uuid4().hex
    with ExitStack() as stack:
        _STARTED_HERE[key] = function
        stack.callback(_STARTED_HERE.pop, key)
        if executor is None:
            from spacy_sts.support.processes import LocalProcesses

            executor = stack.enter_context(LocalProcesses(workers))
        yield from _Job(key, function, executor, workers).results(remaining)
