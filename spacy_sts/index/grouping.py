"""Groups of duplicates, each led by its first text.

Texts are taken in order. Each joins a leader that it matches, or else becomes one. Only leaders are
searched, so groups cannot chain, and ten thousand copies of a text crowd nothing out.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_sts.index.neighbours import GrowingSet, Neighbour, cosines
from spacy_sts.index.store import Store

_BLOCK = 256
# The nearest two leaders are scored first, then the next four, and so on.
_ROUNDS = (0, 2, 6, 14, 24)
_MOST_CANDIDATES = _ROUNDS[-1]
# Further leaders are tried after a score this near the bar, or while vectors stay this close.
_NEAR_MISS = 0.5
_CLOSE_COSINE = 0.85
# A leader this much further than the nearest almost never matches when the nearest two did not.
_MARGIN = 0.1


class Decision(NamedTuple):
    score: float
    accepted: bool


Decide = Callable[[Sequence[tuple[int, int]]], list[Decision]]
"""From pairs of rows to whether they are duplicates."""


def _worthwhile(near: list[Neighbour]) -> list[Neighbour]:
    first, rest = near[: _ROUNDS[1]], near[_ROUNDS[1] :]
    return first + [n for n in rest if n.cosine >= min(first[0].cosine - _MARGIN, _CLOSE_COSINE)]


class Grouping:
    def __init__(self, store: Store, decide: Decide, min_score: float) -> None:
        self._store = store
        self._decide = decide
        self._near_miss = min_score - _NEAR_MISS
        self._leaders = GrowingSet(store.vectors)
        self._leader_of: dict[int, int] = {}

    def run(self, advance: Callable[[int], object]) -> dict[int, int]:
        """The leader of every row but those of blank texts."""
        spellings: dict[int, list[int]] = {}
        for row, identity in enumerate(self._store.identities.tolist()):
            if identity:
                spellings.setdefault(identity, []).append(row)
        variants = list(spellings.values())
        advance(len(self._store) - sum(map(len, variants)))
        for start in range(0, len(variants), _BLOCK):
            block = variants[start : start + _BLOCK]
            self._place([rows[0] for rows in block])
            self._place_variants(block)
            advance(sum(map(len, block)))
        return self._leader_of

    def _place(self, rows: list[int]) -> None:
        """Try the earlier blocks' leaders for all rows at once, and then this block's own."""
        nearest = self._leaders.nearest(rows, _MOST_CANDIDATES)
        reach = self._try_leaders(dict(zip(rows, nearest, strict=True)))
        vectors = self._store.vectors[rows]
        fresh: list[int] = []
        for position, (row, values) in enumerate(zip(rows, cosines(vectors, vectors), strict=True)):
            if row in self._leader_of:
                continue
            near = [Neighbour(rows[i], float(values[i])) for i in fresh if values[i] >= reach[row]]
            near.sort(key=lambda neighbour: -neighbour.cosine)
            self._try_leaders({row: near[:_MOST_CANDIDATES]})
            if row not in self._leader_of:
                self._leader_of[row] = row
                fresh.append(position)
        self._leaders.add([rows[position] for position in fresh])

    def _try_leaders(self, nearest: dict[int, list[Neighbour]]) -> dict[int, float]:
        """Place the rows that match. For the others, the least cosine that is worth a try."""
        candidates = {row: _worthwhile(near) for row, near in nearest.items()}
        reach = {
            row: min(near[-1].cosine, _CLOSE_COSINE) if len(near) < len(nearest[row]) else -1.0
            for row, near in candidates.items()
        }
        for start, end in pairwise(_ROUNDS):
            candidates = {row: near for row, near in candidates.items() if len(near) > start}
            pairs = [(n.row, row) for row, near in candidates.items() for n in near[start:end]]
            decisions = iter(self._decide(pairs))
            for row, near in list(candidates.items()):
                decided = {neighbour.row: next(decisions) for neighbour in near[start:end]}
                if accepted := [
                    leader for leader, decision in decided.items() if decision.accepted
                ]:
                    self._leader_of[row] = max(accepted, key=decided.__getitem__)
                    del candidates[row]
                elif len(near) == end == _MOST_CANDIDATES:
                    reach[row] = near[-1].cosine
                elif len(near) > end and not self._promising(decided.values(), near[end]):
                    reach[row] = min(near[end - 1].cosine, _CLOSE_COSINE)
                    del candidates[row]
        return reach

    def _promising(self, decisions: Iterable[Decision], following: Neighbour) -> bool:
        return max(decisions).score >= self._near_miss or following.cosine >= _CLOSE_COSINE

    def _place_variants(self, block: list[list[int]]) -> None:
        """Texts that differ only in case or spacing follow the first, if they match its leader."""
        doubtful = []
        for first, *others in block:
            leader = self._leader_of[first]
            self._leader_of.update(dict.fromkeys(others, leader))
            doubtful += [(leader, row) for row in others if leader != first]
        stand_ins: dict[int, int] = {}
        for (_, row), decision in zip(doubtful, self._decide(doubtful), strict=True):
            if not decision.accepted:
                self._leader_of[row] = stand_ins.setdefault(int(self._store.identities[row]), row)
