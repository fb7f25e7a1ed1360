"""The judge's pieces and word vectors, made small before training so that it learns with them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from spacy_sts.judge.pieces import UNKNOWN
from spacy_sts.support.arrays import pack_strings

COMMONEST = 72_000
_FIRST_PIECE = 260


def hub_pieces(name: str) -> tuple[list[str], list[float]]:
    """The commonest first. The reserved ones are renamed, so that no text can spell them."""
    tokenizer = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_bytes())
    pieces, scores = map(list, zip(*tokenizer["model"]["vocab"], strict=True))
    pieces[:_FIRST_PIECE] = [f"reserved {number}" for number in range(_FIRST_PIECE)]
    return pieces, scores


def compact_vocabulary(name: str, vectors: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The commonest pieces and every character. A byte stands for two dimensions of a vector."""
    pieces, scores = hub_pieces(name)
    rows = [*range(UNKNOWN + 1)]
    rows += [i for i in range(_FIRST_PIECE, len(pieces)) if i < COMMONEST or len(pieces[i]) == 1]
    # The network's first step is a layer norm, so a vector's mean and length need not be kept.
    kept = vectors[rows] - vectors[rows].mean(1, keepdims=True)
    kept /= kept.std(1, keepdims=True)
    centre = kept.mean(0)
    points = (kept - centre).reshape(-1, 2)
    sample = np.random.default_rng(0).choice(points, 200_000)
    clusters = KMeans(256, n_init=1, max_iter=40, random_state=0).fit(sample)
    return {
        "pieces": pack_strings(pieces[row] for row in rows),
        "scores": np.array(scores, dtype=np.float32)[rows],
        "codes": clusters.predict(points).astype(np.uint8).reshape(len(rows), -1),
        "codebook": clusters.cluster_centers_.astype(np.float32),
        "centre": centre,
    }
