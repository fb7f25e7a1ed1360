"""An explanation as plain text."""

import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from spacy.tokens import Span

from spacy_sts.explain.rendering.wording import in_words, meaning

if TYPE_CHECKING:
    from spacy_sts.explain.results import Explanation

_WIDEST_COLUMN = 36
# A terminal would obey these, and not show them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def shown(span: Span) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], " ".join(span.text.split()))


def _width(text: str) -> int:
    visible = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in visible)


def _section(title: str, rows: Sequence[Sequence[str]]) -> list[str]:
    if not rows:
        return []
    widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    lines = ["", title]
    for row in rows:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        )
        lines.append("  " + "  ".join(cells).rstrip())
    return lines


def explanation_text(explanation: "Explanation") -> str:
    conflicts = [(c.kind, shown(c.a), "vs", shown(c.b)) for c in explanation.conflicts]
    pairs = [
        (shown(pair.a), in_words(pair.relation), shown(pair.b), f"{pair.score:.2f}")
        for pair in explanation.pairs
    ]
    lines = [
        f"{explanation.score:.2f} of 5: {meaning(explanation.score, explanation.verdict).lower()}",
        f"Verdict: {in_words(explanation.verdict)}",
        *_section("Conflicts", conflicts),
        *_section("Matched", pairs),
        *_section("Only in A", [[shown(span)] for span in explanation.unmatched_a]),
        *_section("Only in B", [[shown(span)] for span in explanation.unmatched_b]),
        "",
        f"Covered: {explanation.coverage_a:.0%} of A, {explanation.coverage_b:.0%} of B",
    ]
    if explanation.unchecked:
        lines.append(f"Not checked for conflicts of: {', '.join(explanation.unchecked)}")
    elif not conflicts:
        lines.append("No conflict found")
    return "\n".join(lines)
