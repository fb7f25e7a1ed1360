"""Whether one text duplicates another, by ever dearer tests: vectors, bare words, the judge."""

import json
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from math import exp
from typing import NamedTuple

from more_itertools import split_into
from rapidfuzz.distance import Indel

from spacy_sts.compare.comparison import Comparison, apply_rules
from spacy_sts.compare.conflict import KINDS
from spacy_sts.compare.decision import SAME, decision_file, shipped_decision
from spacy_sts.errors import InputError, InputTypeError, StsWarning
from spacy_sts.index.inputs import check_least
from spacy_sts.index.sketches import PROMISE, evidence_of_promise
from spacy_sts.index.store import Comparer, Store
from spacy_sts.judge.network import log_odds
from spacy_sts.model.model import (
    Model,
    content_of,
    decision_of,
    estimates_of,
    extractor_of,
    scores_of,
)
from spacy_sts.model.verdicts import TokenVerdict, chances_of_same, verdicts_of
from spacy_sts.support.arrays import LEARNED

DEFAULT_MIN_SAME = 0.8
FLOORS_FILE = LEARNED / "cascade.json"
_USUAL_SCORE = 4.0
_LARGE_TABLE = 1000
"""A smaller one takes little time in any case, so less promise will do."""
_CLOSE_PROMISE, _CLOSE_SAME = 0.3, 0.1
"""A pair with this much promise, or chance of ``same``, is listed if it is kept apart."""
_ALIKE, _MOST_LETTERS = 0.85, 2000
"""So is one that starts with this much in common, however low a conflict puts its score."""
_MOST_READ = 3

Rows = tuple[int, int]
"""A text's row, and an earlier one's."""
Asked = Sequence[tuple[int, Sequence[int], float]]
"""Rows, each with one or more earlier ones, and the least promise that is worth reading."""


def default_min_same(model: Model) -> float:
    """A model that was taught to be stricter is so here too."""
    taught = decision_file(SAME) in content_of(model)
    return max(DEFAULT_MIN_SAME, decision_of(model, SAME).threshold if taught else 0)


@cache
def _floors() -> dict[str, float]:
    """Nearly every pair that the default would merge has this cosine, and this estimate."""
    floors: dict[str, float] = json.loads(FLOORS_FILE.read_bytes())
    return floors


class Bars(NamedTuple):
    """What users ask of duplicates. ``None`` leaves it to the default."""

    same: float | None
    score: float | None
    veto: frozenset[str] | None
    strict: bool
    confidence: float | None

    @classmethod
    def checked(
        cls, same: object, score: object, veto: Iterable[str] | None, strict: bool, chance: object
    ) -> "Bars":
        given = ("same", same, 1), ("score", score, 5), ("confidence", chance, 1)
        least = [None if x is None else check_least(name, x, most) for name, x, most in given]
        return cls(least[0], least[1], None if veto is None else _kinds(veto), strict, least[2])

    @property
    def are_of_texts(self) -> bool:
        return self.strict or any(bar is not None for bar in self[:3])


def _kinds(veto: Iterable[str]) -> frozenset[str]:
    choices = f"{', '.join(KINDS)}; or none of them"
    if not isinstance(veto, Iterable):
        raise InputTypeError(f"A veto is a list of kinds ({choices}), not {veto!r}.")
    kinds = [veto] if isinstance(veto, str) else list(veto)
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"There is no kind of conflict {kind!r}; choose from {choices}.")
    return frozenset(kinds)


class Outcome(NamedTuple):
    """What came of comparing a text with the earlier one in ``row``."""

    row: int
    promise: float
    same: float
    """Or -1, where a value differs, so that the judge was not asked."""
    close: bool
    verdict: TokenVerdict | None
    """Of a pair that merges."""


class Cascade:
    """Any thread or process may call it."""

    def __init__(self, store: Store, bars: Bars) -> None:
        self._store, self._veto = store, frozenset(KINDS) if bars.veto is None else bars.veto
        self.min_same, self._min_score, self._strict = bars.same or 0, bars.score or 0, bars.strict
        if bars.same is None and bars.score is None:
            # Any conflict lowers `same`, so only the score can honour a veto that was lifted.
            if self._veto == frozenset(KINDS):
                self.min_same = default_min_same(store.model)
            else:
                self._min_score = _USUAL_SCORE
        slack = min(max(self.min_same / DEFAULT_MIN_SAME, self._min_score / _USUAL_SCORE), 1)
        self.least_cosine = slack * (1 + _floors()["cosine"]) - 1
        # Bare words tell of `same` alone. For a score, the promise is its estimate without a judge.
        self._sent2vec = None if self._min_score else extractor_of(store.model).analyser.sent2vec
        self.least_promise = self._close = slack * _floors()["estimate"]
        if self._sent2vec:
            odds = exp(log_odds(self.min_same) - log_odds(DEFAULT_MIN_SAME))
            share = min(odds, len(store) / _LARGE_TABLE, 1)
            self.least_promise, self._close = (
                shipped_decision(PROMISE).threshold * share,
                _CLOSE_PROMISE,
            )

    def _first_look(self, asked: Asked, comparer: Comparer) -> list[float]:
        """Each pair's promise."""
        if not self._sent2vec:
            pairs = [(row, other) for row, others, _ in asked for other in others]
            return comparer.ask(estimates_of, pairs)
        texts = self._store.texts
        listed = [(texts[row], [texts[each] for each in others]) for row, others, _ in asked]
        return list(shipped_decision(PROMISE).chances(evidence_of_promise(self._sent2vec, listed)))

    def __call__(self, asked: Asked) -> list[list[Outcome]]:
        """Each text meets its candidates, the most promising first, until one of them merges."""
        promises = self._first_look(asked, comparer := Comparer(self._store))
        queues, parts = {}, split_into(promises, (len(others) for _, others, _ in asked))
        for (row, others, least), own in zip(asked, parts, strict=True):
            queue = zip(own, others, strict=True)
            queues[row] = sorted(
                (each for each in queue if each[0] >= least), key=lambda each: -each[0]
            )
        outcomes: dict[int, list[Outcome]] = {row: [] for row in queues}
        while turn := [(row, *queue.pop(0)) for row, queue in queues.items() if queue]:
            found = comparer.ask(self._decide, [(row, other) for row, _, other in turn])
            for (row, promise, other), (same, verdict) in zip(turn, found, strict=True):
                close = (
                    promise >= self._close
                    or same >= _CLOSE_SAME
                    or self._are_spelt_alike(row, other)
                )
                outcomes[row].append(Outcome(other, promise, same, close, verdict))
                if verdict or sum(each.same >= 0 for each in outcomes[row]) == _MOST_READ:
                    queues[row].clear()
        return list(outcomes.values())

    def _are_spelt_alike(self, *rows: int) -> bool:
        starts = (self._store.texts[row][:_MOST_LETTERS] for row in rows)
        return Indel.normalized_similarity(*starts) >= _ALIKE

    def _decide(
        self, model: Model, comparisons: Sequence[Comparison]
    ) -> list[tuple[float, TokenVerdict | None]]:
        apply_rules(comparisons)
        left = [
            each
            for each in comparisons
            if self._veto.isdisjoint(conflict.kind for conflict in each.sure_conflicts)
        ]
        same = dict(zip(left, chances_of_same(model, left), strict=True))
        left = [each for each in left if same[each] >= self.min_same]
        left = list(compress(left, scores_of(model, left) >= self._min_score))
        verdicts = zip(left, verdicts_of(model, left), strict=True)
        merging = {each: verdict for each, verdict in verdicts if not self.objection(verdict)}
        return [(same.get(each, -1), merging.get(each)) for each in comparisons]

    def _is_vetoed(self, verdict: TokenVerdict) -> bool:
        return any(conflict.kind in self._veto for conflict in verdict.check.conflicts)

    def in_conflict(self, pairs: Sequence[Rows]) -> list[bool]:
        found = Comparer(self._store).ask(verdicts_of, pairs) if self._veto else []
        return list(map(self._is_vetoed, found)) or [False] * len(pairs)

    def objection(self, verdict: TokenVerdict) -> str | None:
        """The first test that the pair fails."""
        failures = {
            "conflict": self._is_vetoed(verdict),
            "score": verdict.score < self._min_score,
            "verdict": self._strict and verdict.label != SAME,
            "same": verdict.same < self.min_same,
        }
        return next(compress(failures, failures.values()), None)

    def warn_of_unchecked(self, verdicts: Iterable[TokenVerdict]) -> None:
        unchecked = self._veto & {kind for each in verdicts for kind in each.check.unchecked}
        if kinds := [kind for kind in KINDS if kind in unchecked]:
            warnings.warn(
                f"This model and pipeline could not check for conflicts of: {', '.join(kinds)}. "
                "Texts that differ in those ways may share a group.",
                StsWarning,
                stacklevel=4,
            )
