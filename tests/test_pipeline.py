"""The factories and extensions inside users' pipelines."""

import warnings

import numpy as np
import pytest
import spacy
from samples import PAIRS, extension_scores, labelled_pairs, texts_of
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

import spacy_sts
from spacy_sts.api.loading import open_pipeline
from spacy_sts.support.storage import checksum

BOAT, VESSEL = PAIRS[0]


@pytest.fixture
def parser():
    return open_pipeline(None, english=True)


@pytest.fixture(scope="module")
def other_model(lite):
    return spacy_sts.train(lite, labelled_pairs(), features="paper", regressor="linear")


def test_similar_and_unrelated_texts(nlp):
    guitar = nlp("A man is playing a guitar.")
    assert guitar._.similarity_sts(nlp("A person plays the guitar.")) > 3.5
    assert guitar._.similarity_sts(nlp("Stock markets closed lower on Friday.")) < 1.5
    assert type(guitar._.similarity_sts("A person plays the guitar.")) is float


def test_in_en_core_web_sm_the_hosts_annotation_is_kept(web_sm, core):
    before = web_sm(BOAT).to_array(["TAG", "POS", "HEAD", "DEP", "LEMMA", "ENT_TYPE"])
    web_sm.add_pipe("sts")
    assert (
        web_sm(BOAT).to_array(["TAG", "POS", "HEAD", "DEP", "LEMMA", "ENT_TYPE"]) == before
    ).all()
    scores = extension_scores(web_sm.pipe(texts_of()))
    assert scores == pytest.approx(spacy_sts.score_pairs(core, PAIRS), abs=0.6)


def test_scoring_changes_no_annotation(lite):
    a, b = lite(BOAT), lite(VESSEL)
    before = a.to_bytes(), b.to_bytes()
    a._.similarity_sts(b)
    a._.sts_align(b, store=False)
    assert (a.to_bytes(), b.to_bytes()) == before


def test_the_score_follows_a_corrected_annotation(lite):
    a, b = lite("The landlord sued the tenant."), lite("The landlord sued a tenant today.")
    before = a._.sts_features(b)["pos_1gram"]
    a[2].tag_ = "JJ"
    assert a._.sts_features(b)["pos_1gram"] < before


def test_the_three_factories_in_a_row_and_the_last_answers(parser):
    parser.add_pipe("sts_phrases")
    parser.add_pipe("sts_features", config={"features": "paper"})
    assert len(parser(BOAT)._.sts_features(parser(VESSEL))) == 27
    with pytest.raises(spacy_sts.ModelError, match='"sts"'):
        parser(BOAT)._.similarity_sts(parser(VESSEL))
    parser.add_pipe("sts")
    a, b = parser(BOAT), parser(VESSEL)
    assert list(a._.sts_features(b)) == list(parser.get_pipe("sts").sts_model.features)
    assert [span.text for span in a.spans["sts_phrases"]] == ["A red boat", "the pier"]


def test_a_feature_component_is_saved_with_the_pipeline(parser, tmp_path):
    parser.add_pipe("sts_features", config={"features": ["dssm", "lcs"]})
    parser.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    features = loaded(BOAT)._.sts_features(loaded(VESSEL))
    assert list(features) == ["dssm", "lcs"]
    assert features == parser(BOAT)._.sts_features(parser(VESSEL))


def test_our_group_is_rewritten_and_the_users_own_is_used(lite):
    ours = lite(BOAT)
    ours.spans["sts_phrases"].append(ours[3:4])
    assert len(lite(ours).spans["sts_phrases"]) == 2
    own = lite.make_doc(BOAT)
    own.spans["sts_phrases"] = [own[2:3]]
    alignment = lite(own)._.sts_align(lite(VESSEL))
    assert [span.text for span in own.spans["sts_phrases"]] == ["boat"]
    assert [(pair.a.text, pair.b.text) for pair in alignment.pairs] == [
        ("boat", "a crimson vessel")
    ]
    assert [span.text for span in alignment.unmatched_b] == ["The dock"]


def test_an_alignment_is_returned_and_stored(lite):
    a, b = lite(BOAT), lite(VESSEL)
    alignment = a._.sts_align(b)
    expected = [("A red boat", "a crimson vessel"), ("the pier", "The dock")]
    assert [(pair.a.text, pair.b.text) for pair in alignment.pairs] == expected
    assert alignment.score == pytest.approx(a._.sts_features(b)["pea"])
    ours, theirs = a.spans["sts_alignment"], b.spans["sts_alignment"]
    assert [(x.text, y.text) for x, y in zip(ours, theirs, strict=True)] == expected
    assert [VESSEL[i:j] for i, j in ours.attrs["partner_offsets"]] == [y for _, y in expected]
    assert ours.attrs["scores"] == [pair.score for pair in alignment.pairs]
    a._.sts_align(lite("A boat."))
    assert len(a.spans["sts_alignment"]) == 1
    assert a.spans["sts_alignment"].attrs["partner_hash"] != checksum(b.text.encode())


def test_spans_align_in_their_own_doc_and_store_nothing(lite):
    doc = lite(f"{BOAT} {VESSEL}")
    alignment = doc[7:]._.sts_align(doc[:7])
    assert [(p.a.text, p.a.doc is doc) for p in alignment.pairs] == [
        ("The dock", True),
        ("a crimson vessel", True),
    ]
    assert "sts_alignment" not in doc.spans


def test_no_tags_is_an_error_that_names_the_fix():
    nlp = spacy.blank("en")
    nlp.add_pipe("sts")
    with pytest.raises(spacy_sts.PipelineError, match=r"tagger.*en_core_web_sm"):
        nlp(BOAT)


def test_no_parser_works_with_one_warning(parser):
    parser.remove_pipe("parser")
    parser.add_pipe("sts")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scores = extension_scores(map(parser, texts_of()))
    assert [("roles" in str(w.message), w.category) for w in caught] == [
        (True, spacy_sts.StsWarning)
    ]
    assert scores[1] > 3.5 > 1.5 > scores[3]


def test_an_english_model_in_another_language_points_to_multilingual():
    nlp = spacy.blank("de")
    nlp.add_pipe("sts")
    with pytest.raises(spacy_sts.PipelineError, match="multilingual"):
        nlp("Ein Boot.")
    with pytest.raises(spacy_sts.PipelineError, match="multilingual"):
        spacy_sts.load(pipeline="blank:de")


def test_merging_tokens_after_us_says_to_reorder_and_before_us_works(web_sm):
    web_sm.add_pipe("sts")
    web_sm.add_pipe("merge_entities")
    with pytest.raises(spacy_sts.PipelineError, match="before='sts'"):
        web_sm("New York has a busy port.")
    web_sm.remove_pipe("merge_entities")
    web_sm.add_pipe("merge_entities", before="sts")
    doc = web_sm("New York has a busy port.")
    assert [span.text for span in doc.spans["sts_phrases"]] == ["New York", "a busy port"]
    assert doc._.similarity_sts(web_sm("The port of New York is busy.")) > 3.5


def test_two_models_in_one_process(nlp, other_model):
    other = spacy_sts.load(other_model)
    ours, theirs = list(nlp.pipe(texts_of())), list(other.pipe(texts_of()))
    assert extension_scores(ours) == pytest.approx(spacy_sts.score_pairs(nlp, PAIRS), abs=1e-4)
    assert extension_scores(theirs) == pytest.approx(spacy_sts.score_pairs(other, PAIRS), abs=1e-4)
    assert extension_scores(ours) != pytest.approx(extension_scores(theirs), abs=0.1)
    with pytest.raises(spacy_sts.ModelError, match=r"different models.*score_pairs"):
        ours[0]._.similarity_sts(theirs[1])
    mixed = spacy_sts.score_pairs(other, [(ours[0], theirs[1])])
    assert mixed == pytest.approx(extension_scores(theirs[:2]), abs=1e-4)


def test_a_doc_without_a_model_names_the_fix():
    stray = Doc(Vocab(), words=["Hello"])
    with pytest.raises(spacy_sts.ModelError, match="No loaded model"):
        stray._.similarity_sts(stray)


def test_two_models_on_one_vocab_are_ambiguous_until_one_is_removed(parser, other_model):
    unmarked = parser(BOAT)
    parser.add_pipe("sts")
    parser.add_pipe("sts", name="second").sts_model = other_model
    with pytest.raises(spacy_sts.ModelError, match="Several models"):
        unmarked._.similarity_sts(unmarked)
    parser.remove_pipe("second")
    assert unmarked._.similarity_sts(unmarked) == 5


@pytest.mark.parametrize("wrong", [None, 7, b"bytes", ["a", "list"], np.nan])
def test_a_wrong_type_is_named(lite, wrong):
    with pytest.raises(TypeError, match=f"str, Doc or Span, not {type(wrong).__name__}"):
        lite(BOAT)._.similarity_sts(wrong)
    with pytest.raises(spacy_sts.InputTypeError, match="Pair 2"):
        spacy_sts.score_pairs(lite, [PAIRS[0], (BOAT, wrong)])


@pytest.mark.parametrize("pairs", ["pairs.csv", (BOAT, VESSEL), [(BOAT,)], 5, [{"a": 1, "b": 2}]])
def test_what_is_no_pair_is_refused(lite, pairs):
    with pytest.raises(spacy_sts.InputTypeError, match=r"\(a, b\)"):
        spacy_sts.score_pairs(lite, pairs)


def test_a_pipeline_without_sts_and_unknown_names(parser):
    with pytest.raises(spacy_sts.ModelError, match="add_pipe"):
        spacy_sts.score_pairs(parser, PAIRS)
    with pytest.raises(spacy_sts.ModelError, match="lite, base, multilingual"):
        spacy_sts.load("large")
    with pytest.raises(spacy_sts.PipelineError, match="spacy download en_core_web_none"):
        spacy_sts.load(pipeline="en_core_web_none")


def test_every_extension_is_on_spans_too():
    for name in ("similarity_sts", "sts_vector", "sts_features", "sts_align", "sts_explain"):
        assert Doc.has_extension(name) and Span.has_extension(name)


def test_sts_declares_every_extension_that_it_answers(lite):
    declared = {name.removeprefix("doc._.") for name in lite.get_pipe_meta("sts").assigns}
    assert declared - {"doc.spans"} == {name for name in dir(lite("Hi")._) if "sts" in name}


@pytest.mark.parametrize("function", [spacy_sts.train, spacy_sts.score_pairs])
def test_what_is_no_pipeline_is_a_type_error(function):
    with pytest.raises(spacy_sts.InputTypeError, match="must be a pipeline"):
        function("core", [("a", "b", 1)])
