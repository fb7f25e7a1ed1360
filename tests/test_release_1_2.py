"""What release 1.2 saved opens whole, with its decisions."""

import json

import pytest
import spacy
from release_1_2.results import FOLDER, PAIRS, RECORDS, results_of
from spacy.tokens import DocBin

import spacy_sts

EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sts.StsWarning", r"ignore:\[W09")


@pytest.fixture(scope="module")
def saved():
    return spacy.load(FOLDER / "pipeline")


def test_a_pipeline_keeps_its_scores_and_its_decisions(saved):
    # Processors round differently, and 8-bit products magnify that.
    assert results_of(saved) == {k: pytest.approx(own, abs=0.03) for k, own in EXPECTED.items()}


def test_an_index_of_records(saved):
    index = spacy_sts.Index.from_disk(saved, FOLDER / "index")
    assert index.duplicates() == [["a", "c"]]
    [match] = index.link(RECORDS[:1])
    assert (match.id, match.data, match.agreed) == ("a", {"page": 1}, ["name", "address", "born"])


def test_docs(lite):
    a, b = DocBin().from_disk(FOLDER / "docs.spacy").get_docs(lite.vocab)
    assert (a.text, b.text) == PAIRS[0]
    assert a.spans["sts_alignment"][0].text == "A man"
    assert a._.similarity_sts(b) == pytest.approx(
        spacy_sts.score_pairs(lite, PAIRS[:1])[0], abs=0.01
    )


def test_a_labelled_review(lite):
    assert spacy_sts.train(lite, FOLDER / "review.csv", task="link").validation.pairs == 14
