"""The pairs of texts that teach the score, ``same`` and entailment."""

import csv
from collections.abc import Iterator
from math import nan
from pathlib import Path
from random import Random

from spacy_sts.judge.learning.examples import (
    CONTRADICTS,
    ENTAILS,
    NEUTRAL,
    NOT_ENTAILED,
    Example,
    Inference,
)
from training.data import splits
from training.judge import texts
from training.judge.noise import typo
from training.judge.written import public_rows, written_rows

SCORED = "scored"
LABELS = {"entailment": ENTAILS, "contradiction": CONTRADICTS, "neutral": NEUTRAL}
# By what the second text is to the first: contradictory, different, less, more or the same.
_RELATIONS = {
    "c": (CONTRADICTS, CONTRADICTS),
    "d": (Inference(0, 0.15), Inference(0, 0.15)),
    "l": (ENTAILS, NEUTRAL),
    "m": (NEUTRAL, ENTAILS),
    "s": (ENTAILS, ENTAILS),
}
_PARAPHRASE_SCORE = 4.85
_MODEL_WEIGHT = 0.7
"""Of a score that a model gave, against one that people gave."""
_NEIGHBOURS_ASIDE_ONE_IN = 4


def _graded(kind: str, a: str, b: str, score: float, weight: float = _MODEL_WEIGHT) -> Example:
    """The ends of the scale also say whether one text follows from the other."""
    inference = ENTAILS if score >= 4.7 else NOT_ENTAILED if score <= 2.4 else Inference()
    inference = NEUTRAL if score <= 1.4 else inference
    same = 1 if score >= 4.7 else 0 if score <= 3.4 else nan
    return Example(kind, a, b, score, weight, same, inference, inference)


def _related(kind: str, a: str, b: str, relation: str, score: float) -> Example:
    return Example(kind, a, b, score, _MODEL_WEIGHT, float(relation == "s"), *_RELATIONS[relation])


def scored(data: Path) -> list[Example]:
    return [_graded(SCORED, a, b, score or 0, 1) for a, b, score in splits.training_rows(data)]


def paws(data: Path) -> Iterator[Example]:
    for a, b, label in texts.paws_dev(data)[0]:
        inference = ENTAILS if label else Inference(0.05)
        yield Example("paws", a, b, 4.75 if label else 2.9, 0.7, label or 0, inference, inference)


def counterfactual(data: Path) -> Iterator[Example]:
    for row in texts.counterfactual(data, "train"):
        yield Example("snli", row["sentence1"], row["sentence2"], forth=LABELS[row["gold_label"]])


def graded(data: Path, name: str) -> list[Example]:
    rows = public_rows(data, name) if name == "rated" else written_rows(data, name)
    return [_graded(name, row["a"], row["b"], float(row["score"])) for row in rows]


def triples(data: Path, name: str, rng: Random, *, aside: bool = False) -> Iterator[Example]:
    """A foil also meets the paraphrase, so that shared words do not give the answer away."""
    for row in written_rows(data, name, aside=aside):
        yield _related(row["kind"], row["text"], row["paraphrase"], "s", _PARAPHRASE_SCORE)
        first = row["text" if rng.random() < 0.7 else "paraphrase"]
        yield _related(row["kind"], first, row["foil"], row["relation"], float(row["score"]))


def neighbours(data: Path, *, aside: bool = False) -> list[Example]:
    """Real titles and requests, each with its nearest: what a cache and ``dedup`` meet."""
    return [
        _related(row["kind"], row["a"], row["b"], row["relation"], float(row["score"]))
        for row in public_rows(data, "neighbours")
        if texts.is_aside(row["a"], _NEIGHBOURS_ASIDE_ONE_IN) == aside
    ]


def distinct_titles(data: Path, *, aside: bool = False) -> Iterator[Example]:
    """Titles of two things, side by side in sorted order. Every other table is aside."""
    for path in sorted(data.glob("names/train/*/left.csv"))[aside::2]:
        with path.open(encoding="utf-8", newline="") as file:
            names = sorted(row["title"] for row in csv.DictReader(file))
        for a, b in zip(names[::2], names[1::2], strict=False):
            if splits.text_key(a) != splits.text_key(b):
                yield Example("title", a, b, same=0)


def mistyped(data: Path, rng: Random) -> Iterator[Example]:
    """A text beside itself with a slip or two, and beside its foil with one."""
    for row in written_rows(data, "reworded"):
        slipped = typo(row["text"], rng)
        yield _related(
            "typed", row["text"], rng.choice([slipped, typo(slipped, rng)]), "s", _PARAPHRASE_SCORE
        )
        if rng.random() < 0.4:
            yield _related("typed", slipped, row["foil"], row["relation"], float(row["score"]))


def unrelated(data: Path, rng: Random) -> Iterator[Example]:
    """Nearly all other short pairs are related, and the judge would take any two for such."""
    rows = written_rows(data, "triples")
    pool = [(row["kind"], row[name]) for row in rows for name in ("text", "paraphrase", "foil")]
    pool += [(word, word) for row in rows[::10] for word in row["text"].split()[-1:]]
    for words, count in ((2, 900), (4, 900), (8, 400)):
        short = [each for each in pool if len(each[1].split()) <= words]
        for (kind, a), (other, b) in (rng.sample(short, 2) for _ in range(count)):
            if kind != other and set(a.lower().split()).isdisjoint(b.lower().split()):
                yield _graded("unrelated", a, b, 0.1)
