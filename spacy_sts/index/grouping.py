"""Groups of duplicate texts, each led by its first.

Texts are taken in order. Each joins a leader that it matches, or else becomes one. Only leaders are
searched, so groups cannot chain, and ten thousand copies of a text crowd nothing out.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np
from more_itertools import chunked, map_reduce
from rapidfuzz.distance import Indel

from spacy_sts.index.cascade import Cascade, Outcome, Rows
from spacy_sts.index.cells import is_missing
from spacy_sts.index.neighbours import GrowingSet, best_positions, cosines
from spacy_sts.index.store import Store
from spacy_sts.model.verdicts import TokenVerdict

_BLOCK = 256
_MOST_CANDIDATES, _MOST_READ = 12, 4
_MOST_MEMBERS = 16
"""A text is checked for conflicts with this many of a group's latest wordings."""
_ALIKE, _MOST_LETTERS = 0.85, 2000
"""Texts that start with this much in common are close, however low a conflict puts their score."""
# Nearness is the vectors' cosine, and this much of the cosine in words that so few texts share.
_RARE_WORDS, _MOST_SHARING = 0.5, 32


class Grouping:
    """After ``run``, ``leader_of`` has every row but those of blank texts and placeholders."""

    def __init__(self, store: Store, cascade: Cascade) -> None:
        self.leader_of: dict[int, int] = {}
        self.closest: dict[int, tuple[Outcome, int]] = {}
        """For each row that came close to earlier ones, the one that it joined, or the closest."""
        self.verdicts: dict[Rows, TokenVerdict] = {}
        self._store, self._cascade = store, cascade
        self._leaders = GrowingSet(store.vectors)
        self._members: dict[int, list[int]] = {}
        self._rare = store.words.rare_part(_MOST_SHARING)
        self._sharing = _RARE_WORDS * self._rare.T.tocsr()

    def run(self, advance: Callable[[int], object]) -> None:
        store, identities = self._store, self._store.identities.tolist()
        rows = [row for row, text in enumerate(store.texts) if not is_missing(text)]
        advance(len(store) - len(rows))
        # Texts that differ only in case or spacing follow the first of them.
        spellings = map_reduce(filter(identities.__getitem__, rows), identities.__getitem__)
        for block in chunked(spellings.values(), _BLOCK):
            firsts = [first for first, *_ in block]
            self._place(self._candidates(firsts))
            self._leaders.add([row for row in firsts if self.leader_of[row] == row])
            self.leader_of |= {row: self.leader_of[own[0]] for own in block for row in own}
            advance(sum(map(len, block)))

    def _candidates(self, rows: list[int]) -> dict[int, list[int]]:
        """Earlier leaders and rows of this block. The nearest come last."""
        vectors, shared, found = self._store.vectors, self._rare[rows] @ self._sharing, {}
        among = cosines(vectors[rows], vectors[rows])
        for i, near in enumerate(self._leaders.nearest(rows, _MOST_CANDIDATES)):
            own = slice(*shared.indptr[i : i + 2])
            gains = dict(zip(shared.indices[own].tolist(), shared.data[own].tolist(), strict=True))
            sharers = [n for n in gains if n < rows[i] and self._store.identities[n]]
            beside = [rows[j] for j in best_positions(among[i, :i], _MOST_CANDIDATES)]
            placed = set(rows[:i]).intersection(sharers) | (self.leader_of.keys() & sharers)
            others = np.array(sorted({*near, *beside, *placed}), dtype=int)
            cosine = cosines(vectors[[rows[i]]], vectors[others])[0]
            kept = cosine >= self._cascade.least_cosine
            nearness = (cosine + [gains.get(n, 0) for n in others.tolist()])[kept]
            best = np.flatnonzero(kept)[best_positions(nearness, _MOST_CANDIDATES)][::-1]
            found[rows[i]] = others[best].tolist()
        return found

    def _place(self, waiting: dict[int, list[int]]) -> None:
        """In turns, in which each row meets its next candidate, or the leader that that has joined.

        Most rows will lead, so one that is not placed yet is met too. A match then waits for it.
        """
        refused: set[Rows] = set()
        accepted: dict[Rows, tuple[Outcome, TokenVerdict]] = {}
        read: Counter[int] = Counter()
        while waiting:
            asked: list[Rows] = []
            joining: list[Rows] = []
            for row, own in waiting.items():
                while own and (row, self.leader_of.get(own[-1], own[-1])) in refused:
                    own.pop()
                if not own or read[row] == _MOST_READ:
                    self.leader_of[row] = row
                elif (pair := (row, self.leader_of.get(own[-1], own[-1]))) not in accepted:
                    asked.append(pair)
                elif pair[1] in self.leader_of:
                    joining.append(pair)
            for pair, (outcome, verdict) in zip(asked, self._cascade(asked), strict=True):
                if outcome.merges and verdict:
                    accepted[pair] = outcome, verdict
                else:
                    refused.add(pair)
                    read[pair[0]] += outcome.same >= 0
                a, b = (self._store.texts[each][:_MOST_LETTERS] for each in pair)
                if outcome.near or Indel.normalized_similarity(a, b) >= _ALIKE:
                    close = outcome._replace(merges=False), pair[1]
                    self.closest[pair[0]] = max(self.closest.get(pair[0], close), close)
            refused.update(joining)
            for row, leader in self._at_peace(joining):
                outcome, self.verdicts[row, leader] = accepted[row, leader]
                self.leader_of[row], self.closest[row] = leader, (outcome, leader)
                self._members.setdefault(leader, []).append(row)
            waiting = {row: own for row, own in waiting.items() if row not in self.leader_of}

    def _at_peace(self, joining: list[Rows]) -> list[Rows]:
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
        return [pair for pair in joining if pair[0] not in refused]
