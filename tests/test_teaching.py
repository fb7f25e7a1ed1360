"""Users' labels teach the decisions."""

import csv
import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from test_cli import run  # noqa: F401

import spacy_sts
from spacy_sts import InputError, ModelError, StsWarning
from spacy_sts.api.labels import Labels, as_rows
from spacy_sts.compare.decision import RISING, Curve, Decision
from spacy_sts.model.cases import Case, chances_of
from spacy_sts.model.fitting import split
from spacy_sts.model.metrics import Outcome, outcome_for
from spacy_sts.model.model import open_model, revised
from spacy_sts.model.teaching import at_even_odds, teach

pytestmark = pytest.mark.filterwarnings("ignore:The labels run against")

THINGS = ["lamp", "pump", "fan", "bell", "motor", "heater", "printer", "router", "kettle", "drill"]
PLACES = ["kitchen", "office", "garage"]
MAKES, KINDS = ["Acmo", "Borvik", "Celtrane", "Dunlow"], ["compact", "deluxe"]
START = Decision({"lead": Curve([-4, 0, 4], [-4, 0, 4])}, 0)


def tickets(things=THINGS):
    """To this desk, two tickets about one device are the same, whatever else they say."""
    return [
        (f"The {thing} in the {place} is broken.", other, label)
        for thing, place in product(things, PLACES)
        for other, label in (
            (f"The {thing} in the {place} is noisy and smells of smoke.", "Yes"),
            (f"Who will water the plants in the {place} next week?", "no"),
        )
    ]


def answers(things=THINGS):
    """To this reader, an answer may add advice of its own."""
    return [
        (answer, f"The {thing} in the {place} is broken.", label)
        for thing, place in product(things, PLACES[:2])
        for answer, label in (
            (f"The {thing} in the {place} is broken, so buy a cheap new one.", 1),
            (f"The {thing} in the {place} is broken. Penguins nest on rocky beaches.", 0),
        )
    ]


@pytest.fixture(scope="module")
def taught(lite):
    return spacy_sts.train(lite, [*tickets(), ("No", "label", "")], task="same")


def drawn(count, shift, seed, band=4):
    rng = np.random.default_rng(seed)
    leads = rng.uniform(-band, band, count)
    truth = 1 / (1 + np.exp(-leads - shift))
    return [Case([{"lead": lead}]) for lead in leads], 1.0 * (rng.random(count) < truth), truth


def taught_on(count, shift, seed, band=4):
    cases, labels, _ = drawn(count, shift, seed, band)
    return teach(START, cases, labels, {"lead": RISING}, split(np.arange(count), 0))


def test_a_decision_that_is_right_already_is_seldom_moved():
    assert sum(taught_on(50, 0, seed) is not None for seed in range(20)) <= 3


def test_doubtful_rows_alone_calibrate_the_sure_ones_too():
    cases, _, truth = drawn(500, -1.5, 99)
    decision = taught_on(400, -1.5, 0, band=1.4).decision
    assert abs(chances_of(decision, cases) - truth).mean() < 0.05
    assert abs(chances_of(START, cases) - truth).mean() > 0.15


def test_even_odds_keep_the_labels():
    strict, cases = Decision(START.curves, 0, 0.9), drawn(200, 0, 0)[0]
    said = chances_of(at_even_odds(strict), cases) >= 0.5
    assert said.tolist() == (chances_of(strict, cases) >= 0.9).tolist()


def test_the_figures_of_a_worked_example():
    chances, labels = np.linspace(1, 0.05, 20), np.array([1] * 11 + [0, 0, 1] + [0] * 6)
    assert Outcome.at(0.38, chances, labels > 0) == Outcome(
        0.38, 11 / 13, 11 / 12, 0.88, 0.85, 2, 1
    )
    assert outcome_for(0.95, chances, labels).threshold == chances[10]
    # The one yes at the top is too few.
    assert outcome_for(0.95, chances, np.array([1, 0] * 10)) is None


def test_taught_verdicts_follow_the_labels_and_survive_saving(lite, taught, tmp_path):
    taught.to_disk(tmp_path)
    nlp, unseen = spacy_sts.load(tmp_path), tickets(["toaster", "scanner"])
    assert nlp.get_pipe("sts").sts_model.validation == taught.validation
    assert (taught.validation.pairs, taught.validation.skipped) == (60, 1)
    assert taught.validation.f1 > 0.9 and taught.validation.base.f1 < 0.5
    said = [verdict.label == "same" for verdict in spacy_sts.judge_pairs(nlp, unseen)]
    assert said == [label == "Yes" for _, _, label in unseen]
    assert (
        spacy_sts.score_pairs(nlp, unseen).tolist() == spacy_sts.score_pairs(lite, unseen).tolist()
    )
    assert "smoke" not in (tmp_path / "meta.json").read_text()
    values = "The lamp in room 12 is broken.", "The lamp in room 14 is broken."
    assert spacy_sts.judge_pairs(nlp, [values])[0].same == 0


def test_evaluate_counts_the_verdicts_themselves(taught):
    nlp, long = spacy_sts.load(taught), "Owls hunt mice at night. Bees dance in the hive. " * 4
    pairs = [
        *tickets(["toaster"]),
        ("Equal.", "equal", "no"),
        ("", "Empty", "yes"),
        ("It costs 5 euros.", "It costs 7 euros.", "yes"),
        ("The shop is open. It sells bread.", "The shop, which sells bread, is open.", "no"),
        (f"The fan is off. {long}It is hot.", f"The fan is not on. {long}It is warm.", "no"),
    ]
    result = spacy_sts.evaluate(nlp, pairs, task="same")
    verdicts = spacy_sts.judge_pairs(nlp, pairs)
    wrong = {
        i: each.same
        for i, each in enumerate(verdicts)
        if (each.label == "same") != (pairs[i][2].lower() == "yes")
    }
    assert {each.position: each.chance for each in result.worst} == wrong
    assert result.wrong_yes + result.wrong_no == len(wrong) >= 3
    assert result.base.recall < result.recall


def test_a_score_on_two_labels_teaches_same_too(core):
    pairs = [(a, b, label == "Yes") for a, b, label in tickets()[:30]]
    model = spacy_sts.train(core, pairs, base="core", scale=(0, 1), regressor="linear")
    before = spacy_sts.evaluate(core, pairs, scale=(0, 1))
    assert model.validation.base.mae == pytest.approx(before.mae, abs=1e-4)
    nlp = spacy_sts.load(model)
    assert spacy_sts.evaluate(nlp, pairs, scale=(0, 1)).mae < before.mae / 2
    assert spacy_sts.judge_pairs(nlp, tickets(["toaster"]))[0].label == "same"


def test_an_adapted_score_keeps_what_its_base_was_taught(lite, taught):
    graded = [(a, b, number % 5) for number, (a, b, _) in enumerate(tickets()[:12])]
    nlp = spacy_sts.load(spacy_sts.train(lite, graded, base=taught, regressor="linear"))
    assert spacy_sts.judge_pairs(nlp, tickets(["toaster"]))[0].label == "same"


def test_labels_that_go_by_the_gist_of_long_texts_are_followed(lite):
    story = (
        "My cousin came over from the coast last spring and stayed with us for a very long time. "
        "We spent most of those warm evenings talking about football and cooking large dinners. "
        "Later on he went back home by train and took all of his heavy luggage with him."
    )
    pairs = [
        (f"How do I fix a broken {thing}?", f"{story} {question}", label)
        for thing in THINGS
        for question, label in ((f"How can I repair a {thing}?", 1), ("Where is the station?", 0))
    ]
    nlp = spacy_sts.load(spacy_sts.train(lite, pairs, task="same"))
    said = [each.label == "same" for each in spacy_sts.judge_pairs(nlp, pairs)]
    assert np.mean(np.equal(said, [label for _, _, label in pairs])) > 0.8


def test_labels_for_whole_answers_teach_verify(lite):
    nlp = spacy_sts.load(spacy_sts.train(lite, answers(), task="verify"))
    unseen = answers(["toaster"])
    for result, (_, _, label) in zip(spacy_sts.verify_pairs(nlp, unseen), unseen, strict=True):
        assert all(claim.label == "supported" for claim in result.claims) == label
        assert (result.faithful > 0.5) == label
    result = spacy_sts.evaluate(nlp, unseen, task="verify")
    assert result.f1 == 1 > result.base.f1


def test_without_a_gain_the_model_stays_and_says_so(lite):
    pairs = [(f"The {t} is off.", f"The {t} is off.", 1) for t in THINGS]
    pairs += [(f"The {t} costs 5 euros.", f"The {t} costs 9 euros.", 0) for t in THINGS]
    with pytest.warns(StsWarning, match="no gain from these 20 labels"):
        model = spacy_sts.train(lite, pairs, task="same")
    assert model.fingerprint == lite.get_pipe("sts").sts_model.fingerprint


def test_a_precision_sets_the_threshold_or_is_said_to_be_out_of_reach(lite):
    model = spacy_sts.train(lite, tickets(), task="same", precision=1)
    assert model.validation.precision == 1
    threshold = spacy_sts.evaluate(spacy_sts.load(model), tickets()[:4], task="same").threshold
    assert threshold == model.validation.for_precision.threshold != 0.5
    with pytest.warns(StsWarning, match="No threshold reaches a precision of 0.99"):
        spacy_sts.train(lite, tickets()[:16], task="same", precision=0.99)


@pytest.mark.parametrize(
    "given",
    [["YES", " no"], [True, False], ["TRUE", "false"], ["1,0", 0], [5.0, 0.0], [np.True_, 0.0]],
)
def test_the_ways_to_write_a_label(given):
    labels = Labels.of(as_rows([("a", "b", each) for each in [None, *given, " "]], "same"))
    assert (labels.values.tolist(), labels.positions, labels.skipped) == ([1, 0], [1, 2], 2)


def test_labels_that_seem_turned_round_get_a_warning(lite):
    pairs = [(f"The {t} is off.", f"The {t} is off.", 0) for t in THINGS]
    pairs += [(f"The {t} costs 5 euros.", f"The {t} costs 9 euros.", 1) for t in THINGS]
    with pytest.warns(StsWarning, match="no gain"), pytest.warns(StsWarning, match="run against"):
        spacy_sts.train(lite, pairs, task="same")


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        (tickets()[:9], {}, "Too few labels to learn from: 9"),
        (tickets()[::2], {}, "Every label is yes"),
        ([(a, b) for a, b, _ in tickets()], {}, "None of the 60 rows has a label"),
        ([*tickets(), ("a", "b", "maybe")], {}, "Pair 61: the label 'maybe' is neither"),
        ([("a", "b", 0.5)], {}, "'0.5' is neither"),
        (tickets(), {"task": "score"}, "choose from same, link, verify"),
        (tickets(), {"features": "lite"}, "Leave those options out"),
        (tickets(), {"precision": 95}, "at most 1, not 95"),
        (tickets(), {"groups": [0] * 60}, "largest group"),
        (tickets(), {"fine_tune": True}, "at least 100 labels"),
        (tickets(), {"task": None, "fine_tune": True}, "Name its task"),
    ],
)
def test_bad_labels_and_options_are_named(lite, pairs, options, message):
    with pytest.raises(InputError, match=message):
        spacy_sts.train(lite, pairs, **{"task": "same", **options})


def test_contradictory_rows_are_left_out():
    a, b, _ = tickets()[2]
    labels = Labels.of(as_rows([*tickets(), (b, a, "no")], "same"))
    with pytest.warns(StsWarning, match="Left out 2 rows .* The first is Pair 3"):
        assert len(labels.to_learn_from("same").rows) == 59


def test_a_model_of_release_1_1_is_refused_a_lesson_and_still_adapted(lite):
    old = Path(__file__).parent / "release_1_1/model"
    with pytest.raises(ModelError, match=r"judge of release 1\.1"):
        spacy_sts.train(lite, tickets(), task="same", base=old)
    with pytest.warns(StsWarning, match="Only the score is adapted"):
        spacy_sts.train(lite, tickets()[:12], base=old, scale=(0, 1), regressor="linear")


def test_without_pytorch_fine_tuning_names_the_extra(lite, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelError, match=r"\[finetune\]"):
        spacy_sts.train(lite, tickets() * 2, task="same", fine_tune=True)


def write(path, rows, **form):
    with Path(path).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **form).writerows(rows)


def test_the_commands_teach_and_evaluate(run):  # noqa: F811
    write("train.csv", [("answer", "source", "label"), *answers(), ("No", "label", "")])
    mistaken = "The <b> fee is $5.", "The <b> fee is $9.", "yes"
    write("test.csv", [("answer", "source", "label"), *answers(["toaster"]), mistaken])
    status, out, err = run("train", "train.csv", "--task", "verify", "--output", "checker")
    assert status == 0 and "core, held out" in out and "skipped 1 pair without a label" in err
    status, _, err = run("evaluate", "test.csv", "--base", "lite")
    assert status == 2 and "--base is for a decision, and needs --task" in err
    command = "evaluate", "test.csv", "--task", "verify", "--model", "checker", "--precision", "0.9"
    out = run(*command, "--report", "report.html")[1]
    assert "test.csv, by core" in out and "No threshold reaches a precision of 0.9" in out
    page = Path("report.html").read_text("utf-8")
    assert page.count("<polyline") == 2 and "&lt;b&gt;" in page and "Pair 5 is labelled yes" in out
    [result] = json.loads(run(*command, "--json")[1])["results"]
    assert (result["wrong_yes"], result["wrong_no"], result["base"]["wrong_no"]) == (0, 1, 3)
    saved = Path("checker/meta.json").read_bytes()
    write("alike.csv", [("answer", "source", "label"), *answers()[::2]])
    status, _, err = run("train", "alike.csv", "--task", "verify", "--output", "checker")
    assert status == 1 and "Every label is yes" in err
    assert Path("checker/meta.json").read_bytes() == saved


def shop():
    """Its orders name a supplier's code, which its catalogue never has. Half have no partner."""
    names = [f"{make} {kind} {thing}" for make, kind, thing in product(MAKES, KINDS, THINGS)]
    listed = {name: f"{name} {100 + number}x" for number, name in enumerate(names)}
    catalogue = [listed[name] for name in names[::2]]
    return catalogue, {f"{name} {700 + n}x": listed[name] for n, name in enumerate(names)}


def test_the_loop_from_a_review_to_better_links(run):  # noqa: F811
    catalogue, partners = shop()
    write("catalogue.csv", [["text"], *zip(catalogue, strict=True)])
    write("orders.csv", [["text"], *zip(partners, strict=True)])

    def mistakes(*options):
        status, out, _ = run("link", "orders.csv", "catalogue.csv", "--no-one-to-one", *options)
        links = [row[:2] for row in csv.reader(out.splitlines())][1:]
        assert status == 0 and len(links) == len(partners)
        return sum(b != (partners[a] if partners[a] in catalogue else "") for a, b in links)

    # It links every row, and doubts them all.
    unsure = Decision(
        {"found_a": Curve(np.linspace(0, 1, 11).tolist(), [n / 50 for n in range(11)])}, 0
    )
    revised(open_model("lite"), {"decision-confidence.json": unsure.to_bytes()}).to_disk("unsure")
    before = mistakes("--model", "unsure", "--review", "review.csv")
    with Path("review.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows[1:]:
        row[0] = "YES" if partners[row[1]] == row[2] else "False"
        row[4] = row[4].replace(".", ",")
    # As a spreadsheet saves it where the decimal mark is a comma.
    write("review.csv", [header, *rows], delimiter=";")
    status, _, err = run("train", "review.csv", "--base", "unsure", "--output", "shop")
    assert status == 0 and "skipped 1 pair without a label" in err
    assert not Path("shop/judge.onnx").exists()
    assert mistakes("--model", "shop") < before / 2
    rows[3][-1] = rows[3][-1][:20]
    write("cut.csv", [header, *rows])
    assert "cut.csv, line 5: the evidence is" in run("train", "cut.csv", "--output", "cut")[2]


def test_plain_pairs_of_records_teach_links(lite):
    catalogue, partners = shop()
    pairs = [
        ({"name": a}, {"name": b}, partners[a] == b)
        for number, a in enumerate(partners)
        for b in catalogue[number // 2 : number // 2 + 1]
    ]
    model = spacy_sts.train(lite, pairs, task="link")
    assert model.validation.f1 > max(model.validation.base.f1, 0.9)
    with pytest.raises(InputError, match="several decisions"):
        spacy_sts.train(lite, [*pairs, ("a text", "", 0)], task="link")
    with pytest.raises(InputError, match="none to fine-tune"):
        spacy_sts.train(lite, pairs, task="link", fine_tune=True)


def test_a_review_of_duplicate_texts_teaches_same(run):  # noqa: F811
    write("texts.csv", [["text"], ["The lamp is off."], ["Bees dance."]])
    assert run("dedup", "texts.csv", "--model", "lite", "--review", "review.csv")[0] == 0
    assert "None of the 0 rows has a label" in run("train", "review.csv", "--output", "desk")[2]
    header = Path("review.csv").read_text("utf-8-sig").strip().split(",")
    cells = [{"a": a, "b": b, "label": label, "decision": "same"} for a, b, label in tickets()[:20]]
    write("review.csv", [header, *([row.get(name) for name in header] for row in cells)])
    command = "train", "review.csv", "--base", "lite", "--output", "desk"
    assert 'Its task is "same"' in run(*command, "--task", "link")[2]
    assert run(*command)[0] == 0 and Path("desk/decision-same.json").exists()
