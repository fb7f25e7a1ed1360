"""What each epoch of the judge's training holds: first the cheap, short pairs, then all kinds."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from spacy_sts.judge.learning.examples import ENTAILS, Example
from training.data import splits
from training.judge import edits, pairs, sourced, texts
from training.judge.claims import claim_examples, planted
from training.judge.noise import noisy
from training.judge.sourced import Sourced

EPOCHS = 2
_NOISY_SHARE = 0.13

_Row = TypeVar("_Row")


def _some(rows: Iterable[_Row], count: int, epoch: int) -> list[_Row]:
    """The first epoch takes them from one end, and the second from the other."""
    shuffled = list(rows)
    Random(0).shuffle(shuffled)
    return (shuffled[::-1] if epoch else shuffled)[:count]


def _first(data: Path, rng: Random) -> list[Example]:
    return [
        *pairs.scored(data),
        *pairs.paws(data),
        *pairs.triples(data, "triples", rng),
        *pairs.triples(data, "slight", rng),
        *pairs.graded(data, "graded"),
        *pairs.graded(data, "graded_wide"),
        *pairs.unrelated(data, rng),
        *_some(pairs.graded(data, "rated"), 4000, 0),
        *_some(pairs.counterfactual(data), 600, 0),
        *_some(edits.wiki_nli(data, "edit_premise-train"), 2000, 0),
    ]


def _written_claims(data: Path, rng: Random) -> list[Sourced]:
    rows = list(sourced.written(data))
    laid_out = [row for row in rows if row.kind != "passage"]
    sentences = [row for row in rows if ": " not in row.text]
    rows += (
        [sourced.framed(row, rng) for row in rng.sample(sentences, 1100)]
        + laid_out[::2]
        + laid_out[1::4]
    )
    true = [row for row in sentences if row.label == ENTAILS and len(row.text.split()) < 12]
    rows += [sourced.jumbled(row, rng) for row in rng.sample(true, 250)]
    replies = list(sourced.replies(data, rng))
    idle = [*sourced.idle(rng, [row.source for row in rows], [row.question for row in replies])]
    return rows + replies + idle + rng.sample(idle, 300)


def _claims(data: Path, rng: Random) -> list[Example]:
    """Of real answers, every claim that people marked twice, and about half of the others."""
    answered = claim_examples(sourced.ragtruth(data, "train"))
    wrong = [each for each in answered if each.wrong]
    public = [
        *_some(sourced.fool_me_twice(data, 1), 900, 0),
        *_some(sourced.factcheck(data), 500, 0),
        *_some(sourced.expertqa(data), 350, 0),
        *_some(sourced.begin(data), 500, 0),
        *_some(sourced.wice_spans(data), 300, 0),
        *_some(sourced.grading(data, "training"), 1100, 0),
    ]
    edited = [
        Example(
            "edit", e.a, e.b, forth=e.forth, source=e.a, wrong=() if e.forth == ENTAILS else None
        )
        for e in _some(pairs.triples(data, "triples", rng), 1800, 0)
    ]
    return [
        *wrong * 2,
        *_some((each for each in answered if not each.wrong), 3600, 0),
        *_some(planted(answered, rng), 500, 0),
        *claim_examples(public + _written_claims(data, rng)),
        *edited,
        *_some(edits.wiki_nli(data, "edit_premise-train"), 1800, 1),
        *_some(edits.wiki_nli(data, "paragraph-val"), 400, 0),
    ]


def _second(data: Path, rng: Random) -> list[Example]:
    return [
        *pairs.scored(data),
        *_some(pairs.paws(data), 5500, 1),
        *pairs.triples(data, "triples", rng),
        *_some(pairs.mistyped(data, rng), 1200, 1),
        *_some(pairs.triples(data, "slight", rng), 2400, 1),
        *pairs.triples(data, "reworded", rng),
        *pairs.neighbours(data) * 2,
        *_some(pairs.distinct_titles(data), 700, 1),
        *_some(pairs.graded(data, "graded_wide"), 2000, 1),
        *_some(pairs.graded(data, "rated"), 3000, 1),
        *_some(pairs.unrelated(data, rng), 1000, 1),
        *_claims(data, rng),
    ]


def _varied(example: Example, rng: Random) -> Example:
    """Either way round, and now and then as someone in a hurry types."""
    if example.source is not None or example.kind == "snli":
        return example
    if rng.random() < _NOISY_SHARE:
        a, b = example.a, example.b
        a, b = (noisy(a, rng), b) if rng.choice("ab") == "a" else (a, noisy(b, rng))
        example = example._replace(a=a, b=b)
    return example.flipped() if rng.random() < 0.5 else example


def _is_held_out(data: Path, example: Example) -> bool:
    """The human-scored sets share single sentences with their tests, and only pairs are barred."""
    keys = map(splits.text_key, (example.a, example.b))
    return example.kind != pairs.SCORED and not texts.held_out(data).isdisjoint(keys)


def require_no_leak(data: Path, examples: Sequence[Example]) -> None:
    splits.require_no_leak(data, [(each.a, each.b, None) for each in examples])
    if leaked := [each for each in examples if _is_held_out(data, each)]:
        raise ValueError(f"{len(leaked)} rows hold a test sentence, such as {leaked[0][1:3]}")


def epoch_rows(data: Path, epoch: int) -> list[Example]:
    rng = Random(epoch)
    rows = (_first, _second)[epoch](data, rng)
    varied = [_varied(each, rng) for each in rows if not _is_held_out(data, each)]
    return [each for each in varied if not _is_held_out(data, each)]
