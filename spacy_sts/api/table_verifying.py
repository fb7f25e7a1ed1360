"""The columns that ``verify`` adds to a table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Span

from spacy_sts.api.batches import CheckedPair
from spacy_sts.api.table_scoring import DECIMALS, Cells
from spacy_sts.api.verifying import MOST_CASES
from spacy_sts.pipeline.components import sts_of
from spacy_sts.verify.report import ShownAnswer
from spacy_sts.verify.results import Verification, to_verification
from spacy_sts.verify.support import CONTRADICTED, UNSUPPORTED, Decider
from spacy_sts.verify.verifier import check_case

_LISTED = CONTRADICTED, UNSUPPORTED


def _joined(spans: Iterable[Span]) -> str:
    return " | ".join(" ".join(span.text.split()) for span in spans)


@dataclass
class VerifiedColumns:
    """A pair's label is its question. With ``shown``, a ``ShownAnswer`` follows the named cells."""

    nlp: Language
    both: bool
    claims: bool
    min_support: float | None = None
    shown: bool = False
    batch_size: int | None = MOST_CASES

    def __post_init__(self) -> None:
        self._decide = Decider(sts_of(self.nlp).sts_model, self.min_support)

    @property
    def names(self) -> list[str]:
        own = ["support", *_LISTED, *["claims"] * self.claims]
        ways = ["", *["reverse_"] * self.both]
        return [
            *(f"sts_{way}{name}" for way in ways for name in own),
            "sts_faithful",
            "sts_doubtful",
        ]

    def __call__(self, batch: Sequence[CheckedPair]) -> list[Cells]:
        verify, rows = sts_of(self.nlp).verifier, list[Cells]()
        for pair in batch:
            texts, found, reverse = verify(check_case(*pair), both=self.both)
            result = to_verification(self._decide, texts[:1], texts[1:], found, reverse)
            doubtful = _joined(span for claim in result.claims for span in claim.doubtful)
            shown = [ShownAnswer.of(result)] if self.shown else []
            rows.append([*self._cells(result), round(result.faithful, DECIMALS), doubtful, *shown])
        return rows

    def _cells(self, result: Verification) -> Iterator[object]:
        yield round(result.support, DECIMALS)
        for label in _LISTED:
            yield _joined(claim.span for claim in result.claims if claim.label == label)
        if self.claims:
            yield [claim.to_dict() for claim in result.claims]
        if result.reverse:
            yield from self._cells(result.reverse)
