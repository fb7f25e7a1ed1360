"""Merging or splitting the tokens of a processed Doc leaves it usable."""

import pickle

import pytest
from spacy.tokens import Doc, DocBin

TEXT = "The Bank of New York raised the rates on Monday"
OTHER = "A bank raised its rates on Monday"

COPIES = {
    "itself": lambda doc: doc,
    "copy": lambda doc: doc.copy(),
    "pickle": lambda doc: pickle.loads(pickle.dumps(doc)),
    "docbin": lambda doc: next(DocBin(docs=[doc]).get_docs(doc.vocab)),
    "json": lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
    "joined": lambda doc: Doc.from_docs([doc]),
}


def merge(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:5])


def texts(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


@pytest.mark.parametrize("way", COPIES)
def test_spans_follow_a_merge(lite, way):
    doc = lite(TEXT)
    doc._.sts_align(lite(OTHER))
    before = texts(doc)
    merge(doc)
    after = texts(COPIES[way](doc))
    for key in ("sts_phrases", "sts_alignment"):
        assert all(old in new for old, new in zip(before[key], after[key], strict=True))
        assert "Bank of New York" in after[key][0]
        assert after[key][-1] == before[key][-1]


def test_a_copys_spans_follow_changes_that_keep_its_length(lite):
    doc = lite("We sold the New York office on Monday").copy()
    last = doc.spans["sts_phrases"][-1].text
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
        retokenizer.split(doc[7], ["Mon", "day"], [(doc[7], 1), doc[6]])
    assert texts(doc)["sts_phrases"][-1] == last


def test_a_restored_doc_is_mended_by_the_component(lite):
    doc = COPIES["docbin"](lite(TEXT))
    merge(doc)
    lite.get_pipe("sts")(doc)
    assert texts(doc.copy())["sts_phrases"][-1].endswith("Monday")
    assert doc._.similarity_sts(OTHER) > 2


@pytest.mark.parametrize("way", ["json", "joined"])
def test_our_phrases_are_known_where_their_attrs_are_lost(lite, way):
    doc = COPIES[way](lite("A red boat hit the pier"))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:3])
    lite.get_pipe("sts")(doc)
    assert texts(doc.copy())["sts_phrases"] == ["A red boat", "the pier"]


@pytest.mark.parametrize("way", COPIES)
def test_phrases_that_the_user_picked_from_ours_stay_theirs(lite, way):
    doc = lite("A red boat hit the pier")
    doc.spans["sts_phrases"] = list(doc.spans["sts_phrases"])[1:]
    assert texts(lite.get_pipe("sts")(COPIES[way](doc)))["sts_phrases"] == ["the pier"]
