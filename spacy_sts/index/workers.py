"""Where an index does its work."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from typing import NamedTuple, TypeVar

from more_itertools import chunked

from spacy_sts.support.parallel import map_batches, process_count
from spacy_sts.support.progress import progress_bar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_EXECUTOR_SHARES, _LEAST_SHARE = 16, 64


class Workers(NamedTuple):
    n_process: int
    executor: Executor | None
    progress: bool

    def here(self) -> "Workers":
        """For work that takes less time than starting a process does."""
        process_count(self.n_process, self.executor)
        return Workers(1, None, self.progress)

    def shares(self, items: Sequence[_Item]) -> Iterable[Sequence[_Item]]:
        """As few batches as keep the workers busy, since the judge is quicker on a large one."""
        count = _EXECUTOR_SHARES if self.executor else process_count(self.n_process, None)
        return chunked(items, max(-(-len(items) // count), _LEAST_SHARE))

    def run(
        self,
        task: str,
        work: Callable[[Sequence[_Item]], _Result],
        batches: Iterable[Sequence[_Item]],
        unit: str = "texts",
    ) -> list[_Result]:
        listed, found = list(batches), []
        results = map_batches(work, listed, n_process=self.n_process, executor=self.executor)
        bar = progress_bar(task, unit, sum(map(len, listed)), shown=self.progress)
        with closing(results), bar as advance:
            for result, batch in zip(results, listed, strict=True):
                found.append(result)
                advance(len(batch))
        return found
