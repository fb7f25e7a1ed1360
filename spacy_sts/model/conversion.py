"""Fitted estimators as ONNX models. Scoring never imports the libraries used here."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

# These versions are what ONNX Runtime 1.20, the oldest that we support, reads with room to spare.
_MODEL = """
<ir_version: 8, opset_import: ["" : 15, "ai.onnx.ml" : 3]>
regressor (float[rows, columns] features) => (%s score) { %s }
"""

# exp(-g |x - s|^2), expanded so that one matrix product does the work. ONNX's own SVM operator
# is ten times slower. The last sum is long, and only in double does its order not matter.
# To ONNX, double is type 11.
_KERNEL_MACHINE = """
    centred = Sub(features, mean)
    x = Div(centred, scale)
    own = ReduceSumSquare<axes = [1]>(x)
    cross = Gemm(x, support, bias)
    exponent = Sub(cross, own)
    kernel = Exp(exponent)
    wide = Cast<to = 11>(kernel)
    total = MatMul(wide, weights)
    score = Add(total, intercept)
"""
_LINE = """
    wide = Cast<to = 11>(features)
    total = MatMul(wide, weights)
    score = Add(total, intercept)
"""
_TREES = "score = ai.onnx.ml.TreeEnsembleRegressor<n_targets = 1>(features)"

_Node = tuple[int, int, float, int, int, float]
"""Its number, feature, threshold, two children (-1 in a leaf) and value."""


def _model(output: str, steps: str, **constants: Any) -> Any:
    from onnx import numpy_helper, parser

    model = parser.parse_model(_MODEL % (output, steps))
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
    return model


def _kernel_machine(scaler: Any, machine: Any) -> Any:
    root = np.sqrt(machine.gamma)
    support = machine.support_vectors_ * root
    constants = {
        "mean": scaler.mean_.astype(np.float32),
        "scale": (scaler.scale_ / root).astype(np.float32),
        "support": (2 * support.T).astype(np.float32),
        "bias": -(support**2).sum(1).astype(np.float32),
        "weights": machine.dual_coef_[0],
        "intercept": machine.intercept_,
    }
    return _model("double[rows]", _KERNEL_MACHINE, **constants)


def _line(scaler: Any, line: Any) -> Any:
    weights = line.coef_ / scaler.scale_
    intercept = np.array([line.intercept_ - scaler.mean_ @ weights])
    return _model("double[rows]", _LINE, weights=weights, intercept=intercept)


def _trees(trees: Sequence[Iterator[_Node]], weight: float) -> Any:
    from onnx import helper

    nodes = [(number, *node) for number, tree in enumerate(trees) for node in tree]
    tree, node, feature, threshold, left, right, value = map(np.array, zip(*nodes, strict=True))
    leaf, rounded = left < 0, threshold.astype(np.float32)
    attributes = {
        "nodes_treeids": tree,
        "nodes_nodeids": node,
        "nodes_featureids": feature * ~leaf,
        "nodes_modes": np.where(leaf, "LEAF", "BRANCH_LEQ"),
        # Rounded down, a threshold divides float32 values just as it did.
        "nodes_values": np.where(rounded > threshold, np.nextafter(rounded, -np.inf), rounded),
        "nodes_truenodeids": left * ~leaf,
        "nodes_falsenodeids": right * ~leaf,
        "target_treeids": tree[leaf],
        "target_nodeids": node[leaf],
        "target_ids": 0 * node[leaf],
        "target_weights": weight * value[leaf].astype(float),
    }
    model = _model("float[rows, 1]", _TREES)
    [step] = model.graph.node
    step.attribute.extend(helper.make_attribute(k, v.tolist()) for k, v in attributes.items())
    return model


def _boosted_nodes(tree: Any) -> Iterator[_Node]:
    nodes = [tree["tree_structure"]]
    for number, node in enumerate(nodes):
        if "leaf_value" in node:
            yield number, 0, 0.0, -1, -1, node["leaf_value"]
        else:
            yield number, node["split_feature"], node["threshold"], len(nodes), len(nodes) + 1, 0
            nodes += node["left_child"], node["right_child"]


def _grown_nodes(estimator: Any, columns: Any) -> Iterator[_Node]:
    tree = estimator.tree_
    splits = columns[tree.feature.clip(0)], tree.threshold, tree.children_left, tree.children_right
    return zip(range(tree.node_count), *splits, tree.value.ravel(), strict=True)


def to_onnx(estimator: Any) -> bytes:
    # Not by their classes: the other regressors must work where LightGBM cannot be imported.
    if hasattr(estimator, "booster_"):
        model = _trees(list(map(_boosted_nodes, estimator.booster_.dump_model()["tree_info"])), 1)
    elif hasattr(estimator, "steps"):
        model = (_kernel_machine if hasattr(estimator[-1], "support_") else _line)(*estimator)
    else:
        grown = getattr(estimator, "estimators_", [estimator])
        every = [np.arange(estimator.n_features_in_)] * len(grown)
        columns = getattr(estimator, "estimators_features_", every)
        model = _trees(list(map(_grown_nodes, grown, columns)), 1 / len(grown))
    content: bytes = model.SerializeToString()
    return content
