"""Damaged models are refused, and a failed write loses nothing."""

import errno
import json
import os
import signal
import sys

import pytest
import spacy
from samples import labelled_pairs

import spacy_sts
from spacy_sts.model.model import open_model
from spacy_sts.support.storage import replacing_file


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


def in_a_child(work):
    """Its exit status, which is the ``errno`` of an OSError."""
    if (child := os.fork()) == 0:
        status = 1
        try:
            work()
            status = 0
        except OSError as error:
            status = error.errno
        finally:
            os._exit(status)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX resource limits")
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_failed_or_killed_write_leaves_the_old_model(model, folder, is_killed):
    resource, lite = pytest.importorskip("resource"), open_model("lite")

    def save():
        # Past the limit on file size, a write fails or, by default, the process is killed.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
        lite.to_disk(folder)

    assert in_a_child(save) == (-signal.SIGXFSZ if is_killed else errno.EFBIG)
    assert spacy_sts.Model.from_disk(folder).fingerprint == model.fingerprint


def test_a_file_managers_litter_does_not_block_saving(model, folder):
    for name in (".DS_Store", "._meta.json", "Thumbs.db"):
        (folder / name).write_bytes(b"\0")
    model.to_disk(folder)
    assert spacy_sts.Model.from_disk(folder).fingerprint == model.fingerprint


def killed(work, renames):
    """Does the work in a child, which ends with no clean-up just before one of its renames."""

    def until_the_rename():
        left = iter(range(renames, -1, -1))
        sys.addaudithook(lambda event, _: event == "os.rename" and not next(left) and os._exit(99))
        work()

    assert in_a_child(until_the_rename) == 99


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.parametrize("renames", [0, 1, 2])
def test_a_killed_save_loses_no_model_and_is_cleared_by_the_next(model, folder, renames):
    killed(lambda: model.to_disk(folder), renames)
    assert folder.exists() == (renames != 1)
    assert len(list(folder.parent.iterdir())) > 1
    assert open_model(folder).fingerprint == model.fingerprint
    model.to_disk(folder)
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_a_write_clears_a_killed_ones_file_but_not_a_running_ones(tmp_path):
    target = tmp_path / "out[1].csv"

    def write():
        with replacing_file(target) as scratch:
            scratch.write_text("other")

    killed(write, 0)
    (tmp_path / ".out[1].csv.mine.partial").touch()
    with replacing_file(target) as running:
        running.write_text("last")
        write()
    assert target.read_text() == "last"
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        ".out[1].csv.mine.partial",
        "out[1].csv",
    ]
