"""The Analysis of a text: all that is computed once, whatever the text is compared with."""

import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from more_itertools import flatten, split_into
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from spacy_sts.encoders.protocol import ContextualEncoder, Embedding, Encoder, embed
from spacy_sts.encoders.sent2vec import Sent2Vec
from spacy_sts.errors import StsWarning
from spacy_sts.support.arrays import Floats, quantise, unit
from spacy_sts.text.annotation import Annotation, Range, read_annotation, signature
from spacy_sts.text.checks import check_length, require_english, require_tags
from spacy_sts.text.language import is_foreign, warn_of_language
from spacy_sts.text.passage import CDSSM, DSSM, ENCODER, MAX_WORDS, Passage
from spacy_sts.text.phrases import find_phrases
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.sentences import split_sentences
from spacy_sts.text.structure import read_structure
from spacy_sts.text.vowel_marks import without_marks
from spacy_sts.text.words import Words, read_words
from spacy_sts.values.units import with_case_marked

_MOST_CACHED_SPANS = 1000
_HASHED_WIDTH = 512

_Draft = tuple[int, Annotation, Words]


@dataclass(slots=True, eq=False)
class Analysis:
    """A cache, never a stored format."""

    annotation: Annotation
    text: str
    identity: str
    whole: Passage | None
    """The text as one passage, unless it is too long for that."""
    sentences: tuple[Passage, ...] | None
    """For a short text, ``None`` until ``Analyser.sentences`` is asked."""
    vector: NDArray[np.float32]
    foreign: bool = False
    """Whether an English model was given a text that is plainly in another language."""
    spaced: str = ""
    """The text as written, if it has white space that ``text`` lacks."""
    cut: dict[Range, list[Passage]] = field(default_factory=dict)
    """The passages that ``Analyser.passages_at`` has made."""

    @property
    def written(self) -> str:
        return self.spaced or self.text

    @property
    def passages(self) -> Sequence[Passage]:
        return (self.whole,) if self.whole else self.sentences or ()

    @property
    def has_content(self) -> bool:
        return any(map(str.isalnum, self.identity))


def sentence_vector(passage: Passage) -> NDArray[np.float32]:
    """The model's best vector, or an empty one if it has no encoder."""
    best = passage.embeddings.get(ENCODER) or passage.embeddings.get(DSSM)
    return best.sentence if best else np.zeros(0, dtype=np.float32)


def direction(vector: Floats, passages: Sequence[Passage]) -> NDArray[np.int8]:
    """The passages' vector in 8 bits; for a model that has none, a bag of their lemmas."""
    if not vector.size:
        vector = np.zeros(_HASHED_WIDTH)
        for table in (passage.words.table for passage in passages):
            np.add.at(vector, table["lemma"] % _HASHED_WIDTH, table["importance"])
    return quantise(vector)


def identity_of(text: str) -> str:
    """The text after NFC, case folding and collapsing white space, but with mW told from MW."""
    folded = unicodedata.normalize("NFD", with_case_marked(" ".join(text.split()))).casefold()
    return unicodedata.normalize("NFC", folded)


def _analysis(annotation: Annotation, passages: Sequence[Passage], *, long: bool) -> Analysis:
    identity = identity_of(text := annotation.text)
    foreign = passages[0].english and is_foreign(passages)
    if not long:
        return Analysis(
            annotation, text, identity, passages[0], None, sentence_vector(passages[0]), foreign
        )
    total = np.sum([sentence_vector(part) * len(part.words) for part in passages], axis=0)
    return Analysis(annotation, text, identity, None, tuple(passages), unit(total), foreign)


AnalysisPair = tuple[Analysis, Analysis]


def are_equal(pair: AnalysisPair) -> bool:
    """Whether the texts differ at most in case and spacing, and are not blank."""
    return bool(pair[0].identity) and pair[0].identity == pair[1].identity


def canonical(pair: AnalysisPair) -> AnalysisPair:
    """The one order in which a pair is scored, whichever way round it was given."""
    return pair if pair[0].text <= pair[1].text else (pair[1], pair[0])


class Analyser:
    """Analyses Docs and Spans, and remembers each result while its Doc lives unchanged."""

    def __init__(
        self,
        preprocessing: Preprocessing,
        *,
        english: bool,
        sent2vec: Sent2Vec | None,
        encoder: Encoder | ContextualEncoder | None,
    ) -> None:
        self.english = english
        self._preprocessing = preprocessing
        self.sent2vec = sent2vec
        self.encoder = encoder
        self._warned_of_parser = self._warned_of_language = False
        self._cache: WeakKeyDictionary[Doc, dict[Range | None, tuple[int, Analysis]]]
        self._cache = WeakKeyDictionary()

    def analyse(self, texts: Sequence[Doc | Span]) -> list[Analysis]:
        found: dict[tuple[Doc, Range | None], Analysis] = {}
        missing: dict[tuple[Doc, Range | None], tuple[int, Annotation]] = {}
        keys = [(t, None) if isinstance(t, Doc) else (t.doc, (t.start, t.end)) for t in texts]
        for doc, span in dict.fromkeys(keys):
            own = doc if span is None else _as_doc(doc[span[0] : span[1]])
            current, cached = signature(own), self._cache.get(doc, {}).get(span)
            if cached and cached[0] == current:
                found[doc, span] = cached[1]
            else:
                missing[doc, span] = current, self._read(own)
        fresh = self.analyse_annotations([annotation for _, annotation in missing.values()])
        for ((doc, span), (current, _)), analysis in zip(missing.items(), fresh, strict=True):
            text = doc if span is None else doc[span[0] : span[1]]
            if len(text) != len(analysis.annotation.texts):
                analysis.spaced = text.text
            cache = self._cache.setdefault(doc, {})
            if len(cache) > _MOST_CACHED_SPANS:
                cache.clear()
            cache[span] = current, analysis
            found[doc, span] = analysis
            if analysis.foreign and not self._warned_of_language:
                self._warned_of_language = True
                warn_of_language(analysis.text)
        return [found[key] for key in keys]

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """A row for each lower-case word, which is empty for a model that has none."""
        return self.sent2vec.word_vectors(words) if self.sent2vec else np.zeros((len(words), 0))

    def sentences(self, analysis: Analysis) -> tuple[Passage, ...]:
        """At least one passage. A short text's are made when first asked for."""
        if analysis.sentences is None and (whole := analysis.whole) is not None:
            drafts = self._sentence_drafts(whole.annotation, whole.words)
            analysis.sentences = tuple(self._passages(drafts)) if len(drafts) > 1 else (whole,)
        return analysis.sentences or ()

    def passages_at(self, analysis: Analysis, extents: Sequence[Range]) -> list[list[Passage]]:
        """For each run of tokens one passage, or several if it is too long for that.

        Most are sentences that the analysis has already.
        """
        annotation, cut = analysis.annotation, analysis.cut
        for passage in analysis.sentences or ():
            own = passage.start, passage.start + len(passage.annotation.texts)
            if passage.annotation.texts == annotation.texts[slice(*own)]:
                cut.setdefault(own, [passage])
        drafts: dict[Range, list[_Draft]] = {}
        for start, end in (extent for extent in extents if extent not in cut):
            whole = annotation.slice(start, end)
            parts = [*split_sentences(whole, self._words(whole), whole=True)] or [(0, whole)]
            drafts[start, end] = [(start + at, part, self._words(part)) for at, part in parts]
        made = self._passages(list(flatten(drafts.values())))
        cut.update(zip(drafts, split_into(made, map(len, drafts.values())), strict=True))
        return [cut[extent] for extent in extents]

    def _read(self, doc: Doc) -> Annotation:
        if len(doc):
            check_length(doc[-1].idx + len(doc[-1]))
        annotation = read_annotation(doc)
        if self.english:
            require_english(doc.lang_)
            require_tags(annotation)
            if annotation.tagged and not annotation.parsed and not self._warned_of_parser:
                self._warned_of_parser = True
                warnings.warn(
                    "The Doc has no dependency parse, so roles (who did what) are not compared. "
                    'Add a parser before "sts" to have them.',
                    StsWarning,
                    stacklevel=2,
                )
        return annotation

    def _words(self, annotation: Annotation) -> Words:
        return read_words(annotation, self._preprocessing, english=self.english)

    def _sentence_drafts(self, annotation: Annotation, words: Words) -> list[_Draft]:
        sentences = split_sentences(annotation, words)
        return [(start, sentence, self._words(sentence)) for start, sentence in sentences]

    def analyse_annotations(
        self, annotations: list[Annotation], encoded: list[Embedding] | None = None
    ) -> list[Analysis]:
        """``encoded`` holds each passage's embedding, which spares running the encoder."""
        drafts: list[_Draft] = []
        extents = []
        for annotation in annotations:
            words, first = self._words(annotation), len(drafts)
            long = len(words) > MAX_WORDS
            drafts += self._sentence_drafts(annotation, words) if long else [(0, annotation, words)]
            extents.append((annotation, first, len(drafts), long))
        passages = self._passages(drafts, encoded)
        return [_analysis(whole, passages[i:j], long=long) for whole, i, j, long in extents]

    def _passages(
        self, drafts: list[_Draft], encoded: list[Embedding] | None = None
    ) -> list[Passage]:
        embeddings: list[dict[str, Embedding]] = [{} for _ in drafts]
        if self.sent2vec is not None and drafts:
            lowers = [[word.lower for word in words.items] for _, _, words in drafts]
            for found, both in zip(embeddings, self.sent2vec.embed(lowers), strict=True):
                found[DSSM], found[CDSSM] = both
        if self.encoder is not None and drafts:
            plain = [without_marks(part.text, words.characters) for _, part, words in drafts]
            texts, ranges = [text for text, _ in plain], [ranges for _, ranges in plain]
            encoded = encoded or embed(self.encoder, texts, ranges)
            for found, embedding in zip(embeddings, encoded, strict=True):
                found[ENCODER] = embedding
        return [
            Passage(
                annotation,
                start,
                self.english,
                words,
                find_phrases(annotation),
                read_structure(annotation, words, english=self.english),
                found,
            )
            for (start, annotation, words), found in zip(drafts, embeddings, strict=True)
        ]


def _as_doc(span: Span) -> Doc:
    return span.as_doc() if len(span) else Doc(span.vocab)
