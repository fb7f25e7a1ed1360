"""A verification as Spans of the user's Docs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from spacy.tokens import Doc, Span

from spacy_sts.explain.results import Conflict
from spacy_sts.support.results import Result
from spacy_sts.verify.checking import Finding, Findings
from spacy_sts.verify.rendering import verification_html, verification_text
from spacy_sts.verify.sources import Place
from spacy_sts.verify.support import CONTRADICTED, SUPPORTED, Decider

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
        doubtful: Unless it is supported, the words that the source does not bear out.
    """

    span: Span
    label: str
    support: float
    evidence: list[Span]
    conflicts: list[Conflict]
    missing: list[Span]
    passages: list[int]
    doubtful: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Verification(Result):
    """How well a source supports a text. ``print`` lays it out, and Jupyter shows it as a page.

    Attributes:
        support: The mean of the claims' support, or 0 if there is no claim.
        claims: In the text's order.
        skipped: What claims nothing, such as greetings, headings and "I could not find that".
        reverse: With ``both=True``, the source's claims checked against the text.
        faithful: The chance that every claim is supported, which is 1 if there is none.
    """

    support: float
    claims: list[Claim]
    skipped: list[Span]
    reverse: "Verification | None" = None
    faithful: float = 1.0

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


def _claim(texts: Texts, sources: Texts, finding: Finding, support: float, label: str) -> Claim:
    conflicts = finding.conflicts if label == CONTRADICTED else []
    doubtful = [] if label == SUPPORTED else finding.doubtful or [finding.claim]
    return Claim(
        span=_span(texts, finding.claim),
        label=label,
        support=support,
        evidence=[_span(sources, place) for place in finding.evidence],
        conflicts=[Conflict(kind, _span(texts, a), _span(sources, b)) for kind, a, b in conflicts],
        missing=[_span(texts, place) for place in finding.missing],
        passages=[place.origin for place in finding.evidence],
        doubtful=[_span(texts, place) for place in doubtful],
    )


def to_verification(
    decide: Decider, texts: Texts, sources: Texts, found: Findings, reverse: Findings | None = None
) -> Verification:
    supports, labels, faithful = decide(found.claims)
    claims = list(map(partial(_claim, texts, sources), found.claims, supports, labels))
    return Verification(
        support=round(fmean([claim.support for claim in claims] or [0]), 6),
        claims=claims,
        skipped=[_span(texts, place) for place in found.skipped],
        reverse=None if reverse is None else to_verification(decide, sources, texts, reverse),
        faithful=faithful,
    )
