"""A text scores and is explained the same, however it is spaced or its accents are encoded."""

import re
import unicodedata

import pytest
import spacy
import srsly
from spacy.tokens import Doc

import spacy_sts
from spacy_sts.api.loading import open_pipeline
from spacy_sts.index.records import doc_of, restore
from spacy_sts.pipeline import spacing
from spacy_sts.text.annotation import read_annotation
from spacy_sts.text.annotation import tidied as tidied_annotation
from spacy_sts.text.spacing import ReadTokens
from spacy_sts.text.visible import visible

PAIRS = [
    ("Google invests $200 million in a wind farm", "Google invests 200 million USD in wind power"),
    ("The Supreme Court fined the café 15%.", "The café was fined 25% by the Supreme Court."),
    ("Zoë didn't sue the landlord. He left.", "The landlord sued Zoë and left."),
    ("Zoë sued the landlord.", "The landlord sued Zoë."),
    ("A red boat hit the pier.", "a red boat hit the pier."),
]
FORMS = {
    "surrounded": lambda text: f" \t{text}  \r\n",
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "double spaces": lambda text: text.replace(" ", "  "),
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "wrapped": lambda text: text.replace(" ", "\r\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "soft hyphens": lambda text: re.sub(r"(?<=[a-z]{2})(?=[a-z]{2})", "\N{SOFT HYPHEN}", text),
    "zero width": lambda text: (
        "\ufeff" + text.replace(" the ", " \u200b the ").replace(".", "\u2060.")
    ),
    "typeset": lambda text: text.replace("fi", "ﬁ").replace("landlord", "land-\nlord"),
}


def tidied(value):
    """An explanation's dict with tidy texts in place of its Spans."""
    if isinstance(value, list):
        return [tidied(item) for item in value]
    if isinstance(value, dict) and "text" in value:
        return " ".join(unicodedata.normalize("NFC", visible(value["text"])).split())
    if isinstance(value, dict):
        return {key: tidied(item) for key, item in value.items()}
    return round(value, 4) if isinstance(value, float) else value


@pytest.mark.parametrize("form", FORMS)
def test_scores_and_explanations(nlp, form):
    untidy = [(FORMS[form](a), b) for a, b in PAIRS]
    assert untidy != PAIRS
    found, expected = (spacy_sts.explain_pairs(nlp, pairs) for pairs in (untidy, PAIRS))
    assert [each.a.text for each in found] == [a for a, _ in untidy]
    assert tidied([each.to_dict() for each in found]) == tidied([e.to_dict() for e in expected])


def test_a_suspended_hyphen_does_not_get_a_text_parsed_twice(lite, monkeypatch):
    copied, copy = [], spacing._tidy_copy
    monkeypatch.setattr(spacing, "_tidy_copy", lambda d, p: copied.append(d.text) or copy(d, p))
    broken = "The land- lord left."
    list(lite.pipe(["Seven 20- and 21-year-olds left.", broken]))
    assert copied == [broken]


@pytest.mark.parametrize(
    ("english", "tokens"),
    [
        (True, "café|.|Then|,|café|-|bar|,|Zoë|/|Chloé|."),
        (True, "CAFÉS|."),
        (True, "J.É."),
        (False, "phở|."),
        (False, "новый|."),
        (False, "ガ|イ|ド|が|い|る|。"),
    ],
)
def test_decomposed_accents_give_the_same_tokens(english, tokens):
    tokenizer = open_pipeline(None, english=english).tokenizer
    for form in ("NFC", "NFD"):
        expected = unicodedata.normalize(form, tokens).split("|")
        assert [token.text for token in tokenizer("".join(expected))] == expected


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("The treat-\nment of partici-\r\n  pants", "The treatment of participants"),
        ("par-\ntici-\npants take amoxi- cillin", "participants take amoxicillin"),
        ("ten\xad\nant, re\xadspon\xad\nsi\xad\nble", "tenant, responsible"),
        (
            "An e\ufb00ec-\ntive \ufb01lter, in-\nto TREAT-\nMENT",
            "An effective filter, into TREATMENT",
        ),
        ("A well-\nknown long-\nterm plan", "A well-known long-term plan"),
        ("\u200e$5\u200f (\u200b) a\u200db", "$5 () ab"),
        ("pre- and post-war, 10- 20, type AB- Next", None),
        ("treat-\n\nment", None),
        ("می\u200cروم", None),
    ],
)
def test_a_string_and_its_tokens_are_seen_alike(lite, written, seen):
    annotation = read_annotation(lite(written))
    assert visible(written) == annotation.text == (seen or written)
    assert tidied_annotation(annotation) == annotation


def test_a_span_holds_all_of_a_broken_word(lite):
    text = "The land-\nlord pays 15% of the re\xadpairs."
    doc = lite(text)
    assert doc.spans["sts_phrases"][0].text == "The land-\nlord"
    [match] = spacy_sts.Index(lite, [text]).search("The landlord pays 25% of the repairs.")
    assert [conflict.b.text for conflict in match.conflicts] == ["15%"]


def test_phrases_and_conflicts_point_into_the_text_as_written(lite):
    text = "\n The  fee is\n15%."
    doc = lite(text)
    assert doc.spans["sts_phrases"][0].text == "The  fee"
    assert doc._.sts_align("The fee is low.").pairs[0].a.text == "The  fee"
    [match] = spacy_sts.Index(lite, [text]).search("  The fee is 25%.")
    [conflict] = match.conflicts
    assert (conflict.a.text, text[conflict.b.start_char : conflict.b.end_char]) == ("25%", "15%")


def test_a_host_that_reads_white_space_as_words_causes_no_conflict(web_sm):
    nlp = spacy_sts.load(pipeline=web_sm.path)
    [found] = spacy_sts.explain_pairs(nlp, [("It cost $200\nmillion.", "It cost 200 million USD.")])
    assert found.conflicts == []


def test_heads_sentence_starts_and_own_phrases_move_off_white_space():
    doc = Doc(
        spacy.blank("en").vocab,
        words=["Dogs", "\t", "bark", "\n", "Old", "cats"],
        spaces=[False, False, False, False, True, True],
        heads=[1, 2, 2, 3, 5, 3],
        deps=["nsubj", "dep", "ROOT", "ROOT", "amod", "dep"],
    )
    doc.spans["sts_phrases"] = [doc[0:2], doc[1:2], doc[3:6]]
    annotation = read_annotation(doc)
    assert annotation.text == "Dogs bark Old cats"
    assert annotation.heads == (1, 1, 3, 3)
    assert annotation.sentence_starts == (2,)
    assert annotation.own_phrases == ((0, 1), (2, 4))


def test_an_empty_line_ends_a_sentence(lite):
    doc = lite("The old man\n\nwalks the dog")
    assert [sentence.text for sentence in doc.sents] == ["The old man\n\n", "walks the dog"]
    assert (doc[3].tag_, doc[3].pos_, doc[3].head.text) == ("_SP", "SPACE", "man")


def test_a_saved_pipeline_still_ignores_spacing(lite, tmp_path):
    lite.to_disk(tmp_path)
    pairs = [(FORMS["double spaces"](a), b) for a, b in PAIRS]
    expected = pytest.approx(spacy_sts.score_pairs(lite, PAIRS), abs=1e-4)
    assert spacy_sts.score_pairs(spacy.load(tmp_path), pairs) == expected


def test_a_record_stored_with_a_broken_word_is_read_as_a_new_one_is(lite):
    texts, spaces = ["The", "land-", "lord", "pa\xadid"], [1, 1, 1, 0]
    columns = [texts, spaces, ["DT", "NN", "NN", "VBD"], [2, 2, 3, 3], ["dep"] * 4, [], None]
    packed = srsly.msgpack_dumps([columns, []])
    [analysis] = restore(lite.get_pipe("sts").extractor.analyser, [packed])
    assert analysis.annotation.texts == ("The", "landlord", "paid")
    assert ReadTokens(doc_of(lite.vocab, packed)).span((1, 2)).text == "land- lord"
