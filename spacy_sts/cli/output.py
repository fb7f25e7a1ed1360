"""Results go to standard output; everything else goes to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from spacy_sts.errors import StorageError
from spacy_sts.support.results import without_nan
from spacy_sts.support.storage import FolderFormat, check_writable, replacing_file
from spacy_sts.tables import Output, Table, TableWriter, write_rows

PROGRAM = "spacy-sts"


def shows_progress() -> bool:
    return sys.stderr.isatty()


def say(message: str) -> None:
    """One line, above any progress bar."""
    write = tqdm.write if shows_progress() else print
    write(f"{PROGRAM}: {' '.join(message.splitlines())}", file=sys.stderr)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_json(value: object) -> None:
    print(json.dumps(without_nan(value), indent=2))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_rows(Output(), header, rows)


def say_table_notes(table: Table, writer: TableWriter | None = None) -> None:
    """What a command that has read a table, and perhaps written it again, says at its end."""
    if writer and writer.renamed:
        say(f"warning: a column's name was taken, so the added ones are {', '.join(writer.added)}.")
    if table.refused:
        why = f"{writer.added[-1]} says why" if writer else f"the first is {table.first_refusal}"
        say(f"warning: went past {counted(table.refused, 'refused row')}; {why.rstrip('.')}.")


def warn_of_file_names(texts: Iterable[str], advice: str) -> None:
    # Unlike Path.is_file, this takes a text that is too long for a name.
    if name := next(filter(os.path.isfile, texts), None):
        say(f"warning: {name} is taken for a text. {advice}")


def refuse_to_replace(path: str | None, searched: str | None) -> None:
    """The output holds only some rows of the table that is searched."""
    files = [Path(each) for each in (path, searched) if each and Path(each).is_file()]
    if len(files) == 2 and files[0].samefile(files[1]):
        raise StorageError(f"Replacing {path} would lose its rows. Give the output another name.")


def check_destination(kind: FolderFormat, folder: str) -> None:
    """Refuse before the work what saving would refuse after it."""
    kind.check_replaceable(folder)
    check_writable(folder)


@contextmanager
def page_writer(path: str | None) -> Iterator[Callable[[str], object] | None]:
    """Checks the path at once; the file appears when the block has succeeded."""
    if path is None:
        yield None
        return
    with replacing_file(path) as scratch:
        # Taken for a flag, the option would get a data file as its value.
        if Path(path).exists() and Path(path).suffix.lower() not in (".html", ".htm"):
            raise StorageError(f"Will not replace {path} with a page. Give a name ending in .html.")
        yield lambda page: scratch.write_text(page, encoding="utf-8")
