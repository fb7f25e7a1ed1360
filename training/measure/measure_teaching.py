"""The default label's figures by the number of labels, as means of five draws.

Each set's evidence is found once. None of these models is shipped.
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, flatten, split_into
from spacy.language import Language

import spacy_sts
from spacy_sts.api.labels import SAME, VERIFY, Row
from spacy_sts.api.teaching import learn
from spacy_sts.api.weighing import Weighed, weigh
from spacy_sts.compare.decision import Decision
from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import Catalogue
from spacy_sts.model.cases import Case, chances_of
from spacy_sts.model.fitting import split
from spacy_sts.model.model import Model, decision_of
from spacy_sts.pipeline.components import sts_of
from training.data import matching, splits
from training.data.answers import graded_answers
from training.markdown import markdown_table
from training.options import parse_options

COUNTS, DRAWS = (0, 50, 300, 2000), 5
_MOST_ROWS = 3300
_CANDIDATES = 3


class Query(NamedTuple):
    """A pair, or a query with its best candidates. The likeliest case answers."""

    group: object
    cases: list[Case]
    labels: list[float]
    has_yes: bool


class Set(NamedTuple):
    decision: str
    queries: list[Query]
    tests: list[Query] | None = None
    """By default, a third of the groups, drawn anew each time."""


def _pairs(nlp: Language, task: str, rows: Sequence[Row], most: int) -> Set:
    rows = Random(0).sample(rows, min(most, len(rows)))
    name, cases = weigh(nlp, sts_of(nlp).sts_model, task, rows, progress=True)
    found = zip(rows, cases, strict=True)
    return Set(name, [Query(r.group, [c], [bool(r.label)], bool(r.label)) for r, c in found])


def _quora(data: Path, part: str) -> list[Row]:
    pairs = spacy_sts.read_pairs(data / f"quora/{part}.csv")
    return [Row(a, b, label, group=(a, b)) for a, b, label in pairs]


def _links(model: Model, tasks: Sequence[matching.Task], most: int) -> Set:
    queries = list[Query]()
    for task in map(matching.with_absent_partners, tasks):
        catalogue, asked = Catalogue.of(task.texts), task.queries[: most // len(tasks)]
        found = flatten(map(catalogue.candidates, chunked(map(Item.of, asked), 64)))
        for own, right in zip(found, task.right, strict=False):
            cases = [Case([each.finding.evidence]) for each in own]
            name, partners = own[0].decision, [Item.of(task.texts[i]) for i in right]
            best = np.argsort(-chances_of(decision_of(model, name), cases))[:_CANDIDATES]
            labels = [float(own[i].item in partners) for i in best]
            queries.append(Query(len(queries), [cases[i] for i in best], labels, bool(right)))
    return Set(name, queries)


def sets(nlp: Language, data: Path, test: bool, most: int) -> Iterator[tuple[str, Set]]:
    tests = _pairs(nlp, SAME, _quora(data, "test" if test else "dev"), most).queries
    yield "`same`, Quora", _pairs(nlp, SAME, _quora(data, "train"), most)._replace(tests=tests)
    model, part = sts_of(nlp).sts_model, "test" if test else "valid"
    names = matching.names(data, "test" if test else "train")
    yield "`link`, names", _links(model, list(names.values()), most)
    # The decision for records has seen other rows of both shops, and that for texts no papers.
    products = [matching.records(data, n, part, title_only=False) for n in matching.PRODUCT_SETS]
    yield "`link`, products as records", _links(model, products, most)
    papers = matching.records(data, "DBLP-ACM", *dict.fromkeys(["valid", part]), title_only=False)
    texts, queries = (list(map(matching.joined, own)) for own in papers[:2])
    papers = papers._replace(texts=texts, queries=queries)
    yield "`link`, papers as texts", _links(model, [papers], most)
    graded = [
        Row(each.reference, each.answer, each.grade == "correct", group=each.question)
        for each in graded_answers(data, "test" if test else "training")
    ]
    yield "`verify`, grading", _pairs(nlp, VERIFY, graded, most)


def figures(decision: Decision, queries: Sequence[Query]) -> tuple[float, float, float]:
    chances = chances_of(decision, [case for each in queries for case in each.cases]).tolist()
    found = zip(queries, split_into(chances, [len(q.cases) for q in queries]), strict=True)
    said = [q.labels[np.argmax(own)] for q, own in found if max(own) >= decision.threshold]
    right, wanted = sum(said), sum(each.has_yes for each in queries)
    return right / max(len(said), 1), right / wanted, 2 * right / (len(said) + wanted)


def draw(model: Model, own: Set, count: int, seed: int, doubtful: bool) -> Sequence[float]:
    """Labels go to the best candidates first: at random, or as a review orders them."""
    rng, start = Random(seed), decision_of(model, own.decision)
    groups = list(dict.fromkeys(each.group for each in own.queries))
    aside = set() if own.tests else set(rng.sample(groups, len(groups) // 3))
    pool = [each for each in own.queries if each.group not in aside]
    rng.shuffle(pool)
    if doubtful:
        distances = abs(chances_of(start, [each.cases[0] for each in pool]) - start.threshold)
        pool = [pool[i] for i in distances.argsort()]
    listed = [(q, rank) for rank in range(_CANDIDATES) for q in pool if rank < len(q.cases)][:count]
    if len(listed) < count:
        return [np.nan] * 3
    if count:
        weighed = Weighed(own.decision, [q.cases[rank] for q, rank in listed])
        labels = np.array([q.labels[rank] for q, rank in listed], dtype=float)
        start = learn(model, weighed, labels, split(np.arange(count), seed)).decision
    return figures(start, own.tests or [each for each in own.queries if each.group in aside])


def table(nlp: Language, data: Path, test: bool, most: int) -> str:
    model, rows = sts_of(nlp).sts_model, []
    for name, own in sets(nlp, data, test, most):
        for doubtful in [False] if "verify" in name else [False, True]:
            means = (
                np.mean([draw(model, own, count, seed, doubtful) for seed in range(DRAWS)], axis=0)
                for count in COUNTS
            )
            cells = [" / ".join(map("{:.3f}".format, m)) if m[0] >= 0 else "too few" for m in means]
            rows.append([name + ", the doubtful first" * doubtful, *cells])
    return markdown_table(["Precision / recall / F1", *(f"{n:,} labels" for n in COUNTS)], rows)


def fine_tuning_table(nlp: Language, data: Path, test: bool, most: int) -> str:
    pairs, tests = (
        [row[:3] for row in _quora(data, part)[:most]]
        for part in ("train", "test" if test else "dev")
    )
    rows = []
    for name, tune in (("Shipped", None), ("Taught", False), ("Fine-tuned", True)):
        began, own = time.perf_counter(), nlp
        if tune is not None:
            model = spacy_sts.train(nlp, pairs, task=SAME, fine_tune=tune, progress=True)
            own = spacy_sts.load(model)
        minutes = (time.perf_counter() - began) / 60
        auc = spacy_sts.evaluate(own, tests, task=SAME).auc
        pearson = spacy_sts.evaluate(own, splits.dev_rows(data)[:most]).pearson
        rows.append([name, f"{auc:.3f}", f"{pearson:.3f}", f"{minutes:.1f}"])
    return markdown_table(["`core`", "AUC on Quora", "Pearson on STS-B dev", "Minutes"], rows)


def main() -> None:
    flags = {"--test": "use the test sets", "--fine-tune": "measure fine-tuning instead"}
    options = parse_options(__doc__, flags=flags, numbers={"--rows": "the most rows of a set"})
    measure = fine_tuning_table if options.fine_tune else table
    print(measure(spacy_sts.load(), options.data, options.test, options.rows or _MOST_ROWS))


if __name__ == "__main__":
    main()
