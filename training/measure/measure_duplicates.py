"""What ``dedup`` merges and loses among texts, and the ``min_same`` that reaches a precision."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spacy.language import Language

import spacy_sts
from spacy_sts.index.cascade import DEFAULT_MIN_SAME
from spacy_sts.index.neighbours import best_positions, cosines
from spacy_sts.index.store import Comparer
from spacy_sts.model.decision_fitting import least_chance_for
from spacy_sts.model.verdicts import chances_of_same
from training.data import matching
from training.judge import pairs, texts
from training.markdown import markdown_table
from training.options import parse_options

PRECISION = 0.95
_NEAREST = 20


def threshold(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    """On real near neighbours that the judge has not seen (model-labelled)."""
    rows = pairs.neighbours(data, aside=True)[:count]
    same = np.array([each.same for each in spacy_sts.judge_pairs(nlp, [(r.a, r.b) for r in rows])])
    right = np.array([row.same == 1 for row in rows])
    yield markdown_table(
        [f"`min_same`, {len(rows):,} neighbours", "Merged", "Precision", "Recall"],
        (
            [str(bar), str(said.sum()), f"{right[said].mean():.3f}", f"{said[right].mean():.3f}"]
            for bar in (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)
            if (said := same >= bar).any()
        ),
    )
    least = least_chance_for(PRECISION, same, right.astype(float))
    yield f"The least for a precision of {PRECISION}: {least}. The default: {DEFAULT_MIN_SAME}."


def distinct(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    """Titles that are neighbours in sorted order, from the middle of each table."""
    tasks = matching.names(data, "train" if split == "valid" else split).values()
    size, lost, total = (count or 4000) // len(tasks), 0, 0
    for task in tasks:
        titles = sorted(task.texts)[max(len(task.texts) - size, 0) // 2 :][:size]
        total += len(titles)
        for first, *others in spacy_sts.Index(nlp, titles, ids=titles).duplicates():
            lost += len(others)
            yield f"{first} | {others}"
    yield f"Lost {lost} of {total:,} distinct titles: {1000 * lost / total:.1f} a thousand."


def _titles(data: Path, split: str, count: int) -> list[str]:
    return texts.titles(data)[0 if split == "test" else texts.TEST_TITLES :][:count]


def titles(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    """Every merge among Stack Overflow's titles, to be read."""
    listed = _titles(data, split, count or texts.TEST_TITLES)
    removed = spacy_sts.Index(nlp, listed).deduplicate().removed
    for each in removed:
        yield f"{each.same:.2f} {listed[int(each.duplicate_of)]} | {each.text}"
    yield f"Removed {len(removed)} of {len(listed):,} titles."


def cascade(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    """The judge reads each title against its twenty nearest earlier ones, which is slow."""
    index = spacy_sts.Index(nlp, list(dict.fromkeys(_titles(data, split, count or 6000))))
    store = index._contents.store
    near = [
        (row, other)
        for row in range(1, len(store))
        for other in best_positions(cosines(store.vectors[[row]], store.vectors[:row])[0], _NEAREST)
    ]
    chances = Comparer(store).ask(chances_of_same, near)
    wanted = {row for (row, _), same in zip(near, chances, strict=True) if same >= DEFAULT_MIN_SAME}
    found = wanted & {key for _, *others in index.duplicates() for key in others}
    yield f"The cascade removes {len(found)} of the {len(wanted)} that the decision would."


def _merges(nlp: Language, a: str, b: str) -> bool:
    return bool(spacy_sts.Index(nlp, [a, b]).duplicates())


def paws(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    rows = (texts.paws(data, split) if split == "test" else texts.paws_dev(data)[1])[
        : count or 1000
    ]
    for label, kind in ((1, "paraphrases"), (0, "other near copies")):
        merged = [_merges(nlp, a, b) for a, b, own in rows if own == label]
        yield f"PAWS: {np.mean(merged):.3f} of {len(merged):,} {kind} merge."


def cases(nlp: Language, data: Path, split: str, count: int | None) -> Iterator[str]:
    path, right = data / "cases.jsonl", []
    for case in map(json.loads, path.read_bytes().splitlines() if path.exists() else []):
        found: object
        if case["job"] == "link":
            [match] = spacy_sts.Index(nlp, case["b"]).link([case["a"]])
            found = match and match.id
        elif case["job"] == "dedup":
            found = "merged" if _merges(nlp, case["a"], case["b"]) else "kept"
        else:
            continue
        right.append(found == case["expected"])
        if not right[-1]:
            yield f"{found}: {case['a']} | {case['b']!s:.80}"
    yield f"{sum(right)} of {len(right)} cases are right."


def main() -> None:
    parts = {each.__name__: each for each in (threshold, distinct, titles, paws, cases, cascade)}
    options = parse_options(
        __doc__,
        choices={"--split": ["valid", "test"], "--part": ["all", *parts]},
        numbers={"--rows": "a sample of each set"},
    )
    nlp = spacy_sts.load()
    for name, part in parts.items():
        if options.part == name or (options.part == "all" and part is not cascade):
            print(*part(nlp, options.data, options.split, options.rows), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
