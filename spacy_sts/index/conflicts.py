"""The conflicts of pairs of analysed texts, without the cost of a whole explanation."""

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from spacy_sts.alignment.conflicts import KINDS, Clash, unchecked_kinds
from spacy_sts.alignment.grid import grids
from spacy_sts.alignment.passages import match_passages
from spacy_sts.errors import InputError, InputTypeError, StsWarning
from spacy_sts.features.extractor import AnalysisPair
from spacy_sts.index.grouping import Verdict
from spacy_sts.index.store import Store
from spacy_sts.model.model import Model, canonical, extractor_of, score_analyses
from spacy_sts.text.analysis import Analyser


class Findings(NamedTuple):
    clashes: list[Clash]
    """With token ranges in the whole texts."""
    unchecked: list[str]


def find_conflicts(analyser: Analyser, pairs: Sequence[AnalysisPair]) -> list[Findings]:
    matches = [
        (number, match)
        for number, pair in enumerate(pairs)
        if pair[0].identity != pair[1].identity
        for match in match_passages(analyser, *canonical(pair))
    ]
    clashes: list[list[Clash]] = [[] for _ in pairs]
    unchecked: list[set[str]] = [set() for _ in pairs]
    for positions, grid in grids([match[:2] for _, match in matches]):
        for position, found in zip(positions, grid.clashes, strict=True):
            number, (a, b, _) = matches[position]
            unchecked[number].update(unchecked_kinds(a, b))
            step = 1 if canonical(pairs[number]) == pairs[number] else -1
            for kind, (i, j), (k, m), strength in found:
                ranges = [(a.start + i, a.start + j), (b.start + k, b.start + m)][::step]
                clashes[number].append(Clash(kind, ranges[0], ranges[1], strength))
    return [
        Findings(sorted(found, key=lambda clash: clash[1:3]), [k for k in KINDS if k in kinds])
        for found, kinds in zip(clashes, unchecked, strict=True)
    ]


def check_veto(veto: Iterable[str]) -> frozenset[str]:
    choices = f"{', '.join(KINDS)}; or none of them"
    if not isinstance(veto, Iterable):
        raise InputTypeError(f"A veto is a list of kinds ({choices}), not {veto!r}.")
    kinds = [veto] if isinstance(veto, str) else list(veto)
    for kind in kinds:
        if kind not in KINDS:
            raise InputError(f"There is no kind of conflict {kind!r}; choose from {choices}.")
    return frozenset(kinds)


class DuplicateJudge:
    """Accepts the pairs of rows that reach a score and have no conflict of a vetoing kind."""

    def __init__(self, model: Model, store: Store, min_score: float, veto: frozenset[str]) -> None:
        self._model = model
        self._store = store
        self._min_score = min_score
        self._veto = veto
        self._unchecked: set[str] = set()

    def __call__(self, rows: Sequence[tuple[int, int]]) -> list[Verdict]:
        return [verdict for part in self._store.portions(rows) for verdict in self._judge(part)]

    def _judge(self, rows: Sequence[tuple[int, int]]) -> list[Verdict]:
        analyses = self._store.analyses([row for pair in rows for row in pair])
        pairs = list(zip(analyses[::2], analyses[1::2], strict=True))
        scores = score_analyses(self._model, pairs).tolist()
        accepted = [score >= self._min_score for score in scores]
        doubtful = [i for i, reached in enumerate(accepted) if reached and self._veto]
        findings = find_conflicts(extractor_of(self._model).analyser, [pairs[i] for i in doubtful])
        for i, (clashes, unchecked) in zip(doubtful, findings, strict=True):
            accepted[i] = not any(clash.kind in self._veto for clash in clashes)
            self._unchecked.update(self._veto.intersection(unchecked))
        return list(map(Verdict, scores, accepted))

    def warn_of_unchecked(self) -> None:
        if kinds := [kind for kind in KINDS if kind in self._unchecked]:
            warnings.warn(
                f"This model and pipeline could not check for conflicts of: {', '.join(kinds)}. "
                "Texts that differ in those ways may share a group. Leave them out of the veto "
                "(veto, --veto) to accept that.",
                StsWarning,
                stacklevel=3,
            )
