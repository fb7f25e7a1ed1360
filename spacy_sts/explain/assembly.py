"""From the passages of two texts to one outline, in which no token is claimed twice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from spacy_sts.compare.passages import PassageMatch
from spacy_sts.conflicts.conflict import KINDS, TokenConflict
from spacy_sts.conflicts.rules import unchecked_kinds
from spacy_sts.explain.comparison import Comparison, compare
from spacy_sts.explain.outline import Link, Outline
from spacy_sts.explain.weighing import WeighedLink, importances, weigh
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage

Chunks = Mapping[Passage, list[Range]]


class Aligner(Protocol):
    def chunks(self, passage: Passage) -> list[Range]:
        """Token ranges in rising order, each with a word, and every word in one."""

    def align(self, comparison: Comparison, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        """Links between runs of those chunks, of which each text has at least one."""

    def phrases(self, unmatched: list[Range]) -> list[Range]:
        """The chunks that are left over, as they are to be shown."""


class _Part(NamedTuple):
    """What one match of passages found, by the positions of tokens in the whole texts."""

    weighed: list[WeighedLink]
    conflicts: list[TokenConflict]
    closeness: float


def _shift(tokens: Range, passage: Passage) -> Range:
    return tokens[0] + passage.start, tokens[1] + passage.start


def _examine(aligner: Aligner, comparison: Comparison, chunks: Chunks) -> _Part:
    a, b = comparison.a, comparison.b
    if not (chunks[a] and chunks[b]):
        return _Part([], [], 0.0)
    weighed = weigh(comparison, aligner.align(comparison, chunks[a], chunks[b]))
    covered = sum(each.covered_a + each.covered_b for each in weighed)
    return _Part(
        [
            WeighedLink(link._replace(a=_shift(link.a, a), b=_shift(link.b, b)), *rest)
            for link, *rest in weighed
        ],
        [
            conflict._replace(a=_shift(conflict.a, a), b=_shift(conflict.b, b))
            for conflict in comparison.conflicts
        ],
        covered / float(importances(a).sum() + importances(b).sum()),
    )


class _Claims:
    """For each token of one text that is in a link, the part that the link came from."""

    def __init__(self) -> None:
        self._owners: dict[int, int] = {}

    def claim(self, tokens: Range, part: int) -> None:
        self._owners.update(dict.fromkeys(range(*tokens), part))

    def owners(self, tokens: Range) -> set[int]:
        return {self._owners[token] for token in range(*tokens) if token in self._owners}


def _settle(parts: Sequence[_Part]) -> tuple[list[WeighedLink], _Claims, _Claims]:
    """A sentence of a long text can be in several matches, and its chunks go to the best one."""
    offers = [(number, found) for number, part in enumerate(parts) for found in part.weighed]
    offers.sort(key=lambda offer: -2 * parts[offer[0]].closeness - offer[1].link.score)
    kept, in_a, in_b = [], _Claims(), _Claims()
    for number, each in offers:
        if not (in_a.owners(each.link.a) or in_b.owners(each.link.b)):
            in_a.claim(each.link.a, number)
            in_b.claim(each.link.b, number)
            kept.append(each)
    return kept, in_a, in_b


def all_chunks(passages: Iterable[Passage], chunks: Chunks) -> list[Range]:
    return sorted({_shift(chunk, passage) for passage in passages for chunk in chunks[passage]})


def _coverage(covered: Iterable[float], passages: Iterable[Passage]) -> float:
    total = sum(float(importances(passage).sum()) for passage in passages)
    return round(sum(covered) / total, 6) if total else 0.0


def unchecked_in(matches: Sequence[PassageMatch]) -> tuple[str, ...]:
    found = {kind for match in matches for kind in unchecked_kinds(match.a, match.b)}
    return tuple(kind for kind in KINDS if kind in found)


def passages_of(matches: Sequence[PassageMatch]) -> tuple[list[Passage], list[Passage]]:
    firsts, seconds = [match.a for match in matches], [match.b for match in matches]
    return list(dict.fromkeys(firsts)), list(dict.fromkeys(seconds))


def _outline(
    aligner: Aligner, matches: Sequence[PassageMatch], parts: Sequence[_Part], chunks: Chunks
) -> Outline:
    weighed, in_a, in_b = _settle(parts)
    first, second = passages_of(matches)
    # Words that another sentence accounts for are in no conflict with this one.
    conflicts = [
        conflict
        for number, part in enumerate(parts)
        for conflict in part.conflicts
        if in_a.owners(conflict.a) | in_b.owners(conflict.b) <= {number}
    ]
    return Outline(
        [each.link for each in weighed],
        aligner.phrases([chunk for chunk in all_chunks(first, chunks) if not in_a.owners(chunk)]),
        aligner.phrases([chunk for chunk in all_chunks(second, chunks) if not in_b.owners(chunk)]),
        _coverage((each.covered_a for each in weighed), first),
        _coverage((each.covered_b for each in weighed), second),
        sorted(conflicts, key=lambda conflict: (conflict.a, conflict.b)),
        unchecked_in(matches),
    )


def outline_pairs(aligner: Aligner, pairs: Sequence[Sequence[PassageMatch]]) -> list[Outline]:
    """An outline for each pair of texts, given its matches."""
    flat = [(match.a, match.b) for matches in pairs for match in matches]
    chunks = {passage: aligner.chunks(passage) for passage in {p for pair in flat for p in pair}}
    parts = {position: _examine(aligner, found, chunks) for position, found in compare(flat)}
    in_order = (parts[position] for position in range(len(flat)))
    return [
        _outline(aligner, matches, [next(in_order) for _ in matches], chunks) for matches in pairs
    ]
