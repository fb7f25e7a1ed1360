"""The columns that ``verify`` adds to a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy.language import Language

from spacy_sts.api.batches import CheckedPair
from spacy_sts.api.table_scoring import DECIMALS, Cells
from spacy_sts.api.verifying import MOST_CASES, BatchVerifier
from spacy_sts.pipeline.components import sts_of
from spacy_sts.verify.results import Verification
from spacy_sts.verify.support import CONTRADICTED, UNSUPPORTED, Decider
from spacy_sts.verify.verifier import Case

_LISTED = CONTRADICTED, UNSUPPORTED


@dataclass
class VerifiedColumns:
    nlp: Language
    both: bool
    claims: bool
    batch_size: int | None = MOST_CASES

    def __post_init__(self) -> None:
        self._verify = BatchVerifier(self.nlp, self.both)

    @property
    def names(self) -> list[str]:
        own = ["support", *_LISTED, *["claims"] * self.claims]
        return [f"sts_{way}{name}" for way in ["", *["reverse_"] * self.both] for name in own]

    def __call__(self, batch: Sequence[CheckedPair]) -> list[Cells]:
        results = self._verify([Case(a, (b,)) for a, b, _ in batch]).results(
            self.nlp.vocab, Decider(sts_of(self.nlp).sts_model)
        )
        return [list(self._cells(result)) for result in results]

    def _cells(self, result: Verification) -> Iterator[object]:
        yield round(result.support, DECIMALS)
        for label in _LISTED:
            own = [claim.span.text for claim in result.claims if claim.label == label]
            yield " | ".join(" ".join(text.split()) for text in own)
        if self.claims:
            yield [claim.to_dict() for claim in result.claims]
        if result.reverse:
            yield from self._cells(result.reverse)
