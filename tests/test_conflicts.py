from pathlib import Path

import pytest
import spacy

from spacy_sts.compare.conflict import RULE_KINDS
from spacy_sts.compare.grid import Grid
from spacy_sts.compare.rules import apply_rules, unchecked_kinds
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.support.arrays import DATA
from spacy_sts.text.analysis import Analyser
from spacy_sts.text.preprocessing import Preprocessing
from training.data import splits
from training.measure.measure_conflicts import rates

PROBES = splits.probes(Path(__file__).parents[1] / "training/dev_probes.tsv")


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(DATA / "parser")


@pytest.fixture(scope="module")
def analyser():
    return FeatureExtractor.create("lite").analyser


def compare(analyser, *docs):
    a, b = (analysis.whole for analysis in analyser.analyse(docs))
    grid = Grid([(a, b)])
    return a, b, next(grid.each(grid.similarity))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("It works.", "It never works.", [("negation", "works", "never works")]),
        ("The fee is 15%.", "The fee is 25%.", [("number", "15%", "25%")]),
        ("Please lock my card.", "Please unlock my card.", [("antonym", "lock", "unlock")]),
        ("We met in Paris.", "We met in Rome.", [("name", "Paris", "Rome")]),
        ("Ann paid Tom.", "Tom paid Ann.", [("role", "Ann", "Tom"), ("role", "Tom", "Ann")]),
        ("Upgrade to Phase I", "Upgrade to Phase II", [("number", "I", "II")]),
        ("Henry VII ruled England.", "Henry VIII ruled England.", [("number", "VII", "VIII")]),
        ("She has type I diabetes.", "She has type 2 diabetes.", [("number", "I", "2")]),
        ("Alert when x > 5", "Alert when x < 5", [("antonym", ">", "<")]),
        ("World War II ended in 1945.", "The Second World War ended in 1945.", []),
        ("The class I took was hard.", "The class 3 of us took was hard.", []),
        ("Ann met Tom.", "Tom met Ann.", []),
        ("The shop is not open.", "The shop is closed.", []),
        ("It takes an hour.", "It takes 60 minutes.", []),
        ("He lives in the US.", "He lives in the United States.", []),
        ("Ann sold the car to Tom.", "Tom bought the car from Ann.", []),
        ("A red boat hit the pier.", "The dock was struck by a crimson vessel.", []),
        ("Two dogs are not barking.", "Nine banks raised their fees.", []),
    ],
)
def test_conflicts_and_their_spans(nlp, analyser, first, second, expected):
    a, b = nlp(first), nlp(second)
    conflicts = apply_rules(*compare(analyser, a, b))
    assert [(c.kind, a[slice(*c.a)].text, b[slice(*c.b)].text) for c in conflicts] == expected


def test_swapping_the_texts_mirrors_the_result(nlp, analyser):
    for probe in PROBES[::4]:
        a, b, similarity = compare(analyser, nlp(probe["text"]), nlp(probe["foil"]))
        conflicts, mirrored = apply_rules(a, b, similarity), apply_rules(b, a, similarity.T)
        assert conflicts == [conflict._replace(a=conflict.b, b=conflict.a) for conflict in mirrored]
        assert all(0 < conflict.strength <= 1 for conflict in conflicts)


def test_development_probes(nlp):
    for kind, (_, caught, alarms) in rates(nlp, PROBES).items():
        assert caught >= 0.85 and alarms <= 0.1, kind


@pytest.mark.filterwarnings("ignore:The Doc has no dependency parse")
def test_without_a_parser_only_roles_are_unchecked(nlp, analyser):
    docs = nlp.pipe(["Ann paid Tom $5.", "Tom never paid Ann $6."], disable=["parser"])
    a, b, similarity = compare(analyser, *docs)
    assert unchecked_kinds(a, b) == ("role",)
    assert {conflict.kind for conflict in apply_rules(a, b, similarity)} == {"negation", "number"}


@pytest.mark.parametrize(
    ("second", "kinds", "checked"),
    [("Cuesta 1,200 euros", [], True), ("Cuesta 900 euros", ["number"], True), ("No", [], False)],
)
def test_other_languages_compare_only_digits(second, kinds, checked):
    blank = spacy.blank("xx")
    analyser = Analyser(Preprocessing(), english=False, sent2vec=None, encoder=None)
    a, b, similarity = compare(analyser, blank("Es kostet 1.200 Euro"), blank(second))
    assert [conflict.kind for conflict in apply_rules(a, b, similarity)] == kinds
    assert set(RULE_KINDS) - set(unchecked_kinds(a, b)) == ({"number"} if checked else set())
