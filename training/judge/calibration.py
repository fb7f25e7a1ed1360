"""Making ``same`` a probability, on pairs that the judge has not seen."""

from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_sts.judge.network import Judge, evidence_of_same
from spacy_sts.judge.passes import passes
from spacy_sts.support.arrays import Floats
from training.data import splits
from training.judge import texts
from training.judge.written import triple_examples, written_rows

# Between these two human scores, it is not known whether one text can stand for the other.
_DIFFERENT_SCORE, _SAME_SCORE = 3.6, 4.6
_UNRELATED_SCORE = 2
# These rows are about half the same. Of the close pairs in users' data, we assume a third are.
_WEIGHT_OF_OTHERS = 2


def aside_pairs(data: Path) -> list[splits.Row]:
    """Labelled 1 if they are the same, and else 0."""
    rng, rows = Random(0), texts.paws_dev(data)[1][:500]
    for row in written_rows(data, "triples", aside=True):
        rows += [(example.a, example.b, example.same) for example in triple_examples(row, rng)]
    for a, b, score in splits.dev_rows(data):
        if score and (_UNRELATED_SCORE <= score <= _DIFFERENT_SCORE or score >= _SAME_SCORE):
            rows.append((a, b, float(score >= _SAME_SCORE)))
    return rows


def calibrate(judge: Judge, data: Path) -> Floats:
    """The weights of ``evidence_of_same``."""
    rows = aside_pairs(data)
    windows = (next(judge.windows((min(a, b), max(a, b)))) for a, b, _ in rows)
    with passes(judge.logits, enumerate(windows)) as outputs:
        logits = outputs()
    evidence = [evidence_of_same(logits[number]) for number in range(len(rows))]
    learner = LogisticRegression(fit_intercept=False, class_weight={0: _WEIGHT_OF_OTHERS})
    fitted = learner.fit(evidence, [row[2] for row in rows])
    return np.asarray(fitted.coef_[0].round(4))
