"""Phrase Entity Alignment as Spans of the user's Docs."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span

from spacy_sts.compare.grid import grids
from spacy_sts.compare.passages import PassageMatch
from spacy_sts.compare.pea import greedy_links, pea_score, phrase_matrices
from spacy_sts.support.results import Result
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.spacing import ReadTokens


@dataclass(frozen=True)
class SpanPair(Result):
    """Two parts that go together, and their similarity from 0 to 1."""

    a: Span
    b: Span
    score: float


@dataclass(frozen=True)
class Alignment(Result):
    """Phrase entities paired one to one, in the first text's order. ``score`` is ``pea``."""

    pairs: list[SpanPair]
    unmatched_a: list[Span]
    unmatched_b: list[Span]
    score: float


def _phrases(passage: Passage) -> list[Range]:
    return [(passage.start + start, passage.start + end) for start, end in passage.phrases]


def align_phrases(a: Doc | Span, b: Doc | Span, matches: list[PassageMatch]) -> Alignment:
    candidates: list[tuple[float, float, Range, Range]] = []
    score = 0.0
    for positions, grid in grids([match[:2] for match in matches]):
        for position, matrix in zip(positions, phrase_matrices(grid), strict=True):
            first, second, weight = matches[position]
            in_a, in_b = _phrases(first), _phrases(second)
            candidates += [(-v, -weight, in_a[i], in_b[j]) for i, j, v in greedy_links(matrix)]
            score += weight * pea_score(matrix)
    free_a = {phrase for match in matches for phrase in _phrases(match.a)}
    free_b = {phrase for match in matches for phrase in _phrases(match.b)}
    span_a, span_b = ReadTokens(a).span, ReadTokens(b).span
    pairs = []
    # A sentence of a long text can be in several matches, and its phrases go to the best one.
    for value, _, phrase_a, phrase_b in sorted(candidates):
        if phrase_a in free_a and phrase_b in free_b:
            free_a.remove(phrase_a)
            free_b.remove(phrase_b)
            pairs.append(SpanPair(span_a(phrase_a), span_b(phrase_b), -value))
    return Alignment(
        sorted(pairs, key=lambda pair: pair.a.start),
        list(map(span_a, sorted(free_a))),
        list(map(span_b, sorted(free_b))),
        score,
    )
