"""Training, adapting and evaluating, and the model's folder."""

import json
import math
import sys

import numpy as np
import pytest
import spacy
from samples import PAIRS, labelled_pairs
from scipy import stats
from test_cli import run  # noqa: F401

import spacy_sts
from spacy_sts.model import metrics, regressors
from spacy_sts.model.conversion import to_onnx
from spacy_sts.model.ensemble import Ensemble, Part
from spacy_sts.model.fitting import split
from spacy_sts.model.metrics import measure
from spacy_sts.text.preprocessing import Preprocessing


@pytest.fixture(scope="module")
def pairs(lite):
    return [(lite(a), lite(b), gold) for a, b, gold in labelled_pairs()]


@pytest.mark.parametrize("name", regressors.REGRESSORS[:6])
def test_onnx_predicts_as_the_fitted_regressor_does(name):
    rng = np.random.default_rng(0)
    rows = rng.random((400, 5)).astype(np.float32).astype(float)
    gold = 3 * rows[:, 0] + 2 * (rows[:, 1] > 0.5)
    fitted = regressors.fit(name, rows[:300], gold[:300], 0)
    stored = Ensemble().extended(1, 0, [Part(1, range(5), to_onnx(fitted))])
    expected = fitted.predict(rows[300:])
    assert stored.predict(rows[300:]) == pytest.approx(expected, abs=1e-4)
    assert np.corrcoef(expected, gold[300:])[0, 1] > 0.85


@pytest.mark.parametrize("name", ["boosting", "bagging", "tree"])
@pytest.mark.parametrize("slope", [0, 5], ids=["no split", "neighbours in float32"])
def test_onnx_trees_split_just_where_the_fitted_ones_do(name, slope):
    steps = np.arange(200) % 4
    rows = (1024 + steps / 2**13)[:, None]
    fitted = regressors.fit(name, rows, 1 + slope * steps / 4, 0)
    stored = Ensemble().extended(1, 0, [Part(1, [0], to_onnx(fitted))])
    assert stored.predict(rows) == pytest.approx(fitted.predict(rows), abs=1e-4)


@pytest.mark.parametrize("name", regressors.REGRESSORS)
def test_each_regressor_trains_saves_and_loads(lite, pairs, name, tmp_path):
    model = spacy_sts.train(lite, pairs, features="paper", regressor=name)
    assert model.validation.pearson > 0.7
    model.to_disk(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".onnx", ".npz"}
    loaded = spacy_sts.load(tmp_path)
    assert loaded.get_pipe("sts").sts_model.fingerprint == model.fingerprint
    assert loaded.get_pipe("sts").sts_model.validation == model.validation
    before = spacy_sts.score_pairs(spacy_sts.load(model), PAIRS)
    assert spacy_sts.score_pairs(loaded, PAIRS).tolist() == before.tolist()


def test_the_seed_decides_the_model(lite, pairs):
    first, again, other = (spacy_sts.train(lite, pairs, seed=s).fingerprint for s in (1, 1, 2))
    assert first == again != other


def test_preprocessing_is_saved_with_the_model(lite, pairs, tmp_path):
    settings = Preprocessing(remove_stop_words=True)
    spacy_sts.train(lite, pairs, regressor="linear", preprocessing=settings).to_disk(tmp_path)
    assert json.loads((tmp_path / "meta.json").read_text())["preprocessing"]["remove_stop_words"]
    nlp = spacy_sts.load(tmp_path)
    assert nlp("The farmer is in it.")._.sts_features(nlp("It is."))["size_a"] == 1


def test_other_scales_are_mapped_and_unscored_pairs_counted(lite, pairs):
    scaled = [(a, b, gold / 5) for a, b, gold in pairs] + [("No", "label"), ("No", "label", None)]
    model = spacy_sts.train(lite, scaled, scale=(0, 1), regressor="linear")
    plain = spacy_sts.train(lite, pairs, regressor="linear")
    assert (model.validation.pairs, model.validation.skipped) == (len(pairs), 2)
    assert model.validation.mae == pytest.approx(plain.validation.mae, abs=1e-4)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda pairs: pairs[:4], {}, "Too few pairs"),
        (lambda pairs: [(a, b, 3) for a, b, _ in pairs], {}, "constant labels"),
        (lambda pairs: [*pairs[:2], ("a", "b", 7)], {}, "Pair 3: the label '7' is outside"),
        (list, {"regressor": "deep"}, "choose from boosting"),
        (list, {"features": "all"}, "choose from paper"),
        (list, {"features": ["pea", "magic"]}, "magic"),
        (list, {"groups": [1, 2]}, "2 groups"),
        (list, {"groups": [0] * len(labelled_pairs())}, "largest group"),
        (list, {"base": "lite", "features": "paper"}, "keeps its base's"),
        (list, {"features": "paper", "encoder": "any"}, "use no encoder"),
    ],
)
def test_bad_training_input_is_named(lite, pairs, change, options, message):
    with pytest.raises(spacy_sts.InputError, match=message):
        spacy_sts.train(lite, change(pairs), **options)


def test_a_group_stays_on_one_side_of_the_split():
    groups = np.arange(200) % 23
    splits = split(groups, seed=0)
    assert all(set(groups[seen]).isdisjoint(groups[unseen]) for seen, unseen in splits)
    assert sorted(np.concatenate([unseen for _, unseen in splits])) == list(range(200))
    assert min(len(unseen) for _, unseen in splits) > 30
    assert set(split(groups, seed=1)[0][1]) != set(splits[0][1])
    assert len(split(np.arange(20) % 2, seed=0)) == 2


def test_adapting_reports_the_starting_model_and_improves_on_it(lite, pairs, tmp_path):
    model = spacy_sts.train(lite, pairs, base="lite", groups=[a.text for a, _, _ in pairs])
    assert model.validation.base.mae == pytest.approx(spacy_sts.evaluate(lite, pairs).mae, abs=1e-4)
    assert model.validation.mae < 0.7 * model.validation.base.mae
    model.to_disk(tmp_path)
    again = spacy_sts.train(lite, pairs, base=tmp_path, regressor="linear")
    assert again.validation.base.mae < model.validation.mae


def test_training_needs_no_sts_in_the_pipeline_and_leaves_it_unchanged(web_sm, tmp_path):
    names = list(web_sm.pipe_names)
    spacy_sts.train(web_sm, labelled_pairs()[:30], regressor="linear").to_disk(tmp_path)
    assert web_sm.pipe_names == names
    web_sm.add_pipe("sts", config={"model": str(tmp_path)})
    assert spacy_sts.evaluate(web_sm, labelled_pairs()[30:]).pearson > 0.8


def test_features_without_a_network_make_a_small_model_for_any_language(tmp_path):
    options = {"features": ["char_3gram", "word_1gram"], "regressor": "linear"}
    spacy_sts.train(spacy.blank("xx"), labelled_pairs(), **options).to_disk(tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 10_000
    long = "Der Hund schläft im Garten. " * 30
    scores = spacy_sts.score_pairs(spacy_sts.load(tmp_path), [(long, long + "Ja."), (long, "Nein")])
    assert scores[0] > scores[1] + 2


def test_the_command_takes_one_features_name(run):  # noqa: F811
    run("train", "graded.csv", "--output", "own", "--features", "lcs", "--regressor", "linear")
    assert spacy_sts.Model.from_disk("own").features == ("lcs",)


def test_measures_agree_with_scipy(few_resamples, monkeypatch):
    monkeypatch.setattr(metrics, "_RESAMPLES", few_resamples)
    rng = np.random.default_rng(0)
    gold = rng.integers(0, 6, 300).astype(float)
    scores = (gold + rng.normal(size=300)).round(1)
    result = measure(scores, gold)
    assert result.pearson == pytest.approx(stats.pearsonr(scores, gold).statistic)
    assert result.spearman == pytest.approx(stats.spearmanr(scores, gold).statistic)
    assert result.mae == pytest.approx(np.abs(scores - gold).mean())
    theory = stats.pearsonr(scores, gold).confidence_interval()
    assert result.intervals["pearson"] == pytest.approx(tuple(theory), abs=0.01)


def test_evaluate_counts_unscored_pairs_and_has_no_correlation_for_one(lite):
    result = spacy_sts.evaluate(lite, [("Same", "same", 4), ("No", "label")])
    assert (result.pairs, result.skipped, result.mae) == (1, 1, 1)
    assert math.isnan(result.pearson)
    with pytest.raises(spacy_sts.InputError, match="None of the 6 pairs"):
        spacy_sts.evaluate(lite, PAIRS)


def test_an_empty_text_column_is_refused():
    pairs = [(a, "", gold) for a, _, gold in labelled_pairs()]
    with pytest.raises(spacy_sts.InputError, match="in every pair a text is empty"):
        spacy_sts.train(spacy.blank("xx"), pairs, features=["lcs"], regressor="linear")


def test_without_openmp_only_boosting_fails_and_names_the_fix(tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libgomp.so.1: cannot open it')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    arguments = spacy.blank("xx"), labelled_pairs()
    assert spacy_sts.train(*arguments, features=["lcs"], regressor="linear").validation.pearson > 0
    with pytest.raises(spacy_sts.ModelError, match="brew install libomp"):
        spacy_sts.train(*arguments, features=["lcs"])


@pytest.mark.parametrize("name", ["lite", "core"])
def test_generous_grades_do_not_lift_an_empty_answer(name, request):
    nlp, things = request.getfixturevalue(name), ("lamp", "pump", "fan", "bell", "motor")
    keys = [f"The {thing} stops when the switch is open." for thing in things]
    graded = [
        (key, answer.format(thing), grade)
        for key, thing in zip(keys, things, strict=True)
        for answer, grade in (
            ("An open switch stops the {}.", 5),
            ("The {} stops.", 4.5),
            ("The switch is open.", 4),
        )
    ]
    grader = spacy_sts.load(spacy_sts.train(nlp, graded, base=name))
    empty = ["I do not know.", "No clue", "Bananas are yellow.", ""]
    assert spacy_sts.score_pairs(grader, [(keys[0], answer) for answer in empty]).max() < 1.5
    assert spacy_sts.evaluate(grader, graded).mae < 0.3 < spacy_sts.evaluate(nlp, graded).mae
