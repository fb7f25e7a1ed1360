"""The one source of the conflicts that explanations, matches and vetoes report."""

from collections.abc import Sequence

from spacy_sts.compare.grid import grids
from spacy_sts.compare.passages import match_passages
from spacy_sts.conflicts.conflict import ConflictCheck, TokenConflict
from spacy_sts.conflicts.rules import rule_conflicts, unchecked_kinds
from spacy_sts.text.analysis import Analyser, AnalysisPair, canonical


def find_conflicts(analyser: Analyser, pairs: Sequence[AnalysisPair]) -> list[ConflictCheck]:
    """A check for each pair. Equal texts have no conflict, and leave nothing unchecked."""
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    checks = _find_in_order(analyser, list(map(canonical, pairs)))
    return [
        check if canonical(pair) == pair else check.mirrored()
        for pair, check in zip(pairs, checks, strict=True)
    ]


def _find_in_order(analyser: Analyser, pairs: Sequence[AnalysisPair]) -> list[ConflictCheck]:
    matches = [
        (number, match)
        for number, (a, b) in enumerate(pairs)
        if a.identity != b.identity
        for match in match_passages(analyser, a, b)
    ]
    conflicts: list[list[TokenConflict]] = [[] for _ in pairs]
    unchecked: list[list[str]] = [[] for _ in pairs]
    for positions, grid in grids([(match.a, match.b) for _, match in matches]):
        for position, found in zip(positions, rule_conflicts(grid), strict=True):
            number, (a, b, _) = matches[position]
            conflicts[number] += [conflict.shifted(a.start, b.start) for conflict in found]
            unchecked[number] += unchecked_kinds(a, b)
    return list(map(ConflictCheck.of, conflicts, unchecked))
