"""A stretch of text short enough to be compared word by word."""

from collections.abc import Mapping
from dataclasses import dataclass

from spacy_sts.encoders.protocol import Embedding
from spacy_sts.text.annotation import Annotation, Range
from spacy_sts.text.structure import Structure
from spacy_sts.text.words import Words

MAX_WORDS = 80
"""A longer text is compared sentence by sentence, and a longer sentence is cut into parts."""

DSSM, CDSSM, ENCODER = "dssm", "cdssm", "encoder"


@dataclass(frozen=True, slots=True, eq=False)
class Passage:
    annotation: Annotation
    start: int
    """The position in the whole text of the first token."""
    english: bool
    words: Words
    phrases: tuple[Range, ...]
    """The token ranges of the phrase entities."""
    structure: Structure
    embeddings: Mapping[str, Embedding]
    """Those that the model has, of ``DSSM``, ``CDSSM`` and ``ENCODER``."""
