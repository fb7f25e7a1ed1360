"""Keeping stray white space and decomposed accents from changing the bundled parser's output."""

import unicodedata
from collections.abc import Iterable, Iterator

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_sts.text.spacing import is_paragraph_break

_ANNOTATORS = ("tok2vec", "tagger", "morphologizer", "parser")


def _is_untidy(doc: Doc) -> bool:
    spaces = np.count_nonzero(doc.to_array("IS_SPACE"))
    return bool(spaces < len(doc) and (spaces or not unicodedata.is_normalized("NFC", doc.text)))


def _tidy_copy(doc: Doc) -> Doc:
    kept = [token for token in doc if not token.is_space]
    copy = Doc(doc.vocab, [unicodedata.normalize("NFC", token.text) for token in kept])
    for token, original in zip(copy, kept, strict=True):
        # The tokenizer sets some norms, as "not" for "n't".
        token.norm_ = unicodedata.normalize("NFC", original.norm_)
        if token.i and is_paragraph_break(doc[original.i - 1].text):
            token.is_sent_start = True
    return copy


def _copy_annotation(copy: Doc, doc: Doc) -> None:
    """White space is labelled as in spaCy's own pipelines, and hangs on the token before it."""
    kept = np.flatnonzero(doc.to_array("IS_SPACE") == 0)
    for name, of_space in (("TAG", "_SP"), ("POS", "SPACE"), ("MORPH", "")):
        if doc.has_annotation(name):
            values = np.full(len(doc), doc.vocab.strings.add(of_space), dtype=np.uint64)
            values[kept] = copy.to_array(name)
            doc.from_array([name], values)  # type: ignore[arg-type]
    if doc.has_annotation("DEP"):
        positions = np.arange(len(doc))
        heads = kept[(np.searchsorted(kept, positions) - 1).clip(0)]
        heads[kept] = kept[[token.head.i for token in copy]]
        deps = np.full(len(doc), doc.vocab.strings.add("dep"), dtype=np.uint64)
        deps[kept] = copy.to_array("DEP")
        table = np.column_stack([(heads - positions).astype(np.uint64), deps])
        doc.from_array(["HEAD", "DEP"], table)  # type: ignore[arg-type]


class SpacingComponent:
    """The parser reads white space as a word, so a Doc with any is annotated again without it."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    def _annotate(self, docs: list[Doc]) -> None:
        untidy = list(filter(_is_untidy, docs))
        copies = map(_tidy_copy, untidy)
        for name, component in self.nlp.pipeline:
            if name in _ANNOTATORS:
                copies = component.pipe(copies)  # type: ignore[attr-defined]
        for copy, doc in zip(copies, untidy, strict=True):
            _copy_annotation(copy, doc)
