"""Groups of duplicates, each led by its first text.

Texts are taken in order. Each joins a leader that it matches, or else becomes one. Only leaders are
searched, so groups cannot chain, and ten thousand copies of a text crowd nothing out.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from spacy_sts.index.neighbours import GrowingSet, Neighbour, cosines, ranked
from spacy_sts.index.store import Store
from spacy_sts.index.veto import DuplicateTest

_BLOCK = 256
# The nearest two leaders are tried first, then the next four, and so on.
_ROUNDS = (0, 2, 6, 14, 24)
_MOST_CANDIDATES = _ROUNDS[-1]
# Further leaders are tried after an estimate this near the bar, or while they stay this near.
_NEAR_MISS = 0.5
_CLOSE = 0.85
# A leader this much further than the nearest almost never matches when the nearest two did not.
_MARGIN = 0.1
# Nearness is the vectors' cosine, and this much of the cosine in words that so few texts share.
_RARE_WORDS, _MOST_SHARING = 0.5, 32


def _worthwhile(near: list[Neighbour]) -> list[Neighbour]:
    first, rest = near[: _ROUNDS[1]], near[_ROUNDS[1] :]
    return first + [n for n in rest if n.nearness >= min(first[0].nearness - _MARGIN, _CLOSE)]


class Grouping:
    """After ``run``, ``leader_of`` has every row but those of blank texts."""

    def __init__(self, store: Store, test: DuplicateTest) -> None:
        self.leader_of: dict[int, int] = {}
        self.closest: dict[int, int] = {}
        """For a leader, the earlier one that it came closest to joining, if it came close."""
        self._store = store
        self._test = test
        self._leaders = GrowingSet(store.vectors)
        self._leads = np.zeros(len(store), dtype=bool)
        self._rare = store.words.rare_part(_MOST_SHARING)
        self._sharing = _RARE_WORDS * self._rare.T.tocsr()

    def run(self, advance: Callable[[int], object]) -> None:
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
            for row, other in self._test.close_pairs():
                if self.leader_of[row] == row and self.leader_of[other] == other:
                    self.closest.setdefault(row, other)
            self._test.forget()
            advance(sum(map(len, block)))

    def _place(self, rows: list[int]) -> None:
        """Try the earlier blocks' leaders for all rows at once, and then this block's own."""
        shared = self._rare[rows] @ self._sharing
        nearest = {}
        for i, near in enumerate(self._leaders.nearest(rows, _MOST_CANDIDATES)):
            own = slice(*shared.indptr[i : i + 2])
            nearest[rows[i]] = self._with_rare(rows[i], near, shared.indices[own], shared.data[own])
        matches, reach = self._try(nearest)
        self.leader_of.update(matches)
        if left := [i for i, row in enumerate(rows) if row not in matches]:
            rows = [rows[i] for i in left]
            vectors = self._store.vectors[rows]
            self._place_among(
                rows, cosines(vectors, vectors) + shared[left][:, rows].toarray(), reach
            )

    def _with_rare(
        self, row: int, near: list[Neighbour], sharers: np.ndarray, gains: np.ndarray
    ) -> list[Neighbour]:
        leading = self._leads[sharers]
        if not leading.any():
            return near
        gain = dict(zip(sharers[leading].tolist(), gains[leading].tolist(), strict=True))
        rows = sorted({*gain, *(neighbour.row for neighbour in near)})
        cosine = cosines(self._store.vectors[row][None], self._store.vectors[rows])[0]
        return ranked(rows, cosine + [gain.get(each, 0) for each in rows], _MOST_CANDIDATES)

    def _place_among(self, rows: list[int], nearness: np.ndarray, reach: dict[int, float]) -> None:
        def candidates(place: int, among: Sequence[int]) -> list[Neighbour]:
            values = nearness[place, among]
            near = ranked([rows[i] for i in among], values, _MOST_CANDIDATES)
            return [neighbour for neighbour in near if neighbour.nearness >= reach[rows[place]]]

        # Each row's candidates depend on the rows before it. Most of those will lead, so trying
        # them all in one batch leaves the test with nearly every answer that it will need.
        self._try({row: candidates(place, range(place)) for place, row in enumerate(rows)})
        fresh: list[int] = []
        for place, row in enumerate(rows):
            matches, _ = self._try({row: candidates(place, fresh)})
            self.leader_of[row] = matches.get(row, row)
            if not matches:
                fresh.append(place)
        leaders = [rows[place] for place in fresh]
        self._leaders.add(leaders)
        self._leads[leaders] = True

    def _try(self, nearest: dict[int, list[Neighbour]]) -> tuple[dict[int, int], dict[int, float]]:
        """The rows' matches and, for the others, the least nearness that is still worth a try."""
        candidates = {row: _worthwhile(near) for row, near in nearest.items()}
        matches: dict[int, int] = {}
        reach = {
            row: min(near[-1].nearness, _CLOSE) if len(near) < len(nearest[row]) else -1.0
            for row, near in candidates.items()
        }
        for start, end in pairwise(_ROUNDS):
            candidates = {row: near for row, near in candidates.items() if len(near) > start}
            asked = {row: [n.row for n in near[start:end]] for row, near in candidates.items()}
            for row, (match, estimate) in self._test(asked).items():
                near = candidates[row]
                if match is not None:
                    matches[row] = match
                    del candidates[row]
                elif len(near) == end == _MOST_CANDIDATES:
                    reach[row] = near[-1].nearness
                elif len(near) > end and not self._promising(estimate, near[end]):
                    reach[row] = min(near[end - 1].nearness, _CLOSE)
                    del candidates[row]
        return matches, reach

    def _promising(self, estimate: float, following: Neighbour) -> bool:
        return estimate >= self._test.min_score - _NEAR_MISS or following.nearness >= _CLOSE

    def _place_variants(self, block: list[list[int]]) -> None:
        """Texts that differ only in case or spacing follow the first, if they match its leader."""
        doubtful = {}
        for first, *others in block:
            leader = self.leader_of[first]
            self.leader_of.update(dict.fromkeys(others, leader))
            doubtful.update({row: [leader] for row in others if leader != first})
        stand_ins: dict[int, int] = {}
        for row, (match, _) in self._test(doubtful).items():
            if match is None:
                self.leader_of[row] = stand_ins.setdefault(int(self._store.identities[row]), row)
