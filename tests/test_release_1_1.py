"""What release 1.1 saved opens whole, and keeps its scores."""

import json
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.judge.network import shipped_judge
from spacy_sts.model.model import judge_of

FOLDER = Path(__file__).parent / "release_1_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
# Processors round differently, and 8-bit products magnify that.
TOLERANCE = 0.02
READ = "judge_score", "paragraph_share", "paragraph_cosine", "paragraph_overlap"
"""The features that come from the judge and the vectors alone. The others follow the labels."""


@pytest.fixture(scope="module")
def saved():
    return spacy_sts.load(FOLDER / "model")


def test_a_model_with_its_own_judge(saved):
    pairs = EXPECTED["pairs"]
    assert spacy_sts.score_pairs(saved, pairs) == pytest.approx(EXPECTED["scores"], abs=TOLERANCE)
    rows = [saved(a)._.sts_features(b) for a, b in pairs]
    for name in READ:
        expected = EXPECTED["features"][name]
        assert [row[name] for row in rows] == pytest.approx(expected, abs=TOLERANCE), name


def test_without_decisions_it_uses_ours_with_our_judge(saved, lite):
    model = saved.get_pipe("sts").sts_model
    assert judge_of(model, "same") is judge_of(model, "support") is shipped_judge()
    theirs, ours = (spacy_sts.judge_pairs(nlp, EXPECTED["pairs"]) for nlp in (saved, lite))
    assert [each.label for each in theirs] == [each.label for each in ours]
    # A little of the evidence comes from the model's word vectors, and this one's are tiny.
    assert [each.same for each in theirs] == pytest.approx([each.same for each in ours], abs=0.05)
    claim, source = EXPECTED["pairs"][3]
    supports = [nlp(claim)._.sts_verify(source).support for nlp in (saved, lite)]
    assert supports[0] == pytest.approx(supports[1], abs=0.05)


@pytest.mark.filterwarnings("ignore:The index .* was built with another")
def test_an_index_with_data(saved):
    index = spacy_sts.Index.from_disk(saved, FOLDER / "index")
    found = [index.search(b, top_k=1)[0] for _, b in EXPECTED["pairs"][:3]]
    assert [(m.id, m.data) for m in found] == [("a", {"page": 1}), (2, {}), ("c", {"tags": ["x"]})]
