"""Preprocessing, phrase entities and sentence splitting."""

import pytest
import spacy
from spacy.tokens import Doc

import spacy_sts
from spacy_sts.text.annotation import read_annotation
from spacy_sts.text.passage import MAX_WORDS
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.sentences import split_sentences
from spacy_sts.text.words import read_words


def forms(doc, **settings):
    words = read_words(read_annotation(doc), Preprocessing(**settings))
    return " ".join(word.form for word in words.items)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I can't go, and she won't.", "i can not go and she will not"),
        ("They’re sure it’s late.", "they are sure it is late"),
        ("He's been here; let's go.", "he has been here let us go"),
        ("The dog's bowl", "the dog 's bowl"),
        ("I'd like what she'd taken.", "i would like what she had taken"),
        ("I dont know", "i do not know"),
        ("We will recieve order AB12X from Recieva.", "we will receive order ab12x from recieva"),
    ],
)
def test_default_preprocessing(lite, text, expected):
    doc = lite(text)
    assert forms(doc) == expected
    assert doc.text == text


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"contractions": False}, "we did n't receive the parcel"),
        ({"lowercase": False}, "We did not receive the parcel"),
        ({"spelling": False}, "we did not recieve the parcel"),
        ({"remove_stop_words": True}, "receive parcel"),
    ],
)
def test_each_setting(lite, settings, expected):
    assert forms(lite("We didn't recieve the parcel."), **settings) == expected


def test_the_papers_stop_word_example(lite):
    doc = lite("what is the best way to repair a cracked bathtub?")
    assert forms(doc, remove_stop_words=True) == "best way repair cracked bathtub"


def test_an_unknown_setting_is_named():
    with pytest.raises(spacy_sts.InputError, match="stemming"):
        Preprocessing.of({"stemming": True})


def test_lemmas_follow_the_tag(lite):
    words = read_words(read_annotation(lite("The geese saw a saw.")), Preprocessing())
    assert [word.lemma for word in words.items] == ["the", "goose", "see", "a", "saw"]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("a little yellow dog jumping on a black cat.", ["a little yellow dog", "a black cat"]),
        ("a yellow dog jumping on a shiny black kitten.", ["a yellow dog", "a shiny black kitten"]),
        ("She lost my credit card in New York.", ["She", "my credit card", "New York"]),
        ("Two old men fixed a broken window.", ["Two old men", "a broken window"]),
        ("Run quickly!", []),
    ],
)
def test_phrase_entities(lite, text, phrases):
    doc = lite(text)
    assert [span.text for span in doc.spans["sts_phrases"]] == phrases


def test_universal_tags_serve_where_there_are_no_penn_tags():
    nlp = spacy.blank("en")
    nlp.add_pipe("sts_phrases")
    doc = Doc(nlp.vocab, words=["A", "red", "boat", "sank"], pos=["DET", "ADJ", "NOUN", "VERB"])
    assert [span.text for span in nlp(doc).spans["sts_phrases"]] == ["A red boat"]


def sentences(text):
    annotation = read_annotation(spacy.blank("xx")(text))
    words = read_words(annotation, Preprocessing(), english=False)
    return [sentence.text for _, sentence in split_sentences(annotation, words)]


def test_sentences_are_split_by_rule_where_the_host_sets_none():
    assert sentences("It rained. Did it stop? No") == ["It rained. ", "Did it stop? ", "No"]


@pytest.mark.parametrize("text", [" ".join(map(str, range(500))), "天气很好。" * 60, "好" * 300])
def test_overlong_sentences_are_cut_and_nothing_is_lost(text):
    parts = sentences(text)
    assert "".join(parts).rstrip("。") == text.rstrip("。")
    assert max(len(part.split()) if " " in text else len(part) for part in parts) <= MAX_WORDS
