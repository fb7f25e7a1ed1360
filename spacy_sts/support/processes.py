"""An executor on local processes that can be stopped at once.

``ProcessPoolExecutor`` and loky share one pipe for results, so both hang when a worker dies while
it sends a large one. With a pipe for each worker, a death is just the end of a file.
"""

import multiprocessing
import signal
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any, TypeVar

_Result = TypeVar("_Result")


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C cannot catch it while it starts."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        resource_tracker.ensure_running()  # Starting it later would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _answer(function: Callable[..., Any], arguments: Sequence[Any]) -> tuple[Any, ...]:
    result = failure = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            result = function(*arguments)
        except Exception as error:
            failure = error, traceback.format_exc()
    return result, failure, [(str(entry.message), entry.category) for entry in caught]


def _serve(connection: Connection, inherited: Sequence[Connection]) -> None:
    from threadpoolctl import threadpool_limits

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Left open, the parent's ends would hide its death from us.
    for end in inherited:
        end.close()
    with threadpool_limits(1), suppress(EOFError, OSError):
        while True:
            connection.send(_answer(*connection.recv()))


class LocalProcesses(ThreadPoolExecutor):
    """Each thread hands its call to an idle process, and waits for the answer."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._connections: list[Connection] = []
        self._processes: list[BaseProcess] = []
        self._warned: set[str] = set()
        try:
            with _interrupts_held():
                for _ in range(count):
                    self._start_process()
        except BaseException:
            self.shutdown()
            raise

    def _start_process(self) -> None:
        ours, theirs = multiprocessing.Pipe()
        self._connections.append(ours)
        inherited = self._connections if multiprocessing.get_start_method() == "fork" else []
        process = multiprocessing.Process(target=_serve, args=(theirs, inherited), daemon=True)
        with theirs:
            process.start()
        self._processes.append(process)
        self._idle.put(ours)

    def submit(  # type: ignore[override]
        self, function: Callable[..., _Result], /, *arguments: Any
    ) -> "Future[_Result]":
        return super().submit(self._call, function, arguments)

    def _call(self, function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
        connection = self._idle.get()
        try:
            connection.send((function, arguments))
            result, failure, caught = connection.recv()
        except (EOFError, OSError):
            raise BrokenExecutor from None
        finally:
            self._idle.put(connection)
        for message, category in caught:
            if message not in self._warned:
                self._warned.add(message)
                warnings.warn(message, category, stacklevel=1)
        if failure:
            raise failure[0] from RuntimeError(f"In the worker:\n{failure[1]}")
        return result

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the processes, whatever they are doing."""
        for process in self._processes:
            process.kill()
        super().shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
        for connection in self._connections:
            connection.close()
