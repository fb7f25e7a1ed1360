"""Model-labelled pairs: training sentences paired anew, and scored by a cross-encoder."""

import json
from pathlib import Path

import numpy as np

from spacy_sts.support.arrays import unit
from training.data import corpus, splits
from training.data.teachers import PAIR_TEACHER, SENTENCE_TEACHERS, Teacher

LONGEST_SENTENCE = 24
NEIGHBOURS = 12


def _neighbour_pairs(sentences: list[str], work: Path) -> list[splits.Row]:
    """Each sentence with its two nearest neighbours, and now and then a more distant one."""
    vectors = unit(Teacher(SENTENCE_TEACHERS[0], work).label(sentences))
    rng = np.random.default_rng(0)
    rows: list[splits.Row] = []
    for start in range(0, len(sentences), 1000):
        cosines = vectors[start : start + 1000] @ vectors.T
        nearest = np.argpartition(-cosines, NEIGHBOURS)[:, :NEIGHBOURS]
        for sentence, row, near in zip(sentences[start:], cosines, nearest, strict=False):
            ranked = near[np.argsort(-row[near])][1:]
            chosen = [other for other in ranked[:3] if row[other] > 0.55]
            if rng.random() < 0.3:
                chosen.append(rng.choice(ranked))
            rows += [(sentence, sentences[other], None) for other in chosen]
    return rows


def teacher_scores(rows: list[splits.Row], work: Path) -> list[float]:
    logits = Teacher(PAIR_TEACHER, work).label([(a, b) for a, b, _ in rows])[:, 0]
    return [round(float(score), 3) for score in 5 / (1 + np.exp(-logits))]


def silver_rows(data: Path, work: Path) -> list[splits.Row]:
    """No row is a human-scored pair, and none holds a test or dev sentence."""
    path = work / "silver.json"
    if not path.exists():
        allowed = corpus.pair_sentences(data)
        short = [text for text in allowed if len(text.split()) <= LONGEST_SENTENCE]
        keys = set(map(splits.text_key, allowed))
        natural = [row for row in splits.unscored_rows(data) if splits.pair_key(row) <= keys]
        rows = splits.without(natural + _neighbour_pairs(short, work), splits.training_rows(data))
        scores = teacher_scores(rows, work)
        path.write_text(json.dumps([(a, b, s) for (a, b, _), s in zip(rows, scores, strict=True)]))
    return [(a, b, score) for a, b, score in json.loads(path.read_text())]
