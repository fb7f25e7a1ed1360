"""Programs written for release 1.1 keep working, and its real ``core`` keeps its scores."""

import json

import numpy as np
import pytest
from release_1.interface import REQUIRED, describe
from release_1_1.real_core import FOLDER, PAIRS, judge_rows, saved_core
from release_1_1.record_core import later_outputs
from release_1_2.results import newest_outputs

import spacy_sts

with np.load(FOLDER / "core.npz") as arrays:
    RECORDED = dict(arrays)

RESPELT = {"two-sentences/1": "a pronoun before its antecedent was taken for no change"}
"""The pairs that reach the judge in other words, since a misreading was corrected."""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return spacy_sts.load(saved_core(tmp_path_factory.mktemp("release") / "core"))


@pytest.mark.filterwarnings("ignore:This model reads English")
def test_the_same_strings_reach_its_judge(saved):
    assert list(PAIRS) == json.loads(RECORDED["pairs"].item())
    moves = abs(judge_rows(saved) - RECORDED["rows"])
    # Processors round differently, and 8-bit products magnify that.
    moved = {name: move for name, move in zip(PAIRS, moves[:, 0], strict=True) if move > 0.08}
    assert {name: moved[name] for name in moved.keys() - RESPELT} == {}
    assert moves[:, -1].mean() < 0.05


def test_it_keeps_its_scores_on_real_pairs(saved, shared_data):
    pairs = spacy_sts.read_pairs(shared_data / "stsb/sts-dev.csv")[::3]
    found, recorded = spacy_sts.score_pairs(saved, pairs), RECORDED["stsb_dev"][::3]
    now, before = np.corrcoef([[pair.gold for pair in pairs], found, recorded])[0, 1:]
    assert abs(found - recorded).mean() < 0.05 and now > before - 0.003


def test_nothing_public_has_gone(lite, tmp_path):
    current = {*describe(lite, tmp_path), *later_outputs(lite, tmp_path)}
    current.update(newest_outputs(lite, tmp_path))
    for folder in FOLDER.parent.glob("release_*"):
        released = set((folder / "interface.txt").read_text("utf-8").splitlines())
        assert sorted(line for line in released - current if f" {REQUIRED} " not in line) == []
        newly_required = (line.split(f" {REQUIRED} ") for line in current - released)
        assert [each for each in newly_required if len(each) == 2 and each[0] in released] == []
