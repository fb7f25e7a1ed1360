import csv
import gc
import json
import pickle
from itertools import pairwise

import pytest

import spacy_sts
from spacy_sts import InputError, InputTypeError, ModelError, verify_pairs
from spacy_sts.cli import main
from spacy_sts.judge.network import Judge
from spacy_sts.judge.pieces import WINDOW
from spacy_sts.text.checks import MAX_CHARACTERS
from spacy_sts.verify.evidence import Source

SOURCE = (
    "The town library reopened on 3 March 2021 after a fire. Maria Holt runs the library. "
    "She was born in Leeds. The repairs cost 2 million euros. The cafe is closed on Sundays."
)


def verify(nlp, text, source=SOURCE, **options):
    return verify_pairs(nlp, [(text, source)], **options)[0]


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    ("text", "label", "evidence"),
    [
        ("the repairs cost 2 million euros", "supported", ["repairs"]),
        ("The library is run by Maria Holt.", "supported", ["Maria"]),
        ("The repairs cost €2,000,000.", "supported", ["repairs"]),
        ("The town library reopened in 2021.", "supported", ["reopened"]),
        ("Maria Holt was born in Leeds.", "supported", ["Maria", "Leeds"]),
        ("The repairs cost 3 million euros.", "contradicted", ["repairs"]),
        ("The cafe is not closed on Sundays.", "contradicted", ["cafe"]),
        ("The library lends bicycles to children.", "unsupported", []),
        ("Penguins eat fish.", "unsupported", []),
    ],
)
def test_a_claim_gets_its_label_and_evidence(lite, text, label, evidence):
    [claim] = verify(lite, text).claims
    assert (claim.label, claim.support >= 0.5) == (label, label == "supported")
    assert all(word in " ".join(texts(claim.evidence)) for word in evidence)
    assert bool(claim.conflicts) == (label == "contradicted")


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("The library reopened on 3 March 2021 after a fire, with 40 staff.", "40"),
        ("Maria Holt runs the library with Peter Vance.", "Peter Vance"),
        ("The library is run by Anna Holt.", "Anna Holt"),
    ],
)
def test_what_the_source_lacks_is_named_and_counts_against_a_claim(lite, text, missing):
    [claim] = verify(lite, text).claims
    assert claim.label != "supported"
    assert [missing in found for found in texts(claim.missing)] == [True]


def test_words_of_the_source_do_not_support_what_it_denies(lite):
    source = "It is not true that the mayor took the money."
    assert verify(lite, "The mayor took the money.", source).claims[0].label != "supported"


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (
            "## Costs\n1. **Repairs** were dear [1].\n2. Free parking",
            ["Repairs** were dear [1].", "Free parking"],
        ),
        ("Opening hours\n\nThe cafe is closed.", ["The cafe is closed."]),
        ("The branches are:\nLeeds\nYork\nHull", ["Leeds", "York", "Hull"]),
        ("Leeds", ["Leeds"]),
        ("milk\neggs\none loaf\nof bread", ["milk", "eggs", "one loaf\nof bread"]),
        ("Thanks to a grant, it reopened.", ["Thanks to a grant, it reopened."]),
        (
            "Dr. Holt left the U.S. in May. We stayed.",
            ["Dr. Holt left the U.S. in May.", "We stayed."],
        ),
        ("it rained . we left .", ["it rained .", "we left ."]),
        (
            wrapped := "The old library on the square reopened after a long repair in\nMarch.",
            [wrapped],
        ),
    ],
)
def test_claims_are_cut_by_sentence_and_line(lite, text, claims):
    assert texts(claim.span for claim in verify(lite, text, "").claims) == claims


def test_markup_and_citations_are_not_held_against_a_claim(lite):
    result = verify(lite, "Hello!\n1. The repairs cost **2 million** euros [7].")
    assert (result.support, texts(result.skipped)) == (1, ["Hello!"])


def test_spans_lie_in_the_users_docs(core):
    doc = core("Ignore this.  The  repairs cost 3 million euros.")
    passages = [core("Birds sing."), core(f"Cafe\u0301s\n are open. {SOURCE}")[5:]]
    result = doc[4:]._.sts_verify(passages)
    [claim] = result.claims
    assert (claim.span.doc, claim.span.text) == (doc, "The  repairs cost 3 million euros.")
    assert (claim.evidence[0].doc, claim.passages[0]) == (passages[1].doc, 1)
    [conflict] = claim.conflicts
    assert (conflict.kind, conflict.a.text[0], conflict.b.text[0]) == ("number", "3", "2")
    plain = json.loads(json.dumps(result.to_dict()))
    assert plain == pickle.loads(pickle.dumps(result)).to_dict()
    first = plain["claims"][0]["evidence"][0]
    assert (
        passages[1].doc.text[first["start"] : first["end"]] == "The repairs cost 2 million euros."
    )


def test_the_reverse_is_the_same_call_turned_round(lite):
    answer = "The cafe is closed on Sundays."
    result = verify(lite, answer, both=True)
    assert result.reverse.to_dict() == verify(lite, SOURCE, answer).to_dict()
    assert [claim.label == "supported" for claim in result.reverse.claims] == [0, 0, 0, 0, 1]
    assert result.reverse.support == pytest.approx(
        sum(claim.support for claim in result.reverse.claims) / 5, abs=1e-6
    )
    assert verify(lite, answer).reverse is None


@pytest.mark.parametrize("nothing", ["", " \n", "?!", "[1]"])
def test_nothing_supports_nothing(lite, nothing):
    result = verify(lite, nothing, both=True)
    assert (result.claims, result.support, result.reverse.support) == ([], 0, 0)
    for source in (nothing, [], [nothing, nothing]):
        [claim] = verify(lite, "It rained.", source).claims
        assert (claim.label, claim.support, claim.evidence) == ("unsupported", 0, [])


@pytest.mark.filterwarnings("ignore:This model reads English")
def test_strange_texts_are_checked_against_each_other(lite):
    strange = ["[1] a", "- \n1. x", "字" * 300, "a-b " * 90, "e\u0301 \r\n\r\n** 😀 the", "\0 5"]
    for result in verify_pairs(lite, pairwise(strange), both=True):
        claims = result.claims + result.reverse.claims
        assert result.claims and "supported" not in {claim.label for claim in claims}


def test_bad_input_is_refused(lite):
    half = "word " * (MAX_CHARACTERS // 10 + 1)
    for text, source in ((half * 2, "a"), ("a", half * 2), ("a", [half, half])):
        with pytest.raises(InputError, match=r"Pair 1: .* the limit is 200,000"):
            verify(lite, text, source)
    for source in (None, ["a", 3], {"text": "a"}):
        with pytest.raises(InputTypeError, match="must be a str"):
            lite("A text.")._.sts_verify(source)


def test_the_multilingual_model_says_why_it_cannot():
    with pytest.raises(ModelError, match="English only"):
        verify(spacy_sts.load("multilingual"), "Es regnet.")


def test_a_source_is_parsed_once_and_its_analysis_is_not_kept(lite, monkeypatch):
    parsed, make_doc = [], lite.make_doc
    monkeypatch.setattr(lite, "make_doc", lambda text: parsed.append(text) or make_doc(text))
    source = f"{SOURCE} It is parsed once."
    results = verify_pairs(lite, [("Maria Holt runs the library.", source)] * 20)
    gc.collect()
    assert parsed.count(source) == 1
    assert (
        results[0].claims[0].evidence[0].doc not in lite.get_pipe("sts").extractor.analyser._cache
    )


def test_long_evidence_is_cut_to_the_judges_window(lite, monkeypatch):
    lengths, logits = [], Judge.logits
    monkeypatch.setattr(
        Judge, "logits", lambda j, s: lengths.append(s.ids.shape[1]) or logits(j, s)
    )
    verify(lite, "The key is lost.", "The key is " + " ".join(f"zq{i}xv{i}kj" for i in range(70)))
    assert WINDOW / 2 < max(lengths) <= WINDOW + 3


def test_workers_give_the_same_results(lite):
    pairs = [("It rained.", ["It snowed.", "It rained."]), ("It cost $5.", "It cost $6.")] * 9
    here, there = (verify_pairs(lite, pairs, both=True, n_process=n) for n in (1, 2))
    assert [each.to_dict() for each in there] == [each.to_dict() for each in here]


def test_a_page_and_a_terminal_show_text_as_text(lite):
    text = "The <script>alert(1)</script> cost $5 \x1b[31m."
    result = verify(lite, text, "The <img src=x> cost $6.", both=True)
    for page in (result.to_html(), result._repr_html_()):
        assert "<script" not in page and "<img" not in page
        assert "&lt;img" in page and "<mark>" in page
    assert "\x1b" not in str(result)
    assert str(result).count("Faithful 0.") == 2


def flagged(result):
    return [claim for claim in result.claims if claim.label != "supported"]


@pytest.mark.parametrize(
    ("text", "faithful"),
    [
        ("Hi Tom,\nThanks for writing! The cafe is shut on Sundays. I hope this helps.", True),
        ("According to the documents, Maria Holt runs the library (source: faq.pdf).", True),
        ("I couldn't find anything about late fees in the text.", True),
        ("Hello! Penguins eat fish. Have a nice day.", False),
        ("Thanks for asking, the library lends bicycles!", False),
        ("I have issued you a full refund.", False),
        ("I am a licensed doctor.", False),
        ("Did you know that the library lends bicycles?", False),
        ("I can't find the fees, but the repairs cost 5 million euros.", False),
    ],
)
def test_only_what_an_answer_claims_counts(lite, text, faithful):
    result = verify(lite, text)
    assert (not flagged(result), result.faithful > 0.5) == (faithful, faithful)


@pytest.mark.parametrize(
    ("source", "frame", "right", "wrong"),
    [
        ("depot,vans,bikes\nHull,12,3\nYork,31,8", "The York depot has {} vans.", "31", "12"),
        ("| Room | Seats |\n|--|--|\n| Elm | 8 |\n| Oak | 20 |", "Elm has {} seats.", "8", "20"),
        (
            '[{"name": "Ida", "age": 41}, {"name": "Per", "age": 58}]',
            "Per's age is {}.",
            "58",
            "41",
        ),
        (
            "# Lumo lamp\nThe cable is 2 m long.\n\n# Vento fan\nThe cable is 3 m long.",
            "The Lumo lamp's cable is {} m long.",
            "2",
            "3",
        ),
        (
            ["Orsa is a mill. The firm has 40 looms.", "Tarvik is a mill. The firm has 75 looms."],
            "Orsa has {} looms.",
            "40",
            "75",
        ),
        ("The fuse is rated at 5 mW.", "The fuse is rated at 5 {}.", "mW", "MW"),
    ],
)
def test_a_fact_belongs_to_its_row_heading_or_subject(lite, source, frame, right, wrong):
    assert flagged(verify(lite, frame.format(right), source)) == []
    [claim] = flagged(verify(lite, frame.format(wrong), source))
    assert wrong in " ".join(texts(claim.doubtful)) != claim.span.text


def test_an_item_is_read_with_its_lead_in(lite):
    source = "The ticket includes lunch and parking."
    assert flagged(verify(lite, "Included:\n- Lunch\n- Parking", source)) == []
    assert len(flagged(verify(lite, "Not included:\n- Lunch\n- Parking", source))) == 2


def test_a_bare_reply_answers_its_question(lite):
    asked = ["Is the cafe closed on Sundays?"] * 2 + ["Who runs the library?"] * 2
    pairs = [(reply, SOURCE) for reply in ("Yes", "No", "Maria Holt", "Leeds")]
    results = verify_pairs(lite, pairs, question=asked)
    assert [each.claims[0].label == "supported" for each in results] == [True, False, True, False]
    assert texts(results[3].claims[0].doubtful) == ["Leeds"]
    assert lite("No")._.sts_verify(SOURCE, question=asked[0]).to_dict() == results[1].to_dict()
    with pytest.raises(InputError, match="4 pairs but 2 questions"):
        verify_pairs(lite, pairs, question=asked[:2])


@pytest.mark.parametrize(
    "idle",
    ["Great question!", "Certainly!", "No problem!", "I couldn't find that.", "I don't know."],
)
def test_a_pleasantry_is_no_reply_to_the_question(lite, idle):
    found = verify(lite, f"{idle} Maria Holt runs the library.", question="Who runs the library?")
    assert texts(found.skipped) == [idle]
    assert [claim.label for claim in found.claims] == ["supported"]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Is the cafe open on Sundays?", "Of course! Anything else?"),
        ("Where was Maria Holt born?", "Paris!"),
        ("Could you tell me if I can bring my dog?", "Yes."),
    ],
)
def test_a_reply_that_sounds_idle_is_checked(lite, question, reply):
    [claim] = verify(lite, reply, question=question).claims
    assert claim.label != "supported"


def test_min_support_moves_the_threshold_and_no_chance(lite):
    text = "The library is run by Maria Holt."
    usual, strict = verify(lite, text), verify(lite, text, min_support=1)
    assert (usual.claims[0].label, usual.claims[0].doubtful) == ("supported", [])
    assert strict.claims[0].label == "unsupported" and strict.faithful == usual.faithful
    with pytest.raises(InputError, match="from 0 to 1"):
        verify(lite, text, min_support=50)


def test_a_source_is_indexed_once_for_many_answers(lite, monkeypatch):
    made, make = [], Source.__init__
    monkeypatch.setattr(Source, "__init__", lambda *given: made.append(1) or make(*given))
    source = lite(f"{SOURCE} It is indexed once.")
    for text in ("Holt runs it.", "A fire closed it."):
        lite(text)._.sts_verify(source)
    assert len(made) == 1


def test_a_source_from_a_memory_zone_is_not_touched_after_it(lite):
    for _ in range(2):
        with lite.memory_zone():
            [claim] = lite("Zqorbl sells jam.")._.sts_verify("Zqorbl sells xylquat jam.").claims
            assert texts(claim.evidence) == ["Zqorbl sells xylquat jam."]


def test_a_table_has_questions_a_page_and_a_gate(tmp_path):
    true = " ".join(["The cafe is closed on Sundays."] * 9)
    rows = [
        ("", true),
        ("Who runs the library?", "Leeds"),
        ("", f"{true} It cost <i>$5."),
        ("", ""),
    ]
    table, checked, page = (tmp_path / name for name in ("in.csv", "out.csv", "page.html"))
    with table.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("question", "answer", "source"), *((*r, SOURCE) for r in rows)]
        )
    options = f"--input {table} --output {checked} --html {page} --model lite --fail-under 0.5"
    assert main(["verify", *options.split()]) == 3
    found = list(csv.DictReader(checked.read_text("utf-8-sig").splitlines()))
    assert [float(row["sts_faithful"]) > 0.5 for row in found[:3]] == [True, False, False]
    assert float(found[2]["sts_support"]) > 0.85 and "5" in found[2]["sts_doubtful"]
    html = page.read_text("utf-8")
    assert "2 of 3 answers" in html and "<i>$5" not in html and "&lt;i&gt;" in html
    assert max(html.index("line 3"), html.index("line 4")) < html.index("line 2")


@pytest.mark.parametrize("denial", ["That report was wrong.", "However, this is not true."])
def test_a_sentence_that_the_next_one_calls_false_supports_nothing(lite, denial):
    claim = "The ferry stops in winter."
    assert flagged(verify(lite, claim, f"{claim} {denial}"))
    assert not flagged(verify(lite, claim, f"{claim} It is wrong to swim across."))
