"""Explaining many pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_sts.api.batches import CheckedPair, Pairs, batches, checked
from spacy_sts.explain.outline import Outline
from spacy_sts.explain.outlining import score_and_outline
from spacy_sts.explain.results import Explanation, to_explanation
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.text.processing import to_docs


@dataclass
class _Explained:
    texts: list[Doc | Span] | DocBin
    """The first and the second text of each pair in turn."""
    found: list[tuple[float, Outline]]

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled Doc would drag the worker's whole Vocab along. Workers have no Spans.
        docs = [text for text in self.texts if isinstance(text, Doc)]  # type: ignore[union-attr]
        return _Explained, (DocBin(docs=docs, store_user_data=True), self.found)

    def explanations(self, vocab: Vocab) -> Iterator[Explanation]:
        texts = list(self.texts.get_docs(vocab)) if isinstance(self.texts, DocBin) else self.texts
        for a, b, (score, outline) in zip(texts[::2], texts[1::2], self.found, strict=True):
            yield to_explanation(a, b, score, outline)


def _explain_batch(nlp: Language, batch: Sequence[CheckedPair]) -> _Explained:
    texts = to_docs(nlp, [text for pair in batch for text in pair[:2]])
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    return _Explained(texts, score_and_outline(sts_of(nlp).sts_model, pairs))


def explain_pairs(nlp: Language, pairs: Pairs, *, n_process: int = 1) -> list[Explanation]:
    """The explanation of each pair's score, on ``n_process`` processes (-1 for one a core)."""
    sts_of(nlp)
    results = map_batches(
        partial(_explain_batch, nlp), batches(checked(pairs)), n_process=n_process
    )
    return [explanation for result in results for explanation in result.explanations(nlp.vocab)]
