"""Fitting the regressors, and turning them into ONNX. Scoring never imports their libraries."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

from spacy_sts.arrays import Floats
from spacy_sts.errors import InputError

# What ONNX Runtime 1.20, the oldest that we support, reads with room to spare.
_IR_VERSION = 8
_OPSETS = {"": 15, "ai.onnx.ml": 3}


def _standardised(estimator: Any) -> Any:
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), estimator)


def _boosting(rows: int, columns: int, seed: int) -> Any:
    from lightgbm import LGBMRegressor

    large = rows > 3000
    # One thread: LightGBM's threads hang a child that is forked later.
    return LGBMRegressor(
        n_estimators=600 if large else 200,
        learning_rate=0.025,
        num_leaves=24 if large else 8,
        min_child_samples=min(max(rows // 25, 2), 30),
        colsample_bytree=0.3,
        subsample=0.7,
        subsample_freq=1,
        max_bin=127,
        random_state=seed,
        n_jobs=1,
        verbose=-1,
    )


def _random_forest(rows: int, columns: int, seed: int) -> Any:
    from sklearn.ensemble import RandomForestRegressor

    return RandomForestRegressor(200, max_features=1 / 3, min_samples_leaf=5, random_state=seed)


def _bagging(rows: int, columns: int, seed: int) -> Any:
    from sklearn.ensemble import BaggingRegressor
    from sklearn.tree import DecisionTreeRegressor

    return BaggingRegressor(DecisionTreeRegressor(min_samples_leaf=7), 50, random_state=seed)


def _svr(rows: int, columns: int, seed: int) -> Any:
    from sklearn.svm import SVR

    return _standardised(SVR(epsilon=0.3, gamma=0.4 / columns, cache_size=500))


def _linear(rows: int, columns: int, seed: int) -> Any:
    from sklearn.linear_model import Ridge

    # Some features are sums of others; a slight penalty keeps their weights from exploding.
    return _standardised(Ridge(alpha=0.1))


def _tree(rows: int, columns: int, seed: int) -> Any:
    from sklearn.tree import DecisionTreeRegressor

    # R's rpart: 20 to split, 7 in a leaf, and a gain of 1% of the usual variance of scores.
    return DecisionTreeRegressor(
        min_samples_split=20, min_samples_leaf=7, ccp_alpha=0.02, random_state=seed
    )


_LEARNERS: Mapping[str, Callable[[int, int, int], Any]] = {
    "boosting": _boosting,
    "random_forest": _random_forest,
    "bagging": _bagging,
    "svr": _svr,
    "linear": _linear,
    "tree": _tree,
}
_MEMBERS = {**{name: (name,) for name in _LEARNERS}, "blend": ("boosting", "svr")}
REGRESSORS = tuple(_MEMBERS)


def check_regressor(name: str) -> None:
    if name not in REGRESSORS:
        raise InputError(f"There is no regressor {name!r}; choose from {', '.join(REGRESSORS)}.")


def fit(name: str, rows: Floats, labels: Floats, seed: int) -> list[Any]:
    """The fitted estimators, whose mean is the regressor's prediction."""
    # ONNX models take float32, so the splits are learned on just those values.
    inputs = rows.astype("float32").astype("float64")
    return [_LEARNERS[member](*rows.shape, seed).fit(inputs, labels) for member in _MEMBERS[name]]


def to_onnx(estimator: Any) -> bytes:
    import onnxmltools
    import skl2onnx
    from lightgbm import LGBMRegressor

    shape = [None, estimator.n_features_in_]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        if isinstance(estimator, LGBMRegressor):
            inputs = [("features", onnxmltools.convert.common.data_types.FloatTensorType(shape))]
            model = onnxmltools.convert_lightgbm(
                estimator, "regressor", inputs, target_opset=_OPSETS[""]
            )
        else:
            inputs = [("features", skl2onnx.common.data_types.FloatTensorType(shape))]
            model = skl2onnx.convert_sklearn(estimator, "regressor", inputs, target_opset=_OPSETS)
    model.ir_version = _IR_VERSION
    content: bytes = model.SerializeToString()
    return content
