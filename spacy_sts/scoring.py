"""Scoring and evaluating many pairs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from spacy.language import Language

from spacy_sts.arrays import Floats
from spacy_sts.batches import Pairs, analyse_pairs, batches, checked, gold_scores
from spacy_sts.errors import InputError
from spacy_sts.model.metrics import Evaluation, measure
from spacy_sts.model.model import score_analyses
from spacy_sts.pipeline.lookup import sts_of
from spacy_sts.pipeline.processing import TextAnalyser


def _score_batches(nlp: Language, pairs: Pairs) -> Iterator[Floats]:
    component = sts_of(nlp)
    analyse = TextAnalyser(nlp, component.extractor.analyser)
    for batch in batches(checked(pairs)):
        yield score_analyses(component.model, analyse_pairs(analyse, batch))


def score_pairs(nlp: Language, pairs: Pairs) -> NDArray[np.float64]:
    """The score of each pair, from 0 to 5."""
    return np.concatenate([np.zeros(0), *_score_batches(nlp, pairs)])


def evaluate(nlp: Language, pairs: Pairs) -> Evaluation:
    """Compare the scores with gold scores from 0 to 5. Pairs without one are skipped."""
    listed = list(checked(pairs))
    gold = gold_scores(listed)
    labelled = [pair for pair, score in zip(listed, gold, strict=True) if score is not None]
    if not labelled:
        raise InputError(f"None of the {len(listed)} pairs has a gold score to compare with.")
    labels = np.array([score for score in gold if score is not None])
    return measure(score_pairs(nlp, labelled), labels, skipped=len(listed) - len(labelled))
