"""The Docs of a batch, on their way back from wherever it was done."""

from typing import Any

from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab


class BatchTexts:
    def __init__(self, texts: list[Doc | Span] | DocBin) -> None:
        self._texts = texts

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickled Doc would drag the worker's whole Vocab along. Workers have no Spans.
        docs = [text for text in self._texts if isinstance(text, Doc)]  # type: ignore[union-attr]
        return BatchTexts, (DocBin(docs=docs, store_user_data=True),)

    def opened(self, vocab: Vocab) -> list[Doc | Span]:
        return list(self._texts.get_docs(vocab)) if isinstance(self._texts, DocBin) else self._texts
