"""Scoring a table's rows as they stream past."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol

from spacy.language import Language

from spacy_sts.api.batches import CheckedPair, batches
from spacy_sts.api.explaining import examine_pairs, judge_pairs
from spacy_sts.api.scoring import BatchScorer
from spacy_sts.explain.outlining import judge_and_outline
from spacy_sts.explain.results import Conflict, Verdict, to_verdict
from spacy_sts.support.parallel import map_batches
from spacy_sts.tables import PairRow, PairTable

DECIMALS = 4

Cells = Sequence[object]


def describe_conflicts(conflicts: Sequence[Conflict]) -> str:
    return "; ".join(f"{each.kind}: {each.a.text} / {each.b.text}" for each in conflicts)


class Columns(Protocol):
    """Computes the added cells of a batch of pairs, whose size it may limit."""

    batch_size: int | None

    @property
    def names(self) -> list[str]: ...

    def __call__(self, batch: Sequence[CheckedPair]) -> list[Cells]: ...


@dataclass
class AddedColumns:
    """The ``Columns`` of ``score``."""

    nlp: Language
    conflicts: bool
    coverage: bool
    verdict: bool = False
    batch_size: int | None = None

    def __post_init__(self) -> None:
        self._score = BatchScorer(self.nlp)

    @property
    def names(self) -> list[str]:
        return [
            "sts_score",
            *(("sts_verdict", "sts_same") if self.verdict else ()),
            *(("sts_conflicts", "sts_unchecked") if self.conflicts else ()),
            *(("sts_coverage_a", "sts_coverage_b") if self.coverage else ()),
        ]

    def __call__(self, batch: Sequence[CheckedPair]) -> list[Cells]:
        if self.coverage:
            examined = examine_pairs(self.nlp, judge_and_outline, batch)
            return [
                self._cells(to_verdict(a, b, verdict), outline.coverage_a, outline.coverage_b)
                for a, b, (verdict, outline) in examined
            ]
        if self.verdict or self.conflicts:
            return list(map(self._cells, judge_pairs(self.nlp, batch)))
        return [[round(score, DECIMALS)] for score in self._score(batch).tolist()]

    def _cells(self, result: Verdict, *coverages: float) -> Cells:
        cells: list[object] = [round(result.score, DECIMALS)]
        if self.verdict:
            cells += result.label, round(result.same, DECIMALS)
        if self.conflicts:
            cells += describe_conflicts(result.conflicts), "; ".join(result.unchecked)
        return [*cells, *(round(share, DECIMALS) for share in coverages)]


def score_rows(
    table: PairTable,
    columns: Columns,
    *,
    n_process: int,
    executor: Executor | None,
    label: Callable[[PairRow], object] = lambda _: None,
) -> Generator[tuple[PairRow, Cells], None, None]:
    """Every row in order, with its added cells. They are empty if one of its texts is.

    ``label`` gives what else of a row the columns need.
    """
    waiting: deque[Sequence[PairRow]] = deque()

    def texts() -> Iterator[list[CheckedPair]]:
        for rows in batches(table, columns.batch_size):
            waiting.append(rows)
            yield [CheckedPair(row.a, row.b, label(row)) for row in rows if not row.has_empty_text]

    empty = [None] * len(columns.names)
    with closing(map_batches(columns, texts(), n_process=n_process, executor=executor)) as results:
        for cells in map(iter, results):
            for row in waiting.popleft():
                yield row, empty if row.has_empty_text else next(cells)
