"""The rules for every score, over odd texts and long ones."""

import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import run_script

import spacy_sts
from spacy_sts.text.checks import MAX_CHARACTERS

WORDS = "not no the dog sued by from 15% two 1,200 0 / - can't Monday Oslo 👍 é ß . \n 中文 مرحبا"
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(
    " ".join
)


def identity(text):
    return " ".join(
        unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).casefold()).split()
    )


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(a=TEXTS, b=TEXTS)
@example(a="", b="")
@example(a=" \n", b=" ")
@example(a="?!", b="?!")
@example(a="👍", b="👎")
@example(a="Straße  cafe\u0301", b="STRASSE café ")
@example(a="x" * 3000, b="x" * 2999)
@example(a="9" * 5000, b="8" * 5000)
@example(a="break " * 400, b="break " * 70)
def test_the_rules_hold_and_offsets_point_into_the_text(nlp, a, b):
    first, second = nlp(a), nlp(b)
    score = first._.similarity_sts(second)
    assert 0 <= score <= 5
    assert second._.similarity_sts(first) == score
    if identity(a) and identity(a) == identity(b):
        assert score == 5
    elif not (any(map(str.isalnum, a)) and any(map(str.isalnum, b))):
        assert score == 0
    explanation = first._.sts_explain(second)
    assert explanation.score == score
    for pair in [*first._.sts_align(second).pairs, *explanation.pairs, *explanation.conflicts]:
        assert a[pair.a.start_char : pair.a.end_char] == pair.a.text != ""
        assert b[pair.b.start_char : pair.b.end_char] == pair.b.text != ""


def test_no_pairs_give_no_scores(lite):
    assert spacy_sts.score_pairs(lite, []).shape == (0,)


def report(sentences):
    places = ["harbour", "museum", "library", "station", "market", "school", "theatre", "clinic"]
    deeds = ["repaired the roof of", "raised money for", "wrote a long article about"]
    people = ["Local builders", "Several students", "The retired teachers", "Our volunteers"]
    return " ".join(
        f"{people[i % 4]} {deeds[i % 3]} the {places[i // 12 % 8]} during the summer."
        for i in range(sentences)
    )


@pytest.mark.parametrize(
    ("last", "paraphrase", "contradiction"),
    [
        ("The council approved the budget.", "The budget was accepted by the council.",
         "The council did not approve the budget."),
        ("Tickets cost 40 dollars.", "The price of a ticket is forty dollars.",
         "Tickets cost 90 dollars."),
    ],
)  # fmt: skip
def test_the_last_sentence_of_900_words_counts(nlp, last, paraphrase, contradiction):
    body = report(85)
    assert len(body.split()) > 900
    pairs = [(f"{body} {last}", f"{body} {ending}") for ending in (paraphrase, contradiction)]
    agreeing, contradicting = spacy_sts.score_pairs(nlp, pairs)
    assert agreeing > 4.3
    assert contradicting < agreeing - 0.2


def test_a_long_text_is_unlike_another_and_unlike_one_of_its_sentences(lite):
    body = report(20)
    recipe = "Whisk the eggs with sugar. Fold in the flour and bake until golden. " * 10
    other, part = spacy_sts.score_pairs(lite, [(body, recipe), (f"{body} {recipe}", report(1))])
    assert other < 1.5
    assert part < 3.5


def test_long_texts_align_each_phrase_once(lite):
    a, b = lite(report(12)), lite(report(15))
    alignment = a._.sts_align(b)
    found = [pair.b for pair in alignment.pairs] + alignment.unmatched_b
    assert sorted(span.start for span in found) == [span.start for span in b.spans["sts_phrases"]]
    assert alignment.score == pytest.approx(a._.sts_features(b)["pea"])


@pytest.mark.parametrize(
    ("text", "cause"), [("!" * 5000, "marks and symbols"), ("caf\udce9", "lone surrogate")]
)
def test_texts_that_the_tokenizer_cannot_take_are_refused(lite, text, cause):
    with pytest.raises(spacy_sts.InputError, match=cause):
        spacy_sts.score_pairs(lite, [(text, "Hello")])


def test_past_the_limit_a_text_is_refused_under_a_2_gb_cap(tmp_path):
    pytest.importorskip("resource")
    code = """
import resource, spacy_sts
resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
nlp, messages = spacy_sts.load(), []
for words in (50_000, 190_000, 20_000_000):
    for attempt in (nlp, lambda text: spacy_sts.score_pairs(nlp, [(text, "word")])):
        try:
            attempt("word " * words)
        except ValueError as error:
            messages.append(str(error))
print(json.dumps(messages))
"""
    messages = run_script(tmp_path, code)
    assert len(messages) == 6
    assert all(str(MAX_CHARACTERS) in message.replace(",", "") for message in messages)
