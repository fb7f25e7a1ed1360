"""An encoder that was exported to ONNX, with its weights inside or beside it."""

import math
import posixpath
from collections.abc import Callable, Mapping
from mmap import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spacy_sts.encoders.recipe import POOLING_FILE, Recipe, unrecorded_recipe
from spacy_sts.encoders.transformer import BATCH_PIECES, TransformerEncoder
from spacy_sts.errors import ModelError
from spacy_sts.support.arrays import Floats, Ints
from spacy_sts.support.runtime import OnnxModel

Files = Mapping[str, bytes | mmap]

_INPUTS: Mapping[str, Callable[[Ints], Ints]] = {
    "input_ids": lambda ids: ids,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.ones_like(ids).cumsum(1) - 1,
}
_NO_PIECES = "a first output that is not a vector for each piece"
# The runtime reads shapes and axes before it binds any weights, so small tensors are put inside.
_LARGEST_INLINED = 1024


def refusal(causes: list[str]) -> ModelError:
    return ModelError(
        f"The ONNX encoder has {'; '.join(causes)}. Give a Sentence Transformers model with "
        "safetensors weights instead, or register it with spacy.registry.sts_encoders."
    )


def parse(content: bytes, name: str) -> Any:
    import onnx

    try:
        return onnx.load_model_from_string(content)
    except Exception as error:  # Protobuf's, which is not our dependency.
        raise ModelError(f"The encoder's {name} is not an ONNX model: {error}") from error


def beyond_runtime(model: Any) -> list[str]:
    """What keeps us from running the model."""
    inputs = {each.name for each in model.graph.input} - {t.name for t in model.graph.initializer}
    unknown = sorted(inputs - _INPUTS.keys())
    causes = [f"inputs that we cannot fill, such as {', '.join(unknown[:3])}"] if unknown else []
    ranks = [len(output.type.tensor_type.shape.dim) for output in model.graph.output[:1]]
    # An export need not declare a shape.
    return causes if ranks in ([0], [3]) else [*causes, _NO_PIECES]


def _outside(model: Any, name: str) -> list[tuple[Any, str, int]]:
    """Each initialiser that lies outside the model, with its file and its offset there."""
    found = []
    for tensor in model.graph.initializer:
        if tensor.data_location == tensor.EXTERNAL:
            place = {entry.key: entry.value for entry in tensor.external_data}
            file = posixpath.normpath(posixpath.join(posixpath.dirname(name), place["location"]))
            found.append((tensor, file, int(place.get("offset", 0))))
    return found


def weight_files(model: Any, name: str) -> list[str]:
    return sorted({file for _, file, _ in _outside(model, name)})


def _with_weights(name: str, files: Files) -> tuple[bytes, dict[str, NDArray[Any]]]:
    from onnx import helper, numpy_helper

    model, weights = parse(bytes(files[name]), name), {}
    for tensor, file, offset in _outside(model, name):
        kind, size = helper.tensor_dtype_to_np_dtype(tensor.data_type), math.prod(tensor.dims)
        try:
            values = np.frombuffer(files[file], kind, size, offset).reshape(tensor.dims)
        except (KeyError, ValueError):
            raise ModelError(f"The encoder's {file} lacks the weights {tensor.name}.") from None
        if values.nbytes > _LARGEST_INLINED:
            weights[tensor.name] = values
        else:
            tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return model.SerializeToString(), weights


def open_onnx(files: Files, recipe: Recipe | None, device: str | None) -> TransformerEncoder:
    name = next(name for name in files if name.endswith(".onnx"))
    whole = all(other == name or other.endswith(".json") for other in files)
    content, weights = (bytes(files[name]), {}) if whole else _with_weights(name, files)
    model = OnnxModel(content, threaded=True, device=device, weights=weights)
    followed = recipe or unrecorded_recipe(bytes(files.get(POOLING_FILE, b"{}")))

    def network(ids: Ints, prompt_length: int) -> tuple[Floats, Floats]:
        try:
            pieces = model.run({name: _INPUTS[name](ids) for name in model.input_names})
        except ModelError:
            raise
        except Exception as error:  # The runtime's errors have no base class of their own.
            raise ModelError(f"ONNX Runtime cannot run the encoder's {name}: {error}") from error
        if np.ndim(pieces) != 3:
            raise refusal([_NO_PIECES])
        return followed.pool(pieces, prompt_length), pieces

    # An 8-bit model scales its activations by the whole batch, so it gets one text a call.
    batch_pieces = 0 if b"DynamicQuantize" in content else BATCH_PIECES
    tokenizer = bytes(files["tokenizer.json"]).decode()
    return TransformerEncoder(tokenizer, network, followed, batch_pieces)
