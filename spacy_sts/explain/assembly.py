"""From the passages of two texts to one outline, in which no token is claimed twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from more_itertools import flatten, split_into

from spacy_sts.compare.conflict import ConflictCheck, TokenConflict
from spacy_sts.compare.passages import PassageMatch
from spacy_sts.explain.omissions import Chunks, omissions, without_chance_links
from spacy_sts.explain.outline import EQUIVALENT, Link, Outline
from spacy_sts.explain.weighing import importances, weigh
from spacy_sts.explain.word_matrices import WordMatrices, word_matrices
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage

_Offer = tuple[float, Link]
"""A link's worth, and the link by the positions of tokens in the whole texts."""

# How well two sentences match counts for more than how well one of their links does.
_CLOSENESS_WEIGHT = 2


class Aligner(Protocol):
    def chunks(self, passage: Passage) -> list[Range]:
        """Token ranges in rising order, each with a word, and every word in one."""

    def align(self, comparison: WordMatrices, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        """Links between runs of those chunks, of which each text has at least one."""

    def phrases(self, unmatched: list[Range]) -> list[Range]:
        """The chunks that are left over, as they are to be shown."""


def _shift(tokens: Range, passage: Passage) -> Range:
    return tokens[0] + passage.start, tokens[1] + passage.start


def _within(check: ConflictCheck, a: Passage, b: Passage) -> list[TokenConflict]:
    in_a, in_b = (_shift((0, len(own.annotation.texts)), own) for own in (a, b))
    touching = (c for c in check.conflicts if overlap(c.a, in_a) and overlap(c.b, in_b))
    return [conflict.shifted(-a.start, -b.start) for conflict in touching]


def _importance(*passages: Passage) -> float:
    return sum(float(importances(passage).sum()) for passage in passages)


def _offers(
    aligner: Aligner, comparison: WordMatrices, chunks: Chunks, check: ConflictCheck
) -> list[_Offer]:
    a, b = comparison.a, comparison.b
    if not (chunks[a] and chunks[b]):
        return []
    comparison = replace(comparison, conflicts=_within(check, a, b))
    links = list(weigh(comparison, aligner.align(comparison, chunks[a], chunks[b])))
    closeness = sum(sum(link.covered) for link in links) / _importance(a, b)
    placed = (link._replace(a=_shift(link.a, a), b=_shift(link.b, b)) for link in links)
    return [(_CLOSENESS_WEIGHT * closeness + link.score, link) for link in placed]


def _settle(offers: Iterable[_Offer]) -> list[Link]:
    """A sentence of a long text can be in several matches, and its chunks go to the best one."""
    kept, in_a, in_b = [], set[int](), set[int]()
    for _, link in sorted(offers, key=lambda offer: -offer[0]):
        tokens_a, tokens_b = range(*link.a), range(*link.b)
        if in_a.isdisjoint(tokens_a) and in_b.isdisjoint(tokens_b):
            in_a.update(tokens_a)
            in_b.update(tokens_b)
            kept.append(link)
    return kept


def _outline(
    aligner: Aligner,
    matches: Sequence[PassageMatch],
    links: list[Link],
    chunks: Chunks,
    check: ConflictCheck,
) -> Outline:
    first, second = {m.a: chunks[m.a] for m in matches}, {m.b: chunks[m.b] for m in matches}
    if by_sentence := len(matches) > 1:
        links = without_chance_links(links, first, second, check)

    def unmatched(text: Chunks, spans: list[Range]) -> list[Range]:
        linked = {token for span in spans for token in range(*span)}
        if by_sentence:
            return sorted({run for each in text.items() for run in omissions(*each, linked)})
        own = [_shift(chunk, passage) for passage in text for chunk in text[passage]]
        return aligner.phrases([chunk for chunk in own if linked.isdisjoint(range(*chunk))])

    def coverage(text: Chunks, side: int) -> float:
        return round(sum(link.covered[side] for link in links) / (_importance(*text) or 1.0), 6)

    only_a = unmatched(first, [link.a for link in links])
    only_b = unmatched(second, [link.b for link in links])
    return Outline(links, only_a, only_b, coverage(first, 0), coverage(second, 1))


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
    flat = [(match.a, match.b) for matches in pairs for match in matches]
    check_at = [check for matches, check in zip(pairs, checks, strict=True) for _ in matches]
    chunks = {passage: aligner.chunks(passage) for passage in {p for pair in flat for p in pair}}
    offers = {i: _offers(aligner, found, chunks, check_at[i]) for i, found in word_matrices(flat)}
    by_pair = split_into((offers[i] for i in range(len(flat))), map(len, pairs))
    return [
        _outline(aligner, matches, _settle(flatten(own)), chunks, check)
        for matches, own, check in zip(pairs, by_pair, checks, strict=True)
    ]
