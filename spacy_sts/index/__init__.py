"""Search and deduplication: shortlist by vector, then score with the full model."""

from spacy_sts.index.index import Index, Match

__all__ = ["Index", "Match"]
