"""The multilingual encoder without PyTorch: the hub's safetensors, bound to a graph of ours."""

import json
from mmap import mmap

import numpy as np

from spacy_sts.encoders.onnx_encoder import Files
from spacy_sts.encoders.recipe import Recipe
from spacy_sts.encoders.transformer import TransformerEncoder
from spacy_sts.support.arrays import DATA, Floats, Ints
from spacy_sts.support.runtime import OnnxModel

GRAPH = DATA / "multilingual_encoder.onnx"
WEIGHTS_FILE = "model.safetensors"

_TABLE = "embeddings.word_embeddings.weight"
_RECIPE = Recipe(window=128)


def read_weights(content: bytes | mmap) -> tuple[Floats, dict[str, Floats]]:
    """The table of pieces, and the graph's weights.

    These are views, where the safetensors library would copy. The table is four fifths of the
    file and stays out of the graph, so only the rows in use take memory, which workers share.
    """
    start = 8 + int.from_bytes(content[:8], "little")
    weights: dict[str, Floats] = {}
    for name, entry in json.loads(content[8:start]).items():
        if entry.get("dtype") == "F32" and not name.startswith("pooler."):
            first, last = entry["data_offsets"]
            values = np.frombuffer(content, "<f4", (last - first) // 4, start + first)
            weights[name] = values.reshape(entry["shape"])
    return weights.pop(_TABLE), weights


def open_multilingual(files: Files, device: str | None) -> TransformerEncoder:
    table, weights = read_weights(files[WEIGHTS_FILE])
    model = OnnxModel(GRAPH.read_bytes(), threaded=True, device=device, weights=weights)

    def network(ids: Ints, prompt_length: int) -> tuple[Floats, Floats]:
        pieces = model.run({"vectors": table[ids], "positions": np.arange(ids.shape[1])})
        return _RECIPE.pool(pieces, prompt_length), pieces

    return TransformerEncoder(bytes(files["tokenizer.json"]).decode(), network, _RECIPE)
