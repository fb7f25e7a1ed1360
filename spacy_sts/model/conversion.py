"""Fitted estimators as ONNX models. Scoring never imports the libraries used here."""

import warnings
from typing import Any

import numpy as np

# What ONNX Runtime 1.20, the oldest that we support, reads with room to spare.
_IR_VERSION = 8
_OPSETS = {"": 15, "ai.onnx.ml": 3}

# exp(-g |x - s|^2), expanded so that one matrix product does the work. ONNX's own SVM operator
# is ten times slower. The last sum is long, and only in double does its order not matter.
# To ONNX, double is type 11.
_KERNEL_MACHINE = """
<ir_version: 8, opset_import: ["" : 15]>
regressor (float[rows, columns] features) => (double[rows] score) {
    centred = Sub(features, mean)
    x = Div(centred, scale)
    own = ReduceSumSquare<axes = [1]>(x)
    cross = Gemm(x, support, bias)
    exponent = Sub(cross, own)
    kernel = Exp(exponent)
    wide = Cast<to = 11>(kernel)
    total = MatMul(wide, weights)
    score = Add(total, intercept)
}
"""


def _kernel_machine(scaler: Any, machine: Any) -> Any:
    from onnx import numpy_helper, parser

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
    model = parser.parse_model(_KERNEL_MACHINE)
    model.graph.initializer.extend(numpy_helper.from_array(v, k) for k, v in constants.items())
    return model


def to_onnx(estimator: Any) -> bytes:
    import skl2onnx
    from sklearn.pipeline import Pipeline
    from sklearn.svm import SVR

    shape = [None, estimator.n_features_in_]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        # Not by its class: the other regressors must work where LightGBM cannot be imported.
        if hasattr(estimator, "booster_"):
            import onnxmltools

            inputs = [("features", onnxmltools.convert.common.data_types.FloatTensorType(shape))]
            model = onnxmltools.convert_lightgbm(
                estimator, "regressor", inputs, target_opset=_OPSETS[""]
            )
        elif isinstance(estimator, Pipeline) and isinstance(estimator[-1], SVR):
            model = _kernel_machine(*estimator)
        else:
            inputs = [("features", skl2onnx.common.data_types.FloatTensorType(shape))]
            model = skl2onnx.convert_sklearn(estimator, "regressor", inputs, target_opset=_OPSETS)
    model.ir_version = _IR_VERSION
    content: bytes = model.SerializeToString()
    return content
