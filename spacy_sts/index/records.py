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
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_sts.encoders.protocol import Embedding
from spacy_sts.index.sketches import sketch_vectors
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import Vectors
from spacy_sts.text.analysis import Analyser, Analysis, direction, identity_of
from spacy_sts.text.annotation import Annotation, read_annotation, tidied
from spacy_sts.text.checks import Text
from spacy_sts.text.passage import ENCODER
from spacy_sts.text.processing import to_docs
from spacy_sts.text.visible import visible

UNPARSED = b""


class Records(NamedTuple):
    """One item a text."""

    packed: list[bytes]
    vectors: Vectors


def identity_key(text: str) -> int:
    """Equal for texts that score 5 by rule, and 0 for a blank one."""
    identity = identity_of(visible(text))
    digest = hashlib.blake2b(identity.encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little") if identity else 0


def _parts(text: Doc | Span, analysis: Analysis) -> list[object]:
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
    return parts


def pack(texts: Sequence[Doc | Span], analyses: Sequence[Analysis]) -> list[bytes]:
    # Making a packer searches srsly's registries, at many times the cost of using it.
    return list(map(srsly.msgpack.Packer(use_bin_type=True).pack, map(_parts, texts, analyses)))


def needs_parse(analyser: Analyser) -> bool:
    """Whether a text's vector does. If not, a string is parsed only once it is compared."""
    return analyser.encoder is not None or analyser.sent2vec is None


def vectors_of(analyser: Analyser, texts: Sequence[str], analyses: Sequence[Analysis]) -> Vectors:
    if analyser.sent2vec and not needs_parse(analyser):
        return sketch_vectors(analyser.sent2vec, texts)
    return np.array([direction(each.vector, each.passages) for each in analyses])


def make_records(nlp: Language, texts: Sequence[Text]) -> Records:
    analyser = sts_of(nlp).extractor.analyser
    # The first is analysed in any case, so that an unfit pipeline or language shows at once.
    now = [i for i, t in enumerate(texts) if not i or needs_parse(analyser) or type(t) is not str]
    docs = to_docs(nlp, [texts[i] for i in now])
    analyses = analyser.analyse(docs)
    packed = dict(zip(now, pack(docs, analyses), strict=True))
    vectors = vectors_of(analyser, list(map(str, texts)), analyses)
    return Records([packed.get(i, UNPARSED) for i in range(len(texts))], vectors)


def _unpack(packed: bytes | memoryview) -> Any:
    # Without a hook, it would search them too.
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
