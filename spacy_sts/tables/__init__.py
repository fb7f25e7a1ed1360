"""The streaming reader and writer behind every command that takes or gives a table.

``open_pairs`` and ``open_texts`` give rows with all their cells, and ``write_table`` writes those
again with added columns; ``write_rows`` writes a new table. With ``keep_going``, a refused row
comes with empty texts, and the writer adds the column that says why.
"""

from spacy_sts.tables.reader import (
    PairRow,
    PairTable,
    RowError,
    Table,
    open_pairs,
    open_records,
    open_texts,
)
from spacy_sts.tables.source import DEFAULT_ENCODING, FORMATS
from spacy_sts.tables.writer import Output, TableWriter, write_rows, write_table

__all__ = [
    "DEFAULT_ENCODING",
    "FORMATS",
    "Output",
    "PairRow",
    "PairTable",
    "RowError",
    "Table",
    "TableWriter",
    "open_pairs",
    "open_records",
    "open_texts",
    "write_rows",
    "write_table",
]
