"""Scoring and evaluating many pairs."""

from collections.abc import Sequence, Sized
from concurrent.futures import Executor
from contextlib import closing
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from spacy_sts.api.batches import CheckedPair, Pairs, analyse_pairs, batches, checked, gold_scores
from spacy_sts.api.decision_scoring import check_precision, evaluate_decision
from spacy_sts.api.labels import Labels, as_rows
from spacy_sts.errors import InputError
from spacy_sts.model.metrics import Evaluation, measure
from spacy_sts.model.model import Model, open_model, score_analyses
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import Floats
from spacy_sts.support.parallel import map_batches
from spacy_sts.support.progress import progress_bar
from spacy_sts.support.storage import PathLike
from spacy_sts.tables.pairs import FIVE_POINT
from spacy_sts.text.processing import TextAnalyser

_AHEAD_OF_THE_JUDGE = 64
"""It reads so many pairs while the next are analysed."""


class BatchScorer:
    """Scores batch after batch, in any thread or process."""

    def __init__(self, nlp: Language) -> None:
        self._nlp = nlp
        self._model = sts_of(nlp).sts_model
        extractor = sts_of(nlp).extractor
        self._analyse = TextAnalyser(nlp, extractor.analyser)
        # An encoder keeps all cores busy itself, and needs many texts to find some of one length.
        self._at_a_time = (
            _AHEAD_OF_THE_JUDGE if extractor.judged and not extractor.encoder else None
        )

    def __call__(self, batch: Sequence[CheckedPair]) -> Floats:
        parts = (analyse_pairs(self._analyse, part) for part in batches(batch, self._at_a_time))
        return score_analyses(self._model, chain.from_iterable(parts))

    def __reduce__(self) -> tuple[Any, ...]:
        return BatchScorer, (self._nlp,)


def score_pairs(
    nlp: Language,
    pairs: Pairs,
    *,
    n_process: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> NDArray[np.float64]:
    """The score of each pair, from 0 to 5.

    Args:
        nlp: A pipeline with ``sts``.
        pairs: ``(a, b)`` or ``(a, b, gold)``. Docs and Spans are scored in this process.
        n_process: The number of local processes, or -1 for one a core.
        executor: A ``concurrent.futures`` executor to use instead, such as Dask's.
        progress: Whether to show a progress bar on standard error.
    """
    unlabelled = (CheckedPair(pair.a, pair.b) for pair in checked(pairs))
    work = BatchScorer(nlp), batches(unlabelled)
    total = len(pairs) if isinstance(pairs, Sized) else None
    scores: list[Floats] = [np.zeros(0)]
    with (
        closing(map_batches(*work, n_process=n_process, executor=executor)) as results,
        progress_bar("Scoring", "pairs", total, shown=progress) as advance,
    ):
        for batch in results:
            scores.append(batch)
            advance(len(batch))
    return np.concatenate(scores)


class Scored(NamedTuple):
    """The pairs that have a gold score, and how they fared."""

    pairs: list[CheckedPair]
    gold: Floats
    scores: Floats
    evaluation: Evaluation


def against_gold(nlp: Language, pairs: Pairs, scale: Sequence[float], **workers: Any) -> Scored:
    listed = list(checked(pairs))
    kept, gold = gold_scores(listed, scale)
    if not kept:
        raise InputError(f"None of the {len(listed)} pairs has a gold score to compare with.")
    labelled = [listed[position] for position in kept]
    scores = score_pairs(nlp, labelled, **workers)
    return Scored(labelled, gold, scores, measure(scores, gold, skipped=len(listed) - len(kept)))


def evaluate(
    nlp: Language,
    pairs: Pairs,
    *,
    n_process: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
    scale: Sequence[float] = FIVE_POINT,
    task: str | None = None,
    base: str | PathLike | Model | None = None,
    precision: float | None = None,
) -> Evaluation:
    """Compare the scores with gold scores. Pairs without one are skipped.

    ``scale`` is the lowest and the highest label. With ``(0, 1)``, they may be False and True.

    With a ``task``, the labels are yes or no, ``pairs`` may be a file's path, and the result is a
    ``DecisionEvaluation``: beside that of ``base``, and with the threshold for a ``precision``.
    """
    check_precision(precision, task)
    workers = {"n_process": n_process, "executor": executor, "progress": progress}
    if task is not None:
        labels, start = Labels.of(as_rows(pairs, task), scale), open_model(base) if base else None
        return evaluate_decision(nlp, task, labels, start, precision, **workers)
    if base is not None:
        raise InputError('A base is compared by a decision. Name its task, such as "same".')
    return against_gold(nlp, pairs, scale, **workers).evaluation
