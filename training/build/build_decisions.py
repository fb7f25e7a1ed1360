"""Fit ``same``, ``support`` and ``faithful`` on rows that the shipped judge has not seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from spacy.language import Language

import spacy_sts
from spacy_sts.api.labels import Row
from spacy_sts.api.weighing import weigh
from spacy_sts.compare.decision import FAITHFUL, SAME, SUPPORT, Decision, as_evidence, decision_file
from spacy_sts.compare.evidence import SAME_SIGNS
from spacy_sts.judge.learning.examples import Example
from spacy_sts.model.cases import weakest_parts
from spacy_sts.model.decision_fitting import fit_decision
from spacy_sts.model.model import decision_of
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.arrays import LEARNED, Floats
from spacy_sts.verify.checking import Finding
from spacy_sts.verify.support import FAITHFUL_SIGNS, SUPPORT_SIGNS, evidence_of_faithful
from spacy_sts.verify.verifier import Case
from training.data import splits
from training.data.answers import TASKS
from training.judge import pairs, sourced, texts
from training.judge.sourced import Sourced
from training.options import parse_options

# Between these two human scores, it is not known whether one text can stand for the other.
_DIFFERENT_SCORE, _SAME_SCORE = 3.6, 4.6
_WRITTEN_WEIGHT = 0.5
"""Of a model-written row, against a real one."""
_WRONG_MERGE_WEIGHT = 2
"""A wrong "the same" is the worse mistake, and users' close pairs are less often the same."""
_SAME_RESTRAINT = 15
"""It spreads the weight over evidence that says the same, which serves other fields better."""


class Weighed(NamedTuple):
    kind: str
    evidence: Mapping[str, float]
    label: float
    weight: float


class Checked(NamedTuple):
    row: Sourced
    claims: list[Finding]

    @property
    def labels(self) -> list[bool]:
        """Whether each claim is right."""
        if self.row.wrong is None:
            return [self.row.label.entails == 1] * len(self.claims)
        places = (each.claim for each in self.claims)
        return [not any(i < p.end and p.start < j for i, j in self.row.wrong) for p in places]


def _close_pairs(data: Path) -> Iterator[tuple[Example, float]]:
    rng = Random(0)
    real = pairs.neighbours(data, aside=True)
    real += rng.sample(list(pairs.distinct_titles(data, aside=True)), 400)
    real += [Example("paws", a, b, same=y or 0) for a, b, y in texts.paws_dev(data)[1][:600]]
    for a, b, score in splits.dev_rows(data):
        if score and (2 <= score <= _DIFFERENT_SCORE or score >= _SAME_SCORE):
            real.append(Example("stsb", a, b, same=score >= _SAME_SCORE))
    yield from ((each, 1.0) for each in real)
    for name in ("triples", "slight", "reworded"):
        written = pairs.triples(data, name, rng, aside=True)
        yield from ((each._replace(kind=name), _WRITTEN_WEIGHT) for each in written)


def weigh_pairs(nlp: Language, data: Path) -> Iterator[Weighed]:
    """Those that are left to the decision: no veto settles them, and the judge reads them."""
    model, listed = sts_of(nlp).sts_model, list(_close_pairs(data))
    cases = weigh(nlp, model, SAME, [Row(row.a, row.b) for row, _ in listed]).cases
    for (row, weight), case in zip(listed, cases, strict=True):
        if case.is_open:
            [weakest] = weakest_parts(decision_of(model, SAME), [case])
            yield Weighed(row.kind, case.parts[weakest], float(row.same), weight)


def check(nlp: Language, rows: Sequence[Sourced]) -> list[Checked]:
    cases = (Case(row.text, row.source, row.question) for row in rows)
    found = (sts_of(nlp).verifier(case, both=False).found.claims for case in cases)
    return list(map(Checked, rows, found))


def aside_claims(data: Path) -> list[Sourced]:
    rng = Random(0)
    edits = [
        Sourced("edit", each.b, (each.a,), each.forth)
        for each in pairs.triples(data, "triples", rng, aside=True)
        if each.a.endswith(".")
    ]
    own = list(sourced.written(data, aside=True))
    # Real answers seldom leave their source's topic, and nothing else would teach what that means.
    strays = [Sourced("stray", row.text, rng.choice(own).source) for row in edits[::2]]
    return [
        *sourced.ragtruth(data, "aside"),
        *sourced.wice(data, "dev"),
        *rng.sample(list(sourced.fool_me_twice(data, 2)), 300),
        *own,
        *strays,
        *rng.sample(edits, 400),
    ]


def weigh_claims(checked: Sequence[Checked]) -> Iterator[Weighed]:
    for own in checked:
        is_real = own.row.kind in TASKS
        if is_real or len(own.claims) == 1:
            for claim, label in zip(own.claims, own.labels, strict=True):
                if claim.weighed and not claim.vetoed:
                    yield Weighed(own.row.kind, claim.weighed, label, is_real or _WRITTEN_WEIGHT)


def fitted(rows: Sequence[Weighed], signs: dict[str, int], restraint: float = 1) -> Decision:
    _, evidence, labels, weights = zip(*rows, strict=True)
    table = as_evidence(evidence)
    shares = np.array(weights, float)
    return fit_decision(table, np.array(labels, float), signs, weights=shares, restraint=restraint)


def fit_same(rows: Iterable[Weighed]) -> Decision:
    wary = [r if r.label else r._replace(weight=r.weight * _WRONG_MERGE_WEIGHT) for r in rows]
    return fitted(wary, SAME_SIGNS, _SAME_RESTRAINT)


def _supports(support: Decision, claims: Sequence[Finding]) -> list[float]:
    return [
        support.chances(as_evidence([each.weighed])).item() * (not each.vetoed)
        if each.weighed
        else float(bool(each.evidence))
        for each in claims
    ]


def best_threshold(least: Floats, faithful: Floats, tasks: Sequence[str]) -> float:
    """For answers' least supports: that of the best mean balanced accuracy over the tasks."""
    groups = list(zip(tasks, faithful.tolist(), strict=True))
    sizes = Counter(groups)
    weights = np.array([1 / sizes[group] for group in groups])
    bars = np.unique(least)
    right = (least >= bars[:, None]) == faithful.astype(bool)
    accuracy = right @ weights / len(sizes)
    # Many are as good as the best. A stricter one lets fewer false claims through.
    return float(f"{np.quantile(bars[accuracy >= accuracy.max() - 0.01], 0.75):.2g}")


def fit_claims(checked: Sequence[Checked]) -> tuple[Decision, Decision]:
    support = fitted(list(weigh_claims(checked)), SUPPORT_SIGNS)
    answers = [each for each in checked if each.row.kind in TASKS and each.claims]
    supports = [_supports(support, each.claims) for each in answers]
    faithful = np.array([not each.row.wrong for each in answers], float)
    tasks = [each.row.kind for each in answers]
    threshold = best_threshold(np.array(list(map(min, supports))), faithful, tasks)
    rows = [
        Weighed(task, evidence_of_faithful(own), label, 1)
        for task, own, label in zip(tasks, supports, faithful, strict=True)
        if 0 < min(own) < 1
    ]
    return replace(support, threshold=threshold), fitted(rows, FAITHFUL_SIGNS)


def main() -> None:
    options = parse_options(__doc__, choices={"decision": [SAME, SUPPORT]})
    nlp = spacy_sts.load("lite")
    if options.decision == SAME:
        decisions = {SAME: fit_same(weigh_pairs(nlp, options.data))}
    else:
        both = fit_claims(check(nlp, aside_claims(options.data)))
        decisions = dict(zip((SUPPORT, FAITHFUL), both, strict=True))
    for name, decision in decisions.items():
        (LEARNED / decision_file(name)).write_bytes(decision.to_bytes())


if __name__ == "__main__":
    main()
