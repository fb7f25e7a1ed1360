"""Programs written for the first release keep working, and its models keep their scores."""

import json

import numpy as np
import pytest
from release_1.models import FOLDER, MODELS, features_and_scores, saved_model
from release_1.pairs import PAIRS

import spacy_sts

CORRECTED = {
    "distance/5": '"five-kilometre" was not matched with "5 km"',
    "meeting/3 meeting/4 meeting/5 meeting/1-2 meeting/3-4": "a date was several numbers",
    "code/2 code/1-2": "AB1042 was another code than AB-1042",
    "code/5": "0x80 was no value",
    "product/1 product/1-2": "the inch mark and x2 were not read",
    "bulb/2": "the letters of Bulb A and Bulb B were not read",
    "medicine/5": "half a tablet was not held against 1-2 tablets",
    "cold/1 cold/2": "degrees were no unit, and the word minus no part of its number",
    "chinese/1 chinese/1-2": "a digit inside a token was not read",
}
"""The names of the pairs in which the release misread something, and what that was."""
CORRECTED_IN_ANY_LANGUAGE = {
    "fee/4 fee/3-4": "currencies were not read",
    "growth/2 growth/3 growth/1-2": "scales such as million were not read",
    "distance/2 distance/1-2": "units were not read",
    "meeting/3 meeting/4 meeting/3-4": "a date was several numbers",
    "code/5": "a code was held against a version",
    "bare/3": "the minus sign was not read",
}
"""The same for the ``multilingual`` model, which reads less."""

with np.load(FOLDER / "values.npz") as arrays:
    RECORDED = dict(arrays)


@pytest.fixture(scope="module")
def saved_lite(tmp_path_factory):
    return spacy_sts.load(saved_model("lite", tmp_path_factory.mktemp("release") / "lite"))


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_keeps_its_features_and_scores(name, request, tmp_path):
    assert list(PAIRS) == json.loads(RECORDED["pairs"].item())
    if name == "lite":
        nlp = request.getfixturevalue("saved_lite")
    else:
        request.getfixturevalue(name)  # Skips where the hub's encoder cannot be had.
        nlp = spacy_sts.load(saved_model(name, tmp_path / name))
    columns = np.array([*nlp.get_pipe("sts").sts_model.features, "score"])
    recorded, found = RECORDED[name], features_and_scores(nlp)
    # An encoder's vectors are rounded to 8 bits, and processors differ in the odd last one.
    moved = ~np.isclose(found, recorded, atol=1e-4 if name == "lite" else 5e-4, rtol=1e-6)
    # On another processor, rounding may take the odd pair across a tree's split.
    rounded = moved[:, -1] & ~moved[:, :-1].any(axis=1) & (abs(found - recorded)[:, -1] < 0.02)
    if rounded.sum() <= 2:
        moved[rounded] = False
    changed = {
        pair: columns[row].tolist() for pair, row in zip(PAIRS, moved, strict=True) if row.any()
    }
    corrected = " ".join(CORRECTED_IN_ANY_LANGUAGE if name == "multilingual" else CORRECTED).split()
    assert {pair: changed[pair] for pair in changed if pair not in corrected} == {}
    if name == "lite":
        assert [pair for pair in corrected if pair not in changed] == []


def test_a_saved_model_keeps_its_scores_on_real_pairs(saved_lite, shared_data):
    pairs = spacy_sts.read_pairs(shared_data / "stsb/sts-dev.csv")
    found, recorded = spacy_sts.score_pairs(saved_lite, pairs), RECORDED["stsb_dev"]
    assert np.mean(abs(found - recorded) <= 0.01) >= 0.95
    now, before = np.corrcoef([[pair.gold for pair in pairs], found, recorded])[0, 1:]
    assert now >= before - 1e-5  # The recorded scores are rounded.
