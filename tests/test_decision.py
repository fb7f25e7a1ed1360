import numpy as np
import pytest

from spacy_sts.compare.decision import Decision
from spacy_sts.model.decision_fitting import FALLING, FREE, RISING, fit_decision, least_chance_for


def cases(count, shift=0.0, seed=0):
    rng = np.random.default_rng(seed)
    evidence = {"lead": rng.uniform(-1, 1, count), "clash": 1.0 * (rng.random(count) < 0.1)}
    truth = 1 / (1 + np.exp(-(4 * evidence["lead"].clip(0) - 3 * evidence["clash"] - 1 + shift)))
    return evidence, 1.0 * (rng.random(count) < truth), truth


SIGNS = {"lead": RISING, "clash": FALLING}


def test_the_chances_are_calibrated_on_other_cases_and_survive_saving():
    decision = Decision.from_bytes(fit_decision(*cases(5000)[:2], SIGNS).to_bytes())
    evidence, _, truth = cases(1000, seed=1)
    assert abs(decision.chances(evidence) - truth).mean() < 0.03


def test_a_sign_holds_against_the_labels():
    evidence, labels, _ = cases(1000)
    held = fit_decision(evidence, labels, {"lead": FALLING, "clash": FREE})
    assert (np.diff(held.curves["lead"].odds) <= 0).all()


def test_missing_evidence_is_neither_for_nor_against():
    decision = fit_decision(*cases(2000)[:2], SIGNS)
    low, missing, high = decision.chances({"lead": np.array([-1, np.nan, 1]), "clash": np.zeros(3)})
    assert low < missing < high


def test_a_start_moves_as_far_as_the_labels_bear_out():
    start = fit_decision(*cases(3000)[:2], SIGNS)
    evidence, _, truth = cases(1000, shift=2, seed=2)
    errors = []
    for count in (5, 50, 2000):
        moved = fit_decision(*cases(count, shift=2, seed=3)[:2], SIGNS, start=start, restraint=3)
        errors.append(abs(moved.chances(evidence) - truth).mean())
    assert errors == sorted(errors, reverse=True) and errors[0] > 0.2 and errors[-1] < 0.04


@pytest.mark.parametrize(("precision", "expected"), [(1, 0.9), (0.75, 0.4), (0.6, 0.1)])
def test_the_threshold_for_a_precision_never_parts_equal_chances(precision, expected):
    chances, labels = np.array([0.9, 0.8, 0.8, 0.4, 0.1]), np.array([1, 1, 0, 1, 0])
    assert least_chance_for(precision, chances, labels) == expected
    assert least_chance_for(0.9, chances, 1 - labels) is None
