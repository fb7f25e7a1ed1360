"""From users' texts and sources to findings, with each source analysed once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.model.model import Model, extractor_of
from spacy_sts.support.locks import new_lock
from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.annotation import read_annotation
from spacy_sts.text.checks import MAX_CHARACTERS, Text, characters, check_text
from spacy_sts.text.processing import TextAnalyser, to_docs, weight
from spacy_sts.verify.checking import Checker, Findings
from spacy_sts.verify.evidence import Source
from spacy_sts.verify.sources import ReadSource

_REMEMBERED_CHARACTERS = 2 * MAX_CHARACTERS
_LONGEST_QUESTION = 400


class Case(NamedTuple):
    text: Text
    source: tuple[Text, ...]
    question: str = ""

    @property
    def size(self) -> int:
        return sum(map(characters, (self.text, *self.source)))


class Checked(NamedTuple):
    texts: list[Doc | Span]
    """The text, and then those of its source."""
    found: Findings
    reverse: Findings | None


class _Read(NamedTuple):
    source: ReadSource
    parsed: dict[str, Doc | Span]
    """Of those texts that were given as strings."""
    weight: int


def check_case(text: object, source: Any, question: object = None) -> Case:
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
    asked = "" if question is None else check_text(question)
    # The judge reads a question with the reply, and what is asked stands at its end.
    asked = (asked if isinstance(asked, str) else asked.text)[-_LONGEST_QUESTION:]
    return Case(check_text(text), tuple(passages), asked)


class Verifier:
    """Checks case after case, in any thread or process."""

    def __init__(self, nlp: Language, model: Model) -> None:
        self._nlp, self._checker, extractor = nlp, Checker(model), extractor_of(model)
        self._analyser = extractor.analyser
        self._plain = Analyser(extractor.preprocessing, english=True, sent2vec=None, encoder=None)
        self._analyse = TextAnalyser(nlp, self._analyser)
        split, vectors = self._checker.judge.split, self._analyser.word_vectors
        self._index = lambda statements: Source(statements, split, vectors)
        self._recent = LRUCache[object, _Read](_REMEMBERED_CHARACTERS, lambda r: r.weight)
        self._lock = new_lock()

    def _analysis(self, text: Text, doc: Doc | Span) -> Analysis:
        """Of a whole text only the values and names are read, so a string gets no vectors."""
        if not (isinstance(text, str) and isinstance(doc, Doc)):
            return self._analyser.analyse([doc])[0]
        # Results keep their Docs alive, and this is most of a Doc's memory.
        doc.tensor = np.zeros((0,), dtype=np.float32)
        return self._plain.analyse_annotations([read_annotation(doc)])[0]

    def _read(self, texts: Sequence[Text]) -> tuple[list[Doc | Span], ReadSource]:
        docs = to_docs(self._nlp, texts)
        analyses = list(map(self._analysis, texts, docs))
        return docs, ReadSource([doc.text for doc in docs], analyses, self._analyse, self._index)

    def _remembered(self, texts: Sequence[Text]) -> tuple[list[Doc | Span], ReadSource]:
        """A Doc is known by its Analysis, so that one that has changed is read anew."""
        analyse = self._analyser.analyse
        key = tuple(text if isinstance(text, str) else analyse([text])[0] for text in texts)
        with self._lock:
            known = self._recent.get(key)
        if known:
            given = [known.parsed.get(t, t) if isinstance(t, str) else t for t in texts]
            return to_docs(self._nlp, given), known.source
        docs, source = self._read(texts)
        # A Doc that is made in a memory zone must not be touched after it.
        in_zone = self._nlp.vocab.in_memory_zone  # type: ignore[attr-defined]
        kept = () if in_zone else zip(texts, docs, strict=True)
        parsed = {text: doc for text, doc in kept if isinstance(text, str)}
        size = min(sum(map(weight, source.texts)) + 1, _REMEMBERED_CHARACTERS)
        with self._lock:
            self._recent[key] = _Read(source, parsed, size)
        return docs, source

    def __call__(self, case: Case, *, both: bool) -> Checked:
        (own, text), (docs, source) = self._read([case.text]), self._remembered(case.source)
        found = self._checker.check(text, source, case.question)
        return Checked([*own, *docs], found, self._checker.check(source, text) if both else None)
