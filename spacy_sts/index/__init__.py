"""Search, linking and deduplication: shortlist by vector and spelling, then use the full model."""

from spacy_sts.index.index import Index
from spacy_sts.index.results import Deduplication, Duplicate, KeptApart, Match

__all__ = ["Deduplication", "Duplicate", "Index", "KeptApart", "Match"]
