"""Keeping stray white space, PDF artefacts and decomposed accents from misleading the parser."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_sts.text.spacing import Piece, is_paragraph_break, is_tidy, read_pieces
from spacy_sts.text.visible import visible

_ANNOTATORS = ("tok2vec", "tagger", "morphologizer", "parser")


def _split_as_seen(doc: Doc, nlp: Language) -> None:
    """An invisible character keeps the tokenizer from splitting "didn't" or "end."."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            if (seen := visible(token.text)) == token.text or len(parts := nlp.make_doc(seen)) < 2:
                continue
            ends = list(accumulate(len(visible(character)) for character in token.text))
            cuts = [0, *(bisect_right(ends, part.idx) for part in parts[1:]), len(token)]
            if all(texts := [token.text[start:end] for start, end in pairwise(cuts)]):
                norms = [part.norm_ for part in parts]
                retokenizer.split(token, texts, [(token, 0)] * len(texts), {"NORM": norms})


def _pieces(doc: Doc, nlp: Language) -> list[Piece]:
    """The tokens to annotate again; none if the Doc's own will do."""
    texts = [token.text for token in doc]
    if is_tidy(texts) and unicodedata.is_normalized("NFC", "".join(texts)):
        return []
    _split_as_seen(doc, nlp)
    pieces = read_pieces([token.text for token in doc], doc.to_array("SPACY").tolist())
    pieces = [piece for piece in pieces if not piece.text.isspace()]
    # "Pre- and post-war" only looks like a broken word.
    return pieces if [unicodedata.normalize("NFC", p.text) for p in pieces] != texts else []


def _tidy_copy(doc: Doc, pieces: list[Piece]) -> Doc:
    copy = Doc(doc.vocab, [unicodedata.normalize("NFC", piece.text) for piece in pieces])
    for token, piece in zip(copy, pieces, strict=True):
        # The tokenizer sets some norms, as "not" for "n't".
        if piece.end == piece.start + 1:
            token.norm_ = unicodedata.normalize("NFC", visible(doc[piece.start].norm_))
        if token.i and is_paragraph_break(doc[piece.start - 1].text):
            token.is_sent_start = True
    return copy


def _copy_annotation(copy: Doc, doc: Doc, pieces: list[Piece]) -> None:
    """White space is labelled as in spaCy's own pipelines, and hangs on the token before it."""
    kept, lasts = np.array([(piece.start, piece.end - 1) for piece in pieces]).T
    for name, of_space in (("TAG", "_SP"), ("POS", "SPACE"), ("MORPH", "")):
        if doc.has_annotation(name):
            values = np.full(len(doc), doc.vocab.strings.add(of_space), dtype=np.uint64)
            values[kept] = values[lasts] = copy.to_array(name)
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
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            untidy = [(doc, pieces) for doc in batch if (pieces := _pieces(doc, self.nlp))]
            copies = (_tidy_copy(*each) for each in untidy)
            for name, component in self.nlp.pipeline:
                if name in _ANNOTATORS:
                    copies = component.pipe(copies)  # type: ignore[attr-defined]
            for copy, each in zip(copies, untidy, strict=True):
                _copy_annotation(copy, *each)
            yield from batch
