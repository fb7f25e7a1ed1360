"""What an index keeps of a text: the parse and the encoder's vectors, which are slow to make.

A whole Analysis of 12 words takes 15 kB. Its record takes 0.3 kB, or 6 kB with an encoder, and the
rest is derived again when the text is compared.
"""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple, cast

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.arrays import quantise
from spacy_sts.encoders.protocol import Embedding
from spacy_sts.pipeline.lookup import sts_of
from spacy_sts.pipeline.processing import to_docs
from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.annotation import Annotation, read_annotation
from spacy_sts.text.checks import Text
from spacy_sts.text.passage import ENCODER, Passage

Vectors = NDArray[np.int8]

_HASHED_WIDTH = 256


class Records(NamedTuple):
    """One item a text."""

    packed: list[bytes]
    identities: list[int]
    vectors: Vectors


def identity_key(analysis: Analysis) -> int:
    """Equal for texts that score 5 by rule, and 0 for a blank one."""
    digest = hashlib.blake2b(analysis.identity.encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") if analysis.identity else 0


def _passages(analysis: Analysis) -> Sequence[Passage]:
    return (analysis.whole,) if analysis.whole else analysis.sentences or ()


def direction(analysis: Analysis) -> Vectors:
    """The sentence vector in 8 bits; for a model that has none, a bag of lemmas."""
    if analysis.vector.size:
        return quantise(analysis.vector)
    bag = np.zeros(_HASHED_WIDTH)
    for passage in _passages(analysis):
        table = passage.words.table
        np.add.at(bag, table["lemma"] % _HASHED_WIDTH, table["importance"])
    return quantise(bag)


def _pack(text: Doc | Span, analysis: Analysis) -> bytes:
    if analysis.whole:
        annotation = analysis.whole.annotation
    else:
        annotation = read_annotation(text if isinstance(text, Doc) else text.as_doc())
    encoded = [
        part.embeddings[ENCODER] for part in _passages(analysis) if ENCODER in part.embeddings
    ]
    arrays = [
        [each.sentence.astype("<f4").data, each.words.tobytes(), each.masses.astype("<f4").data]
        for each in encoded
    ]
    columns = [getattr(annotation, field.name) for field in fields(annotation)]
    packed: bytes = srsly.msgpack_dumps([columns, arrays])
    return packed


def make_records(nlp: Language, texts: Sequence[Text]) -> Records:
    docs = to_docs(nlp, texts)
    analyses = sts_of(nlp).extractor.analyser.analyse(docs)
    return Records(
        list(map(_pack, docs, analyses)),
        list(map(identity_key, analyses)),
        np.array(list(map(direction, analyses))),
    )


def _unpack(packed: bytes | memoryview) -> Any:
    return srsly.msgpack_loads(packed, use_list=False)


def annotation_of(packed: bytes | memoryview) -> Annotation:
    return Annotation(*_unpack(packed)[0])


def _embedding(sentence: bytes, words: bytes, masses: bytes) -> Embedding:
    vector = np.frombuffer(sentence, "<f4")
    weights = np.frombuffer(masses, "<f4")
    width = len(words) // len(weights) if len(weights) else len(vector)
    return Embedding(vector, np.frombuffer(words, np.int8).reshape(-1, width), weights)


def restore(analyser: Analyser, records: Sequence[bytes | memoryview]) -> list[Analysis]:
    """Analyses to compare, made without the parser or the encoder. Do not read their ``vector``."""
    unpacked = list(map(_unpack, records))
    without_encoder = copy.copy(analyser)
    without_encoder._encoder = None
    analyses = without_encoder._analyse_annotations([Annotation(*each[0]) for each in unpacked])
    for analysis, (_, arrays) in zip(analyses, unpacked, strict=True):
        for passage, stored in zip(_passages(analysis), arrays, strict=False):
            cast(dict[str, Embedding], passage.embeddings)[ENCODER] = _embedding(*stored)
    return analyses
