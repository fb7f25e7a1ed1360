"""Which pairs are duplicates: those that reach a score, and that no conflict vetoes."""

import warnings
from collections.abc import Iterable, Sequence

from spacy_sts.conflicts.conflict import KINDS
from spacy_sts.errors import InputError, InputTypeError, StsWarning
from spacy_sts.index.grouping import Decision
from spacy_sts.index.store import Store
from spacy_sts.model.model import Model, score_analyses
from spacy_sts.model.verdicts import judge_analyses


def check_veto(veto: Iterable[str]) -> frozenset[str]:
    choices = f"{', '.join(KINDS)}; or none of them"
    if not isinstance(veto, Iterable):
        raise InputTypeError(f"A veto is a list of kinds ({choices}), not {veto!r}.")
    kinds = [veto] if isinstance(veto, str) else list(veto)
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"There is no kind of conflict {kind!r}; choose from {choices}.")
    return frozenset(kinds)


class DuplicateTest:
    """Accepts the pairs of rows that reach a score and have no conflict of a vetoing kind."""

    def __init__(self, model: Model, store: Store, min_score: float, veto: frozenset[str]) -> None:
        self._model = model
        self._store = store
        self._min_score = min_score
        self._veto = veto
        self._unchecked: set[str] = set()

    def __call__(self, rows: Sequence[tuple[int, int]]) -> list[Decision]:
        return [decision for part in self._store.portions(rows) for decision in self._decide(part)]

    def _decide(self, rows: Sequence[tuple[int, int]]) -> list[Decision]:
        analyses = self._store.analyses([row for pair in rows for row in pair])
        pairs = list(zip(analyses[::2], analyses[1::2], strict=True))
        scores = score_analyses(self._model, pairs).tolist()
        accepted = [score >= self._min_score for score in scores]
        doubtful = [i for i, reached in enumerate(accepted) if reached and self._veto]
        chosen = [pairs[i] for i in doubtful], [scores[i] for i in doubtful]
        for i, verdict in zip(doubtful, judge_analyses(self._model, *chosen), strict=True):
            conflicts, unchecked = verdict.check
            accepted[i] = not any(conflict.kind in self._veto for conflict in conflicts)
            self._unchecked.update(self._veto.intersection(unchecked))
        return list(map(Decision, scores, accepted))

    def warn_of_unchecked(self) -> None:
        if kinds := [kind for kind in KINDS if kind in self._unchecked]:
            warnings.warn(
                f"This model and pipeline could not check for conflicts of: {', '.join(kinds)}. "
                "Texts that differ in those ways may share a group. Leave them out of the veto "
                "(veto, --veto) to accept that.",
                StsWarning,
                stacklevel=3,
            )
