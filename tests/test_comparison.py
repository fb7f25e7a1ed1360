"""One Comparison behind every answer: what it finds once, and how it reads order and context."""

import json
from collections import Counter

import pytest

import spacy_sts
from spacy_sts.compare import rules
from spacy_sts.judge.network import Judge
from spacy_sts.text.statements import read_statements

ONE = "The red boat costs 15 euros to hire.", "Hiring the red boat may cost 15 euros."
SEVERAL = (
    "The shop opens early. Visitors must wear a helmet. Parking is free.",
    "The store opens early. Visitors may wear a helmet. Parking is free.",
)
ROUTES = {
    "score": lambda nlp, a, b: spacy_sts.score_pairs(nlp, [(a, b)]),
    "verdict": lambda nlp, a, b: nlp(a)._.sts_verdict(b),
    "explanation": lambda nlp, a, b: nlp(a)._.sts_explain(b),
    "claim": lambda nlp, a, b: nlp(a)._.sts_verify(b),
    "match": lambda nlp, a, b: spacy_sts.Index(nlp, [a]).search(b),
    "link": lambda nlp, a, b: spacy_sts.Index(nlp, [a]).link([b], min_relevance=0),
    "veto": lambda nlp, a, b: spacy_sts.Index(nlp, [a, b]).duplicates(min_score=0),
    "audit": lambda nlp, a, b: spacy_sts.Index(nlp, [a, b]).deduplicate(min_score=0).kept_apart,
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("pair", [ONE, SEVERAL], ids=["one", "several"])
def test_the_rules_run_once_and_the_judge_reads_nothing_twice(core, route, pair, monkeypatch):
    ruled, read, apply_rules, logits = Counter(), Counter(), rules.apply_rules, Judge.logits

    def counted_rules(a, b, similarity):
        ruled[frozenset([a.annotation.text.strip(), b.annotation.text.strip()])] += 1
        return apply_rules(a, b, similarity)

    def counted_logits(judge, stack):
        read.update(ids.tobytes() + marks.tobytes() for ids, marks in zip(*stack, strict=True))
        return logits(judge, stack)

    monkeypatch.setattr(rules, "apply_rules", counted_rules)
    monkeypatch.setattr(Judge, "logits", counted_logits)
    # Words of its own keep the judge from remembering another route's readings.
    ROUTES[route](
        core,
        *(text.replace("The ", f"The {route} ").replace("the ", f"the {route} ") for text in pair),
    )
    assert set(read.values()) == {1}
    # An audit is made when it is read, from the few pairs that it lists: no Comparison is kept.
    assert set(ruled.values()) == {2 if route == "audit" else 1}


def outline(text):
    found = read_statements(text)
    return [(each.text, *(found[i].text for i in each.above + each.before)) for each in found]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (
            "# Fees\n## Pool\nIt is $5.\n## Gym\nEntry is **free**.",
            ("Entry is free.", "Fees", "Gym"),
        ),
        ("Plan A\nRefunds are allowed.", ("Refunds are allowed.", "Plan A")),
        ("Not covered:\n- floods\n- fire [2]", ("fire", "Not covered:")),
        ("Bring:\n- a towel\n\nParking is free.", ("Parking is free.",)),
        ("| Plan | Fee |\n|--|--|\n| Plus | $12 |", ("plan: Plus, fee: $12",)),
        ('town,staff,note\nHull,9,"big, new"', ("town: Hull, staff: 9, note: big, new",)),
        ('[{"city": "Oslo"}, {"city": "Rome", "isWet": false}]', ("is wet: no", "city: Rome")),
        (json.dumps({"note": "Café\nshut"}), ("note: Café shut",)),
        ("Ann: Ready?\nBo: Nearly.\nAnn: Hurry up.", ("Ann: Hurry up.", "Bo: Nearly.")),
        ("Ines left. She rang. She was late.", ("She was late.", "Ines left.")),
        ("Norvale is a bank. The firm is old.", ("The firm is old.", "Norvale is a bank.")),
        ("Limits:\n2.5 GB of mail", ("2.5 GB of mail", "Limits:")),
        ("Terms:\n2.5 Fees are due.", ("Fees are due.", "Terms:")),
        ("Bees hum. It is raining.", ("It is raining.",)),
        ("Dr. Holt left the U.S. in May.", ("Dr. Holt left the U.S. in May.",)),
        ("It eased inflam-\nmation in\nLeeds.", ("It eased inflammation in Leeds.",)),
        ("See [the terms](https://example.org/a).", ("See the terms.",)),
    ],
)
def test_a_statement_has_its_context(text, last):
    assert outline(text)[-1] == last


@pytest.mark.parametrize(
    ("frame", "x", "y"),
    [
        ("Ines applied. She was {}. Carol applied. She was {}.", "promoted", "dismissed"),
        ("Norvale is a bank. The firm is {}. Kestrel is a mill. The firm is {}.", "old", "listed"),
        ("## Basic\n{}\n\n## Plus\n{}", "Support is by email.", "Storage is unlimited."),
        ("Allowed:\n- {}\n- books\n\nBanned:\n- {}\n- knives", "water", "matches"),
        ("User: Is it safe?\nBot: {}\nUser: Is it legal?\nBot: {}", "Yes, it is.", "Nobody knows."),
        ("User: {}\nBot: Done.\nUser: {}\nBot: Done.", "Delete the draft.", "Send the draft."),
        ("1. {}\n2. {}", "Unplug the unit.", "Open the case."),
        ("Wash it well. Then {}. Then {}.", "dry the pan", "oil the pan"),
        ('[{{"city": "Oslo", "sky": "{}"}}, {{"city": "Rome", "sky": "{}"}}]', "grey", "sunny"),
        ("town,{},{}\nHull,9,4\nYork,7,2", "staff", "vans"),
    ],
)
def test_statements_that_trade_their_contexts_are_not_the_same(lite, frame, x, y):
    a, b = frame.format(x, y), frame.format(y, x)
    forth, back = spacy_sts.judge_pairs(lite, [(a, b), (b, a)])
    assert forth.label == back.label in ("different", "contradicts") and forth.conflicts
    assert spacy_sts.Index(lite, [a, b]).duplicates() == []


@pytest.mark.parametrize(
    ("frame", "x", "y"),
    [
        ("{} {}", "The gym shuts at ten.", "Lockers cost £1."),
        ("{} {}", "Ines applied. She was hired.", "Carol applied. She was rejected."),
        ("{}\n\n{}", "## Basic\nRefunds are allowed.", "## Plus\nRefunds are not allowed."),
        ("Bring these:\n- {}\n- {}", "a towel", "some soap"),
        ("town,staff,vans\n{}\n{}", "Hull,9,4", "York,7,2"),
    ],
)
def test_independent_statements_may_change_places(lite, frame, x, y):
    assert lite(frame.format(x, y))._.sts_verdict(frame.format(y, x)).same == 1


def test_a_split_sentence_is_read_whole_wherever_else_the_texts_differ(lite):
    a = "The tenant pays the rent, and the landlord repairs the roof. Bees hum. The shop is open."
    b = "The tenant pays the rent. The landlord repairs the roof. Bees hum. The store is open."
    assert lite(a)._.sts_verdict(b).label == "same"
    [conflict] = lite(a + " It is 5 km away.")._.sts_verdict(b + " It is 7 km away.").conflicts
    assert conflict.a.text == "5 km"
