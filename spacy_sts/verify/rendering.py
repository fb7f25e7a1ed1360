"""A verification as HTML and as plain text."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spacy_sts.explain.rendering.page import render
from spacy_sts.explain.rendering.terminal import shown
from spacy_sts.verify.support import LABELS

if TYPE_CHECKING:
    from spacy_sts.verify.results import Verification

_TITLES = "The text, checked against the source", "The source, checked against the text"
_INDENT = " " * 6


def _tally(verification: "Verification") -> str:
    counts = Counter(claim.label for claim in verification.claims)
    return ", ".join(f"{counts[each]} {each}" for each in LABELS if counts[each]) or "no claims"


def _directions(verification: "Verification") -> list[tuple[str, "Verification"]]:
    if verification.reverse is None:
        return [("", verification)]
    return list(zip(_TITLES, (verification, verification.reverse), strict=True))


def verification_html(template: str, verification: "Verification") -> str:
    return render(template, directions=_directions(verification), tally=_tally)


def _lines(verification: "Verification") -> Iterator[str]:
    figures = f"Faithful {verification.faithful:.2f}, mean support {verification.support:.2f}"
    yield f"{figures}: {_tally(verification)}"
    for claim in verification.claims:
        yield f"\n{claim.support:.2f}  {claim.label}: {shown(claim.span)}"
        if claim.doubtful:
            yield f"{_INDENT}doubtful: {'; '.join(map(shown, claim.doubtful))}"
        for conflict in claim.conflicts:
            yield f"{_INDENT}{conflict.kind}: {shown(conflict.a)} vs {shown(conflict.b)}"
        if claim.missing:
            yield f"{_INDENT}not found: {'; '.join(map(shown, claim.missing))}"
        yield from (f"{_INDENT}> {shown(span)}" for span in claim.evidence)
    if verification.skipped:
        yield "\nNot claims"
        yield from (f"{_INDENT}{shown(span)}" for span in verification.skipped)


def verification_text(verification: "Verification") -> str:
    parts = ("\n".join([title, *_lines(each)]) for title, each in _directions(verification))
    return "\n\n".join(part.lstrip() for part in parts)
