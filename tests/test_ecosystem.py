"""Frames, yes-or-no labels, plain results, pickles and scikit-learn."""

import copy
import json
import pickle

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import spacy_sts
from spacy_sts.api.batches import checked
from spacy_sts.cli import main
from spacy_sts.model.metrics import measure
from spacy_sts.sklearn import PairFeatures

THINGS = ["boat", "guitar", "horse", "table", "window", "garden"]
SAME = [(f"The {thing} is big.", f"The {thing} is large.") for thing in THINGS]
DIFFERENT = [(f"The {thing} is big.", "Stocks fell on Monday.") for thing in THINGS]
PAIRS, LABELS = SAME + DIFFERENT, [True] * 6 + [False] * 6
COLUMNS = {"q1": [a for a, _ in PAIRS], "q2": [b for _, b in PAIRS]}
FEES = "The fee is 15% of the price.", "The fee is 25% of the price today."


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_serves_as_pairs(lite, frame):
    expected = spacy_sts.score_pairs(lite, PAIRS)
    assert spacy_sts.score_pairs(lite, frame(COLUMNS)).tolist() == expected.tolist()
    gold = [None, float("nan"), *[5.0] * 4, *[1.0] * 6]
    result = spacy_sts.evaluate(lite, frame({**COLUMNS, "gold": gold}))
    assert (result.pairs, result.skipped) == (10, 2)
    assert result.mae == pytest.approx(np.abs(expected[2:] - gold[2:]).mean())
    with pytest.raises(spacy_sts.InputError, match="not 4 columns"):
        spacy_sts.score_pairs(lite, frame(dict.fromkeys("wxyz", gold)))
    with pytest.raises(spacy_sts.InputError, match=r"Pair 2: .* missing value"):
        spacy_sts.score_pairs(lite, frame({"a": ["x", None], "b": ["y", "z"]}))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("id a b", ("a", "b", None)),
        ("ID question answer", ("question", "answer", None)),
        ("Score note Text_2 Text_1", ("Text_1", "Text_2", "Score")),
        ("a b id", ("a", "b", None)),
        ("a b mark", ("a", "b", "mark")),
        ("b a", ("b", "a", None)),
    ],
)
def test_a_frames_columns_are_chosen_by_their_names(frame, names, expected):
    cells = {name: str(number) for number, name in enumerate(names.split())}
    [pair] = checked(frame({name: [cell] for name, cell in cells.items()}))
    assert pair == tuple(map(cells.get, expected))


def test_a_frames_source_is_known_by_its_name(core):
    frame = pd.DataFrame({"context": [f"{FEES[0]} It rains."], "answer": [FEES[0]]})
    [found], [expected] = (
        spacy_sts.verify_pairs(core, pairs) for pairs in (frame, frame.to_numpy()[:, ::-1])
    )
    assert found.to_dict() == expected.to_dict()


def test_yes_or_no_figures_of_a_worked_example():
    scores = np.array([1, 2, 3, 3.5, 4.5])
    result = measure(scores, np.array([0, 5, 0, 5, 5]))
    assert (result.auc, result.average_precision) == pytest.approx((5 / 6, (1 + 1 + 3 / 4) / 3))
    assert (result.threshold, result.precision, result.recall) == pytest.approx((1.51, 3 / 4, 1))
    assert measure(scores, np.array([0, 5, 1, 5, 5])).auc is None


def test_yes_or_no_figures_in_python_text_and_json(lite, tmp_path, capsys):
    frame = pd.DataFrame({**COLUMNS, "label": [False, *LABELS[1:]]})
    result = spacy_sts.evaluate(lite, frame, scale=(0, 1))
    assert result.recall == 1 > result.precision
    frame.to_csv(tmp_path / "pairs.csv", index=False)
    command = ["evaluate", str(tmp_path / "pairs.csv"), "--columns", "q1,q2,label"]
    command += ["--scale", "0", "1", "--model", "lite"]
    assert main([*command, "--json"]) == 0
    [printed] = json.loads(capsys.readouterr().out)["results"]
    assert printed == {"name": command[1], **result.to_dict()}
    assert main(command) == 0
    figures = result.auc, result.average_precision, result.threshold, result.precision, 1
    last_line = capsys.readouterr().out.splitlines()[-1]
    assert list(map(float, last_line.split()[-5:])) == pytest.approx(figures, abs=1e-4)


def test_every_kind_of_result_is_a_result():
    classes = [getattr(spacy_sts, name) for name in spacy_sts.__all__]
    results = [each for each in classes if hasattr(each, "__dataclass_fields__")]
    assert [each for each in results if not hasattr(each, "to_dict")] == [spacy_sts.Preprocessing]


def test_results_become_json_and_pickle_small(lite):
    a, b = lite(f"Well. {FEES[0]}")[2:], lite(FEES[1])
    explanation = a._.sts_explain(b)
    [match] = spacy_sts.Index(lite, [b]).search(a)
    assert match.to_dict()["conflicts"][0]["a"]["start"] == a.doc.text.index("15")
    validation = lite.get_pipe("sts").sts_model.validation
    for result in (explanation, *explanation.pairs, a._.sts_align(b), match, validation):
        pickled = pickle.dumps(result)
        assert len(pickled) < 20_000
        assert pickle.loads(pickled).to_dict() == json.loads(json.dumps(result.to_dict()))
    restored = pickle.loads(pickle.dumps(explanation))
    assert restored.conflicts[0].a.doc is restored.a.doc
    assert [token.tag_ for token in restored.a] == [token.tag_ for token in a]
    assert (restored.to_html(), str(restored)) == (explanation.to_html(), str(explanation))
    assert copy.copy(explanation).a.doc is a.doc


def test_pair_features_are_the_models_own(lite):
    transformer = clone(PairFeatures("lite")).set_output(transform="pandas")
    with pytest.raises(NotFittedError):
        transformer.transform(PAIRS)
    restored = pickle.loads(pickle.dumps(transformer.fit(PAIRS)))
    found = restored.transform(np.array([FEES, FEES[::-1]]))
    expected = lite(FEES[0])._.sts_features(FEES[1])
    assert found.to_dict("records") == [pytest.approx(expected, abs=1e-4)] * 2
    assert transformer.transform([]).shape == (0, len(expected))


def test_pair_features_in_a_grid_search_on_two_jobs():
    steps = make_pipeline(PairFeatures("lite"), StandardScaler(), LogisticRegression())
    grid = {"logisticregression__C": [1.0]}
    search = GridSearchCV(steps, grid, cv=2, n_jobs=2, refit=False, error_score="raise")
    with joblib.parallel_config("multiprocessing"):  # Loky's workers would import spaCy anew.
        assert search.fit(pd.DataFrame(COLUMNS), LABELS).best_score_ == 1


def test_a_frame_that_would_be_misread_is_refused(lite):
    frame = pd.DataFrame({"key": ["q1"], "x": ["A dog runs."], "y": ["A dog is running."]})
    with pytest.raises(spacy_sts.InputError, match="third column of texts"):
        spacy_sts.score_pairs(lite, frame)
    with pytest.raises(spacy_sts.InputError, match="one column of the DataFrame"):
        lite("A dog runs.")._.sts_verify(frame[["y"]])
    with pytest.raises(spacy_sts.InputError, match="must be a pipeline"):
        spacy_sts.Index(frame.x)
