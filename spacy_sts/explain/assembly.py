"""From the passages of two texts to one outline, in which no token is claimed twice."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from spacy_sts.compare.conflict import MEANING, ConflictCheck, TokenConflict
from spacy_sts.compare.passages import PassageMatch
from spacy_sts.explain.omissions import omissions, omitted_tokens
from spacy_sts.explain.outline import EQUIVALENT, Link, Outline
from spacy_sts.explain.weighing import WeighedLink, importances, weigh
from spacy_sts.explain.word_matrices import WordMatrices, word_matrices
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage

Chunks = Mapping[Passage, list[Range]]

# How well two sentences match counts for more than how well one of their links does.
_CLOSENESS_WEIGHT = 2
# A link that covers less importance than this holds only function words.
_SLIGHT = 0.15


class Aligner(Protocol):
    def chunks(self, passage: Passage) -> list[Range]:
        """Token ranges in rising order, each with a word, and every word in one."""

    def align(self, comparison: WordMatrices, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        """Links between runs of those chunks, of which each text has at least one."""

    def phrases(self, unmatched: list[Range]) -> list[Range]:
        """The chunks that are left over, as they are to be shown."""


class _Part(NamedTuple):
    """What one match of passages found, by the positions of tokens in the whole texts."""

    weighed: list[WeighedLink]
    closeness: float


def _shift(tokens: Range, passage: Passage) -> Range:
    return tokens[0] + passage.start, tokens[1] + passage.start


def _within(check: ConflictCheck, a: Passage, b: Passage) -> list[TokenConflict]:
    in_a, in_b = (_shift((0, len(own.annotation.texts)), own) for own in (a, b))
    touching = (c for c in check.conflicts if overlap(c.a, in_a) and overlap(c.b, in_b))
    return [conflict.shifted(-a.start, -b.start) for conflict in touching]


def _examine(
    aligner: Aligner, comparison: WordMatrices, chunks: Chunks, check: ConflictCheck
) -> _Part:
    a, b = comparison.a, comparison.b
    if not (chunks[a] and chunks[b]):
        return _Part([], 0.0)
    comparison = replace(comparison, conflicts=_within(check, a, b))
    weighed = weigh(comparison, aligner.align(comparison, chunks[a], chunks[b]))
    covered = sum(each.covered_a + each.covered_b for each in weighed)
    return _Part(
        [
            WeighedLink(link._replace(a=_shift(link.a, a), b=_shift(link.b, b)), *rest)
            for link, *rest in weighed
        ],
        covered / float(importances(a).sum() + importances(b).sum()),
    )


def _settle(parts: Sequence[_Part]) -> list[WeighedLink]:
    """The links that are kept.

    A sentence of a long text can be in several matches, and its chunks go to the best one.
    """
    offers = [(_CLOSENESS_WEIGHT * part.closeness, each) for part in parts for each in part.weighed]
    offers.sort(key=lambda offer: -offer[0] - offer[1].link.score)
    kept, in_a, in_b = [], set[int](), set[int]()
    for _, each in offers:
        tokens_a, tokens_b = range(*each.link.a), range(*each.link.b)
        if in_a.isdisjoint(tokens_a) and in_b.isdisjoint(tokens_b):
            in_a.update(tokens_a)
            in_b.update(tokens_b)
            kept.append(each)
    return kept


def _coverage(covered: Iterable[float], passages: Iterable[Passage]) -> float:
    total = sum(float(importances(passage).sum()) for passage in passages)
    return round(sum(covered) / total, 6) if total else 0.0


def _without_chance_links(
    weighed: list[WeighedLink],
    passages: tuple[list[Passage], list[Passage]],
    chunks: Chunks,
    check: ConflictCheck,
) -> list[WeighedLink]:
    """Any two long texts share some phrases, even in clauses that have nothing else in common."""

    def omitted(own: list[Passage], covered: dict[int, float], disputed: list[Range]) -> set[int]:
        tokens = {token for conflict in disputed for token in range(*conflict)}
        return {i for each in own for i in omitted_tokens(each, chunks[each], covered, tokens)}

    by_rule = [conflict for conflict in check.conflicts if conflict.kind != MEANING]
    covered_a = {each.link.a[0]: each.covered_a for each in weighed}
    covered_b = {each.link.b[0]: each.covered_b for each in weighed}
    in_a = omitted(passages[0], covered_a, [conflict.a for conflict in by_rule])
    in_b = omitted(passages[1], covered_b, [conflict.b for conflict in by_rule])

    def is_chance(each: WeighedLink) -> bool:
        sides = each.link.a[0] in in_a, each.link.b[0] in in_b
        return all(sides) or (any(sides) and min(each.covered_a, each.covered_b) < _SLIGHT)

    return [each for each in weighed if not is_chance(each)]


def _outline(
    aligner: Aligner,
    matches: Sequence[PassageMatch],
    parts: Sequence[_Part],
    chunks: Chunks,
    check: ConflictCheck,
) -> Outline:
    weighed, by_sentence = _settle(parts), len(matches) > 1
    first, second = [*dict.fromkeys(m.a for m in matches)], [*dict.fromkeys(m.b for m in matches)]
    if by_sentence:
        weighed = _without_chance_links(weighed, (first, second), chunks, check)

    def unmatched(passages: list[Passage], links: list[Range]) -> list[Range]:
        linked = {token for link in links for token in range(*link)}
        if by_sentence:
            return sorted({run for p in passages for run in omissions(p, chunks[p], linked)})
        own = [_shift(chunk, passage) for passage in passages for chunk in chunks[passage]]
        return aligner.phrases([chunk for chunk in own if linked.isdisjoint(range(*chunk))])

    return Outline(
        [each.link for each in weighed],
        unmatched(first, [each.link.a for each in weighed]),
        unmatched(second, [each.link.b for each in weighed]),
        _coverage((each.covered_a for each in weighed), first),
        _coverage((each.covered_b for each in weighed), second),
    )


def outline_equal_texts(aligner: Aligner, pair: AnalysisPair) -> Outline:
    """Chunk by chunk, or as wholes if case or spacing has given them other tokens."""
    a, b = ([token.casefold() for token in text.annotation.texts] for text in pair)
    # Capitals sort first, and mislead the chunker.
    passages = pair[1].passages if a == b else ()
    chunks = sorted({_shift(chunk, own) for own in passages for chunk in aligner.chunks(own)})
    links = [Link(chunk, chunk, EQUIVALENT) for chunk in chunks]
    return Outline(links or [Link((0, len(a)), (0, len(b)), EQUIVALENT)], [], [], 1.0, 1.0)


def outline_pairs(
    aligner: Aligner, pairs: Sequence[Sequence[PassageMatch]], checks: Sequence[ConflictCheck]
) -> list[Outline]:
    """An outline for each pair of texts, given its matches and its conflicts."""
    both = list(zip(pairs, checks, strict=True))
    flat = [(match.a, match.b) for matches in pairs for match in matches]
    check_at = [check for matches, check in both for _ in matches]
    chunks = {passage: aligner.chunks(passage) for passage in {p for pair in flat for p in pair}}
    parts = {i: _examine(aligner, found, chunks, check_at[i]) for i, found in word_matrices(flat)}
    in_order = (parts[position] for position in range(len(flat)))
    return [
        _outline(aligner, matches, [next(in_order) for _ in matches], chunks, check)
        for matches, check in both
    ]
