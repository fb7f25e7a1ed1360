"""Measure verification with its default labels on real answers, beside two simple rivals."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from spacy.language import Language

import spacy_sts
from spacy_sts.judge.learning.examples import ENTAILS
from spacy_sts.text.statements import read_statements
from spacy_sts.verify.support import SUPPORTED
from training.build.build_decisions import best_threshold
from training.data import answers, splits
from training.data.answers import TASKS, Answer
from training.judge import sourced
from training.markdown import markdown_table
from training.options import parse_options

Rows = Iterator[list[str]]
Rival = Callable[[Sequence[tuple[str, Sequence[str]]]], list[float]]
_SAMPLE = 300


def _passes(result: spacy_sts.Verification) -> bool:
    return all(claim.label == SUPPORTED for claim in result.claims)


def _verified(nlp: Language, rows: Sequence[Answer]) -> list[spacy_sts.Verification]:
    return spacy_sts.verify_pairs(nlp, [row[:2] for row in rows])


def _figures(rows: Sequence[Answer], results: Sequence[spacy_sts.Verification]) -> list[float]:
    faithful, passed = (
        np.array([not row.wrong for row in rows]),
        np.array(list(map(_passes, results))),
    )
    claims = [(row, claim) for row, own in zip(rows, results, strict=True) for claim in own.claims]
    wrong = [row.touches(claim.span.start_char, claim.span.end_char) for row, claim in claims]
    pointed = [
        any(row.touches(span.start_char, span.end_char) for span in claim.doubtful)
        for (row, claim), is_wrong in zip(claims, wrong, strict=True)
        if is_wrong and claim.label != SUPPORTED
    ]
    return [
        passed[faithful].mean(),
        1 - passed[~faithful].mean(),
        balanced_accuracy_score(faithful, passed),
        roc_auc_score(faithful, [each.faithful for each in results]),
        roc_auc_score(wrong, [-claim.support for _, claim in claims]),
        fmean(pointed),
    ]


def ragtruth(nlp: Language, data: Path, split: str) -> Rows:
    yield [
        "Task",
        "Faithful, unfaithful",
        "Faithful passed",
        "Unfaithful flagged",
        "Balanced accuracy",
        "AUC of `faithful`",
        "AUC on claims",
        "`doubtful` on the marked span",
    ]
    table = []
    for task in TASKS:
        rows = answers.ragtruth(data, task, split)
        table.append(_figures(rows, _verified(nlp, rows)))
        wrong = sum(bool(row.wrong) for row in rows)
        yield [task, f"{len(rows) - wrong}, {wrong}", *(f"{each:.3f}" for each in table[-1])]
    yield ["mean", "", *(f"{each:.3f}" for each in np.mean(table, 0))]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def word_overlap(cases: Sequence[tuple[str, Sequence[str]]]) -> list[float]:
    """The share of the claim's words that the source has."""
    known = {source: set(_words(" ".join(source))) for source in {tuple(s) for _, s in cases}}
    return [fmean(w in known[tuple(source)] for w in _words(c) or [""]) for c, source in cases]


def _least(rival: Rival, rows: Sequence[Answer]) -> list[float]:
    """Of each answer, over its sentences."""
    claims = [[each.text for each in read_statements(row.text)] for row in rows]
    cases = [(claim, row.source) for row, own in zip(rows, claims, strict=True) for claim in own]
    found = iter(rival(cases))
    return [min(next(found) for _ in own) for own in claims]


def rivals(nlp: Language, data: Path, split: str) -> Rows:
    """Each at its one best threshold on the rows kept aside, as ours is."""
    from training.measure.untuned import untuned_nli  # It needs PyTorch.

    yield ["Balanced accuracy", *TASKS, "mean"]
    for rival in (word_overlap, untuned_nli):
        aside = [(task, row) for task in TASKS for row in answers.ragtruth(data, task, "aside")]
        least, faithful = _least(rival, [r for _, r in aside]), [not r.wrong for _, r in aside]
        bar = best_threshold(np.array(least), np.array(faithful, float), [t for t, _ in aside])
        figures = [
            balanced_accuracy_score(
                [not r.wrong for r in rows], np.array(_least(rival, rows)) >= bar
            )
            for rows in (answers.ragtruth(data, task, split) for task in TASKS)
        ]
        yield [rival.__name__, *(f"{each:.3f}" for each in [*figures, fmean(figures)])]


def _labelled(
    name: str, right: Sequence[bool], results: Sequence[spacy_sts.Verification]
) -> list[str]:
    truth, passed = np.array(right), np.array([bool(r.claims) and _passes(r) for r in results])
    least = [min((claim.support for claim in each.claims), default=0) for each in results]
    shares = roc_auc_score(truth, least), passed[truth].mean(), 1 - passed[~truth].mean()
    return [name, str(len(truth)), *(f"{each:.3f}" for each in shares)]


_LABELLED = ["Set", "Rows", "AUC", "Right ones passed", "Wrong ones flagged"]


def wice(nlp: Language, data: Path, split: str) -> Rows:
    rows = list(sourced.wice(data, "test" if split == "test" else "dev"))
    results = spacy_sts.verify_pairs(nlp, [(row.text, row.source) for row in rows])
    yield from (_LABELLED, _labelled("WiCE", [row.label == ENTAILS for row in rows], results))


def summedits(nlp: Language, data: Path, split: str) -> Rows:
    """A seeded sample of each domain. All of it is a test."""
    yield _LABELLED
    for path in sorted(data.glob("summedits/*.json")):
        rows = Random(0).sample(json.loads(path.read_bytes()), _SAMPLE // 2)
        rows.sort(key=lambda row: row["doc"])
        results = spacy_sts.verify_pairs(nlp, [(row["summary"], row["doc"]) for row in rows])
        yield _labelled(path.stem, [bool(int(row["label"])) for row in rows], results)


def grading(nlp: Language, data: Path, split: str) -> Rows:
    """A seeded sample. An answer passes if it supports every point of the reference."""
    rows = list(answers.graded_answers(data, "test" if split == "test" else "training"))
    rows = Random(0).sample(rows, 3 * _SAMPLE)
    results = spacy_sts.verify_pairs(nlp, [(row.reference, row.answer) for row in rows])
    yield from (_LABELLED, _labelled("Grading", [row.grade == "correct" for row in rows], results))


def verdicts(nlp: Language, data: Path, split: str) -> Rows:
    """On one-sentence pairs, ``same`` should go with ``supported``, and ``contradicts`` not."""
    probes = splits.probes(data / "edits.tsv")
    pairs = [(row[other], row["text"]) for row in probes for other in ("paraphrase", "foil")]
    pairs = [pair for pair in pairs if not any(re.search(r"[.!?] [A-Z]", text) for text in pair)]
    found = zip(spacy_sts.judge_pairs(nlp, pairs), spacy_sts.verify_pairs(nlp, pairs), strict=True)
    at_odds = {("same", False), ("contradicts", True)}
    agree = [(v.label, bool(r.claims) and _passes(r)) not in at_odds for v, r in found]
    yield from (["Pairs", "Verdict and claim agree"], [str(len(agree)), f"{fmean(agree):.1%}"])


def main() -> None:
    parts = {each.__name__: each for each in (ragtruth, rivals, wice, summedits, grading, verdicts)}
    options = parse_options(__doc__, choices={"part": list(parts), "--split": ["aside", "test"]})
    header, *rows = parts[options.part](spacy_sts.load("lite"), options.data, options.split)
    print(markdown_table(header, rows))


if __name__ == "__main__":
    main()
