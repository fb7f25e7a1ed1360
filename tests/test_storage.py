"""Damaged models are refused, and a failed write loses nothing."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from samples import labelled_pairs

import spacy_sts


@pytest.fixture(scope="module")
def model():
    return spacy_sts.train(spacy.blank("xx"), labelled_pairs(), features=["lcs"], regressor="tree")


@pytest.fixture
def folder(model, tmp_path):
    model.to_disk(tmp_path / "model")
    return tmp_path / "model"


def edit_meta(folder, **changes):
    path = folder / "meta.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def truncate(path):
    path.write_bytes(path.read_bytes()[:-20])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: truncate(folder / "regressor-1.onnx"), "regressor-1.onnx is truncated"),
        (lambda folder: (folder / "regressor-1.onnx").unlink(), "regressor-1.onnx is missing"),
        (lambda folder: truncate(folder / "meta.json"), "meta.json is truncated"),
        (lambda folder: (folder / "meta.json").unlink(), "no meta.json"),
        (lambda folder: edit_meta(folder, features=["tfidf"]), "meta.json is altered"),
        (lambda folder: edit_meta(folder, format=2), "format 2.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_by_name(folder, damage, cause):
    damage(folder)
    with pytest.raises(spacy_sts.StorageError, match=cause) as caught:
        spacy_sts.load(folder)
    assert str(folder) in str(caught.value)


def test_a_model_replaces_a_model_and_leaves_nothing_behind(model, folder):
    (folder / "regressor-1.onnx").write_bytes(b"old")
    model.to_disk(folder)
    assert spacy_sts.Model.from_disk(folder).fingerprint == model.fingerprint
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


def test_what_is_not_ours_is_never_replaced(model, folder, tmp_path):
    (folder / "notes.txt").write_text("mine")
    spacy.blank("en").to_disk(tmp_path / "pipeline")
    for target in (folder, folder / "notes.txt", tmp_path / "pipeline"):
        with pytest.raises(spacy_sts.StorageError, match="Will not replace"):
            model.to_disk(target)
    assert (folder / "notes.txt").read_text() == "mine"
    assert spacy.load(tmp_path / "pipeline").lang == "en"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX resource limits")
@pytest.mark.parametrize(("handler", "status"), [("SIG_IGN", 1), ("SIG_DFL", -signal.SIGXFSZ)])
def test_a_failed_or_killed_write_leaves_the_old_model(model, folder, handler, status):
    # Past the limit on file size, a write fails or, by default, the process is killed.
    code = f"""
import resource, signal, sys
sys.modules["torch"] = None
from spacy_sts.model.model import open_model
lite = open_model("lite")
signal.signal(signal.SIGXFSZ, signal.{handler})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
lite.to_disk(sys.argv[1])
"""
    root = Path(spacy_sts.__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", code, folder], capture_output=True, cwd=root)
    assert done.returncode == status
    assert status < 0 or b"File too large" in done.stderr
    assert spacy_sts.Model.from_disk(folder).fingerprint == model.fingerprint
