"""Verdicts, the conflicts that the judge finds, and texts of several sentences."""

import json
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from samples import PAIRS, labelled_pairs, run_script

import spacy_sts
from spacy_sts.judge.network import shipped_judge
from spacy_sts.judge.pieces import WINDOW
from training.data import splits

PROBES = splits.probes(Path(__file__).parents[1] / "training/dev_probes.tsv")
FOILS = [
    ("Visitors must wear a helmet.", "Visitors may wear a helmet.", [("must", "may")]),
    ("The client has paid the bill.", "The client will pay the bill.", [("has paid", "will pay")]),
    ("Is the pool open today?", "Is the pool open tomorrow?", [("today", "tomorrow")]),
    ("When was the tower built?", "Where was the tower built?", [("When", "Where")]),
    ("What is my number?", "What is your number?", [("my", "your")]),
    ("Eat before you swim.", "Swim before you eat.", [("Eat", "Swim"), ("swim", "eat")]),
    ("Sales this week 📈", "Sales this week 📉", [("📈", "📉")]),
]
LABELLED = [
    ("Visitors must wear a helmet.", "Visitors have to wear a helmet.", "same"),
    ("My parcel never arrived.", "my parcle never arived", "same"),
    ("The heater draws 2 kW.", "The heater draws 2000 watts.", "same"),
    ("I ordered a lamp. It arrived broken.", "The lamp I ordered arrived broken.", "same"),
    ("She bought a red bicycle in Leeds.", "She bought a bicycle.", "a_says_more"),
    ("The shop is open.", "The shop is open. Parking is free.", "b_says_more"),
    ("The fee is 15 euros.", "The fee is 25 euros.", "contradicts"),
    ("Pets are welcome.", "Pets are forbidden.", "contradicts"),
    ("The soup is cold.", "My bicycle was stolen last night.", "different"),
    ("", "", "different"),
    ("It rains.", "IT  RAINS.", "same"),
]
FILLERS = [
    "Our warehouse is in Leeds.", "Refunds take five days.", "The river floods every spring.",
    "Bees communicate by dancing.", "The museum has a new wing.", "Copper conducts heat well.",
    "Her novel won a prize.", "The recipe calls for fresh basil.", "Owls hunt at night.",
    "The orchestra tours in autumn.", "Glaciers carve deep valleys.", "Chess needs patience.",
    "The lighthouse stands on a cliff.", "Tulips grow from bulbs.", "The bakery smells of yeast.",
    "Volcanic soil is fertile.",
]  # fmt: skip
FRAME = " ".join(FILLERS + [f"The guide says so: {text}" for text in FILLERS[:3]])
MIRRORED = {"a_says_more": "b_says_more", "b_says_more": "a_says_more"}


def spans(verdict):
    return [(conflict.a.text, conflict.b.text) for conflict in verdict.conflicts]


@pytest.fixture(params=["lite", "core"])
def english(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("a", "b", "at_odds"), FOILS)
def test_the_judge_finds_what_no_rule_lists(english, a, b, at_odds):
    verdict, explanation = english(a)._.sts_verdict(b), english(a)._.sts_explain(b)
    assert verdict.label in ("different", "contradicts") and verdict.same < 0.5
    assert spans(verdict) == spans(explanation) == at_odds
    assert {conflict.kind for conflict in verdict.conflicts} == {"meaning"}
    assert explanation.verdict == verdict.label
    assert spacy_sts.Index(english, [a, b]).duplicates(min_score=0) == []
    for pair in explanation.pairs:
        for conflict in explanation.conflicts:
            touches = set(pair.a) & set(conflict.a) and set(pair.b) & set(conflict.b)
            assert not (touches and pair.relation == "equivalent")


@pytest.mark.parametrize(("a", "b", "label"), LABELLED)
def test_labels_and_their_mirrors(core, a, b, label):
    forth, back = spacy_sts.judge_pairs(core, [(a, b), (b, a)])
    assert (forth.label, back.label) == (label, MIRRORED.get(label, label))
    assert (forth.same, forth.score) == (back.same, back.score)
    assert spans(forth) == [pair[::-1] for pair in spans(back)]
    assert bool(forth.conflicts) == (label == "contradicts")


def test_no_verdict_sits_beside_a_score_that_belies_it(core):
    pairs = [
        (probe["text"], probe[other]) for probe in PROBES[::6] for other in probe.keys() - {"kind"}
    ]
    pairs += [row[:2] for row in FOILS + LABELLED] + PAIRS
    bounds = {"same": (4, 5), "different": (0, 4), "contradicts": (0, 4)}
    for verdict in spacy_sts.judge_pairs(core, pairs):
        low, high = bounds.get(verdict.label, (0, 4.5))
        assert low <= verdict.score <= high
        assert (verdict.label == "same") == (verdict.same >= 0.5)
        assert not verdict.conflicts or verdict.label in ("contradicts", "different")


def test_short_unrelated_texts_score_low_and_have_no_conflict(core):
    texts = [
        "It rains.",
        "Stocks fell.",
        "Wt (kg)",
        "It doubles",
        "Hello",
        "Invoice overdue",
        "NKDA",
    ]
    verdicts = spacy_sts.judge_pairs(core, combinations(texts, 2))
    assert {(each.label, bool(each.conflicts)) for each in verdicts} == {("different", False)}
    assert max(each.score for each in verdicts) < 2


def test_a_verdict_as_json_and_in_an_explanation(core):
    a, b, _ = FOILS[0]
    found = json.loads(json.dumps(core(a)._.sts_verdict(b).to_dict()))
    assert list(found) == ["label", "same", "score", "conflicts", "unchecked"]
    assert found["conflicts"][0]["a"] == {"text": "must", "start": 9, "end": 13}
    explanation = core(a)._.sts_explain(b)
    assert explanation.to_dict()["verdict"] == found["label"]
    assert f"Verdict: {found['label']}" in str(explanation)
    assert f'sts-verdict-{found["label"]}">' in explanation.to_html()


def test_a_model_without_the_judge_says_so(multilingual):
    near, far = spacy_sts.judge_pairs(
        multilingual, [("Es regnet heute.", "Heute regnet es."), ("Es regnet.", "Ich koche Reis.")]
    )
    assert (near.label, far.label) == ("same", "different")
    assert "meaning" in near.unchecked


def test_other_sentences_do_not_hide_a_contradiction(core):
    a, b = "Gift cards can be returned.", "Gift cards cannot be returned."
    alone, among = spacy_sts.explain_pairs(core, [(a, b), (a, " ".join([b, *FILLERS[:2]]))])
    assert [c.kind for c in among.conflicts] == ["negation"]
    assert among.score <= alone.score and among.coverage_a < 1


@pytest.mark.parametrize("count", [2, 16])
def test_a_planted_foil_is_found_and_a_paraphrase_is_clean(lite, count):
    rng, pairs = random.Random(count), []
    for probe in PROBES[::12]:
        others, place = rng.sample(FILLERS, count), rng.randint(0, count)
        for other in ("foil", "paraphrase"):
            pairs.append(
                (probe["text"], " ".join([*others[:place], probe[other], *others[place:]]))
            )
    found = [bool(verdict.conflicts) for verdict in spacy_sts.judge_pairs(lite, pairs)]
    # The judge has not seen these probes, and takes a few of the free paraphrases for changes.
    assert np.mean(found[::2]) >= 0.9 and np.mean(found[1::2]) <= 0.3


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The soup is cold.", "My bicycle was stolen."),
        ("Pets are welcome.", "Pets are forbidden."),
        ("Is it red? Yes. Is it blue? No.", "Is it red? No. Is it blue? Yes."),
        ("Tests passed. ✅", "Tests passed. ❌"),
    ],
)
def test_a_shared_frame_does_not_drown_the_content(english, first, second):
    a, b = f"{FRAME} {first}", f"{FRAME} {second}"
    verdict = english(a)._.sts_verdict(b)
    assert verdict.label in ("different", "contradicts")
    assert min(conflict.a.start_char for conflict in verdict.conflicts) >= len(FRAME)
    assert spacy_sts.Index(english, [a, b]).duplicates() == []


def test_a_paraphrase_in_a_shared_frame_is_the_same(core):
    a, b = f"{FRAME} Pets are not allowed.", f"{FRAME} Pets are forbidden."
    assert core(a)._.sts_verdict(b).label == "same"


def test_a_pair_past_the_window_is_read_to_its_end():
    judge, filler = shipped_judge(), " ".join(FILLERS * 2)
    assert 2 * len(judge.split(filler).ids) > WINDOW
    same, other = judge.read(
        [(f"{filler} It is hot.", f"{filler} It is {w}.") for w in ("hot", "cold")]
    )
    assert same.same > 0.5 > other.same


def test_the_paragraph_score_has_no_jump_at_a_length_limit(core):
    words = " ".join(FILLERS + FILLERS[::-1]).split()
    other = " ".join([*FILLERS[:3], "Bees talk by dancing.", *FILLERS[12:]])
    pairs = [(" ".join(words[:count]), other) for count in range(76, 86)]
    assert np.abs(np.diff(spacy_sts.score_pairs(core, pairs))).max() < 0.15


@pytest.mark.parametrize("options", [{}, {"base": "core"}])
def test_training_with_the_judge(core, options, tmp_path):
    model = spacy_sts.train(core, labelled_pairs(), **options)
    assert "judge_score" in model.features and model.validation.pearson > 0.9
    model.to_disk(tmp_path / "model")
    scores = [spacy_sts.score_pairs(spacy_sts.load(m), PAIRS) for m in (model, tmp_path / "model")]
    assert scores[0].tolist() == scores[1].tolist()
    assert (tmp_path / "model/judge.onnx").exists()


def test_lite_opens_the_judge_only_for_a_verdict(tmp_path):
    code = """
import spacy_sts
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
nlp = spacy_sts.load("lite")
seen = []
for ask in (spacy_sts.score_pairs, spacy_sts.judge_pairs):
    ask(nlp, [("It rains.", "It pours.")])
    seen.append(any(path.endswith("judge.onnx") for path in opened))
print(json.dumps(seen))
"""
    assert run_script(tmp_path, code) == [False, True]


def test_a_variant_of_a_name_is_not_the_same(core):
    labels = {
        ("RTX 4070 12GB", "RTX 4070 Ti (12 GB)"): "b_says_more",
        ("Apple iPad mini (64 GB, WiFi) - Silver", "Apple iPad 64GB Wi-Fi Silver"): "a_says_more",
        ("Eric Olsen, 12 Park Road", "Erica Olsen, 12 Park Road"): "different",
        ("Acme Inc.", "ACME, Inc"): "same",
        ("Michael Olsen", "Micheal Olsen"): "same",
        ("Pixel 8 128GB", "Google Pixel 8 (128 GB)"): "same",
    }
    assert [each.label for each in spacy_sts.judge_pairs(core, labels)] == list(labels.values())


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("How do I reset my password?", "How can I reset my password?", True),
        ("How do I install Python on Windows?", "How do you install Python on Windows?", True),
        ("How do I reset my password?", "How can I reset my router?", False),
        ("When do I pay the rent?", "Where can I pay the rent?", False),
    ],
)
def test_two_ways_to_ask_the_way(core, a, b, same):
    assert bool(spacy_sts.Index(core, [a, b]).duplicates()) == same
    assert (core(a)._.sts_verdict(b).label == "same") == same
