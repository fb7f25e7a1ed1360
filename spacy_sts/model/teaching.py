"""Moving a decision as far as a user's labels bear out.

Only the chance of a label given its evidence is fitted, and never a threshold to the share of
yeses. So rows that were picked for their evidence, as doubtful ones are, do not skew it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

import numpy as np

from spacy_sts.compare.decision import FREE, Decision, as_evidence
from spacy_sts.judge.network import LIKELY, log_odds
from spacy_sts.model.cases import Case, chances_of, weakest_parts
from spacy_sts.model.decision_fitting import fit_decision, recalibrated
from spacy_sts.support.arrays import Floats, Ints

FIRM, MODERATE, LOOSE = 12, 3, 0.75
"""How firmly a decision's curves are held to their start."""
_RESTRAINTS = inf, FIRM, MODERATE, LOOSE

Folds = Sequence[tuple[Ints, Ints]]


class Taught(NamedTuple):
    decision: Decision
    held_out: Floats
    """Each case's chance by a fit that had not seen it."""


def refitted(
    start: Decision,
    cases: Sequence[Case],
    labels: Floats,
    signs: Mapping[str, int],
    restraint: float,
) -> Decision:
    """Evidence that the start does not weigh begins at nothing."""
    if not (chosen := [i for i, case in enumerate(cases) if case.is_open]):
        return start
    cases, labels = [cases[i] for i in chosen], labels[chosen]
    weakest = zip(cases, weakest_parts(start, cases), strict=True)
    evidence = as_evidence([case.parts[number] for case, number in weakest])
    signs = {
        name: signs.get(name, FREE) for name, own in evidence.items() if not np.isnan(own).all()
    }
    start = recalibrated(start, evidence, labels)
    if restraint == inf:
        return start
    return fit_decision(evidence, labels, signs, start=start, restraint=restraint)


def at_even_odds(decision: Decision) -> Decision:
    """It gives the same labels, with a threshold of 0.5."""
    return replace(decision, bias=decision.bias - log_odds(decision.threshold), threshold=LIKELY)


def _losses(chances: Floats, labels: Floats) -> Floats:
    return np.asarray(-np.log(abs(1 - labels - chances).clip(1e-3)))


def is_gain(new: Floats, old: Floats, labels: Floats, threshold: float) -> bool:
    """Whether the labels are likelier by more than the standard error, with no more mistakes.

    Unless those are plainly fewer, that must hold with a lost yes counted twice, as F1 has it.
    """

    def exceeds(gains: Floats, errors: float) -> bool:
        return bool(gains.sum() > errors * gains.std() * len(gains) ** 0.5)

    mended = np.subtract(*(1.0 * ((own >= threshold) != labels) for own in (old, new)))
    harmless = min(mended.sum(), mended @ (1 + labels)) >= 0 or exceeds(mended, 2)
    return bool(harmless and exceeds(_losses(old, labels) - _losses(new, labels), 1))


def teach(
    start: Decision, cases: Sequence[Case], labels: Floats, signs: Mapping[str, int], folds: Folds
) -> Taught | None:
    """Cross-validation chooses the restraint, and whether to move at all."""
    before, held_out = chances_of(start, cases), np.empty((len(_RESTRAINTS), len(cases)))
    for seen, unseen in folds:
        own = [cases[i] for i in seen]
        fits = [refitted(start, own, labels[seen], signs, each) for each in _RESTRAINTS]
        held_out[:, unseen] = [chances_of(fit, [cases[i] for i in unseen]) for fit in fits]
    best = int(_losses(held_out, labels).sum(1).argmin())
    if not is_gain(held_out[best], before, labels, start.threshold):
        return None
    return Taught(refitted(start, cases, labels, signs, _RESTRAINTS[best]), held_out[best])
