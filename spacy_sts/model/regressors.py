"""The regressors. Scoring never imports their libraries."""

from collections.abc import Sequence
from typing import Any

from spacy_sts.errors import InputError, ModelError
from spacy_sts.features.judge import JUDGE_SCORE
from spacy_sts.features.matcher import MATCHER_NAMES
from spacy_sts.support.arrays import Floats

REGRESSORS = "boosting", "random_forest", "bagging", "svr", "linear", "tree", "blend"
_MANY_ROWS = 3000


def _lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise ModelError(
            "LightGBM cannot be loaded, most likely for want of the system's OpenMP library. "
            "Install that (macOS: brew install libomp; Debian: apt install libgomp1; Windows: the "
            "Visual C++ Redistributable), or choose a regressor other than blend and boosting, "
            f"such as svr. The cause: {error}"
        ) from error
    return lightgbm


def _boosting(rows: int, seed: int) -> Any:
    large = rows > _MANY_ROWS
    # One thread: LightGBM's threads hang a child that is forked later.
    return _lightgbm().LGBMRegressor(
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


def _estimator(learner: str, rows: int, columns: int, seed: int) -> Any:
    from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVR
    from sklearn.tree import DecisionTreeRegressor

    if learner == "boosting":
        return _boosting(rows, seed)
    svr = SVR(epsilon=0.4 if rows > _MANY_ROWS else 0.2, gamma=0.4 / columns, cache_size=500)
    return {
        "random_forest": RandomForestRegressor(
            200, max_features=1 / 3, min_samples_leaf=5, random_state=seed
        ),
        "bagging": BaggingRegressor(
            DecisionTreeRegressor(min_samples_leaf=7), 50, random_state=seed
        ),
        "svr": make_pipeline(StandardScaler(), svr),
        # Some features are sums of others; a slight penalty keeps their weights from exploding.
        "linear": make_pipeline(StandardScaler(), Ridge(alpha=0.1)),
        # R's rpart: 20 to split, 7 in a leaf, and a gain of 1% of the usual variance of scores.
        "tree": DecisionTreeRegressor(
            min_samples_split=20, min_samples_leaf=7, ccp_alpha=0.02, random_state=seed
        ),
    }[learner]


def check_regressor(name: str) -> None:
    if name not in REGRESSORS:
        raise InputError(f"There is no regressor {name!r}; choose from {', '.join(REGRESSORS)}.")
    if name in ("boosting", "blend"):
        _lightgbm()


def members(name: str, features: Sequence[str], *, adapting: bool) -> list[tuple[str, list[int]]]:
    """The learners whose mean a regressor is, each with the columns that it reads."""
    if name != "blend":
        return [(name, list(range(len(features))))]
    # A matcher has seen the shipped models' training pairs, so a learner that saw its score there
    # would trust it too far. It is averaged in instead, unless a base has done so already.
    learned = [i for i, feature in enumerate(features) if feature in MATCHER_NAMES and not adapting]
    others = [i for i in range(len(features)) if i not in learned]
    # Beside the judge's score, a few hundred labels are best spent on one line through the two.
    learned += [i for i, feature in enumerate(features) if feature == JUDGE_SCORE and not adapting]
    chosen = [("boosting", others), ("svr", others), ("linear", learned)]
    return [member for member in chosen if member[1]]


def fit(learner: str, rows: Floats, labels: Floats, seed: int) -> Any:
    # ONNX models take float32, so the splits are learned on just those values.
    inputs = rows.astype("float32").astype("float64")
    return _estimator(learner, len(rows), rows.shape[1], seed).fit(inputs, labels)
