"""Tables 2 to 5 of "Improving Semantic Textual Similarity with Phrase Entity Alignment"."""

from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from spacy_sts.features.sets import FEATURE_SETS
from spacy_sts.model.metrics import pearson
from spacy_sts.support.arrays import Floats, ratio
from training.data import splits
from training.markdown import markdown_table
from training.papers import published
from training.papers.features import FeatureCache, Table, fit_and_predict

_NEWS = (
    "2012/MSRpar", "2012/SMTnews", "2014/deft-news", "2013/headlines", "2014/headlines",
    "2015/headlines", "2014/images", "2015/images",
)  # fmt: skip
TRAINING_SETS = {
    "answer-answer": ("2015/answers-students", "2015/belief"),
    "headlines": _NEWS,
    "plagiarism": _NEWS,
    "postediting": ("2014/deft-news", "2014/deft-forum", "2012/SMTnews"),
    "question-question": ("2014/deft-news", "2014/deft-forum", "2015/belief"),
}
REGRESSORS = ("random_forest", "bagging", "boosting", "svr")
SENT2VEC = ("dssm", "cdssm")
_SEMANTIC = ("semantic", *SENT2VEC)
_LEXICAL = tuple(name for name in FEATURE_SETS["paper"] if name not in (*_SEMANTIC, "pea"))
GROUPS = {
    2: ("lexical and syntactic", _LEXICAL),
    3: ("semantic", _SEMANTIC),
    4: ("all", _LEXICAL + _SEMANTIC),
}
_HEADER = [*TRAINING_SETS, "mean"]

Run = tuple[int, str, bool]
"""The paper's table, the regressor, and whether PEA is among the features."""


def feature_group(table: int, test_set: str, with_pea: bool) -> list[str]:
    names = [*GROUPS[table][1], *(["pea"] if with_pea else [])]
    return [name for name in names if not (test_set == "plagiarism" and name in SENT2VEC)]


def _rows(data: Path, names: Iterable[str]) -> list[splits.Row]:
    return splits.scored(row for name in names for row in splits.semeval(data, f"{name}.*.tsv"))


def _predictions(data: Path, cache: FeatureCache) -> tuple[dict[Run, list[Floats]], list[Table]]:
    runs: list[Run] = list(product(GROUPS, REGRESSORS, (False, True)))
    predictions: dict[Run, list[Floats]] = {run: [] for run in runs}
    tests = []
    for name, sources in TRAINING_SETS.items():
        train, test = (
            cache.table(_rows(data, names), remove_stop_words=name == "question-question")
            for names in (sources, [f"2016/{name}"])
        )
        groups = [feature_group(table, name, with_pea) for table, _, with_pea in runs]
        results = Parallel(n_jobs=2, prefer="threads")(
            delayed(fit_and_predict)(run[1], train.columns(g), train.gold, test.columns(g), 0)
            for run, g in zip(runs, groups, strict=True)
        )
        for run, result in zip(runs, results, strict=True):
            predictions[run].append(result)
        tests.append(test)
    return predictions, tests


def _correlations(predictions: Sequence[Floats], tests: Sequence[Table]) -> list[float]:
    return [pearson(scores, test.gold) for scores, test in zip(predictions, tests, strict=True)]


def _cells(ours: Sequence[float], theirs: Sequence[float]) -> list[str]:
    with_means = zip([*ours, np.mean(ours)], [*theirs, np.mean(theirs)], strict=True)
    return [f"{mine:.4f} ({printed:.4f})" for mine, printed in with_means]


def pea_gain(
    without: Sequence[Floats], with_pea: Sequence[Floats], golds: Sequence[Floats]
) -> tuple[float, float]:
    """A 95% interval for the gain in mean Pearson; both systems get the same resamples."""
    rng = np.random.default_rng(0)
    gains = np.zeros(2000)
    for before, after, gold in zip(without, with_pea, golds, strict=True):
        for number, chosen in enumerate(rng.integers(len(gold), size=(len(gains), len(gold)))):
            gain = pearson(after[chosen], gold[chosen]) - pearson(before[chosen], gold[chosen])
            gains[number] += gain / len(golds)
    low, high = np.percentile(gains, [2.5, 97.5])
    return float(low), float(high)


def _gain_table(predictions: dict[Run, list[Floats]], tests: list[Table]) -> str:
    rows = []
    for table, regressor in product(GROUPS, REGRESSORS):
        before, after = (predictions[table, regressor, with_pea] for with_pea in (False, True))
        gain = np.mean(_correlations(after, tests)) - np.mean(_correlations(before, tests))
        low, high = pea_gain(before, after, [test.gold for test in tests])
        verdict = "a gain" if low > 0 else "a loss" if high < 0 else "no clear effect"
        rows.append(
            [GROUPS[table][0], regressor, f"{gain:+.4f}", f"{low:+.4f} to {high:+.4f}", verdict]
        )
    return markdown_table(["Features", "Regressor", "Gain", "95% interval", "Verdict"], rows)


def _comparison(data: Path, cache: FeatureCache, scores: dict[Run, list[float]]) -> str:
    tests = [cache.table(_rows(data, [f"2016/{name}"])) for name in TRAINING_SETS]
    sizes = [test.columns(["shared", "size_a", "size_b"]).T for test in tests]
    ours = {
        "tf-idf": _correlations([test.columns(["tfidf"])[:, 0] for test in tests], tests),
        "one-hot baseline": _correlations([ratio(n, np.sqrt(a * b)) for n, a, b in sizes], tests),
    }
    for table, (group, _) in GROUPS.items():
        best = np.max([scores[table, regressor, True] for regressor in REGRESSORS], axis=0)
        ours[f"{group} with PEA"] = best.tolist()
    rows = []
    for system, row in published.FIRST_TABLE_5.items():
        printed = published.figures(row)
        alone = [f"({figure:.4f})" for figure in (*printed, np.mean(printed))]
        rows.append([system, *(_cells(ours[system], printed) if system in ours else alone)])
    return markdown_table(["System", *_HEADER], rows)


def report(data: Path, cache: FeatureCache) -> str:
    predictions, tests = _predictions(data, cache)
    scores = {run: _correlations(predicted, tests) for run, predicted in predictions.items()}
    parts = []
    for table, (group, _) in GROUPS.items():
        rows = []
        for regressor, with_pea in product(REGRESSORS, (False, True)):
            printed = published.figures(published.FIRST[table][regressor])[with_pea::2]
            cells = _cells(scores[table, regressor, with_pea], printed)
            rows.append([regressor, "with" if with_pea else "without", *cells])
        parts += [
            f"### Table {table}: {group} features",
            markdown_table(["Regressor", "PEA", *_HEADER], rows),
        ]
    parts += [
        "### Table 5: baselines, and the best regressor for each set",
        _comparison(data, cache, scores),
    ]
    parts += ["### PEA's gain in mean Pearson", _gain_table(predictions, tests)]
    return "\n\n".join(parts) + "\n"
