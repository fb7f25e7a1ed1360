"""Semantic textual similarity for spaCy: a score from 0 to 5, and the reasons for it."""

import spacy_sts._startup
import spacy_sts.pipeline.factories
from spacy_sts.api.explaining import explain_pairs, judge_pairs
from spacy_sts.api.loading import load
from spacy_sts.api.scoring import evaluate, score_pairs
from spacy_sts.api.training import train
from spacy_sts.api.verifying import verify_pairs
from spacy_sts.errors import (
    InputError,
    InputTypeError,
    ModelError,
    PipelineError,
    StorageError,
    StsError,
    StsWarning,
)
from spacy_sts.explain.diff.results import Change, Diff
from spacy_sts.explain.phrase_alignment import Alignment, SpanPair
from spacy_sts.explain.results import Conflict, ExplainedPair, Explanation, Verdict
from spacy_sts.index import Deduplication, Duplicate, Index, KeptApart, Match
from spacy_sts.model.metrics import DecisionEvaluation, Evaluation, Validation
from spacy_sts.model.model import Model
from spacy_sts.tables.pairs import Pair, read_pairs
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.verify.results import Claim, Verification

spacy_sts._startup.finish()

__all__ = [
    "Alignment",
    "Change",
    "Claim",
    "Conflict",
    "DecisionEvaluation",
    "Deduplication",
    "Diff",
    "Duplicate",
    "Evaluation",
    "ExplainedPair",
    "Explanation",
    "Index",
    "InputError",
    "InputTypeError",
    "KeptApart",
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
    "Verdict",
    "Verification",
    "evaluate",
    "explain_pairs",
    "judge_pairs",
    "load",
    "read_pairs",
    "score_pairs",
    "train",
    "verify_pairs",
]
