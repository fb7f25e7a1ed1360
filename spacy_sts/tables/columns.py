"""Which row is the header, and which columns hold the texts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import product
from typing import NamedTuple, TypeVar

from more_itertools import map_reduce

from spacy_sts.errors import InputError
from spacy_sts.tables.names import name_key
from spacy_sts.tables.rows import Row, as_number, as_text, is_blank, line_error

Column = str | int
_Key = TypeVar("_Key")

_OPTION = "--columns"
_NAME_LIKE = re.compile(r"[\w#()./-]{0,30}[\w#)]( [\w#()/-]{1,30}){0,2}")
_STS_BENCHMARK_YEAR = re.compile(r"20\d\d(test|train)?")


class Clue(IntEnum):
    """How sure a layout is, which decides between separators and between sheets."""

    TEXTS = 1
    TEXTS_AND_NUMBERS = 2
    NAMES = 3


class Layout(NamedTuple):
    """``texts`` and ``extra``, the gold score or the id, are column indices."""

    header: Row | None
    width: int
    texts: tuple[int, ...]
    extra: int | None
    clue: Clue


class NoLayoutError(InputError):
    """The wanted columns are not in these rows; another separator or sheet may have them."""


@dataclass(frozen=True)
class Wanted:
    """The columns that a command needs: their usual names, and those that the user gave."""

    usual_texts: Sequence[tuple[str, ...]]
    usual_extra: Sequence[str]
    texts: Sequence[Column]
    extra: Column | None
    header: bool | None

    def __post_init__(self) -> None:
        for column in (*self.texts, self.extra):
            if isinstance(column, int) and column < 1:
                raise InputError(f"Columns are counted from 1, so there is no column {column}.")

    @property
    def count(self) -> int:
        return len(self.usual_texts[0])


def find_layout(head: Sequence[Row], wanted: Wanted, source: str) -> Layout:
    """The layout of a table, from its first rows that are not empty."""
    if not head:
        raise NoLayoutError(f"{source} is empty.")
    if wanted.header is not False and (header := _named_header(head, wanted)):
        return header_layout(header, wanted, source)
    # A title fills one cell, and is no guide to the columns.
    wide = [row for row in head if len(row.filled()) > 1]
    body = wide if wide and (wanted.count > 1 or 2 * len(wide) > len(head)) else head
    has_header = _starts_with_header(body) if wanted.header is None else wanted.header
    given = (*wanted.texts, wanted.extra)
    if has_header or any(isinstance(column, str) for column in given):
        return header_layout(body[0], wanted, source)
    if has_header is None:
        raise NoLayoutError(
            f"{source}, line {body[0].line}: cannot tell whether {_listed(body[0])} is a header. "
            "Say whether it is one (--header, --no-header), or name the columns (--columns)."
        )
    if wanted.header is None and body[0] is not head[0]:
        raise NoLayoutError(
            f"{source}, line {head[0].line}: with no header below it, {_listed(head[0])} could be "
            "a title or a row. Remove it, add a header, or keep it as a row (--no-header)."
        )
    return _headerless_layout(head, wanted, source)


def _only(
    header: Row, matches: Sequence[tuple[int, ...]], what: str, source: str, option: str = _OPTION
) -> tuple[int, ...]:
    if not matches:
        raise NoLayoutError(
            f"{source}, line {header.line}: found no {what} among {_listed(header)}. "
            f"Give the columns' names or positions ({option})."
        )
    if len(matches) > 1:
        choices = " or ".join(
            " and ".join(f"{as_text(header.cell(i))!r} (column {i + 1})" for i in match)
            for match in matches
        )
        cause = f"the {what} could be {choices}. Choose by name or position ({option})."
        raise line_error(source, header.line, cause)
    return matches[0]


def column_index(header: Row, column: Column, source: str, option: str = _OPTION) -> int:
    """The index of a column that the user named with ``option``."""
    matches = [(i,) for i in _indices(header, column)]
    return _only(header, matches, f"column {column!r}", source, option)[0]


def header_layout(header: Row, wanted: Wanted, source: str) -> Layout:
    """The layout under a known header."""
    if wanted.texts:
        texts = tuple(column_index(header, column, source) for column in wanted.texts)
    else:
        matches = usual_matches(header, wanted.usual_texts)
        if not matches and wanted.header and len(header.cells) == wanted.count:
            matches = [tuple(range(wanted.count))]
        texts = _only(
            header, matches, "text columns" if wanted.count > 1 else "text column", source
        )
    extra = None
    if wanted.extra is not None:
        extra = column_index(header, wanted.extra, source)
    elif others := further_matches(header, wanted.usual_extra, texts):
        [extra] = _only(header, others, f"{wanted.usual_extra[0]} column", source)
    return Layout(header, len(header.cells), texts, extra, Clue.NAMES)


def best_layouts(
    heads: Mapping[_Key, Sequence[Row]], wanted: Wanted, source: str
) -> dict[_Key, Layout]:
    """Of several readings of a file, those with the surest layout; else the first one's error."""
    layouts, errors = {}, []
    for key, head in heads.items():
        try:
            layouts[key] = find_layout(head, wanted, source)
        except NoLayoutError as error:
            errors.append(error)
    if not layouts:
        raise errors[0]
    best = max(layout.clue for layout in layouts.values())
    return {key: layout for key, layout in layouts.items() if layout.clue == best}


def _listed(row: Row) -> str:
    return ", ".join(repr(as_text(cell)[:40]) for cell in row.cells[:20])


def _indices(header: Row, column: Column) -> list[int]:
    if isinstance(column, int):
        return [column - 1] if 1 <= column <= len(header.cells) else []
    names = [as_text(cell) for cell in header.cells]
    exact = [i for i, name in enumerate(names) if name == column]
    return exact or [i for i, name in enumerate(names) if name_key(name) == name_key(column)]


def usual_matches(header: Row, usual: Sequence[tuple[str, ...]]) -> list[tuple[int, ...]]:
    keys = [name_key(as_text(cell)[:80]) for cell in header.cells]
    places = map_reduce(range(len(keys)), keys.__getitem__)
    return [match for names in usual for match in product(*(places.get(n, ()) for n in names))]


def further_matches(
    header: Row, usual: Sequence[str], texts: Sequence[int]
) -> list[tuple[int, ...]]:
    """The single columns that have one of these names, other than the texts'."""
    matches = usual_matches(header, [(name,) for name in usual])
    return [match for match in matches if match[0] not in texts]


def _named_header(head: Sequence[Row], wanted: Wanted) -> Row | None:
    """The first row that has the wanted names, unless rows of data come before it."""
    names = [column for column in wanted.texts if isinstance(column, str)]
    widest_data = 0
    for row in head:
        if names:
            found = all(_indices(row, name) for name in names)
        else:
            found = bool(usual_matches(row, wanted.usual_texts))
        if found and widest_data < max(len(row.filled()), 3):
            return row
        if _has_number(row):
            widest_data = max(widest_data, len(row.filled()))
    return None


def _has_number(row: Row) -> bool:
    return any(as_number(cell) is not None for cell in row.cells)


def _starts_with_header(rows: Sequence[Row]) -> bool | None:
    """``None`` for short words with no numbers beneath them, which could be names or texts."""
    first = rows[0]
    if _has_number(first) or not all(
        _NAME_LIKE.fullmatch(as_text(cell).strip()) for cell in first.filled()
    ):
        return False
    numeric = _numeric_columns(rows[1:])
    if not numeric:
        return None
    return any(not is_blank(first.cell(index)) for index in numeric)


def _numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Columns of mostly numbers, so that one bad label is reported as just that."""
    columns = []
    for index in range(max((len(row.cells) for row in rows), default=0)):
        cells = [row.cell(index) for row in rows if not is_blank(row.cell(index))]
        if cells and 2 * sum(as_number(cell) is not None for cell in cells) >= len(cells):
            columns.append(index)
    return columns


def _headerless_layout(head: Sequence[Row], wanted: Wanted, source: str) -> Layout:
    width = max(len(row.cells) for row in head)
    numeric = _numeric_columns(head)
    blank = [i for i in range(width) if all(is_blank(row.cell(i)) for row in head)]
    texts = tuple(i for i in range(width) if i not in numeric and i not in blank)
    if all(_is_sts_benchmark(row) for row in head):
        texts, numeric = (5, 6), [4]
    clue = Clue.TEXTS_AND_NUMBERS if numeric else Clue.TEXTS

    def refuse(cause: str) -> NoLayoutError:
        return NoLayoutError(f"{source}, line {head[0].line}: there is no header, and {cause}")

    if wanted.texts:
        texts = tuple(int(column) - 1 for column in wanted.texts)
    elif len(texts) != wanted.count:
        raise refuse(
            f"the number of text columns is {len(texts)}, not {wanted.count}. Add a header, give "
            "the columns' positions (--columns), or quote the texts that hold the separator."
        )
    scores = [index for index in numeric if index not in texts]
    extra = None
    if wanted.extra is not None:
        extra = int(wanted.extra) - 1
    elif wanted.count > 1 and wanted.usual_extra:
        if len(scores) > 1:
            positions = " or ".join(str(index + 1) for index in scores)
            raise refuse(f"the score could be column {positions}. Give all three (--columns).")
        # SemEval leaves most scores empty, so the first rows may have none.
        extra = next(iter(scores or [index for index in blank if index not in texts]), None)
    if (last := max(*texts, extra or 0)) >= width:
        raise refuse(f"no column {last + 1}: the first rows have {width}.")
    return Layout(None, width, texts, extra, clue)


def _is_sts_benchmark(row: Row) -> bool:
    """Genre, file, year, id, score and the two sentences; some rows add their sources."""
    return (
        len(row.cells) >= 7
        and as_text(row.cells[0]).startswith("main-")
        and _STS_BENCHMARK_YEAR.fullmatch(as_text(row.cells[2])) is not None
    )
