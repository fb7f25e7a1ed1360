"""What each epoch of the judge's training holds: first the cheap, short pairs, then all kinds."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from spacy_sts.judge.learning.examples import Example
from training.data import splits
from training.judge import edits, pairs, texts
from training.judge.noise import noisy

EPOCHS = 2
_NOISY_SHARE = 0.13


def _some(examples: Iterable[Example], count: int, epoch: int) -> list[Example]:
    """The first epoch takes them from one end, and the second from the other."""
    shuffled = list(examples)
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
    rows = _first(data, rng)
    varied = [_varied(each, rng) for each in rows if not _is_held_out(data, each)]
    return [each for each in varied if not _is_held_out(data, each)]
