"""``--review``: the doubtful pairs, as a table to label and to train on."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from spacy_sts.api.table_scoring import DECIMALS
from spacy_sts.cli import output
from spacy_sts.errors import StorageError
from spacy_sts.index.review import Doubt, most_informative_first
from spacy_sts.tables import Output, write_table

_COLUMNS = "label", "a", "b", "reason", "chance", "decided", "a_id", "b_id", "decision", "evidence"


def add_review(parser: ArgumentParser) -> None:
    parser.add_argument("--review", metavar="FILE", help="write the doubtful pairs, to be labelled")


def _cells(doubt: Doubt) -> list[object]:
    numbers = {name: round(float(x), DECIMALS) for name, x in (doubt.evidence or {}).items()}
    found = round(doubt.chance, DECIMALS), "yes" if doubt.accepted else "no", doubt.a_id, doubt.b_id
    evidence = json.dumps(numbers) if numbers else None
    return [None, doubt.a, doubt.b, doubt.reason, *found, doubt.decision, evidence]


@contextmanager
def open_review(options: Namespace) -> Iterator[Callable[[Sequence[Doubt]], None]]:
    """Checks the path at once; the file appears when the block has succeeded."""
    if (path := options.review) is None:
        yield lambda _: None
        return
    if path == "-" or (options.output and Path(path).resolve() == Path(options.output).resolve()):
        options.misuse("--review needs a file of its own")
    if Path(path).exists():
        raise StorageError(f"{path} exists, and may hold labels. Give --review a new name.")
    with write_table(Output(path), None, _COLUMNS) as writer:
        yield lambda doubts: writer.write_new(map(_cells, most_informative_first(doubts)))


def tally(options: Namespace, rows: int, doubtful: int) -> str:
    """For the closing message."""
    where = f" (in {options.review})" if options.review else " (see --review)" * bool(doubtful)
    return f"{output.counted(rows - doubtful, 'row')} decided, {doubtful:,} doubtful{where}."
