"""Wrote ``core/``, ``core.npz`` and ``interface.txt``, on the release alone: see README.md."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from release_1.interface import _keys, _printed, describe
from release_1_1.real_core import FOLDER, PAIRS, judge_rows

import spacy_sts


def later_outputs(nlp, folder):
    """What the first release's ``describe`` does not reach."""
    a, b = "The fee is 15 euros.", "The fee is 25 euros."
    yield from _keys("Verdict.to_dict()", nlp(a)._.sts_verdict(b).to_dict())
    yield from _keys("Verification.to_dict()", nlp(a)._.sts_verify(b, both=True).to_dict())
    left, right = folder / "left.csv", folder / "right.csv"
    left.write_text(f"a,b\n{a},{b}\n", encoding="utf-8")
    right.write_text(f"text\n{a}\n", encoding="utf-8")
    for command in (
        ["verify", "--input", left, "--header", "--both"],
        ["score", "--input", left, "--header", "--verdict"],
        ["link", right, right, "--header"],
    ):
        header = _printed(*command, "--model", "lite").splitlines()[0].split(",")
        yield from (f"spacy-sts {command[0]} has the column {name}" for name in header)


def record(data, scratch):
    nlp = spacy_sts.load("core")
    nlp.get_pipe("sts").sts_model.to_disk(scratch / "core")
    shutil.copy(scratch / "core/meta.json", FOLDER / "core")
    lines = sorted({*describe(nlp, scratch), *later_outputs(nlp, scratch)})
    (FOLDER / "interface.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    dev = spacy_sts.read_pairs(data / "stsb/sts-dev.csv")
    np.savez_compressed(
        FOLDER / "core.npz",
        pairs=np.array(json.dumps(list(PAIRS)).encode()),
        rows=judge_rows(nlp).astype(np.float32),
        verdicts=[each.label for each in spacy_sts.judge_pairs(nlp, PAIRS.values())],
        stsb_dev=spacy_sts.score_pairs(nlp, dev).astype(np.float32),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(sys.argv[1]), Path(folder))
