"""What an index keeps of a text: the parse and the encoder's vectors, which are slow to make.

A whole Analysis of 12 words takes 15 kB. Its record takes 0.3 kB, or 6 kB with an encoder, and the
rest is derived again when the text is compared.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np
import srsly
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_sts.encoders.protocol import Embedding
from spacy_sts.pipeline.components import sts_of
from spacy_sts.text.analysis import Analyser, Analysis, direction
from spacy_sts.text.annotation import Annotation, read_annotation, tidied
from spacy_sts.text.checks import Text
from spacy_sts.text.passage import ENCODER
from spacy_sts.text.processing import to_docs

Vectors = NDArray[np.int8]


class Records(NamedTuple):
    """One item a text."""

    packed: list[bytes]
    identities: list[int]
    vectors: Vectors


def identity_key(analysis: Analysis) -> int:
    """Equal for texts that score 5 by rule, and 0 for a blank one."""
    digest = hashlib.blake2b(analysis.identity.encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") if analysis.identity else 0


def _pack(text: Doc | Span, analysis: Analysis) -> bytes:
    if analysis.whole:
        annotation = analysis.whole.annotation
    else:
        annotation = read_annotation(text if isinstance(text, Doc) else text.as_doc())
    encoded = [part.embeddings[ENCODER] for part in analysis.passages if ENCODER in part.embeddings]
    arrays = [
        [each.sentence.astype("<f4").data, each.words.tobytes(), each.masses.astype("<f4").data]
        for each in encoded
    ]
    columns = [getattr(annotation, field.name) for field in fields(annotation)]
    parts: list[object] = [columns, arrays]
    if text.text != annotation.text:
        parts.append([[token.text for token in text], [bool(token.whitespace_) for token in text]])
    packed: bytes = srsly.msgpack_dumps(parts)
    return packed


def make_records(nlp: Language, texts: Sequence[Text]) -> Records:
    docs = to_docs(nlp, texts)
    analyses = sts_of(nlp).extractor.analyser.analyse(docs)
    return Records(
        list(map(_pack, docs, analyses)),
        list(map(identity_key, analyses)),
        np.array([direction(each.vector, each.passages) for each in analyses]),
    )


def _unpack(packed: bytes | memoryview) -> Any:
    # Without a hook, srsly searches its registries on every call, at many times the cost of this.
    return srsly.msgpack.unpackb(packed, raw=False, use_list=False, object_pairs_hook=dict)


def doc_of(vocab: Vocab, packed: bytes | memoryview) -> Doc:
    """The tokens as written, which a record holds apart only if they differ from those read."""
    columns, _, *written = _unpack(packed)
    texts, spaces = written[0] if written else columns[:2]
    return Doc(vocab, list(texts), list(map(bool, spaces)))


def _embedding(sentence: bytes, words: bytes, masses: bytes) -> Embedding:
    vector = np.frombuffer(sentence, "<f4")
    weights = np.frombuffer(masses, "<f4")
    width = len(words) // len(weights) if len(weights) else len(vector)
    return Embedding(vector, np.frombuffer(words, np.int8).reshape(-1, width), weights)


def restore(analyser: Analyser, records: Sequence[bytes | memoryview]) -> list[Analysis]:
    """The analyses, made without running the parser or the encoder."""
    unpacked = list(map(_unpack, records))
    encoded = [_embedding(*each) for _, arrays, *_ in unpacked for each in arrays]
    stored = [Annotation(*parts[0]) for parts in unpacked]
    # Earlier releases kept invisible characters and broken words, whose vectors no longer fit.
    annotations = list(map(tidied, stored))
    analyses = analyser.analyse_annotations(annotations, encoded if annotations == stored else None)
    for analysis, (_, _, *written) in zip(analyses, unpacked, strict=True):
        tokens = zip(*written[0], strict=True) if written else ()
        analysis.spaced = "".join(text + " " * space for text, space in tokens)
    return analyses
