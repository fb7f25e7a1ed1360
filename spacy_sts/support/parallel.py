"""Mapping a function over batches, in order: here, on local processes or on any executor.

A user's executor has started already, cannot address a worker, and may replace one at any time. So
a batch travels alone, and only when a worker answers that it lacks the function is the batch sent
again with it.
"""

import os
import threading
import uuid
import warnings
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from itertools import chain, count, islice
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import srsly
from cachetools import LRUCache
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError, StsError
from spacy_sts.support.collector import collector_paused
from spacy_sts.support.locks import new_lock
from spacy_sts.support.runtime import usable_cores

_Batch = TypeVar("_Batch", bound=Sequence[Any])
_Result = TypeVar("_Result")
_Function = Callable[[Any], Any]

_MOST_IN_FLIGHT = 512

_STARTED_HERE: dict[str, _Function] = {}
"""The functions of this process's running jobs, which threads and forked children simply find."""
_RECEIVED = LRUCache[str, _Function](maxsize=2)
_RECEIVING = new_lock()
_HOST_KEY = uuid.uuid4().hex


class _Reply(NamedTuple):
    process: str
    thread: int
    served: bool
    result: Any


def _run_batch(job: str, attempt: int, batch: Any, pickled: bytes | None) -> _Reply:
    """``attempt`` keeps Dask from answering a second try with the first one's result."""
    if (function := _STARTED_HERE.get(job)) is None:
        with _RECEIVING:
            if pickled is not None and job not in _RECEIVED:
                _RECEIVED[job] = srsly.pickle_loads(pickled)
            function = _RECEIVED.get(job)
    with collector_paused():
        result = None if function is None else function(batch)
    return _Reply(f"{_HOST_KEY}/{os.getpid()}", threading.get_ident(), function is not None, result)


def _holds_docs(batch: Sequence[Any]) -> bool:
    items = chain.from_iterable(item if isinstance(item, tuple) else (item,) for item in batch)
    return any(isinstance(item, Doc | Span) for item in items)


class _Task(NamedTuple):
    batch: Sequence[Any]
    future: Future[_Reply]
    after: Collection[Future[_Reply]] = ()
    """The deliveries of the function that had ended when it was sent."""


class _Job:
    def __init__(self, key: str, function: _Function, executor: Executor) -> None:
        self._key = key
        self._function = function
        self._executor = executor
        self._workers: set[tuple[str, int]] = set()
        self._deliveries: dict[str, Future[_Reply]] = {}
        """The latest that each process asked for."""
        self._attempts = count()

    def results(self, batches: Iterator[Sequence[Any]], workers: int) -> Generator[Any, None, None]:
        tasks: list[_Task] = []
        try:
            while True:
                # An executor does not tell its size, so the window grows as more workers answer.
                window = min(2 * max(workers, len(self._workers)) + 2, _MOST_IN_FLIGHT)
                tasks.extend(map(self._start, islice(batches, window - len(tasks))))
                if not tasks:
                    return
                ended = {task.future for task in tasks if task.future.done()}
                if tasks[0].future in ended and self._heard(tasks[0].future.result()):
                    yield tasks.pop(0).future.result().result
                    continue
                for position, task in enumerate(tasks):
                    if task.future in ended:
                        tasks[position] = self._again_if_missed(task)
                wait({task.future for task in tasks} - ended, return_when=FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.future.cancel()

    def _heard(self, reply: _Reply) -> bool:
        self._workers.add((reply.process, reply.thread))
        return reply.served

    def _start(self, batch: Sequence[Any]) -> _Task:
        if not _holds_docs(batch):
            return self._submit(batch, None)
        future = Future[_Reply]()
        future.set_result(_run_batch(self._key, 0, batch, None))
        return _Task(batch, future)

    @cached_property
    def _pickled(self) -> bytes:
        return bytes(srsly.pickle_dumps(self._function))

    def _submit(self, batch: Sequence[Any], pickled: bytes | None) -> _Task:
        after = [delivery for delivery in self._deliveries.values() if delivery.done()]
        future = self._executor.submit(_run_batch, self._key, next(self._attempts), batch, pickled)
        return _Task(batch, future, after)

    def _again_if_missed(self, task: _Task) -> _Task:
        """A failure raises in its turn, and a process gets one delivery at a time."""
        future = task.future
        if future.cancelled() or future.exception() or self._heard(reply := future.result()):
            return task
        delivery = self._deliveries.get(reply.process)
        if delivery is not None and delivery not in task.after:
            return self._submit(task.batch, None) if delivery.done() else task
        with warnings.catch_warnings():
            # Dask advises scattering instead, but scattered data dies with its workers.
            warnings.filterwarnings("ignore", "Sending large graph")
            task = self._submit(task.batch, self._pickled)
        self._deliveries[reply.process] = task.future
        return task


def process_count(n_process: int, executor: Executor | None) -> int:
    if not isinstance(n_process, Integral | int) or not (n_process > 0 or n_process == -1):
        raise InputError(f"n_process must be 1 or more, or -1 for every core, not {n_process!r}.")
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(
            f"Expected a concurrent.futures executor, not {type(executor).__name__}. "
            "For Dask, pass client.get_executor()."
        )
    if executor is not None and n_process != 1:
        raise InputError("Give n_process or an executor, not both.")
    if n_process == 1:
        return 1
    return usable_cores() if n_process == -1 else min(int(n_process), usable_cores())


@contextmanager
def workers_for(
    function: Callable[[_Batch], _Result], n_process: int = 1, executor: Executor | None = None
) -> Iterator[Callable[[Iterable[_Batch]], Iterator[_Result]]]:
    """Yields what gives each batch's result, in order, with a bounded number read ahead.

    It may be called again and again. Processes start once it has a batch for two or more.

    Args:
        function: Sent once to each worker, so it is what holds the pipeline: for example
            ``functools.partial(work, nlp)``. Its results must pickle. A batch is a sequence of
            texts, or of tuples. One with a Doc or a Span is done in this process, which has its
            annotation already.
        n_process: The most local processes, or -1 for one a core. No more than that start.
        executor: Where to run instead. It is left open.
    """
    count, key = process_count(n_process, executor), uuid.uuid4().hex
    job = executor and _Job(key, function, executor)

    def run(batches: Iterable[_Batch]) -> Iterator[_Result]:
        nonlocal job
        remaining = iter(batches)
        first = list(islice(remaining, count if count > 1 else 0))
        if not job and len(first) > 1:
            from spacy_sts.support.processes import LocalProcesses

            job = _Job(key, function, stack.enter_context(LocalProcesses(len(first))))
        if job:
            return stack.enter_context(closing(job.results(chain(first, remaining), count)))
        return (_run_batch(key, 0, batch, None).result for batch in chain(first, remaining))

    with ExitStack() as stack:
        _STARTED_HERE[key] = function
        stack.callback(_STARTED_HERE.pop, key)
        try:
            yield run
        except BrokenExecutor as error:
            raise StsError(
                "A worker process died. If it ran out of memory, use fewer (n_process, --jobs). "
                'Where processes are spawned, a script needs: if __name__ == "__main__".'
            ) from error


def map_batches(
    function: Callable[[_Batch], _Result],
    batches: Iterable[_Batch],
    *,
    n_process: int = 1,
    executor: Executor | None = None,
) -> Generator[_Result, None, None]:
    """One call of what ``workers_for`` yields."""
    with workers_for(function, n_process, executor) as run:
        yield from run(batches)
