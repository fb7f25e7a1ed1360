"""A verification as Spans of the user's Docs."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from spacy.tokens import Doc, Span

from spacy_sts.explain.results import Conflict
from spacy_sts.support.results import Result
from spacy_sts.verify.checking import Finding, Findings, Place
from spacy_sts.verify.rendering import verification_html, verification_text
from spacy_sts.verify.support import CONTRADICTED, shipped_scale

Texts = Sequence[Doc | Span]


@dataclass(frozen=True)
class Claim(Result):
    """A sentence or list item of a text, checked against a source.

    Attributes:
        span: The claim.
        label: ``supported``, ``contradicted`` or ``unsupported``.
        support: From 0 to 1, how likely the source is to support all of it.
        evidence: The sentences of the source that bear on it most, the best first.
        conflicts: For a contradicted claim, where it (``a``) and its best evidence (``b``) differ.
        missing: Its numbers, dates, codes and names that are nowhere in the source.
        passages: For each sentence of the evidence, which text of the source it is in, from 0.
    """

    span: Span
    label: str
    support: float
    evidence: list[Span]
    conflicts: list[Conflict]
    missing: list[Span]
    passages: list[int]


@dataclass(frozen=True)
class Verification(Result):
    """How well a source supports a text. ``print`` lays it out, and Jupyter shows it as a page.

    Attributes:
        support: The mean of the claims' support, or 0 if there is no claim.
        claims: In the text's order.
        skipped: The greetings, headings and questions, which were not checked.
        reverse: With ``both=True``, the source's claims checked against the text.
    """

    support: float
    claims: list[Claim]
    skipped: list[Span]
    reverse: "Verification | None" = None

    def to_html(self) -> str:
        """One page that has no script and loads nothing."""
        return verification_html("verification_page.html", self)

    def _repr_html_(self) -> str:
        return verification_html("verification.html", self)

    def __str__(self) -> str:
        return verification_text(self)


def _span(texts: Texts, place: Place) -> Span:
    text = texts[place.origin][:]
    start, end = text.start_char + place.start, text.start_char + place.end
    return text.doc.char_span(start, end, alignment_mode="expand") or text


def _claim(texts: Texts, sources: Texts, finding: Finding) -> Claim:
    scale = shipped_scale()
    label = scale.label(finding.signals)
    conflicts = finding.conflicts if label == CONTRADICTED else []
    return Claim(
        span=_span(texts, finding.claim),
        label=label,
        support=scale.support(finding.signals),
        evidence=[_span(sources, place) for place in finding.evidence],
        conflicts=[Conflict(kind, _span(texts, a), _span(sources, b)) for kind, a, b in conflicts],
        missing=[_span(texts, place) for place in finding.missing],
        passages=[place.origin for place in finding.evidence],
    )


def to_verification(
    texts: Texts, sources: Texts, found: Findings, reverse: Findings | None = None
) -> Verification:
    claims = [_claim(texts, sources, finding) for finding in found.claims]
    return Verification(
        support=round(fmean([claim.support for claim in claims] or [0]), 6),
        claims=claims,
        skipped=[_span(texts, place) for place in found.skipped],
        reverse=None if reverse is None else to_verification(sources, texts, reverse),
    )
