"""Semantic textual similarity for spaCy: a score from 0 to 5, and the reasons for it."""
