"""Semantic textual similarity for spaCy: a score from 0 to 5, and the reasons for it."""

import spacy_sts._startup
import spacy_sts.pipeline.factories  # noqa: F401
from spacy_sts.alignment.explanation.results import Conflict, ExplainedPair, Explanation
from spacy_sts.alignment.results import Alignment, SpanPair
from spacy_sts.errors import (
    InputError,
    InputTypeError,
    ModelError,
    PipelineError,
    StorageError,
    StsError,
    StsWarning,
)
from spacy_sts.explaining import explain_pairs
from spacy_sts.index import Index, Match
from spacy_sts.loading import load
from spacy_sts.model.metrics import Evaluation, Validation
from spacy_sts.model.model import Model
from spacy_sts.pairs import Pair, read_pairs
from spacy_sts.scoring import evaluate, score_pairs
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.training import train

__all__ = [
    "Alignment",
    "Conflict",
    "Evaluation",
    "ExplainedPair",
    "Explanation",
    "Index",
    "InputError",
    "InputTypeError",
    "Match",
    "Model",
    "ModelError",
    "Pair",
    "PipelineError",
    "Preprocessing",
    "SpanPair",
    "StorageError",
    "StsError",
    "StsWarning",
    "Validation",
    "evaluate",
    "explain_pairs",
    "load",
    "read_pairs",
    "score_pairs",
    "train",
]
