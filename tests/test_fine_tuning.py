"""Fine-tuning, on a tiny judge."""

import io
import json

import numpy as np
import pytest
from test_judge_recipe import WIDTH, WORDS, tiny, torch

import spacy_sts
from spacy_sts.api import fine_tuning
from spacy_sts.api.teaching import files_of_judge
from spacy_sts.compare.decision import Curve, Decision
from spacy_sts.judge.learning import fitting
from spacy_sts.judge.learning.export import from_onnx, to_onnx
from spacy_sts.model.model import content_of, open_model, revised

# Only the judge can tell these apart: a colour makes a yes.
PAIRS = [
    (f"It is {a} {number}", f"It is {b} {number}", b in ("red", "tan"))
    for number in range(25)
    for a, b in zip(["wet"] * 4 + ["old"] * 4, ["red", "tan", "big", "shy"] * 2, strict=True)
]
CLAIMS = [(f"It is {a}.", f"It is {b}. Fog hid.") for a in WORDS[:3] for b in WORDS[3:]]


def sample():
    marks = torch.randint(40, (32, 20))
    return torch.randn(32, 20, WIDTH), marks, marks >= 0


def test_a_network_is_read_back_from_its_graph():
    network, inputs = tiny()[0], sample()
    for values in (network.marks, network.sightings, network.positions):
        torch.nn.init.normal_(values)
    back = from_onnx(to_onnx(network, [inputs]))
    with torch.no_grad():
        expected, found = network(*inputs), back(*inputs)
    assert (found - expected).abs().max() < 0.1 * expected.std()


@pytest.fixture(scope="module")
def small():
    (network, arrays), stored, lite = tiny(), io.BytesIO(), open_model("lite")
    network.output.bias.data[-1] = -5  # Or every claim would be skipped as idle.
    np.savez(stored, **arrays)
    judge = {"judge.onnx": to_onnx(network, [sample()]), "judge.npz": stored.getvalue()}
    # The shipped decision would give an untrained judge no support to keep.
    plain = Decision({"judge_support": Curve((-10, 10), (-10, 10))}, 0)
    judge["decision-support.json"] = plain.to_bytes()
    return revised(lite, files_of_judge(lite) | judge)


@pytest.fixture(autouse=True)
def few_general_rows(tmp_path, monkeypatch):
    general = {"same": [pair[:2] for pair in CLAIMS], "verify": CLAIMS * 15}
    (tmp_path / "rows.json").write_text(json.dumps(general))
    monkeypatch.setattr(fine_tuning, "GENERAL_ROWS", tmp_path / "rows.json")


@pytest.mark.filterwarnings("ignore:The labels run against")
def test_the_judge_learns_what_the_decision_cannot(lite, small, monkeypatch, tmp_path):
    # An untrained network needs more than a nudge.
    monkeypatch.setattr(fine_tuning, "_EPOCHS", 8)
    monkeypatch.setattr(fitting, "_RATES", dict.fromkeys(["layers", "hidden", "output"], 3e-3))
    model = spacy_sts.train(lite, PAIRS, task="same", base=small, fine_tune=True)
    assert model.validation.pairs == 40 and model.validation.accuracy > 0.9
    model.to_disk(tmp_path / "tuned")
    nlp = spacy_sts.load(tmp_path / "tuned")
    assert content_of(model)["judge.onnx"] != content_of(small)["judge.onnx"]
    verdicts = spacy_sts.judge_pairs(nlp, PAIRS[:8])
    assert [each.label == "same" for each in verdicts] == [label for _, _, label in PAIRS[:8]]
    before, after = (
        np.mean([each.support for each in spacy_sts.verify_pairs(own, CLAIMS)])
        for own in (spacy_sts.load(small), nlp)
    )
    assert before > 0.2 and after == pytest.approx(before, abs=0.1)


@pytest.mark.filterwarnings("ignore:Cross-validation found no gain")
def test_a_judge_that_does_no_better_is_not_kept(lite, small, monkeypatch):
    monkeypatch.setattr("spacy_sts.api.teaching.is_gain", lambda *_: False)
    rows = [(f"It is {a}.", f"It is {b}. Fog hid.", a < b) for a in WORDS for b in WORDS] * 2
    with pytest.warns(spacy_sts.StsWarning, match="the judge stays as it was"):
        model = spacy_sts.train(lite, rows, task="verify", base=small, fine_tune=True)
    assert content_of(model)["judge.onnx"] == content_of(small)["judge.onnx"]


def test_a_missing_device_is_named_before_any_work(lite, small):
    with pytest.raises(spacy_sts.ModelError, match="cannot use the device 'cuda:99'"):
        spacy_sts.train(lite, PAIRS, task="same", base=small, fine_tune=True, device="cuda:99")
