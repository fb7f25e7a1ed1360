"""What each round of training holds: the human-scored pairs again, and mostly fresh others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import nan
from pathlib import Path
from random import Random
from typing import TypeVar

import spacy
from spacy.language import Language

from spacy_sts.text.word_lists import STOP_WORDS
from training.data import splits
from training.data.corpus import PARSING_TEACHER
from training.data.generated import written_rows as probe_rows
from training.judge import premises, texts
from training.judge.contrasts import contrasts
from training.judge.examples import (
    CONTRADICTS,
    ENTAILS,
    FIRST_HELD_OUT,
    MADE_UP_WEIGHT,
    NEUTRAL,
    NOT_ENTAILED,
    PARAPHRASE_SCORE,
    Example,
    Inference,
    foil_score,
    related,
)
from training.judge.labelling import labelled
from training.judge.noise import noisy
from training.judge.written import claim_examples, rated_rows, triple_examples, written_rows

ROUNDS = 3
"""The main ones. One each of short texts, graded pairs and slight edits follows them."""
GRADED_ROUND, SLIGHT_ROUND, ALL_ROUNDS = range(ROUNDS + 1, ROUNDS + 4)
SLIGHT = "slight"

_Item = TypeVar("_Item")
_NOISY_SHARE = 0.13
_REPEATED_SHARE = 0.7
_SLIGHT_REPEATS, _BESIDE_SLIGHT = 3, 12_000
_PER_KIND = 90
"""Of each kind of contrast, this many that change the meaning and as many that keep it."""


def _turn(items: Sequence[_Item], count: int, number: int) -> list[_Item]:
    """This round's share. An item comes again only when all have come."""
    shuffled = Random(0).sample(items, len(items))
    return [shuffled[i % len(items)] for i in range(number * count, (number + 1) * count)]


def _inference(chances: Sequence[float]) -> Inference:
    contradiction, entailment, neutral = chances
    return Inference(entailment, (contradiction + 1e-3) / (contradiction + neutral + 2e-3))


def _graded(kind: str, a: str, b: str, score: float, weight: float = 1.0) -> Example:
    """The ends of the scale also say whether one text follows from the other."""
    inference = ENTAILS if score >= 4.7 else NOT_ENTAILED if score <= 2.4 else Inference()
    inference = NEUTRAL if score <= 1.4 else inference
    same = 1 if score >= 4.7 else 0 if score <= 3.4 else nan
    return Example(kind, a, b, score, weight, same, inference, inference)


def _scored(data: Path, work: Path, number: int) -> Iterator[Example]:
    taught = {
        (a, b): (_inference(forth), _inference(back))
        for a, b, forth, back in (labelled(data, work, "scored") if 0 < number <= ROUNDS else ())
    }
    rows = splits.training_rows(data)
    # The longest pairs cost most, and are in one round of two.
    rows = [row for i, row in enumerate(rows) if len(row[0] + row[1]) < 230 or (i + number) % 2]
    for a, b, score in rows:
        example = _graded("scored", a, b, score or 0)
        if inferences := taught.get((a, b)):
            forth, back = inferences
            same = min(forth.entails, back.entails) * (example.score > 3.4)
            example = example._replace(same=same, forth=forth, back=back)
        yield example


def _teacher_is_blind(a: str, b: str) -> bool:
    """It takes a changed function word, or swapped words, for no change."""
    changed = set(a.lower().split()) ^ set(b.lower().split())
    return not changed or not changed.isdisjoint(STOP_WORDS - {"a", "an", "the", "that"})


def _model_graded(a: str, b: str, score: float | None) -> Example:
    example = _graded("model_scored", a, b, score or 0, 0.8)
    return example._replace(same=0 if example.score < 3.4 else nan)


def _model_scored(data: Path, work: Path) -> list[Example]:
    return [_model_graded(*row) for row in labelled(data, work, "neighbours") + rated_rows(data)]


def _near_copies(data: Path, work: Path) -> Iterator[Example]:
    for a, b, *both in labelled(data, work, "near_copies"):
        forth, back = map(_inference, both)
        same, one_way = sorted([forth.entails, back.entails])
        if same < 0.3 or not _teacher_is_blind(a, b):
            score = same * PARAPHRASE_SCORE + (one_way - same) * 3.9 + (1 - one_way) * foil_score(a)
            yield Example("near_copy", a, b, score, MADE_UP_WEIGHT, same, forth, back)


def _public(data: Path, number: int) -> Iterator[Example]:
    paws = sorted(texts.paws_dev(data)[0], key=lambda row: len(row[0]))[:5700]
    for a, b, label in _turn(paws, 2100, number):
        inference = ENTAILS if label else Inference(0.05)
        yield Example("paws", a, b, 4.75 if label else 2.9, 0.7, label or 0, inference, inference)
    labels = {"entailment": ENTAILS, "contradiction": CONTRADICTS, "neutral": NEUTRAL}
    for row in _turn(texts.counterfactual(data, "train"), 600, number):
        yield Example("snli", row["sentence1"], row["sentence2"], forth=labels[row["gold_label"]])


def _contrasts(data: Path, nlp: Language, number: int, rng: Random) -> Iterator[Example]:
    chosen = [text for sort in texts.sources(data).values() for text in _turn(sort, 1100, number)]
    by_kind = defaultdict(list)
    for example in contrasts(list(nlp.pipe(chosen)), rng):
        by_kind[example.kind, example.same].append(example)
    for (kind, _), found in by_kind.items():
        yield from rng.sample(
            found, min(len(found), _PER_KIND * (4 if kind == "paraphrase" else 1))
        )
    for text in rng.sample(chosen, 300):
        yield related("typed", text, noisy(text, rng), "s")


def _written(data: Path, number: int, rng: Random) -> Iterator[Example]:
    triples = written_rows(data, "triples")
    for row in triples if number else _turn(triples, 2300, number):
        yield from triple_examples(row, rng)
    if number:
        for row in written_rows(data, "graded"):
            yield _graded("graded", row["a"], row["b"], float(row["score"]), 0.8)
    for a, b, score in probe_rows(data)[number % ROUNDS :: ROUNDS]:
        yield related("probe", a, b, "s" if (score or 0) > 4 else "c")
    claims = written_rows(data, "claims")
    for row in claims if number else _turn(claims, 200, number):
        yield from claim_examples(row)


def _claims(
    data: Path, nlp: Language, pairs: Iterable[Example], number: int, rng: Random
) -> Iterator[Example]:
    statements = [e for e in pairs if e.a.endswith(".") and e.forth.entails in (0, 1)]
    others = texts.sources(data)["web"]
    yield from (premises.padded(example, others, rng) for example in rng.sample(statements, 350))
    yield from _turn(list(premises.cited(data, nlp)), 220, number)
    yield from premises.excerpts(data, nlp, 150, rng)


def _main_round(data: Path, work: Path, number: int, rng: Random) -> list[Example]:
    """The first needs no teacher, so the teachers can label beside it."""
    nlp = spacy.load(PARSING_TEACHER)
    made = [*_written(data, number, rng), *_contrasts(data, nlp, number, rng)]
    if number:
        made += _near_copies(data, work)
        made += _model_scored(data, work) if number == ROUNDS - 1 else ()
    else:
        made = [example for example in made if not example.kind.startswith(FIRST_HELD_OUT)]
    return [*made, *_claims(data, nlp, made, number, rng), *_public(data, number)]


def _unrelated(pool: Sequence[tuple[str, str]], count: int, rng: Random) -> Iterator[Example]:
    """Texts of two kinds that share no word."""
    for (kind, a), (other, b) in (rng.sample(pool, 2) for _ in range(count)):
        if kind != other and set(a.lower().split()).isdisjoint(b.lower().split()):
            yield _graded("unrelated", a, b, 0.1, 0.7)


def _short_unrelated(data: Path, rng: Random) -> list[Example]:
    """Nearly all other short pairs are related, and the judge would take any two for such."""
    triples = written_rows(data, "triples")
    pool = [(row["kind"], row[name]) for row in triples for name in ("text", "paraphrase", "foil")]
    sentences = texts.sources(data)["examples"]
    pool += [(word, word) for text in sentences[:500] for word in text.split()[-1:]]
    made: list[Example] = []
    for words, count in ((2, 1500), (4, 1500), (8, 600)):
        made += _unrelated([each for each in pool if len(each[1].split()) <= words], count, rng)
    return made


def _short_round(data: Path, rng: Random) -> list[Example]:
    triples, made = written_rows(data, "triples"), _short_unrelated(data, rng)
    short = [row for row in triples if len(row["text"].split()) <= 3]
    made += [each for row in short + rng.sample(triples, 900) for each in triple_examples(row, rng)]
    claims = rng.sample(written_rows(data, "claims"), 60)
    made += [each for row in claims for each in claim_examples(row)]
    return made + rng.sample(list(_public(data, ROUNDS)), 350)


def _graded_round(data: Path, number: int, rng: Random) -> list[Example]:
    """Pairs whose shared words say little of their score, and enough of all else to keep it."""
    nlp = spacy.load(PARSING_TEACHER)
    made = [*_written(data, number, rng), *_contrasts(data, nlp, number, rng)]
    made += _claims(data, nlp, made, number, rng)
    made += [*_public(data, number), *_short_unrelated(data, rng)]
    made += [_model_graded(*row) for row in rated_rows(data)]
    wide = [
        _graded("graded", row["a"], row["b"], float(row["score"]), 0.8)
        for row in written_rows(data, "graded_wide")
    ]
    return rng.sample(made, round(_REPEATED_SHARE * len(made))) + 2 * wide


def _slight_round(data: Path, scored: list[Example], rng: Random) -> list[Example]:
    """Most earlier near copies differ in meaning, so the judge takes any small edit for a foil."""
    rows = written_rows(data, "slight") * _SLIGHT_REPEATS
    made = [each._replace(kind=SLIGHT) for row in rows for each in triple_examples(row, rng)]
    return made + rng.sample(scored + _graded_round(data, SLIGHT_ROUND, rng), _BESIDE_SLIGHT)


def round_examples(data: Path, work: Path, number: int) -> list[Example]:
    rng, scored = Random(number), list(_scored(data, work, number))
    if number < ROUNDS:
        made = _main_round(data, work, number, rng)
    elif number == ROUNDS:
        made = _short_round(data, rng)
        scored = rng.sample([each for each in scored if len(each.a + each.b) < 170], 3000)
    elif number == GRADED_ROUND:
        made = _graded_round(data, number, rng)
    else:
        made, scored = _slight_round(data, scored, rng), []
    banned = texts.held_out(data)
    made = [e for e in made if banned.isdisjoint(map(splits.text_key, (e.a, e.b)))]
    examples = scored + made
    splits.require_no_leak(data, [(e.a, e.b, None) for e in examples])
    for position, example in enumerate(examples):
        if example.kind not in ("claim", "snli") and rng.random() < 0.5:
            example = example.flipped()
        if rng.random() < _NOISY_SHARE:
            a, b = example.a, example.b
            a, b = (noisy(a, rng), b) if rng.random() < 0.5 else (a, noisy(b, rng))
            example = example._replace(a=a, b=b)
        examples[position] = example
    return examples
