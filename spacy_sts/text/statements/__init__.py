"""The one reader of statements with their context, for verdicts, verification and diff alike.

It reads the characters of a text and no parse, so every pipeline cuts a text in the same places.
"""

from spacy_sts.text.statements.context import with_context
from spacy_sts.text.statements.lines import read_lines
from spacy_sts.text.statements.records import read_json
from spacy_sts.text.statements.statement import Statement


def read_statements(text: str) -> list[Statement]:
    """In the text's order. Every letter and digit that is not markup is in one."""
    return read_json(text) or with_context(list(read_lines(text)))
