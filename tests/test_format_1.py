"""What the first release saved opens whole, and keeps its scores."""

import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from samples import extension_scores
from spacy.tokens import DocBin

import spacy_sts

FOLDER = Path(__file__).parent / "format_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())

pytestmark = pytest.mark.filterwarnings("ignore::spacy_sts.StsWarning")


def test_the_model_and_the_docs():
    nlp = spacy_sts.load(FOLDER / "model", pipeline="blank:en")
    docs = list(DocBin().from_disk(FOLDER / "docs.spacy").get_docs(nlp.vocab))
    assert [span.text for span in docs[0].spans["sts_alignment"]] == ["A red boat", "the pier"]
    pairs = zip(docs[::2], docs[1::2], strict=True)
    features = np.array([list(a._.sts_features(b).values()) for a, b in pairs])
    assert features == pytest.approx(np.array(EXPECTED["features"]), abs=1e-4)
    assert extension_scores(docs) == pytest.approx(EXPECTED["docs"], abs=1e-4)


def test_the_pipeline_and_the_index():
    nlp = spacy.load(FOLDER / "pipeline")
    scores = spacy_sts.score_pairs(nlp, EXPECTED["pairs"])
    assert scores == pytest.approx(EXPECTED["pipeline"], abs=1e-4)
    index = spacy_sts.Index.from_disk(nlp, FOLDER / "index")
    found = [[m.id, m.text, m.score] for m in index.search(EXPECTED["pairs"][1][0], top_k=10)]
    assert found == [[key, text, pytest.approx(s, abs=1e-4)] for key, text, s in EXPECTED["search"]]
