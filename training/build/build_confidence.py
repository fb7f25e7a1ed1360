"""Fit the three ``confidence`` decisions, and give their figures on tables that were left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from spacy_sts.compare.decision import Decision, as_evidence, decision_file
from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import OF_DUPLICATES, OF_RECORDS, OF_TEXTS, Catalogue
from spacy_sts.index.evidence import SIGNS
from spacy_sts.model.decision_fitting import fit_decision
from spacy_sts.support.arrays import LEARNED, Floats
from training.data import lookalikes, matching
from training.data.matching import Task
from training.markdown import markdown_table
from training.options import parse_options

_QUERIES_A_TABLE = 400
_BEST = 3
"""Of a query's candidates, by their lead. The rest would teach nothing."""
_FOLDS = 2
_OF_A_RELATIVE = "keyless_name", "unproven_keys", "unnamed"
_WORDED = "another word"
_UNLIKE = {OF_RECORDS: _WORDED, OF_DUPLICATES: "Amazon-Google"}
"""Two shops word one product freely. Within one table, another word makes another product."""


class Lesson(NamedTuple):
    kind: str
    fold: int
    """All that is made of one table, or of one half of the people, is in one fold."""
    task: Task


class Case(NamedTuple):
    kind: str
    fold: int
    query: tuple[int, int]
    evidence: dict[str, float]
    right: bool


def _sample(task: Task, count: int, rng: Random) -> Task:
    chosen = rng.sample(range(len(task.queries)), min(count, len(task.queries)))
    queries, right = [task.queries[i] for i in chosen], [task.right[i] for i in chosen]
    return task._replace(queries=queries, right=right)


def _small(task: Task, rng: Random) -> Task:
    """A short table, in which the queries' partners have few siblings, or none."""
    task, order = _sample(task, 6, rng), np.argsort(list(map(matching.joined, task.texts)))
    partners, places = sorted(set().union(*task.right)), np.argsort(order)
    beside = [int(order[places[i] - rng.randint(1, 2)]) for i in partners]
    others = rng.sample(range(len(task.texts)), rng.choice([0, 5, 40]))
    return matching.only(task, sorted({*partners, *beside, *others}))


def _draws(kind: str, fold: int, task: Task, count: int, rng: Random) -> Iterator[Lesson]:
    task = _sample(task, count, rng)
    yield Lesson(kind, fold, matching.with_absent_partners(task))
    for _ in range(len(task.queries) // 40):
        yield Lesson(
            f"{kind}, short tables", fold, matching.with_absent_partners(_small(task, rng))
        )


def text_lessons(data: Path, rng: Random) -> Iterator[Lesson]:
    for fold, task in enumerate(matching.names(data, "train").values()):
        yield from _draws("names", fold, task, _QUERIES_A_TABLE, rng)
        chosen = rng.sample(range(len(task.texts)), 80)
        typed = [lookalikes.shortened(task.texts[i], rng) for i in chosen]
        yield from _draws(
            "shortened", fold, Task(task.texts, typed, [{i} for i in chosen], []), 80, rng
        )
    for fold, name in enumerate(matching.PRODUCT_SETS):
        for title_only in (True, True, False):
            task = matching.records(data, name, "train", "valid", title_only=title_only)
            texts, queries = (list(map(matching.joined, own)) for own in task[:2])
            yield from _draws(name, fold, task._replace(texts=texts, queries=queries), 800, rng)
        task = matching.records(data, name, "train", "valid", title_only=True)
        for _ in range(60):
            short = _small(task, rng)
            sisters = list(
                filter(None, (lookalikes.sister(each, rng) for each in short.queries[:3]))
            )
            queries, right = short.queries[3:] + sisters, short.right[3:] + [set()] * len(sisters)
            yield Lesson("sister codes", fold, short._replace(queries=queries, right=right))


def _owned(data: Path, rng: Random) -> Iterator[tuple[str, int, lookalikes.Owned]]:
    people, owners = matching.people(data, "dataset1")
    for fold in range(_FOLDS):
        half = [i for i, owner in enumerate(owners) if int(owner) % _FOLDS == fold]
        # The other files have several copies of a person, any two of which differ twice as much.
        for _ in range(5):
            own = rng.sample(half, len(half))
            copies = [lookalikes.copy(people[i], rng, people, rng.randint(0, 2)) for i in own]
            yield "febrl", fold, (copies, [owners[i] for i in own])
        for _ in range(20):
            drawn = {owners[i] for i in rng.sample(half, rng.choice([20, 40, 100]))}
            own = [i for i in half if owners[i] in drawn]
            made = lookalikes.households([people[i] for i in own], [owners[i] for i in own], rng)
            yield "households", fold, made
        products = matching.records(data, matching.PRODUCT_SETS[fold], "train", title_only=False)
        for kind in ["sizes"] * 20 + [_WORDED] * 24:
            chosen = rng.sample(products.texts, rng.choice([4, 30]))
            yield kind, fold, lookalikes.variants(chosen, rng, worded=kind == _WORDED)


def record_lessons(data: Path, rng: Random) -> Iterator[Lesson]:
    for kind, fold, (rows, owners) in _owned(data, rng):
        yield Lesson(
            kind, fold, matching.by_owner(rows[::2], owners[::2], rows[1::2], owners[1::2])
        )
    for fold, name in enumerate((*matching.RECORD_SETS, "Fodors-Zagats")):
        splits = ["valid"] if name == "DBLP-ACM" else ["train", "valid"]
        task = matching.records(data, name, *splits, title_only=False)
        yield from _draws(name, fold, task, 800 if fold < 2 else 300, rng)
        if name in matching.PRODUCT_SETS:
            texts, queries = ([dict(list(r.items())[:3:2]) for r in own] for own in task[:2])
            yield from _draws(name, fold, task._replace(texts=texts, queries=queries), 400, rng)


def cases_of(lessons: Sequence[Lesson]) -> list[Case]:
    cases = []
    for number, (kind, fold, task) in enumerate(lessons):
        catalogue = Catalogue.of(task.texts)
        batches = chunked(map(Item.of, task.queries), 64)
        found = (own for batch in batches for own in catalogue.candidates(batch))
        for query, (own, right) in enumerate(zip(found, task.right, strict=True)):
            partners = [Item.of(task.texts[i]) for i in right]
            for each in sorted(own, key=lambda each: -each.finding.evidence["lead"])[:_BEST]:
                evidence, label = each.finding.evidence, each.item in partners
                # Without its name or date of birth, and with no key, a copy passes for a relative.
                if label and kind == "households" and any(map(evidence.get, _OF_A_RELATIVE)):
                    continue
                # The records' labels are incomplete: a pair that is spelt alike is no mistake.
                if label or evidence["spelling"] < 0.999:
                    cases.append(Case(kind, fold % _FOLDS, (number, query), evidence, label))
    return cases


def fitted(name: str, cases: Sequence[Case]) -> Decision:
    evidence = as_evidence([case.evidence for case in cases])
    rivalry = ("lead", "telling") if name == OF_DUPLICATES else ()
    signs = {n: s for n, s in SIGNS.items() if n in evidence and not any(r in n for r in rivalry)}
    labels = np.array([case.right for case in cases], dtype=float)
    return fit_decision(evidence, labels, signs)


def left_out(name: str, cases: Sequence[Case]) -> Floats:
    folds, evidence = np.array([c.fold for c in cases]), as_evidence([c.evidence for c in cases])
    chances = np.zeros(len(cases))
    for fold in range(_FOLDS):
        decision = fitted(name, [case for case in cases if case.fold != fold])
        chances[folds == fold] = decision.chances(evidence)[folds == fold]
    return chances


def figures(name: str, cases: Sequence[Case], chances: Floats) -> str:
    """Of the pairs among each query's best candidates."""
    kinds, bars = np.array([case.kind for case in cases]), (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
    right, rows = np.array([case.right for case in cases]), defaultdict(list)
    for kind in dict.fromkeys(kinds.tolist()):
        for bar in bars:
            own, said = right[kinds == kind], chances[kinds == kind] >= bar
            rows[kind].append(f"{own[said].mean():.3f} / {said[own].mean():.3f}")
    header = [f"`{name}`: precision / recall", *map(str, bars)]
    return markdown_table(header, ([kind, *cells] for kind, cells in rows.items()))


def main() -> None:
    data, rng = parse_options(__doc__).data, Random(0)
    records = cases_of(list(record_lessons(data, rng)))
    texts = cases_of(list(text_lessons(data, rng)))
    for name, cases in ((OF_TEXTS, texts), (OF_RECORDS, records), (OF_DUPLICATES, records)):
        own = [case for case in cases if case.kind.split(",")[0] != _UNLIKE.get(name)]
        print(figures(name, own, left_out(name, own)), end="\n\n", flush=True)
        (LEARNED / decision_file(name)).write_bytes(fitted(name, own).to_bytes())


if __name__ == "__main__":
    main()
