"""Scoring a table's rows as they stream past."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol, cast

from spacy.language import Language

from spacy_sts.api.batches import CheckedPair, batches
from spacy_sts.api.scoring import BatchScorer
from spacy_sts.explain.outlining import judge_and_outline, judge_texts
from spacy_sts.explain.results import Conflict, to_verdict
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.tables import PairRow, PairTable
from spacy_sts.text.processing import to_docs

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
        if batch and (self.verdict or self.conflicts or self.coverage):
            return list(self._judged(batch))
        return [[round(score, DECIMALS)] for score in self._score(batch).tolist()]

    def _judged(self, batch: Sequence[CheckedPair]) -> Iterator[Cells]:
        docs = to_docs(self.nlp, [text for pair in batch for text in pair[:2]])
        pairs = list(zip(docs[::2], docs[1::2], strict=True))
        model = sts_of(self.nlp).sts_model
        found = (
            judge_and_outline(model, pairs)
            if self.coverage
            else [(verdict, None) for verdict in judge_texts(model, pairs)]
        )
        for pair, (verdict, outline) in zip(pairs, found, strict=True):
            result = to_verdict(*pair, verdict)
            cells: list[object] = [round(result.score, DECIMALS)]
            if self.verdict:
                cells += result.label, round(result.same, DECIMALS)
            if self.conflicts:
                cells += describe_conflicts(result.conflicts), "; ".join(result.unchecked)
            if outline is not None:
                cells += round(outline.coverage_a, DECIMALS), round(outline.coverage_b, DECIMALS)
            yield cells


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
    waiting: deque[list[PairRow]] = deque()

    def texts() -> Iterator[list[CheckedPair]]:
        pairs = (CheckedPair(row.a, row.b, row) for row in table)
        for batch in batches(pairs, columns.batch_size):
            waiting.append([cast(PairRow, pair.label) for pair in batch])
            yield [
                CheckedPair(row.a, row.b, label(row))
                for row in waiting[-1]
                if not row.has_empty_text
            ]

    empty = [None] * len(columns.names)
    with closing(map_batches(columns, texts(), n_process=n_process, executor=executor)) as results:
        for cells in map(iter, results):
            for row in waiting.popleft():
                yield row, empty if row.has_empty_text else next(cells)
