"""ONNX Runtime's telemetry is off, whatever the environment of the tests says."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.support.arrays import LEARNED
from spacy_sts.support.runtime import OnnxModel

SCORE_AND_FORK = """
import json, os, signal, sys

def refuse_telemetry(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"

sys.addaudithook(refuse_telemetry)  # So that a failing test sends nothing either.
import spacy_sts

nlp, pairs = spacy_sts.load("lite"), [("It rains.", "It pours.")]
score = spacy_sts.score_pairs(nlp, pairs)
if os.fork() == 0:
    signal.alarm(60)
    sys.exit(0 if spacy_sts.score_pairs(nlp, pairs) == score else 1)
print(json.dumps([os.wait()[1], "onnxruntime" in sys.modules]))
"""


def run_cleanly(code, home, **variables):
    paths = [str(Path(spacy_sts.__file__).parents[1]), os.environ["PYTHONPATH"]]
    environment = {"HOME": str(home), "PYTHONPATH": os.pathsep.join(paths), **variables}
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, timeout=240)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_scoring_leaves_the_home_empty_and_a_forked_child_can_exit(tmp_path):
    assert run_cleanly(SCORE_AND_FORK, tmp_path) == [0, True]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "posix", reason="Windows cannot start Python with no environment")
def test_the_users_own_choice_stands(tmp_path):
    code = "import os, spacy_sts; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    assert run_cleanly(code, tmp_path, ORT_DISABLE_TELEMETRY="0") == 0


@pytest.mark.parametrize(("choice", "calls"), [("1", 1), ("0", 0)])
def test_a_runtime_that_was_loaded_before_us_is_told_to_stop(monkeypatch, choice, calls):
    import onnxruntime

    model = OnnxModel((LEARNED / "matcher_lite.onnx").read_bytes())
    assert model.input_names  # The runtime has started by now, without telemetry.
    told = []
    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: told.append(True))
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", choice)
    model._open()
    assert len(told) == calls
