"""Write the multilingual encoder's layers as an ONNX graph that holds none of their weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from onnx import ModelProto, TensorProto, helper, numpy_helper

from spacy_sts.encoders.multilingual import GRAPH, WEIGHTS_FILE, read_weights
from spacy_sts.encoders.sources import shipped_encoder


class Bert:
    """Each method adds nodes, and returns the name of their result. Nothing is padded or masked."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.nodes: list[Any] = []
        self._config = config
        width, heads = config["hidden_size"], config["num_attention_heads"]
        self.constants = {
            "by_head": np.array([0, 0, heads, width // heads]),
            "joined": np.array([0, 0, width]),
            "first": np.array(0),
            "scale": np.float32((width // heads) ** -0.5),
            "root_two": np.float32(2**0.5),
            "one": np.float32(1),
            "half": np.float32(0.5),
        }

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def dense(self, x: str, name: str) -> str:
        product = self.node("MatMul", x, self.node("Transpose", f"{name}.weight"))
        return self.node("Add", product, f"{name}.bias")

    def normalised_sum(self, x: str, y: str, name: str) -> str:
        weights = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", self.node("Add", x, y), *weights, epsilon=epsilon)

    def gelu(self, x: str) -> str:
        gate = self.node("Add", self.node("Erf", self.node("Div", x, "root_two")), "one")
        return self.node("Mul", self.node("Mul", x, gate), "half")

    def attention(self, x: str, name: str) -> str:
        def heads(part: str, order: list[int]) -> str:
            split = self.node("Reshape", self.dense(x, f"{name}.self.{part}"), "by_head")
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", heads("query", [0, 2, 1, 3]), heads("key", [0, 2, 3, 1]))
        shares = self.node("Softmax", self.node("Mul", scores, "scale"))
        mixed = self.node("MatMul", shares, heads("value", [0, 2, 1, 3]))
        joined = self.node("Reshape", self.node("Transpose", mixed, perm=[0, 2, 1, 3]), "joined")
        return self.normalised_sum(self.dense(joined, f"{name}.output.dense"), x, f"{name}.output")

    def layer(self, x: str, name: str) -> str:
        x = self.attention(x, f"{name}.attention")
        wide = self.gelu(self.dense(x, f"{name}.intermediate.dense"))
        return self.normalised_sum(self.dense(wide, f"{name}.output.dense"), x, f"{name}.output")

    def encoder(self) -> str:
        segment = self.node("Gather", "embeddings.token_type_embeddings.weight", "first")
        places = self.node("Gather", "embeddings.position_embeddings.weight", "positions")
        x = self.normalised_sum(self.node("Add", "vectors", segment), places, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            x = self.layer(x, f"encoder.layer.{number}")
        return x


def _unbound(name: str, shape: tuple[int, ...]) -> TensorProto:
    tensor = TensorProto(name=name, dims=shape, data_type=TensorProto.FLOAT)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=WEIGHTS_FILE)
    return tensor


def build(config: dict[str, Any], weights_file: bytes) -> ModelProto:
    bert, shape = Bert(config), ["texts", "pieces", config["hidden_size"]]
    output = bert.encoder()
    inputs = [
        helper.make_tensor_value_info("vectors", TensorProto.FLOAT, shape),
        helper.make_tensor_value_info("positions", TensorProto.INT64, ["pieces"]),
    ]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
    tensors = [numpy_helper.from_array(np.asarray(v), name) for name, v in bert.constants.items()]
    tensors += [_unbound(name, v.shape) for name, v in read_weights(weights_file)[1].items()]
    graph = helper.make_graph(bert.nodes, "bert", inputs, outputs, tensors)
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def main() -> None:
    source = shipped_encoder("multilingual")
    config, weights = (
        Path(hf_hub_download(source.name, name, revision=source.revision)).read_bytes()
        for name in ("config.json", WEIGHTS_FILE)
    )
    GRAPH.write_bytes(build(json.loads(config), weights).SerializeToString())
    print(f"{GRAPH.name}: {GRAPH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
