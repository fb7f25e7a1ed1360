"""What release 1.1 saved opens whole, and keeps its scores."""

import json
from pathlib import Path

import pytest

import spacy_sts

FOLDER = Path(__file__).parent / "release_1_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
# Processors round differently, and 8-bit products magnify that.
TOLERANCE = 0.02


@pytest.fixture(scope="module")
def saved():
    return spacy_sts.load(FOLDER / "model")


def test_a_model_with_its_own_judge(saved):
    pairs = EXPECTED["pairs"]
    assert spacy_sts.score_pairs(saved, pairs) == pytest.approx(EXPECTED["scores"], abs=TOLERANCE)
    rows = [saved(a)._.sts_features(b) for a, b in pairs]
    for name, values in EXPECTED["features"].items():
        assert [row[name] for row in rows] == pytest.approx(values, abs=TOLERANCE), name


@pytest.mark.filterwarnings("ignore:The index .* was built with another")
def test_an_index_with_data(saved):
    index = spacy_sts.Index.from_disk(saved, FOLDER / "index")
    found = [index.search(b, top_k=1)[0] for _, b in EXPECTED["pairs"][:3]]
    assert [(m.id, m.data) for m in found] == [("a", {"page": 1}), (2, {}), ("c", {"tags": ["x"]})]
