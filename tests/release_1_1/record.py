"""Wrote this folder with release 1.1.0: ``python tests/release_1_1/record.py``. Never run it again.

The model has core's form and its blend, around format 1's small model and a tiny, untrained judge.
"""

import io
import json
import string
from pathlib import Path

import numpy as np
import torch

import spacy_sts
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.features.judge import JUDGE_NAMES
from spacy_sts.model.ensemble import Ensemble
from spacy_sts.model.model import assemble, content_of, ensemble_of, extractor_of, open_model
from spacy_sts.support.arrays import pack_strings
from training.judge.export import to_onnx
from training.judge.network import Network

FOLDER = Path(__file__).parent
WIDTH = 64
PAIRS = [
    ("A man is playing a guitar.", "A person plays the guitar."),
    ("Visitors must wear a helmet.", "Visitors may wear a helmet."),
    ("The heater draws 2 kW.", "The heater draws 2000 watts."),
    ("The shop is open. Parking is free.", "The store is open. Parking is not free."),
    ("Owls hunt mice at night. " * 12 + "Bees dance.", "At night, owls catch small mice. " * 16),
]


def tiny_judge():
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Network(WIDTH, 4)
    torch.nn.init.normal_(network.marks)
    pieces = [*(f"reserved {number}" for number in range(4)), "▁", *string.printable[:94]]
    arrays = io.BytesIO()
    np.savez(
        arrays,
        pieces=pack_strings(pieces),
        scores=np.full(len(pieces), -1.0),
        codes=rng.integers(256, size=(len(pieces), WIDTH // 2), dtype=np.uint8),
        codebook=rng.normal(size=(256, 2)).astype(np.float32),
        centre=np.zeros(WIDTH, np.float32),
        calibration=np.array([1.0, 0, 0, -2]),
    )
    marks = torch.randint(10, (64, 40))
    graph = to_onnx(network, [(torch.randn(64, 40, WIDTH), marks, marks >= 0)])
    return {"judge.onnx": graph, "judge.npz": arrays.getvalue()}


if __name__ == "__main__":
    small = open_model(FOLDER.parent / "format_1/model")
    settings = extractor_of(small).settings | {"features": [*small.features, *JUDGE_NAMES]}
    extractor = FeatureExtractor(settings, {**content_of(small), **tiny_judge()})
    [blend] = ensemble_of(open_model("core"))._parts
    columns = [extractor.names.index(name) for name in JUDGE_NAMES]
    ensemble = Ensemble([blend._replace(columns=columns, inner=ensemble_of(small))])
    assemble(extractor, ensemble, small.validation, {}).to_disk(FOLDER / "model")
    nlp = spacy_sts.load(FOLDER / "model")
    texts, data = [b for _, b in PAIRS[:3]], [{"page": 1}, None, {"tags": ["x"]}]
    spacy_sts.Index(nlp, texts, ids=["a", 2, "c"], data=data).to_disk(FOLDER / "index")
    features = [nlp(a)._.sts_features(b) for a, b in PAIRS]
    expected = {
        "pairs": PAIRS,
        "scores": spacy_sts.score_pairs(nlp, PAIRS).round(4).tolist(),
        "features": {name: [round(row[name], 4) for row in features] for name in JUDGE_NAMES},
    }
    (FOLDER / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")
