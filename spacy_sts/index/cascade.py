"""Whether one text duplicates another, by ever dearer tests: vectors, an estimate, the judge."""

import json
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import KINDS
from spacy_sts.compare.decision import SAME, decision_file
from spacy_sts.errors import InputError, InputTypeError, StsWarning
from spacy_sts.index.inputs import check_least
from spacy_sts.index.store import Comparer, Store
from spacy_sts.model.model import Model, content_of, decision_of, estimates_of, scores_of
from spacy_sts.model.verdicts import TokenVerdict, chances_of_same, verdicts_of
from spacy_sts.support.arrays import LEARNED

DEFAULT_MIN_SAME = 0.8
FLOORS_FILE = LEARNED / "cascade.json"
_USUAL_SCORE = 4.0

Rows = tuple[int, int]
"""A text's row, and an earlier one's."""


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
    """How far a pair came. The closer pair is the greater."""

    merges: bool
    same: float
    """Or -1, where the judge was not asked."""
    near: bool
    estimate: float


class Cascade:
    def __init__(self, store: Store, bars: Bars) -> None:
        self._veto = frozenset(KINDS) if bars.veto is None else bars.veto
        self.min_same, self._min_score, self._strict = bars.same or 0, bars.score or 0, bars.strict
        if bars.same is None and bars.score is None:
            # Any conflict lowers `same`, so only the score can honour a veto that was lifted.
            if self._veto == frozenset(KINDS):
                self.min_same = default_min_same(store.model)
            else:
                self._min_score = _USUAL_SCORE
        slack = min(max(self.min_same / DEFAULT_MIN_SAME, self._min_score / _USUAL_SCORE), 1)
        self.least_cosine = slack * (1 + _floors()["cosine"]) - 1
        self._least_estimate = slack * _floors()["estimate"]
        self.comparer = Comparer(store)
        self._unchecked: set[str] = set()

    def __call__(self, pairs: Sequence[Rows]) -> list[tuple[Outcome, TokenVerdict | None]]:
        """With the verdict of each pair that reaches the bars."""
        return self.comparer.ask(self._decide, pairs)

    def _decide(
        self, model: Model, comparisons: Sequence[Comparison]
    ) -> Iterable[tuple[Outcome, TokenVerdict | None]]:
        estimates = estimates_of(model, comparisons).tolist()
        near = [estimate >= self._least_estimate for estimate in estimates]
        left = [
            each
            for each in compress(comparisons, near)
            if self._veto.isdisjoint(conflict.kind for conflict in each.sure_conflicts)
        ]
        same = dict(zip(left, chances_of_same(model, left), strict=True))
        left = [each for each in left if same[each] >= self.min_same]
        left = list(compress(left, scores_of(model, left) >= self._min_score))
        verdicts = dict(zip(left, verdicts_of(model, left), strict=True))
        for each, estimate, is_near in zip(comparisons, estimates, near, strict=True):
            if verdict := verdicts.get(each):
                self._unchecked.update(self._veto.intersection(verdict.check.unchecked))
            merges = verdict is not None and self.objection(verdict) is None
            yield Outcome(merges, same.get(each, -1), is_near, estimate), verdict

    def _is_vetoed(self, verdict: TokenVerdict) -> bool:
        return any(conflict.kind in self._veto for conflict in verdict.check.conflicts)

    def in_conflict(self, pairs: Sequence[Rows]) -> list[bool]:
        found = self.comparer.ask(verdicts_of, pairs) if self._veto else []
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

    def warn_of_unchecked(self) -> None:
        if kinds := [kind for kind in KINDS if kind in self._unchecked]:
            warnings.warn(
                f"This model and pipeline could not check for conflicts of: {', '.join(kinds)}. "
                "Texts that differ in those ways may share a group.",
                StsWarning,
                stacklevel=4,
            )
