"""Which pairs are duplicates: those that reach a score, and that no conflict vetoes.

The judge is slow, so it reads only the pairs that the features and the rules leave a chance.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from spacy_sts.compare.conflict import KINDS
from spacy_sts.compare.decision import SAME
from spacy_sts.errors import InputError, InputTypeError, StsWarning
from spacy_sts.index.neighbours import cosines
from spacy_sts.index.store import Store
from spacy_sts.model.model import compare, estimates_of, scores_of
from spacy_sts.model.verdicts import TokenVerdict, verdicts_of
from spacy_sts.text.analysis import AnalysisPair

Rows = tuple[int, int]
"""A text's row, and an earlier one's."""

_LIFT, _SMALL_LIFT = 0.75, 0.25
"""The judge seldom raises a score by more. Only a text's best candidate so far gets the larger."""
_ALIKE = 0.85
"""From this cosine on, a low estimate may be the work of a conflict that the judge overrules."""
_MOST_READ = 2
"""Of one text's candidates at a time."""


def check_veto(veto: Iterable[str]) -> frozenset[str]:
    choices = f"{', '.join(KINDS)}; or none of them"
    if not isinstance(veto, Iterable):
        raise InputTypeError(f"A veto is a list of kinds ({choices}), not {veto!r}.")
    kinds = [veto] if isinstance(veto, str) else list(veto)
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"There is no kind of conflict {kind!r}; choose from {choices}.")
    return frozenset(kinds)


class Outcome(NamedTuple):
    match: int | None
    best_estimate: float


class DuplicateTest:
    """Looks among a row's candidates for one that it duplicates."""

    def __init__(self, store: Store, min_score: float, veto: frozenset[str], strict: bool) -> None:
        self.min_score = min_score
        self._store = store
        self._veto = veto
        self._strict = strict
        self._estimates: dict[Rows, float] = {}
        self._best: dict[int, float] = {}
        self._accepted: dict[Rows, bool] = {}
        self._verdicts: dict[Rows, TokenVerdict] = {}
        self._unchecked: set[str] = set()

    def __call__(self, candidates: Mapping[int, Sequence[int]]) -> dict[int, Outcome]:
        pairs = [(row, other) for row, others in candidates.items() for other in others]
        new = [pair for pair in pairs if pair not in self._estimates]
        model = self._store.model
        estimates = self._store.compare(
            lambda pairs: estimates_of(model, compare(model, pairs)), new
        )
        self._estimates.update(zip(new, map(float, estimates), strict=True))
        hopeful = {row: self._hopeful(row, others) for row, others in candidates.items()}
        matches: dict[int, int] = {}
        for turn in range(_MOST_READ):
            asked = [own[turn] for row, own in hopeful.items() if own[turn:] and row not in matches]
            self._decide([pair for pair in asked if pair not in self._accepted])
            matches.update(pair for pair in asked if self._accepted[pair])
        return {
            row: Outcome(matches.get(row), max(self._estimates[row, n] for n in others))
            for row, others in candidates.items()
        }

    def _hopeful(self, row: int, others: Sequence[int]) -> list[Rows]:
        pairs = sorted(((row, n) for n in others), key=self._estimates.__getitem__, reverse=True)
        hopeful = [pair for pair in pairs if self._estimates[pair] >= self.min_score - _SMALL_LIFT]
        best = self._estimates[pairs[0]]
        if hopeful or best < self._best.get(row, 0):
            self._best[row] = max(best, self._best.get(row, 0))
            return hopeful
        self._best[row], vectors = best, self._store.vectors
        alike = cosines(vectors[[row]], vectors[[pairs[0][1]]]).item() >= _ALIKE
        return pairs[:1] if alike or best >= self.min_score - _LIFT else []

    def _decide(self, rows: list[Rows]) -> None:
        self._accepted.update(dict.fromkeys(rows, False))
        if self._veto:
            rows = list(compress(rows, self._store.compare(self._pass_the_rules, rows)))
        for pair, (score, verdict) in zip(rows, self._store.compare(self._read, rows), strict=True):
            self._accepted[pair] = score >= self.min_score
            if verdict is not None:
                self._verdicts[pair] = verdict
                self._accepted[pair] = self.objection(verdict) is None
                self._unchecked.update(self._veto.intersection(verdict.check.unchecked))

    def _pass_the_rules(self, pairs: list[AnalysisPair]) -> list[bool]:
        """Whether each pair is free of the vetoes that the judge cannot overrule."""
        return [
            not any(each.kind in self._veto for each in comparison.sure_conflicts)
            for comparison in compare(self._store.model, pairs)
        ]

    def _read(self, pairs: list[AnalysisPair]) -> list[tuple[float, TokenVerdict | None]]:
        comparisons = compare(self._store.model, pairs)
        scores = scores_of(self._store.model, comparisons).tolist()
        wary = self._veto or self._strict
        reaching = [i for i, score in enumerate(scores) if wary and score >= self.min_score]
        chosen = [comparisons[i] for i in reaching]
        verdicts = dict(zip(reaching, verdicts_of(self._store.model, chosen), strict=True))
        return [(score, verdicts.get(i)) for i, score in enumerate(scores)]

    def objection(self, verdict: TokenVerdict) -> str | None:
        """The first test that the pair fails."""
        if any(conflict.kind in self._veto for conflict in verdict.check.conflicts):
            return "conflict"
        if verdict.score < self.min_score:
            return "score"
        return "verdict" if self._strict and verdict.label != SAME else None

    def close_pairs(self) -> list[Rows]:
        """Those that had a chance and failed since ``forget``, the closest first."""
        refused = [pair for pair, accepted in self._accepted.items() if not accepted]
        return sorted(refused, key=self._estimates.__getitem__, reverse=True)

    def forget(self) -> None:
        self._estimates.clear()
        self._best.clear()
        self._accepted.clear()

    def verdicts(self, pairs: Sequence[Rows]) -> list[TokenVerdict]:
        new = [pair for pair in pairs if pair not in self._verdicts]
        model = self._store.model
        found = self._store.compare(lambda pairs: verdicts_of(model, compare(model, pairs)), new)
        self._verdicts.update(zip(new, found, strict=True))
        return [self._verdicts[pair] for pair in pairs]

    def warn_of_unchecked(self) -> None:
        if kinds := [kind for kind in KINDS if kind in self._unchecked]:
            warnings.warn(
                f"This model and pipeline could not check for conflicts of: {', '.join(kinds)}. "
                "Texts that differ in those ways may share a group. Leave them out of the veto "
                "(veto, --veto) to accept that.",
                StsWarning,
                stacklevel=4,
            )
