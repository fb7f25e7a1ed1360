"""Wrote this folder with release 1.2.0: see README.md. Never run it again."""

import contextlib
import csv
import io
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
import torch
from release_1.interface import describe
from release_1_1.record_core import later_outputs
from release_1_2.results import (
    FOLDER,
    PAIRS,
    RECORDS,
    WORDED,
    newest_outputs,
    results_of,
)
from spacy.tokens import DocBin
from test_judge_recipe import WIDTH, tiny

import spacy_sts
from spacy_sts.cli import main
from spacy_sts.compare.decision import decision_file, shipped_decision
from spacy_sts.judge.learning.export import to_onnx
from spacy_sts.model.model import open_model, revised

DECISIONS = [
    "same", "support", "faithful", "confidence", "confidence-records", "confidence-duplicates",
]  # fmt: skip


def taught_model():
    """Release 1.1's small model, with a tiny, untrained judge, and every decision moved."""
    (network, arrays), stored = tiny(), io.BytesIO()
    network.output.bias.data[-1] = -5  # Or every claim would be skipped as idle.
    np.savez(stored, **arrays)
    marks = torch.randint(10, (64, 40))
    graph = to_onnx(network, [(torch.randn(64, 40, WIDTH), marks, marks >= 0)])
    files = {"judge.onnx": graph, "judge.npz": stored.getvalue()}
    for name in DECISIONS:
        shipped = shipped_decision(name)
        moved = replace(shipped, bias=shipped.bias + 1, threshold=0.6)
        files[decision_file(name)] = moved.to_bytes()
    return revised(open_model(FOLDER.parent / "release_1_1/model"), files)


def record_review(scratch):
    for name, texts in zip("ab", zip(*WORDED, strict=True), strict=True):
        (scratch / f"{name}.csv").write_text("\n".join(["text", *texts]), encoding="utf-8")
    main(["link", "a.csv", "b.csv", "--min-confidence", "0.85", "--review", "review.csv"])
    with Path("review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with (FOLDER / "review.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(row | {"label": int("Ltd" in row["b"])} for row in rows)


def record(scratch):
    taught_model().to_disk("model")
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{}]], {"TAG": "NN", "POS": "NOUN"})
    nlp.add_pipe("sts", config={"model": "model"})
    nlp.to_disk(FOLDER / "pipeline")
    people = spacy_sts.Index(nlp, RECORDS, ids=["a", 2, "c"], data=[{"page": 1}, None, None])
    people.to_disk(FOLDER / "index")
    docs = [spacy_sts.load("lite")(text) for text in PAIRS[0]]
    docs[0]._.sts_align(docs[1])
    DocBin(docs=docs).to_disk(FOLDER / "docs.spacy")
    (FOLDER / "expected.json").write_text(json.dumps(results_of(nlp)) + "\n", encoding="utf-8")
    record_review(scratch)
    core = spacy_sts.load()
    lines = {
        *describe(core, scratch),
        *later_outputs(core, scratch),
        *newest_outputs(core, scratch),
    }
    (FOLDER / "interface.txt").write_text("\n".join(sorted(lines)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        record(Path(folder))
