import re

import numpy as np
import pytest

import spacy_sts
from spacy_sts import Pair
from spacy_sts.api.report import evaluation_report
from spacy_sts.api.scoring import against_gold
from spacy_sts.model.thresholds import find_thresholds

GRADED = [
    Pair("A man plays a guitar.", "A man is playing the guitar.", 4.8),
    Pair("A man plays a guitar.", "A woman plays a flute.", 1.6),
    Pair("The <b>market</b> fell.", "A kitten drinks milk.", 5.0),
    Pair("A dog runs.", "A dog runs.", None),
]


def report(nlp, sets):
    return evaluation_report(nlp, {name: against_gold(nlp, sets[name], (0, 5)) for name in sets})


def test_graded_pairs_get_figures_and_the_worst_error_first(lite):
    page = report(lite, {"<i>graded</i>": GRADED})
    assert f"{spacy_sts.evaluate(lite, GRADED).pearson:.3f}" in page
    assert page.count("<circle") == 3 and "1 skipped" in page
    assert page.index("kitten") < page.index("guitar")
    assert "&lt;i&gt;graded" in page and "<b>market" not in page
    assert "Recommended threshold" not in page


def test_two_labels_get_a_threshold_that_separates_them(lite):
    pairs = [GRADED[0]._replace(gold=5), GRADED[2]._replace(gold=0)]
    page = report(lite, {"graded": GRADED, "duplicates": pairs})
    [threshold] = re.findall(r"Recommended threshold: <b>(.*?)</b>", page)
    same, different = spacy_sts.score_pairs(lite, pairs)
    assert different < float(threshold) <= same


def test_precision_and_recall_of_a_worked_example():
    scores, same = np.array([1, 2, 3, 3.5, 4.5]), np.array([False, True, False, True, True])
    thresholds = find_thresholds(scores, same)
    assert thresholds.recommended == pytest.approx((1.51, 3 / 4, 1, 6 / 7, 4))
    at_three = next(cut for cut in thresholds.listed if cut.threshold == 3)
    assert at_three == pytest.approx((3, 2 / 3, 2 / 3, 2 / 3, 3))


def test_one_pair_has_no_correlation(lite):
    assert "undefined" in report(lite, {"one": GRADED[:1]})


def test_a_set_without_gold_scores_is_refused(lite):
    with pytest.raises(spacy_sts.InputError, match="None of the 1 pairs"):
        spacy_sts.evaluate(lite, GRADED[3:])
