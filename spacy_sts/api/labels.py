"""Users' yes-or-no labels, from a table or from Python."""

import os
import warnings
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from more_itertools import map_reduce

from spacy_sts.api.batches import Pairs, checked_with
from spacy_sts.errors import InputError, StsWarning
from spacy_sts.index.inputs import check_given
from spacy_sts.support.arrays import Floats
from spacy_sts.support.storage import PathLike
from spacy_sts.tables import PairTable, open_pairs
from spacy_sts.tables.names import PAIR_NAMES, QUESTION_NAMES, SOURCE_NAMES
from spacy_sts.tables.pairs import FIVE_POINT, to_five_point
from spacy_sts.tables.rows import as_number, as_text, is_blank
from spacy_sts.text.checks import check_text
from spacy_sts.verify.verifier import check_case

TASKS = SAME, LINK, VERIFY = "same", "link", "verify"
FEWEST_PAIRS = 10

_GIVEN_NAMES = {SAME: (), LINK: ("evidence",), VERIFY: QUESTION_NAMES}


class Row(NamedTuple):
    a: Any
    b: Any
    label: object = None
    given: Any = None
    """The question that an answer replies to, or the evidence of a reviewed link."""
    where: str = ""
    group: Hashable = None
    decision: str | None = None
    """The one that was in doubt, if the row is from a review."""

    @property
    def texts(self) -> tuple[str, str]:
        def shown(side: Any) -> str:
            parts = side.values() if isinstance(side, Mapping) else side
            return " ".join(map(str, parts if isinstance(side, Mapping | tuple) else [side]))

        return shown(self.a), shown(self.b)


class Rows(list[Row]):
    """They are checked already."""


def _decision_column(table: PairTable) -> int | None:
    """Only a file from ``--review`` has one."""
    columns = [table.further_column([name]) for name in ("decision", "decided", "evidence")]
    return None if None in columns else columns[0]


def read_rows(path: PathLike, task: str, group: str | None = None, **options: Any) -> Rows:
    usual, rows = SOURCE_NAMES if task == VERIFY else PAIR_NAMES, Rows()
    with open_pairs(path, labels=True, usual_names=usual, lists=task == VERIFY, **options) as table:
        grouping = None if group is None else table.index_of(group, "--groups")
        columns = table.further_column(_GIVEN_NAMES[task]), grouping, _decision_column(table)
        for a, b, label, row in table:
            given, key, decision = (as_text(row.cell(i)).strip() or None for i in columns)
            rows.append(Row(a, b, label, given, table.where(row.line), key, decision))
    return rows


def task_of_review(path: str, **options: Any) -> str | None:
    """A file from ``--review`` says what its labels teach."""
    if Path(path).is_file():
        with suppress(InputError), open_pairs(path, **options) as table:
            if (column := _decision_column(table)) is not None:
                return SAME if any(each.row.cell(column) == SAME for each in table) else LINK
    return None


def as_rows(pairs: Pairs | PathLike, task: str) -> Rows:
    def check(a: Any, b: Any, label: object = None) -> Row:
        side = check_given if task == LINK else check_text
        a, b = check_case(a, b)[:2] if task == VERIFY else (side(a), side(b))
        return Row(a, b, label)

    if task not in TASKS:
        raise InputError(f"There is no task {task!r}: choose from {', '.join(TASKS)}.")
    if isinstance(pairs, str | os.PathLike):
        return read_rows(pairs, task, check=check_text)
    if isinstance(pairs, Rows):
        return pairs
    listed = checked_with(check, pairs, SOURCE_NAMES if task == VERIFY else PAIR_NAMES)
    return Rows(row._replace(where=f"Pair {number}") for number, row in enumerate(listed, 1))


def _yes_or_no(row: Row, scale: Sequence[float]) -> float | None:
    try:
        if (gold := to_five_point(row.label, scale)) in (None, 0, 5):
            return gold and 1.0
    except InputError:
        pass
    raise InputError(
        f"{row.where}: the label {str(row.label)[:40]!r} is neither yes nor no. Write "
        f"{scale[1]:g} or {scale[0]:g}, or leave it empty."
    )


@dataclass(frozen=True)
class Labels:
    """The rows that have a label, which is 1 or 0, and their places among all that were given."""

    rows: list[Row]
    values: Floats
    positions: list[int]
    given: int

    @classmethod
    def of(cls, rows: Sequence[Row], scale: Sequence[float] = FIVE_POINT) -> "Labels":
        # read_pairs gives 5 for a yes.
        if tuple(scale) == FIVE_POINT and {as_number(row.label) for row in rows} - {None, 0} != {5}:
            scale = 0, 1
        values = np.array([_yes_or_no(row, scale) for row in rows], dtype=float)
        if np.isnan(values).all():
            raise InputError(
                f"None of the {len(rows)} rows has a label. Fill the label column with yes and no "
                "or, if it has another name, give that as the third of --columns."
            )
        everything = cls(list(rows), values, list(range(len(rows))), len(rows))
        return everything.only(np.flatnonzero(~np.isnan(values)).tolist())

    def only(self, kept: Sequence[int]) -> "Labels":
        rows, positions = [self.rows[i] for i in kept], [self.positions[i] for i in kept]
        return Labels(rows, self.values[kept], positions, self.given)

    @property
    def skipped(self) -> int:
        return self.given - len(self.rows)

    def _keys(self, task: str) -> list[Hashable]:
        ordered = ((*row.texts, row.given) for row in self.rows)
        return [own if task == VERIFY else frozenset(own[:2]) for own in ordered]

    def groups(self, task: str) -> list[Hashable]:
        """Without groups, a pair that is given twice still stays on one side of a split."""
        own = zip(self.rows, self._keys(task), strict=True)
        return [key if is_blank(row.group) else row.group for row, key in own]

    def to_learn_from(self, task: str) -> "Labels":
        keys = self._keys(task)
        found = map_reduce(range(len(keys)), keys.__getitem__)
        torn = {i for own in found.values() if np.ptp(self.values[own]) for i in own}
        if torn:
            warnings.warn(
                f"Left out {len(torn)} rows that give one pair both yes and no. The first is "
                f"{self.rows[min(torn)].where}.",
                StsWarning,
                stacklevel=4,
            )
        kept = self.only([i for i in range(len(keys)) if i not in torn])
        if len(kept.rows) < FEWEST_PAIRS:
            raise InputError(
                f"Too few labels to learn from: {len(kept.rows)}, and at least {FEWEST_PAIRS} are "
                "needed. A few hundred do best."
            )
        if not np.ptp(kept.values):
            raise InputError(
                f"Every label is {'yes' if kept.values[0] else 'no'}, and that teaches nothing. "
                "Label some rows of the other kind too."
            )
        return kept
