"""What a decision weighs about each of a user's rows, found once however often it is fitted."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import split_into

from spacy_sts.compare.decision import Decision, as_evidence
from spacy_sts.support.arrays import Floats


class Case(NamedTuple):
    """Its chance is that of its least likely part: a pair of sentences, or a claim."""

    parts: Sequence[Mapping[str, float]]
    most: float = 1.0
    """The chance of what is plain without the decision, such as a veto."""
    read: Sequence[tuple[str, str]] = ()
    """What the judge read of each part."""
    is_divided: bool = False
    """Whether several pairs of sentences were judged one by one."""

    @property
    def is_open(self) -> bool:
        return bool(self.parts and self.most)


def chances_of_parts(decision: Decision, cases: Sequence[Case]) -> list[list[float]]:
    parts = [part for case in cases for part in case.parts]
    chances = decision.chances(as_evidence(parts)).tolist() if parts else []
    return list(split_into(chances, [len(case.parts) for case in cases]))


def chances_of(decision: Decision, cases: Sequence[Case]) -> Floats:
    found = zip(cases, chances_of_parts(decision, cases), strict=True)
    return np.array([min([case.most, *own]) for case, own in found])


def weakest_parts(decision: Decision, cases: Sequence[Case]) -> list[int]:
    """Of open cases."""
    return [own.index(min(own)) for own in chances_of_parts(decision, cases)]
