"""Each of the papers' features against values worked out from their formulas."""

from math import exp, log, sqrt, tanh

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_sts.compare.pea import greedy_links, pea_score
from spacy_sts.features.sets import FEATURE_SETS
from spacy_sts.lexicon.frequency import frequencies

PAPER = (
    "size_a size_b only_a only_a_ratio only_b only_b_ratio shared union lcs char_2gram char_3gram "
    "char_4gram word_1gram word_2gram word_3gram pos_1gram pos_2gram pos_3gram lemma_1gram "
    "lemma_2gram lemma_3gram word_order tfidf pea semantic dssm cdssm"
)

pytestmark = pytest.mark.filterwarnings("ignore:The Doc has no dependency parse")


@pytest.fixture(scope="module")
def tagged():
    """Makes a processed Doc from text such as ``dogs/NNS bark/VBP``."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sts_features", config={"features": "paper"})

    def make(text):
        tokens = [token.rsplit("/", 1) for token in text.split()]
        return nlp(Doc(nlp.vocab, words=[w for w, _ in tokens], tags=[t for _, t in tokens]))

    return make


@pytest.fixture(scope="module")
def worked(tagged):
    a = tagged("The/DT dogs/NNS chased/VBD the/DT red/JJ ball/NN ./.")
    b = tagged("The/DT dog/NN chases/VBZ the/DT red/JJ toy/NN ball/NN again/RB")
    return a._.sts_features(b)


def test_the_paper_set_is_exactly_the_27(worked):
    assert list(worked) == PAPER.split() == list(FEATURE_SETS["paper"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size_a", 5),
        ("size_b", 7),
        ("only_a", 2),
        ("only_a_ratio", 2 / 7),
        ("only_b", 4),
        ("only_b_ratio", 4 / 5),
        ("shared", 3),
        ("union", 9),
        ("lcs", 4 / 6),
        ("word_1gram", 3 / 9),
        ("word_2gram", 1 / 11),
        ("word_3gram", 0),
        ("pos_1gram", 3 / 7),
        ("pos_2gram", 2 / 10),
        ("pos_3gram", 1 / 9),
        ("lemma_1gram", 5 / 7),
        ("lemma_2gram", 4 / 8),
        ("lemma_3gram", 3 / 7),
        ("tfidf", 6 / sqrt((6 + 2 * (log(1.5) + 1) ** 2) * (6 + 4 * (log(1.5) + 1) ** 2))),
    ],
)
def test_lexical_values(worked, name, value):
    assert worked[name] == pytest.approx(value)


def test_character_grams(tagged):
    features = tagged("plant/NN")._.sts_features(tagged("plane/NN"))
    assert [features[f"char_{n}gram"] for n in (2, 3, 4)] == pytest.approx([3 / 5, 2 / 4, 1 / 3])


def test_tfidf_drops_one_letter_words(tagged):
    assert tagged("a/DT dog/NN")._.sts_features(tagged("dog/NN"))["tfidf"] == pytest.approx(1)


def test_word_order_of_a_swap(tagged):
    features = tagged("the/DT of/IN and/CC")._.sts_features(tagged("and/CC of/IN the/DT"))
    assert features["word_order"] == pytest.approx(1 - sqrt(8) / sqrt(48))


def test_word_order_takes_a_synonyms_place_and_zero_for_a_stranger(tagged):
    # Over (the, sofa, couch, of): r1 = (1, 2, 2, 0) and r2 = (3, 1, 1, 2).
    features = tagged("the/DT sofa/NN")._.sts_features(tagged("couch/NN of/IN the/DT"))
    assert features["word_order"] == pytest.approx(1 - sqrt(4 + 1 + 1 + 4) / sqrt(16 + 9 + 9 + 4))


def test_semantic_vectors_weigh_similarity_by_information(tagged):
    the, canid, felid = map(frequencies().information_content, ("the", "canid", "felid"))
    near = exp(-0.2 * 2) * tanh(0.45 * 11) * canid * felid
    first, second = np.array([the**2, canid**2, near]), np.array([the**2, near, felid**2])
    expected = first @ second / np.linalg.norm(first) / np.linalg.norm(second)
    features = tagged("the/DT canid/NN")._.sts_features(tagged("the/DT felid/NN"))
    assert features["semantic"] == pytest.approx(expected)
    assert features["pea"] == pytest.approx(expected)


def test_pea_divides_by_the_larger_number_of_phrases(tagged):
    features = tagged("a/DT dog/NN")._.sts_features(tagged("a/DT dog/NN on/IN the/DT sofa/NN"))
    assert features["pea"] == pytest.approx(1 / 2)


def test_the_papers_matrix():
    matrix = np.array([[0.9475, 0.2476], [0.3829, 0.2514]])
    assert greedy_links(matrix) == [(0, 0, 0.9475), (1, 1, 0.2514)]
    assert pea_score(matrix) == pytest.approx(0.59945)


def test_pea_is_greedy_not_optimal():
    assert pea_score(np.array([[0.9, 0.8], [0.8, 0.0]])) == pytest.approx(0.45)


def test_dssm_is_the_cosine_of_the_sentence_vectors(tagged):
    a, b = tagged("a/DT cheap/JJ flight/NN"), tagged("low/JJ airfare/NN")
    assert np.linalg.norm(a._.sts_vector) == pytest.approx(1)
    assert a._.sts_features(b)["dssm"] == pytest.approx(a._.sts_vector @ b._.sts_vector, abs=1e-6)


def test_only_the_cdssm_tells_word_order_apart(tagged):
    a = tagged("the/DT dog/NN bit/VBD the/DT old/JJ man/NN")
    features = a._.sts_features(tagged("the/DT old/JJ man/NN bit/VBD the/DT dog/NN"))
    assert features["dssm"] == pytest.approx(1, abs=1e-5)
    assert features["cdssm"] < 0.99
    assert a._.sts_features(a)["cdssm"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("network", ["dssm", "cdssm"])
def test_misspelt_and_unknown_words_get_useful_vectors(tagged, network):
    # Tagged as names, so that spelling correction leaves them to the networks.
    for odd, right in [
        ("Pasword", "password"),
        ("Smartwatch", "wristwatch"),
        ("Nurologicle", "neurological"),
    ]:
        near, far = (
            tagged(f"{odd}/NNP")._.sts_features(tagged(f"{word}/NN"))[network]
            for word in (right, "football")
        )
        assert near > far + 0.15


def test_every_feature_of_empty_texts_is_zero(tagged):
    assert set(tagged("")._.sts_features(tagged("./.")).values()) == {0}


def test_features_keep_the_callers_order(tagged):
    short, long = tagged("dogs/NNS"), tagged("big/JJ red/JJ dogs/NNS")
    assert (short._.sts_features(long)["size_a"], long._.sts_features(short)["size_a"]) == (1, 3)


def test_added_features_are_the_same_either_way_round(nlp):
    a, b = nlp("The landlord sued two tenants."), nlp("A tenant was not sued in Oslo by him.")
    forward, backward = a._.sts_features(b), b._.sts_features(a)
    added = [name for name in forward if name not in FEATURE_SETS["paper"]]
    assert [forward[name] for name in added] == pytest.approx(
        [backward[n] for n in added], abs=1e-5
    )


def test_lemma_coverage_is_the_matched_share_of_importance(lite):
    a, b = lite("The kettle boils."), lite("The kettle boiled loudly.")
    weights = [frequencies().importance(word) for word in ("the", "kettle", "boiled", "loudly")]
    features = a._.sts_features(b)
    assert features["lemma_rare_mean_max"] == pytest.approx(1)
    assert features["lemma_rare_mean_min"] == pytest.approx(sum(weights[:3]) / sum(weights))
    assert features["lemma_rare_missing_max"] == pytest.approx(log(1 + weights[3]))


def test_roles_are_compared_with_passives_normalised(lite):
    text = lite("The teacher praised the pupil.")
    passive = text._.sts_features(lite("The pupil was praised by the teacher."))
    swapped = text._.sts_features(lite("The pupil praised the teacher."))
    assert passive["dssm_same_agent"] > 0.9 > swapped["dssm_same_agent"]
    assert passive["dssm_crossed_roles"] == passive["conflict_role"] == 0
    assert min(swapped["dssm_crossed_roles"], swapped["conflict_role"]) > 0.1
