"""The streaming reader and writer behind every command that takes or gives a table."""

from spacy_sts.tables.columns import Column
from spacy_sts.tables.reader import PairRow, PairTable, open_pairs, read_texts
from spacy_sts.tables.source import DEFAULT_ENCODING, FORMATS
from spacy_sts.tables.writer import write_table

__all__ = [
    "DEFAULT_ENCODING",
    "FORMATS",
    "Column",
    "PairRow",
    "PairTable",
    "open_pairs",
    "read_texts",
    "write_table",
]
