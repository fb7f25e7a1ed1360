"""The public checkpoint that the judge starts from.

Its pieces and word vectors are made small before training, so that the judge learns with them.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from torch import Tensor
from torch.nn import functional

from spacy_sts.judge.learning.transformer import EPSILON, Network
from spacy_sts.judge.pieces import UNKNOWN
from spacy_sts.support.arrays import pack_strings

_COMMONEST = 72_000
"""With the rarer single characters, that makes 78,303 pieces."""
_FIRST_PIECE = 260
_LAYER_NAMES = {
    "attention.output.dense": "merge",
    "attention.output.LayerNorm": "first_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "second_norm",
}


def pretrained(name: str) -> tuple[Network, Tensor]:
    """An entailment model of the hub, and its word vectors."""
    from safetensors.torch import load_file  # The ``finetune`` extra alone lacks it.

    config = json.loads(Path(hf_hub_download(name, "config.json")).read_bytes())
    stored = load_file(hf_hub_download(name, "model.safetensors"))
    network = Network(config["hidden_size"], config["num_hidden_layers"])
    names = {"deberta.embeddings.LayerNorm": "input_norm", "pooler.dense": "pooler"}
    weights = network.state_dict()
    for part in ("weight", "bias"):
        weights[f"classifier.{part}"] = stored[f"classifier.{part}"]
        weights |= {f"{ours}.{part}": stored[f"{theirs}.{part}"] for theirs, ours in names.items()}
        for number in range(len(network.layers)):
            source, target = f"deberta.encoder.layer.{number}", f"layers.{number}"
            for theirs, ours in _LAYER_NAMES.items():
                weights[f"{target}.{ours}.{part}"] = stored[f"{source}.{theirs}.{part}"]
            uses = (f"{source}.attention.self.{use}_proj" for use in ("query", "key", "value"))
            weights[f"{target}.project.{part}"] = torch.cat([stored[f"{u}.{part}"] for u in uses])
    table = stored["deberta.encoder.rel_embeddings.weight"]
    norm = [stored[f"deberta.encoder.LayerNorm.{part}"] for part in ("weight", "bias")]
    weights["positions"] = functional.layer_norm(table, table.shape[1:], norm[0], norm[1], EPSILON)
    network.load_state_dict(weights)
    return network, stored["deberta.embeddings.word_embeddings.weight"]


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
    rows += [i for i in range(_FIRST_PIECE, len(pieces)) if i < _COMMONEST or len(pieces[i]) == 1]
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
