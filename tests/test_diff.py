"""The diff hides no edit, reports each once, and reads only what differs."""

import json
import pickle
import random
import re
import textwrap
import unicodedata
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.cli import main, options
from spacy_sts.judge.network import Judge

LEASE = "# Lease\n\nThe rent is $500. Dogs are banned.\n\nKeys are returned at the end.\n"
RAISED = LEASE.replace("$500", "$600")
TABLE = "| Plan | Fee |\n|--|--|\n| Basic | $5 |\n| Plus | $12 |\n| Max | $20 |"
CLAUSES = "Rent is due monthly.", "Dogs are banned.", "Keys are returned.", "Locks are oiled."
CAFE = "The café in Zürich is open. Pay now."
DECOMPOSED = unicodedata.normalize("NFD", CAFE)
ADDRESS = (
    "Write to us.\n\nAcme Ltd\nc/o Jane Smith\n12 High Street\nLeeds, Yorkshire\ninfo@acme.com"
)
APACHE = Path(spacy_sts.__file__).parent / "data" / "LICENSE-judge"


def outline(diff):
    return [
        (each.kind, *(span and span.text for span in (each.a, each.b))) for each in diff.changes
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (LEASE, LEASE, []),
        (TABLE, TABLE.replace("| ", "|   ").replace(" |", "|").replace("\n", "\r\n"), []),
        ("It eased inflam-\nmation.", "It  eased\ninflammation.\n", []),
        ("", " \n", []),
        (CAFE, DECOMPOSED, []),
        (CAFE, DECOMPOSED + " Bees hum.", [("added", None, "Bees hum.")]),
        (ADDRESS, ADDRESS.replace("12", "14"), [("changed", "12 High Street", "14 High Street")]),
        ("", "One. Two more.", [("added", None, "One. Two more.")]),
        ("One thing.\n", " \n", [("removed", "One thing.", None)]),
        (LEASE, RAISED, [("changed", "The rent is $500.", "The rent is $600.")]),
        (LEASE, LEASE + "Dogs are banned.", [("added", None, "Dogs are banned.")]),
        (TABLE, TABLE.replace("12", "15"), [("changed", "| Plus | $12 |", "| Plus | $15 |")]),
        ("Risks:\n- fire\n- theft", "Risks:\n- war\n- theft", [("changed", "- fire", "- war")]),
        (
            "- fire\n- theft",
            "* fire\n* theft",
            [("reworded", "- fire\n- theft", "* fire\n* theft")],
        ),
        ("Go on. Pay now.", "Go on. Pay\u200b now.", [("reworded", "Pay now.", "Pay\u200b now.")]),
        (
            "Bees hum. Ants dig.\n\nCats purr. Dogs bark. Owls hoot.",
            "Cats purr. Dogs bark. Owls hoot.\n\nBees hum. Ants dig.",
            [("moved", "Bees hum. Ants dig.", "Bees hum. Ants dig.")],
        ),
        (
            "The rent is paid by cheque. Bees hum. Ants dig.",
            "Bees hum. Ants dig. A comet passed over Chile.",
            [
                ("removed", "The rent is paid by cheque.", None),
                ("added", None, "A comet passed over Chile."),
            ],
        ),
        (
            "# Fees\nPay now. Pay now.\n\nPay now.",
            "# Fees of 2030\nPay now. Pay now.\n\nPay now.",
            [("changed", "# Fees", "# Fees of 2030")],
        ),
        (
            "Title\n-----\n\nBees hum.",
            "Title\n-----\n\nRent is due monthly. Bees hum.",
            [("added", None, "Rent is due monthly.")],
        ),
    ],
)
def test_an_edit_is_named_once_and_the_same_both_ways(lite, old, new, expected):
    assert outline(lite(old)._.sts_diff(new)) == expected
    turned = {"added": "removed", "removed": "added"}
    back = {(turned.get(kind, kind), b, a) for kind, a, b in outline(lite(new)._.sts_diff(old))}
    assert back == set(expected)


def test_case_is_an_edit(lite):
    [change] = (
        lite("The shop opens. Tell us now.")._.sts_diff("The shop opens. Tell US now.").changes
    )
    assert change.b.text == "Tell US now."


def test_a_split_and_a_join_are_one_change(lite):
    one = "Bees hum. The tenant pays $500, and the landlord repairs the roof. Ants dig."
    two = one.replace(", and the", ". The")
    for old, new, note in (one, two, "split"), (two, one, "joined"):
        [change] = lite(old)._.sts_diff(new).changes
        assert (change.kind, change.note, change.b.text) == ("reworded", note, new[10:-10])
        [change] = lite(old)._.sts_diff(new.replace("500", "600")).changes
        assert (change.kind, [each.b.text for each in change.conflicts]) == ("changed", ["$600"])


def test_a_sentence_that_is_read_in_parts_is_one_change(lite):
    animals = "cat", "dog", "hen", "cow", "pig", "fox", "owl", "bee"
    words = [f"{a} {b}" for a in ("red", "old", "big", "wet", "new") for b in animals]
    old = f"Bees hum. We keep {' and '.join(words)}."
    [change] = (
        lite(old)._.sts_diff(old.replace("We keep", "On most days of the year we keep")).changes
    )
    assert change.a.text == old[10:]


@pytest.mark.parametrize(
    "frame", ["{0}. {1}", "## {0}. {1}\n\n{0}.1 {1}", "Section {0}. {1}", "({0}) {1}"]
)
def test_renumbering_is_reported_once(lite, frame):
    old, new = (
        "\n\n".join(frame.format(*each) for each in enumerate(own, 1))
        for own in (CLAUSES, [CLAUSES[0], "A deposit of $900 is held.", *CLAUSES[1:]])
    )
    added, renumbered = lite(old)._.sts_diff(new).changes
    assert (added.kind, renumbered.kind) == ("added", "reworded")
    assert renumbered.note.startswith("renumbered 2 to 4") and new.endswith(renumbered.b.text)
    cited = "\n\nNone of this limits clause 3."
    stale = lite(old + cited)._.sts_diff(new + cited).changes[1]
    assert stale.kind == "changed" and "3 is still cited" in stale.note


def test_an_amount_that_opens_a_line_is_no_clause_number(lite):
    frame = "{} GB for Basic.\n\n{} GB for Plus."
    diff = lite(frame.format(1.5, 2.5))._.sts_diff(frame.format(2.5, 3.5))
    assert diff.changes and {each.kind for each in diff.changes} <= {"changed", "added", "removed"}


@pytest.mark.parametrize("headings", [("## Allowed", "## Banned"), ("1. ALLOWED", "2. BANNED")])
def test_a_sentence_under_another_heading_has_changed(lite, headings):
    frame = "{}\n\nYou copy it. {}\n\n{}\n\n{} You lend it."
    old = frame.format(headings[0], "Shops sell copies.", headings[1], "")
    new = frame.format(headings[0], "", headings[1], "Shops sell copies.")
    diff = lite(old)._.sts_diff(new)
    assert outline(diff) == [("changed", "Shops sell copies.", "Shops sell copies.")]
    assert diff.changes[0].conflicts[0].b.text.lower() == "banned"


def test_columns_that_trade_their_names_are_one_change(lite):
    frame = "| Town | {} | {} |\n|--|--|--|\n| Hull | 9 | 4 |\n| York | 7 | 2 |"
    [change] = lite(frame.format("Staff", "Vans"))._.sts_diff(frame.format("Vans", "Staff")).changes
    assert (change.kind, change.line_a) == ("changed", 1)


@pytest.mark.parametrize("width", [40, 10_000])
def test_a_real_licence_may_be_wrapped_in_any_way(lite, width):
    paragraphs = re.split(r"\n\s*\n", APACHE.read_text("utf-8"))[-14:]
    wrapped = (textwrap.fill(" ".join(each.split()), width) for each in paragraphs)
    diff = lite("\n\n".join(paragraphs))._.sts_diff("\n\n".join([*wrapped, "Bees hum."]))
    assert outline(diff) == [("added", None, "Bees hum.")]


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_are_all_found_and_nothing_else(lite, seed):
    rng = random.Random(seed)
    pool = [
        f"A {who} {does} {what}."
        for who in ("baker", "pilot", "nurse", "tenant")
        for does in ("sold", "painted", "lost")
        for what in ("nine boats", "the fence", "my violin", "some old maps")
    ]
    rng.shuffle(pool)
    old, touched = [pool.pop() for _ in range(24)], set()
    new = old.copy()
    for place in 20, 14, 8, 2:
        edit, own = rng.choice(["insert", "delete", "replace", "move"]), old[place]
        at = new.index(own)
        fresh = [pool.pop()] * (edit in ("insert", "replace"))
        new[at : at + (edit != "insert")] = fresh
        if edit == "move":
            new.insert(len(new) if place < 12 else 0, own)
        touched.update(fresh, [own] * (edit != "insert"))

    def written(sentences):
        return "".join(each + rng.choice([" ", " ", "\n", "\n\n"]) for each in sentences)

    changes = lite(written(old))._.sts_diff(written(new)).changes
    for side, own in ("a", old), ("b", new):
        shown = " ".join(span.text for each in changes if (span := getattr(each, side)))
        assert sorted(re.findall(r"A [^.]+\.", shown)) == sorted(touched.intersection(own))
    assert [each.offset for each in changes] == sorted(each.offset for each in changes)


def test_the_judge_reads_only_what_was_edited(lite, monkeypatch):
    read, windows = [], Judge._windows
    monkeypatch.setattr(Judge, "_windows", lambda *both: read.append(both[1]) or windows(*both))
    old = LEASE.replace("500", "517")
    lite(old)._.sts_diff(RAISED + "Lost keys are replaced at the end.")
    assert read == [("The rent is $517.", "The rent is $600.")]


def test_spans_lines_and_plain_data(lite):
    old, new = lite("Left out.\n" + LEASE), lite(RAISED)
    diff = old[4:]._.sts_diff(new)
    [change] = diff.changes
    assert (change.a.doc, change.b.doc, change.line_a, change.line_b) == (old, new, 4, 3)
    assert change.conflicts[0].a.text == "$500" and change.verdict == "contradicts"
    assert json.loads(json.dumps(diff.to_dict()))["changes"] == [change.to_dict()]
    assert str(change) in str(diff) == str(pickle.loads(pickle.dumps(diff)))


def test_the_page_folds_marks_and_escapes(lite):
    evil = "<script>alert(1)</script> stays.\n\n"
    page = lite(evil + LEASE + "\nOwls hoot.")._.sts_diff(evil + RAISED + "\n<img src=x>").to_html()
    assert "<script" not in page and "<img" not in page and "&lt;script&gt;" in page
    assert "<mark>$600</mark>" in page and page.count("<details>") == 2


def test_a_text_past_the_limit_is_refused(lite):
    with pytest.raises(spacy_sts.InputError, match="200,000"):
        lite(LEASE)._.sts_diff("word " * 50_000)


def test_without_a_judge_every_edit_is_changed(multilingual):
    old = multilingual("Der Laden ist offen. Hunde sind verboten.")
    diff = old._.sts_diff("Das Geschäft ist offen. Hunde sind verboten.")
    assert [each.kind for each in diff.changes] == ["changed"] and "no judge" in str(diff)


def test_the_command(lite, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(options, "load_pipeline", lambda _: lite)
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text(f"- tea\n\n{LEASE}")
    Path("b.md").write_text(f"* tea\n\n{RAISED}")
    Path("c.md").write_text(f"* tea\n\n{LEASE}")
    assert main(["diff", "a.md", "b.md", "--html", "diff.html"]) == 0
    printed = capsys.readouterr().out
    assert printed.index("old line 5, new line 5") < printed.index("reworded (formatting)")
    assert "<mark>$500</mark>" in Path("diff.html").read_text("utf-8")
    assert main(["diff", "a.md", "b.md", "--json", "--fail-on-change"]) == 3
    assert json.loads(capsys.readouterr().out)["meaning_changed"]
    assert main(["diff", "a.md", "c.md", "--fail-on-change"]) == 0
    assert main(["diff", "a.md", "none.md"]) == 1 and "none.md" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("Staff should lock their screens.", "Staff must lock their screens.", "changed"),
        ("Gifts over £50 must be declared.", "Gifts of £50 or more must be declared.", "changed"),
        ("Guests must be at least 18.", "Guests must be over 18.", "changed"),
        ("Gifts over £50 must be declared.", "Gifts above £50 must be declared.", "reworded"),
        ("Prices rise over time.", "Prices go up with time.", "reworded"),
        ("Staff shall lock their screens.", "Staff must lock their screens.", "reworded"),
    ],
)
def test_an_edit_of_a_duty_or_a_bound_is_meant(lite, old, new, kind):
    for a, b in ((old, new), (new, old)):
        [change] = lite(a)._.sts_diff(b).changes
        assert (change.kind, bool(change.conflicts)) == (kind, kind == "changed")


def test_a_rewording_is_printed_with_its_old_words(lite):
    opening = "On every day of the week, and from early in the morning until late at night, the"
    diff = lite(f"{opening} shop is open.")._.sts_diff(f"{opening} store is open.")
    assert str(diff).endswith(": the shop is open. -> the store is open.")
