"""An explanation as Spans of the user's Docs."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span

from spacy_sts.compare.conflict import ConflictCheck
from spacy_sts.explain.outline import Outline
from spacy_sts.explain.phrase_alignment import SpanPair
from spacy_sts.explain.rendering.page import render
from spacy_sts.explain.rendering.terminal import explanation_text
from spacy_sts.model.verdicts import DIFFERENT, TokenVerdict
from spacy_sts.support.results import Result
from spacy_sts.text.spacing import ReadTokens


@dataclass(frozen=True)
class ExplainedPair(SpanPair):
    """Two phrases that go together. ``score`` says how alike their words are, from 0 to 1."""

    relation: str
    """What ``a`` is to ``b``: ``equivalent``, ``opposite``, ``more_specific``, ``more_general``,
    ``similar`` or ``related``."""


@dataclass(frozen=True)
class Conflict(Result):
    """Two parts that disagree: by ``negation``, ``number``, ``antonym``, ``role`` or ``name``,
    which rules find, or in ``meaning``, which the judge does."""

    kind: str
    a: Span
    b: Span


@dataclass(frozen=True)
class Verdict(Result):
    """How two texts stand to each other.

    Attributes:
        label: ``same``, ``a_says_more``, ``b_says_more``, ``contradicts`` or ``different``.
        same: The chance, from 0 to 1, that either text can stand for the other.
        score: That of ``similarity_sts``, from 0 to 5.
        conflicts: Where the texts disagree.
        unchecked: The kinds of conflict that could not be looked for.
    """

    label: str
    same: float
    score: float
    conflicts: list[Conflict]
    unchecked: list[str]


@dataclass(frozen=True)
class Explanation(Result):
    """Why two texts got their score. ``print`` lays it out, and Jupyter shows it as a picture.

    The ``pairs`` are in the first text's order, and no token is in two of them. ``coverage_a`` is
    the share of the first text, by importance, that the second one covers. ``score``, ``verdict``,
    ``conflicts`` and ``unchecked`` are those of the pair's ``Verdict``.
    """

    a: Span
    b: Span
    score: float
    pairs: list[ExplainedPair]
    unmatched_a: list[Span]
    unmatched_b: list[Span]
    coverage_a: float
    coverage_b: float
    conflicts: list[Conflict]
    unchecked: list[str]
    verdict: str = DIFFERENT

    def to_html(self) -> str:
        """One page that has no script and loads nothing."""
        return render("explanation_page.html", explanation=self)

    def _repr_html_(self) -> str:
        return render("explanation_fragment.html", explanation=self)

    def __str__(self) -> str:
        return explanation_text(self)


def to_conflicts(a: Doc | Span, b: Doc | Span, check: ConflictCheck) -> list[Conflict]:
    in_a, in_b = ReadTokens(a).span, ReadTokens(b).span
    return [Conflict(found.kind, in_a(found.a), in_b(found.b)) for found in check.conflicts]


def to_verdict(a: Doc | Span, b: Doc | Span, found: TokenVerdict) -> Verdict:
    label, same, score, check = found
    return Verdict(label, same, score, to_conflicts(a, b, check), list(check.unchecked))


def to_explanation(
    a: Doc | Span, b: Doc | Span, found: tuple[TokenVerdict, Outline]
) -> Explanation:
    verdict, outline = found
    in_a, in_b = ReadTokens(a).span, ReadTokens(b).span
    return Explanation(
        a=a[:],
        b=b[:],
        score=verdict.score,
        pairs=[
            ExplainedPair(in_a(link.a), in_b(link.b), link.score, link.relation)
            for link in sorted(outline.links)
        ],
        unmatched_a=list(map(in_a, outline.unmatched_a)),
        unmatched_b=list(map(in_b, outline.unmatched_b)),
        coverage_a=outline.coverage_a,
        coverage_b=outline.coverage_b,
        conflicts=to_conflicts(a, b, verdict.check),
        unchecked=list(verdict.check.unchecked),
        verdict=verdict.label,
    )
