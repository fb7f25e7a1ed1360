"""How promising a pair must look to be read, fitted again on the table as it is grouped.

Where texts follow a template, only near copies merge, and reading the rest takes most of the time.
Where people wrote freely, pairs merge that look less promising than the shipped bar.
"""

from collections import deque
from collections.abc import Iterable
from math import inf

from spacy_sts.index.cascade import Outcome

_MERGES = 100
"""The bar is the second lowest of this many, so about two in a hundred further ones are lost."""
_SAMPLED = 31
"""One row in this many meets no bar, to keep the bar true. A prime follows no table's rhythm."""


class PromiseBar:
    def __init__(self, shipped: float) -> None:
        self._least, self._fitted = shipped, False
        self._merged = deque[float](maxlen=_MERGES)

    def of(self, row: int) -> float:
        return -inf if self._fitted and row % _SAMPLED == 0 else self._least

    def learn(self, joined: Iterable[tuple[int, Outcome]]) -> None:
        """From rows that have joined a group. A group counts once, by its least likely member."""
        fair = [each for row, each in joined if not self._fitted or row % _SAMPLED == 0]
        falling = sorted(fair, key=lambda each: -each.promise)
        by_group = {each.row: each.promise for each in falling}
        self._merged.extend(sorted(by_group.values(), reverse=True))
        if len(self._merged) == _MERGES:
            self._least, self._fitted = sorted(self._merged)[1], True
