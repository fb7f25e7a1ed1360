"""Groups of duplicate texts, each led by its first.

Texts are taken in order. Each joins a leader that it matches, or else becomes one. Only leaders are
searched, so groups cannot chain, and ten thousand copies of a text crowd nothing out.
"""

from collections.abc import Callable, Iterable

import numpy as np
from more_itertools import chunked, flatten, map_reduce

from spacy_sts.index.cascade import Asked, Cascade, Outcome, Rows
from spacy_sts.index.cells import is_missing
from spacy_sts.index.neighbours import GrowingSet, best_positions, cosine_rows, cosines
from spacy_sts.index.promise_bar import PromiseBar
from spacy_sts.index.store import Store
from spacy_sts.index.workers import Workers
from spacy_sts.support.parallel import workers_for
from spacy_sts.support.progress import progress_bar

_BLOCK, _MOST_CANDIDATES = 2048, 12
_MOST_MEMBERS = 16
"""A text is checked for conflicts with this many of a group's latest wordings."""
# Nearness is the vectors' cosine, and this much of the cosine in words that so few texts share.
_RARE_WORDS, _MOST_SHARING = 0.5, 32

_Decide = Callable[[Iterable[Asked]], Iterable[list[list[Outcome]]]]


class Grouping:
    """After ``run``, ``leader_of`` has every row but those of blank texts and placeholders."""

    def __init__(self, store: Store, cascade: Cascade, workers: Workers) -> None:
        self.leader_of: dict[int, int] = {}
        self.closest: dict[int, Outcome] = {}
        """For each row that came close to earlier ones, the one that it joined, or the closest."""
        self._store, self._cascade, self._workers = store, cascade, workers
        self._leaders = GrowingSet(store.vectors)
        self._bar = PromiseBar(cascade.least_promise)
        self._members: dict[int, list[int]] = {}
        self._rare = store.words.rare_part(_MOST_SHARING)
        self._sharing = _RARE_WORDS * self._rare.T.tocsr()
        self._met = np.zeros(len(store), dtype=bool)

    def run(self) -> None:
        store, workers, identities = self._store, self._workers, self._store.identities.tolist()
        rows = [row for row, text in enumerate(store.texts) if not is_missing(text)]
        # Texts that differ only in case or spacing follow the first of them.
        spellings = map_reduce(filter(identities.__getitem__, rows), identities.__getitem__)
        with (
            workers_for(self._cascade, workers.n_process, workers.executor) as decide,
            progress_bar("Grouping", "texts", len(spellings), shown=workers.progress) as advance,
        ):
            for block in chunked(spellings.values(), _BLOCK):
                firsts = [first for first, *_ in block]
                self._place(self._candidates(firsts), decide)
                self._leaders.add([row for row in firsts if self.leader_of[row] == row])
                self._bar.learn((n, self.closest[n]) for n in firsts if self.leader_of[n] != n)
                self.leader_of |= {row: self.leader_of[own[0]] for own in block for row in own}
                advance(len(block))

    def _candidates(self, rows: list[int]) -> dict[int, list[int]]:
        """Earlier leaders and rows of this block. The nearest come first."""
        vectors, shared, found = self._store.vectors, self._rare[rows] @ self._sharing, {}
        among, gains = cosine_rows(vectors[rows], vectors[rows]), np.zeros(len(vectors))
        for i, near in enumerate(self._leaders.nearest(rows, _MOST_CANDIDATES)):
            own = slice(*shared.indptr[i : i + 2])
            sharers = shared.indices[own]
            beside = [rows[j] for j in best_positions(next(among)[:i], _MOST_CANDIDATES)]
            others = np.array(sorted({*near, *beside, *sharers[self._met[sharers]].tolist()}), int)
            cosine = cosines(vectors[[rows[i]]], vectors[others])[0]
            kept = np.flatnonzero(cosine >= self._cascade.least_cosine)
            gains[sharers] = shared.data[own]
            best = kept[best_positions((cosine + gains[others])[kept], _MOST_CANDIDATES)]
            found[rows[i]] = others[best].tolist()
            gains[sharers], self._met[rows[i]] = 0, True
        return found

    def _place(self, waiting: dict[int, list[int]], decide: _Decide) -> None:
        """In turns, in which each row meets its candidates, or the leaders that those have joined.

        Most rows will lead, so one that is not placed yet is met too. A match then waits for it.
        """
        met: dict[Rows, Outcome] = {}
        while waiting:
            asked, joining = [], []
            for row, candidates in waiting.items():
                others = dict.fromkeys(self.leader_of.get(each, each) for each in candidates)
                left = [n for n in others if (row, n) not in met or met[row, n].verdict]
                if matches := [(row, other) for other in left if (row, other) in met]:
                    joining += [pair for pair in matches[:1] if pair[1] in self.leader_of]
                elif left:
                    asked.append((row, left, self._bar.of(row)))
                else:
                    self.leader_of[row] = row
            answers = flatten(decide(self._workers.shares(asked)))
            for (row, *_), outcomes in zip(asked, answers, strict=True):
                met |= {(row, each.row): each for each in outcomes}
                if close := [each for each in outcomes if each.close]:
                    self.closest[row] = max(
                        *close, self.closest.get(row, close[0]), key=lambda each: each.same
                    )
                if not any(each.verdict for each in outcomes):
                    self.leader_of[row] = row
            peaceful = self._at_peace(joining)
            for row, leader in joining:
                if (row, leader) in peaceful:
                    self.leader_of[row], self.closest[row] = leader, met[row, leader]
                    self._members.setdefault(leader, []).append(row)
                else:
                    met[row, leader] = met[row, leader]._replace(verdict=None)
            waiting = {row: own for row, own in waiting.items() if row not in self.leader_of}

    def _at_peace(self, joining: list[Rows]) -> set[Rows]:
        """Two texts may each agree with their leader, and not with each other."""
        members = {leader: self._members.get(leader, [])[-_MOST_MEMBERS:] for _, leader in joining}
        pairs = []
        for row, leader in joining:
            pairs += [(row, member) for member in members[leader][-_MOST_MEMBERS:]]
            members[leader].append(row)
        refused: set[int] = set()
        for (row, member), conflicts in zip(pairs, self._cascade.in_conflict(pairs), strict=True):
            if conflicts and member not in refused:
                refused.add(row)
        return {pair for pair in joining if pair[0] not in refused}
