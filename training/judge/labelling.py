"""Pairs that the larger teachers label."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy
import torch
from tqdm import tqdm

from spacy_sts.judge.pieces import WINDOW, Splitter, join
from spacy_sts.support.arrays import unit
from spacy_sts.support.runtime import OnnxModel
from training.data import splits
from training.data.corpus import PARSING_TEACHER
from training.data.teachers import LARGE_PAIR_TEACHER, SENTENCE_TEACHERS, Teacher
from training.judge import texts
from training.judge.export import to_onnx
from training.judge.near_copies import Pair, near_copies, neighbours
from training.judge.network import pretrained
from training.judge.vocabulary import hub_pieces

ENTAILMENT_TEACHER = "cross-encoder/nli-deberta-v3-base"

# How many texts of each sort get a near copy, and how many get a neighbour among how many.
_NEAR_COPIES = {
    "requests": 550, "titles": 350, "questions": 150, "web": 350, "sentences": 700, "examples": 700,
}  # fmt: skip
_NEIGHBOURS = {"requests": (550, 4000), "titles": (550, 8000), "sentences": (1500, 14_000)}
_SCORED_WITH_ENTAILMENT = 1100
_SHORT_PAIR = 170


class EntailmentTeacher:
    def __init__(self, sample: Sequence[Pair], name: str = ENTAILMENT_TEACHER) -> None:
        network, vectors = pretrained(name)
        self._split, self._vectors = Splitter(*hub_pieces(name)), vectors.numpy()
        inputs = [map(torch.from_numpy, self._inputs(*pair).values()) for pair in sample]
        batches = [(rows, marks, marks >= 0) for rows, marks in inputs]
        self._model = OnnxModel(to_onnx(network, batches))

    def _inputs(self, a: str, b: str) -> dict[str, Any]:
        ids, marks = join(self._split(a), self._split(b))
        return {"vectors": self._vectors[ids[None, :WINDOW]], "marks": marks[None, :WINDOW]}

    def chances(self, a: str, b: str) -> list[float]:
        logits = torch.from_numpy(self._model.run(self._inputs(a, b))[0, 2:5])
        chances: list[float] = logits.softmax(0).double().round(decimals=3).tolist()
        return chances

    def label(self, pairs: Sequence[Pair]) -> list[Any]:
        """Each pair with the chances of contradiction, entailment and neutral, forth and back."""
        return [(a, b, self.chances(a, b), self.chances(b, a)) for a, b in tqdm(pairs)]


@cache
def _entailment_teacher(data: Path) -> EntailmentTeacher:
    return EntailmentTeacher([row[:2] for row in splits.training_rows(data)[::50]])


def _near_copies(data: Path, work: Path) -> list[Any]:
    rng, sources = Random(0), texts.sources(data)
    chosen = [t for name, n in _NEAR_COPIES.items() for t in sources[name][:n]]
    rng.shuffle(chosen)
    pairs = near_copies(list(spacy.load(PARSING_TEACHER, disable=["ner"]).pipe(chosen)), rng)
    return _entailment_teacher(data).label(pairs)


def _neighbours(data: Path, work: Path) -> list[Any]:
    rng, rows = Random(0), list[splits.Row]()
    for name, (count, among) in _NEIGHBOURS.items():
        pool = texts.sources(data)[name][:among]
        vectors = unit(Teacher(SENTENCE_TEACHERS[0], work).label(pool))
        rows += [(a, b, None) for a, b in neighbours(pool, vectors, count, rng)]
    pairs = [row[:2] for row in splits.without(rows, splits.training_rows(data))]
    logits = Teacher(LARGE_PAIR_TEACHER, work).label(pairs)[:, 0]
    scores = (5 / (1 + np.exp(-logits))).tolist()
    return [(a, b, round(score, 2)) for (a, b), score in zip(pairs, scores, strict=True)]


def _scored(data: Path, work: Path) -> list[Any]:
    """Between these scores, people's label does not say which text follows from which."""
    rows = splits.training_rows(data)
    pairs = [(a, b) for a, b, s in rows if 3 <= (s or 0) < 4.7 and len(a + b) < _SHORT_PAIR]
    Random(0).shuffle(pairs)
    return _entailment_teacher(data).label(pairs[:_SCORED_WITH_ENTAILMENT])


_MAKERS = {"near_copies": _near_copies, "scored": _scored, "neighbours": _neighbours}


def labelled(data: Path, work: Path, sort: str) -> list[Any]:
    """The rows of ``near_copies``, ``scored`` or ``neighbours``, which are kept on disk."""
    path = work / f"judge-{sort}.json"
    if not path.exists():
        path.write_text(json.dumps(_MAKERS[sort](data, work)))
    rows: list[Any] = json.loads(path.read_text())
    return rows
