"""Groups of duplicate records, joined by their surest pairs first."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from more_itertools import chunked, flatten, map_reduce

from spacy_sts.compare.decision import Decision
from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import Catalogue, chances_of
from spacy_sts.index.review import is_doubtful
from spacy_sts.index.workers import Workers

_BATCH = 2000
_MOST_MEMBERS = 8
"""Of each of two groups, are compared with the other's."""
_APART = 0.15
"""Of the threshold. Below this, two records cannot share a group, whatever lies between them."""


def _chances(
    catalogue: Catalogue, decision: Decision, pairs: Sequence[tuple[Item, Item]]
) -> list[float]:
    return chances_of(decision, catalogue.weigher().findings(pairs))


class Clustering:
    """Records are known by their positions, and a pair by the later and the earlier one."""

    def __init__(self, catalogue: Catalogue, items: Sequence[Item], decision: Decision) -> None:
        self._catalogue, self._items, self._decision = catalogue, items, decision
        self.weigher = catalogue.weigher()
        self._chances: dict[tuple[int, int], float] = {}
        self._groups = {position: [position] for position in range(len(items))}
        self.closest: dict[int, tuple[float, int]] = {}
        """For a record, its likeliest earlier partner, unless that is plainly none."""

    def chances(self, pairs: Sequence[tuple[int, int]]) -> list[float]:
        new = [pair for pair in pairs if pair not in self._chances]
        findings = self.weigher.findings([(self._items[a], self._items[b]) for a, b in new])
        self._chances.update(zip(new, chances_of(self._decision, findings), strict=True))
        return [self._chances[pair] for pair in pairs]

    def run(self, workers: Workers) -> list[int]:
        """Each record's group's first."""
        catalogue, items = self._catalogue, self._items
        at = map_reduce(range(len(items)), lambda position: catalogue.rows[items[position].text])
        near = enumerate(flatten(map(catalogue.shortlists, chunked(items, _BATCH))))
        pairs = sorted(
            {(max(a, b), min(a, b)) for a, rows in near for n in rows for b in at[n] if a != b}
        )
        work = partial(_chances, catalogue, self._decision)
        batches = chunked(((items[a], items[b]) for a, b in pairs), _BATCH)
        found = flatten(workers.run("Grouping", work, batches, "pairs"))
        self._chances.update(zip(pairs, found, strict=True))
        least = self._decision.threshold
        for (a, b), chance in sorted(self._chances.items(), key=lambda each: -each[1]):
            if chance >= least or is_doubtful(chance, least):
                self.closest.setdefault(a, (chance, b))
            if chance >= least:
                self._join(self._groups[a], self._groups[b])
        return [group[0] for group in self._groups.values()]

    def _join(self, ours: list[int], theirs: list[int]) -> None:
        """A record with only an initial must not bring a whole household together."""
        if ours is theirs:
            return
        across = product(ours[:_MOST_MEMBERS], theirs[:_MOST_MEMBERS])
        chances = self.chances([(max(pair), min(pair)) for pair in across])
        if min(chances) >= _APART * self._decision.threshold:
            self._groups.update(dict.fromkeys(joined := sorted(ours + theirs), joined))
