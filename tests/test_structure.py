import pytest
import spacy
from spacy.tokens import Doc

from spacy_sts.support.arrays import DATA
from spacy_sts.text.annotation import read_annotation
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.structure import Role, read_structure
from spacy_sts.text.words import read_words


@pytest.fixture(scope="module")
def nlp():
    return spacy.load(DATA / "parser")


def read(doc, *, english=True, **settings):
    annotation = read_annotation(doc)
    words = read_words(annotation, Preprocessing(**settings), english=english)
    return [word.lower for word in words.items], read_structure(annotation, words, english=english)


@pytest.mark.parametrize("text", ["The old dog chased a cat.", "A cat was chased by the old dog."])
def test_passives_are_normalised_and_modifiers_share_their_role(nlp, text):
    words, structure = read(nlp(text))
    roles = dict(zip(words, structure.roles, strict=True))
    assert [roles[word] for word in ("old", "dog", "cat")] == [Role.AGENT, Role.AGENT, Role.PATIENT]
    assert words[structure.governors[words.index("dog")]] == "chased"


@pytest.mark.parametrize("remove", [False, True])
def test_a_negation_covers_its_own_clause(nlp, remove):
    words, structure = read(nlp("She didn't sign it, but he paid."), remove_stop_words=remove)
    assert [word for word, no in zip(words, structure.negated, strict=True) if no] == ["sign"]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1,200", 1200), ("1.5 million", 1.5e6), ("twenty-five", 25), ("two dozen", 24),
        ("fifteen percent", 0.15), ("5kg", 5000), ("half an hour", 1800),
    ],
)  # fmt: skip
def test_numbers(nlp, text, amount):
    (value,) = read(nlp(f"It was {text} then."))[1].values
    assert value.readings[0].magnitude == pytest.approx(amount)


@pytest.mark.parametrize("text", ["1.200", "1,200", "1 200", "١٢٠٠"])
def test_other_languages_have_only_digits(text):
    _, structure = read(spacy.blank("xx")(f"no two {text} Paris"), english=False)
    assert [value.readings[0].amount for value in structure.values] == [1200]
    assert structure.names == structure.negations == ()


def test_names_need_no_capitals(nlp):
    names = read(nlp("we fly to new york on friday"))[1].names
    assert {("new", "york"), ("friday",)} <= {name.parts for name in names}


@pytest.mark.parametrize(
    "tokens", [[], ["9" * 5000], ["the red boat", "is not", "fifteen percent"], [" ", "$", "1/0"]]
)
def test_odd_tokens_give_one_item_a_word(nlp, tokens):
    words, structure = read(nlp(Doc(nlp.vocab, words=tokens)))
    assert len(structure.roles) == len(structure.governors) == len(structure.negated) == len(words)
