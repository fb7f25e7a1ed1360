"""Pairs of texts with their gold scores, and labels on other scales."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from spacy_sts.errors import InputError
from spacy_sts.support.storage import PathLike
from spacy_sts.tables import DEFAULT_ENCODING, PairRow, open_pairs, open_texts
from spacy_sts.tables.columns import Column
from spacy_sts.tables.rows import as_number, as_text, is_blank, line_error

Scale = tuple[float, float]
FIVE_POINT: Scale = (0, 5)

_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_TRUTH_VALUES = {"false": 0.0, "true": 1.0, "no": 0.0, "yes": 1.0}


class Pair(NamedTuple):
    """Two texts and their similarity from 0 to 5, or ``None`` if nobody has scored them."""

    a: str
    b: str
    gold: float | None = None


def check_scale(scale: Sequence[float]) -> Scale:
    """The lowest and highest label, once they are found to be such."""
    try:
        low, high = map(float, scale)
    except (TypeError, ValueError):
        low = high = math.nan
    if isinstance(scale, str) or not -math.inf < low < high < math.inf:
        raise InputError(f"A scale is its lowest and highest label, such as (1, 5), not {scale!r}.")
    return low, high


def to_five_point(
    label: object, scale: Sequence[float] = FIVE_POINT, *, where: str | None = None
) -> float | None:
    """Map a label from its scale onto 0-5; ``None`` or a blank text gives ``None``.

    Args:
        label: A number, or one as text. On the scale (0, 1), also true or false, yes or no.
        scale: The lowest and the highest label.
        where: What an error begins with, such as ``"Pair 7"``.
    """
    low, high = check_scale(scale)
    if is_blank(label):
        return None
    text = str(label).strip()
    number = as_number(text)
    if number is None and (low, high) == (0, 1):
        number = _TRUTH_VALUES.get(text.lower())
    if number is None and text.lower() in _TRUTH_VALUES:
        cause = "is not a number. For true and false, state scale=(0, 1), or --scale 0 1."
    elif number is None:
        cause = "is not a number. Correct it, or leave it empty if the pair has no score."
    elif _THOUSANDS.fullmatch(text) and low <= float(text.replace(",", "")) <= high:
        cause = "could have a decimal comma or a thousands comma. Write it without the comma."
    elif not low <= number <= high:
        cause = (
            f"is outside the scale {low:g} to {high:g}. Correct it, or state the labels' scale: "
            "scale=(low, high), or --scale."
        )
    else:
        return number if (low, high) == FIVE_POINT else (number - low) / (high - low) * 5
    raise InputError(f"{f'{where}: the' if where else 'The'} label {text[:40]!r} {cause}")


def read_pairs(
    path: PathLike,
    *,
    columns: Sequence[Column] | None = None,
    encoding: str = DEFAULT_ENCODING,
    scale: Sequence[float] = FIVE_POINT,
    header: bool | None = None,
    sheet: str | None = None,
    format: str | None = None,
) -> list[Pair]:
    """Read the pairs of a CSV, TSV, JSON, .xlsx or Parquet file, with gold scores from 0 to 5.

    Args:
        path: A file, or ``-`` for standard input. SemEval's ``STS.input.*`` takes its scores from
            the ``STS.gs.*`` beside it.
        columns: The two texts' columns and perhaps the gold score's, by name or by position from
            1. By default their usual names find them.
        encoding: The text encoding.
        scale: The lowest and the highest label, such as ``(0, 1)`` or ``(1, 5)``.
        header: Whether the table has a header, for when that cannot be told.
        sheet: The sheet to read, for when several have the columns.
        format: ``csv``, ``tsv``, ``json``, ``jsonl``, ``xlsx`` or ``parquet``, for when the file's
            name does not tell.
    """
    options = {"columns": columns, "encoding": encoding, "sheet": sheet, "format": format}
    return [pair for pair, _ in grouped_pairs(path, None, scale, header, **options)]


def grouped_pairs(
    path: PathLike, group: Column | None, scale: Sequence[float], header: bool | None, **given: Any
) -> Iterator[tuple[Pair, str]]:
    """Each pair with its cell of the ``group`` column. ``given`` goes to ``open_pairs``."""
    scale, gold_file = check_scale(scale), _semeval_gold_file(Path(path))
    if gold_file and header is None:
        header = False
    with open_pairs(path, header=header, labels=True, **given) as table:
        index = None if group is None else table.index_of(group, "--groups")
        rows, where = iter(table), table.where
        if gold_file and table.layout.extra is None:
            rows = _with_gold(list(rows), gold_file, given["encoding"])
            where = partial("{}, line {}".format, gold_file)
        for row in rows:
            gold = to_five_point(row.label, scale, where=where(row.line))
            key = as_text(row.row.cell(index)).strip()
            if index is not None and gold is not None and not key:
                raise InputError(f"{table.where(row.line)}: the group is empty. Fill it in.")
            yield Pair(row.a, row.b, gold), key


def _semeval_gold_file(path: Path) -> Path | None:
    if not path.name.startswith("STS.input."):
        return None
    gold_file = path.with_name(path.name.replace("STS.input.", "STS.gs.", 1))
    return gold_file if gold_file.is_file() else None


def _with_gold(rows: list[PairRow], path: Path, encoding: str) -> Iterator[PairRow]:
    """There may be fewer labels than pairs: the Turkish track scores its first half."""
    with open_texts(path, encoding=encoding, format="lines") as lines:
        labels = {row.line: row.cell(0) for *_, row in lines}
    if max(labels, default=0) > (last_line := rows[-1].line if rows else 0):
        raise line_error(str(path), max(labels), f"the pairs end at line {last_line}.")
    return (row._replace(label=labels.get(row.line)) for row in rows)
