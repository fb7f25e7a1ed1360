"""Wrote this folder's records. Run it only on the release: see README.md."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from release_1.interface import describe
from release_1.models import FOLDER, MODELS, features_and_scores, saved_model
from release_1.pairs import PAIRS
from samples import labelled_pairs

import spacy_sts


def keep_model(name, scratch):
    nlp = spacy_sts.load(name)
    if name == "multilingual":
        small = spacy_sts.train(nlp, labelled_pairs(), features=name, regressor="svr")
        small.to_disk(FOLDER / name)
    else:
        nlp.get_pipe("sts").sts_model.to_disk(scratch / f"whole-{name}")
        (FOLDER / name).mkdir(exist_ok=True)
        shutil.copy(scratch / f"whole-{name}" / "meta.json", FOLDER / name)


def record(data, scratch):
    values = {"pairs": np.array(json.dumps(list(PAIRS)).encode())}
    for name in MODELS:
        keep_model(name, scratch)
        nlp = spacy_sts.load(saved_model(name, scratch / name))
        values[name] = features_and_scores(nlp)
        if name == "lite":
            lines = sorted(describe(nlp, scratch))
            (FOLDER / "interface.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
            dev = spacy_sts.read_pairs(data / "stsb" / "sts-dev.csv")
            values["stsb_dev"] = spacy_sts.score_pairs(nlp, dev)
    for name in (*MODELS, "stsb_dev"):
        # Multiples of a power of two end in zero bits, which compress.
        values[name] = np.asfortranarray(np.round(values[name] * 2**16) / 2**16, np.float32)
    np.savez_compressed(FOLDER / "values.npz", **values)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(sys.argv[1]), Path(folder))
