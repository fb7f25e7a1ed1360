"""The page for a table of answers: the share that is faithful, and the worst first."""

import heapq
from typing import NamedTuple

from spacy_sts.explain.rendering.page import render
from spacy_sts.verify.rendering import verification_html
from spacy_sts.verify.results import Verification
from spacy_sts.verify.support import SUPPORTED

_MOST_SHOWN = 1000
_OPENING = 160


class ShownAnswer(NamedTuple):
    """Unlike a Verification, it holds no Doc."""

    flagged: bool
    faithful: float
    opening: str
    cards: str
    """HTML, in which every text is escaped."""

    @classmethod
    def of(cls, result: Verification) -> "ShownAnswer":
        worst = min(result.claims, key=lambda claim: claim.support, default=None)
        flagged = worst is not None and worst.label != SUPPORTED
        spans = [worst.span] if worst else result.skipped
        opening = " ".join(span.text for span in spans)[:_OPENING]
        cards = verification_html("verification_cards.html", result)
        return cls(flagged, result.faithful, opening, cards)


class TableReport:
    """It keeps only the answers that it will show, however many there are."""

    def __init__(self) -> None:
        self._worst: list[tuple[bool, float, int, str, ShownAnswer]] = []
        self._rows = self._flagged = 0

    def add(self, place: str, answer: ShownAnswer) -> None:
        self._rows += 1
        self._flagged += answer.flagged
        keep = heapq.heappush if len(self._worst) < _MOST_SHOWN else heapq.heappushpop
        keep(self._worst, (answer.flagged, -answer.faithful, -self._rows, place, answer))

    def page(self, unchecked: int) -> str:
        answers = [entry[3:] for entry in sorted(self._worst, reverse=True)]
        counts = {"rows": self._rows, "flagged": self._flagged, "unchecked": unchecked}
        return render("verification_table.html", answers=answers, **counts)
