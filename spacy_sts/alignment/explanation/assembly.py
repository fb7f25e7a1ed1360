"""From the passages of two texts to one outline, in which no token is claimed twice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from spacy_sts.alignment.conflicts import KINDS, Clash, unchecked_kinds
from spacy_sts.alignment.explanation.comparison import Comparison, compare
from spacy_sts.alignment.explanation.findings import Finding, importances, weigh
from spacy_sts.alignment.explanation.outline import Link, Outline
from spacy_sts.alignment.passages import PassageMatch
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

    findings: list[Finding]
    clashes: list[Clash]
    closeness: float


def _shift(tokens: Range, passage: Passage) -> Range:
    return tokens[0] + passage.start, tokens[1] + passage.start


def _examine(aligner: Aligner, comparison: Comparison, chunks: Chunks) -> _Part:
    a, b = comparison.a, comparison.b
    if not (chunks[a] and chunks[b]):
        return _Part([], [], 0.0)
    findings = weigh(comparison, aligner.align(comparison, chunks[a], chunks[b]))
    covered = sum(finding.covered_a + finding.covered_b for finding in findings)
    return _Part(
        [
            Finding(link._replace(a=_shift(link.a, a), b=_shift(link.b, b)), *rest)
            for link, *rest in findings
        ],
        [
            clash._replace(a=_shift(clash.a, a), b=_shift(clash.b, b))
            for clash in comparison.clashes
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


def _settle(parts: Sequence[_Part]) -> tuple[list[Finding], _Claims, _Claims]:
    """A sentence of a long text can be in several matches, and its chunks go to the best one."""
    offers = [(number, found) for number, part in enumerate(parts) for found in part.findings]
    offers.sort(key=lambda offer: -2 * parts[offer[0]].closeness - offer[1].link.score)
    kept, in_a, in_b = [], _Claims(), _Claims()
    for number, finding in offers:
        if not (in_a.owners(finding.link.a) or in_b.owners(finding.link.b)):
            in_a.claim(finding.link.a, number)
            in_b.claim(finding.link.b, number)
            kept.append(finding)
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
    findings, in_a, in_b = _settle(parts)
    first, second = passages_of(matches)
    # Words that another sentence accounts for are in no conflict with this one.
    clashes = [
        clash
        for number, part in enumerate(parts)
        for clash in part.clashes
        if in_a.owners(clash.a) | in_b.owners(clash.b) <= {number}
    ]
    return Outline(
        [finding.link for finding in findings],
        aligner.phrases([chunk for chunk in all_chunks(first, chunks) if not in_a.owners(chunk)]),
        aligner.phrases([chunk for chunk in all_chunks(second, chunks) if not in_b.owners(chunk)]),
        _coverage((finding.covered_a for finding in findings), first),
        _coverage((finding.covered_b for finding in findings), second),
        sorted(clashes, key=lambda clash: (clash.a, clash.b)),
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
