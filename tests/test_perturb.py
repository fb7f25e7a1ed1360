import pytest
import spacy

from spacy_sts.support.arrays import DATA

SENTENCES = [
    "The farmer chased the thief.",
    "She bought three cheap tickets on Monday.",
    "He was chased home on Friday.",
]


@pytest.fixture(scope="module")
def variants():
    corpus = pytest.importorskip("nltk.corpus")
    try:
        corpus.wordnet.ensure_loaded()
    except LookupError:
        pytest.skip("NLTK's WordNet is absent: python -m nltk.downloader wordnet")
    from training.data.perturb import generate

    docs = list(spacy.load(DATA / "parser").pipe(SENTENCES))
    return lambda seed: generate(docs, seed)


def test_a_seed_fixes_the_result(variants):
    assert variants(1) == variants(1) != variants(2)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The farmer did not chase the thief.", "negation"),
        ("The thief chased the farmer.", "role"),
        ("The farmer was chased by the thief.", "role"),
        ("She bought six cheap tickets on Monday.", "number"),
        ("She bought three expensive tickets on Monday.", "antonym"),
        ("She bought three cheap tickets on Friday.", "name"),
        ("The thief was chased by the farmer.", "paraphrase"),
        ("She bought 3 cheap tickets on Monday.", "paraphrase"),
    ],
)
def test_each_rewrite_has_its_kind(variants, text, kind):
    pairs = [pair for seed in range(60) for pair in variants(seed) if pair.a in SENTENCES]
    assert {pair.kind for pair in pairs if pair.b == text} == {kind}
