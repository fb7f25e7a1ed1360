"""From users' texts and sources to findings, with each source analysed once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.support.locks import new_lock
from spacy_sts.text.analysis import Analysis
from spacy_sts.text.checks import MAX_CHARACTERS, Text, characters, check_text
from spacy_sts.text.processing import to_docs, weight
from spacy_sts.verify.checking import Checker, Findings
from spacy_sts.verify.evidence import Source

Case = tuple[Text, ...]
"""A text, and then the texts of its source."""

_REMEMBERED_CHARACTERS = 2 * MAX_CHARACTERS


class Checked(NamedTuple):
    texts: list[Doc | Span]
    """Of the case."""
    found: Findings
    reverse: Findings | None


def check_case(text: object, source: Any) -> Case:
    if getattr(source, "ndim", 1) > 1:  # Iterating over a DataFrame gives its columns' names.
        raise InputTypeError(f"Give one column of the {type(source).__name__}, not all of it.")
    is_list = isinstance(source, Iterable) and not isinstance(source, Text | bytes | Mapping)
    passages = list(map(check_text, source if is_list else [source]))
    strings = [each for each in passages if isinstance(each, str)]
    if (size := sum(map(characters, strings))) > MAX_CHARACTERS:
        raise InputError(
            f"The texts of a source have {size:,} characters together, and the limit is "
            f"{MAX_CHARACTERS:,}. Give only those that bear on the text."
        )
    return check_text(text), *passages


class Verifier:
    """Checks case after case, in any thread or process."""

    def __init__(self, nlp: Language, extractor: FeatureExtractor, *, both: bool) -> None:
        self._checker = Checker(nlp, extractor)
        self._nlp, self._analyser, self._both = nlp, extractor.analyser, both
        self._recent = LRUCache[Text, tuple[int, Doc | Span, Analysis]](
            _REMEMBERED_CHARACTERS, lambda entry: entry[0]
        )
        self._lock = new_lock()

    def _read(self, texts: Sequence[Text]) -> tuple[list[Doc | Span], list[Analysis]]:
        with self._lock:
            found = {text: self._recent[text][1:] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in found]
        docs = to_docs(self._nlp, new)
        for text, doc, analysis in zip(new, docs, self._analyser.analyse(docs), strict=True):
            found[text] = doc, analysis
            if isinstance(text, str) and isinstance(doc, Doc):
                # Results keep their Docs alive, and these two are most of a Doc's memory.
                self._analyser.forget(doc)
                doc.tensor = np.zeros((0,), dtype=np.float32)
                with self._lock:
                    self._recent[text] = weight(text), doc, analysis
        return [found[text][0] for text in texts], [found[text][1] for text in texts]

    def __call__(self, case: Case) -> Checked:
        docs, analyses = self._read(case)
        text, source = Source(docs[:1], analyses[:1]), Source(docs[1:], analyses[1:])
        reverse = self._checker.check(source.statements, text) if self._both else None
        return Checked(docs, self._checker.check(text.statements, source), reverse)
