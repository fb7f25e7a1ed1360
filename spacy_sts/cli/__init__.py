"""The ``spacy-sts`` command: arguments and printing only."""

from spacy_sts.cli.program import main

__all__ = ["main"]
