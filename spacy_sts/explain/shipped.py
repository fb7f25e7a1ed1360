"""The aligners in the wheel: one for each set of word vectors that a model can have."""

from functools import cache

import numpy as np

from spacy_sts.explain.chunk_links import ChunkAligner, Classifier
from spacy_sts.explain.chunker import Chunker
from spacy_sts.support.arrays import DATA, Floats, read_arrays, unpack_strings
from spacy_sts.support.runtime import OnnxModel
from spacy_sts.text.passage import DSSM, ENCODER

FOLDER = DATA / "aligner"
CHUNKER_FILE = "chunker.npz"
EMBEDDINGS = {"lexical": (), "lite": (DSSM,), "base": (DSSM, ENCODER)}
BASE_ENCODER = "Xenova/all-MiniLM-L6-v2"
STAGES = ("links", "relations")


def classifier_file(aligner: str, stage: str) -> str:
    return f"{aligner}-{stage}.onnx"


@cache
def _chunker() -> Chunker:
    arrays = read_arrays((FOLDER / CHUNKER_FILE).read_bytes())
    weights = zip(unpack_strings(arrays["cues"]), arrays["weights"].tolist(), strict=True)
    return Chunker(dict(weights))


def _classifier(file: str) -> Classifier:
    model = OnnxModel((FOLDER / file).read_bytes())

    def classify(rows: Floats) -> Floats:
        return model.run({"features": np.ascontiguousarray(rows, dtype=np.float32)})

    return classify


@cache
def shipped_aligner(name: str) -> ChunkAligner:
    stages = [_classifier(classifier_file(name, stage)) for stage in STAGES]
    return ChunkAligner(_chunker(), EMBEDDINGS[name], *stages)
