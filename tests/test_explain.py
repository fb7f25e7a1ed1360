import gc
import json

import numpy as np
import pytest
import spacy

import spacy_sts
from spacy_sts import explain_pairs
from spacy_sts.explain.outline import RELATIONS, converse
from spacy_sts.lexicon.word_lists import STOP_WORDS

BOAT = "A red boat hit the pier.", "The dock was struck by a crimson vessel."
FILLER = " ".join(
    f"The {thing} was inspected by a careful engineer during the long cold winter."
    for thing in ("bridge", "tunnel", "harbour", "railway", "airport", "library", "school")
)
PAIRS = [
    BOAT,
    ("Sales rose 15% in May.", "Sales rose 25% in May, he said."),
    ("The dog bit the man.", "The man bit the dog."),
    ("the cat and the cat", "the cat"),
    ("A small dog sleeps on the old sofa.", "A dog sleeps."),
    ("Hello  there,\n\nworld 😀", "hello there, WORLD 😀"),
    (f"{FILLER} Prices rose.", "Prices fell. The tunnel was inspected."),
    (f"Prices rose. {FILLER}", f"{FILLER} {FILLER}"),
    ("", "A dog."),
    ("?!", "..."),
    ("", ""),
]


def explain(nlp, a, b):
    return explain_pairs(nlp, [(a, b)])[0]


def pair_with(explanation, word):
    [pair] = [pair for pair in explanation.pairs if word in pair.a.text]
    return pair


def mirrored(plain):
    def swap(item):
        turned = {"relation": converse(item["relation"])} if "relation" in item else {}
        return item | {"a": item["b"], "b": item["a"]} | turned

    def in_order(items):
        return sorted(map(swap, items), key=lambda item: (item["a"]["start"], item["a"]["end"]))

    sides = {
        f"{name}_{side}": plain[f"{name}_{other}"]
        for name in ("unmatched", "coverage")
        for side, other in ("ab", "ba")
    }
    turned = {"a_says_more": "b_says_more", "b_says_more": "a_says_more"}
    sides["verdict"] = turned.get(plain["verdict"], plain["verdict"])
    return swap(plain) | sides | {key: in_order(plain[key]) for key in ("pairs", "conflicts")}


def assert_every_word_is_in_one_span(explanation):
    for side in "ab":
        spans = [getattr(pair, side) for pair in explanation.pairs]
        spans += getattr(explanation, f"unmatched_{side}")
        tokens = [token.i for span in spans for token in span]
        assert len(tokens) == len(set(tokens))
        words = {t.i for t in getattr(explanation, side) if any(map(str.isalnum, t.text))}
        if max(len(explanation.a), len(explanation.b)) > 80:
            words -= {t.i for t in getattr(explanation, side) if t.lower_ in STOP_WORDS}
        assert words <= set(tokens)


def test_paraphrases_are_paired_across_a_passive(nlp):
    a, b = map(nlp, BOAT)
    explanation = a._.sts_explain(b)
    assert "vessel" in pair_with(explanation, "boat").b.text
    assert "dock" in pair_with(explanation, "pier").b.text
    assert all(pair.a.doc is a and pair.b.doc is b for pair in explanation.pairs)
    assert explanation.conflicts == explanation.unchecked == []
    assert explanation.score == a._.similarity_sts(b)


def test_rules_hold_for_every_pair(nlp):
    explanations = explain_pairs(nlp, PAIRS)
    swapped = explain_pairs(nlp, [(b, a) for a, b in PAIRS])
    assert [e.score for e in explanations] == spacy_sts.score_pairs(nlp, PAIRS).tolist()
    for explanation, other in zip(explanations, swapped, strict=True):
        assert mirrored(explanation.to_dict()) == other.to_dict()
        assert_every_word_is_in_one_span(explanation)
        assert 0 <= explanation.coverage_a <= 1 and 0 <= explanation.coverage_b <= 1
        assert all(0 <= p.score <= 1 and p.relation in RELATIONS for p in explanation.pairs)


def test_an_explanation_does_not_depend_on_its_batch(lite):
    together = [explanation.to_dict() for explanation in explain_pairs(lite, PAIRS[:5])]
    for pair, expected in zip(PAIRS, together, strict=False):
        assert explain(lite, *pair).to_dict() == expected | {
            "score": pytest.approx(expected["score"], abs=1e-4)
        }


def test_what_an_answer_leaves_out_is_unmatched(nlp):
    explanation = explain(nlp, "A small dog sleeps on the old sofa.", "A dog sleeps.")
    assert [span.text for span in explanation.unmatched_a] == ["on the old sofa"]
    assert pair_with(explanation, "dog").relation == "more_specific"
    assert explanation.coverage_a < 0.7 and explanation.coverage_b == 1


@pytest.mark.parametrize(
    ("a", "b", "kind", "word", "relation"),
    [
        ("Prices rose last year.", "Prices fell last year.", "antonym", "rose", "opposite"),
        ("The drug is safe.", "The drug is not safe.", "negation", "safe", "opposite"),
        ("Sales rose by 15%.", "Sales rose by 25%.", "number", "15", "similar"),
        ("Alice flew to Paris.", "Alice flew to Rome.", "name", "Paris", "similar"),
    ],
)
def test_a_pair_in_conflict_is_not_equivalent(nlp, a, b, kind, word, relation):
    explanation = explain(nlp, a, b)
    [conflict] = explanation.conflicts
    assert conflict.kind == kind and word in conflict.a.text
    assert pair_with(explanation, word).relation == relation
    assert explanation.coverage_a < 1


def test_a_denied_verb_is_not_equivalent_even_beside_another_conflict(lite):
    explanation = explain(lite, "Sales rose 15% in May.", "Sales did not rise 25% in May.")
    assert pair_with(explanation, "rose").relation != "equivalent"


@pytest.mark.parametrize(
    ("a", "b"),
    [(BOAT[0], BOAT[0]), ("Mr. Smith won't go.", "MR. SMITH  WON'T GO."), (FILLER, FILLER), "!!"],
)
def test_equal_texts_are_fully_covered(lite, a, b):
    explanation = explain(lite, a, b)
    assert (explanation.score, explanation.coverage_a, explanation.coverage_b) == (5, 1, 1)
    assert {pair.relation for pair in explanation.pairs} == {"equivalent"}
    assert explanation.unmatched_a == explanation.unmatched_b == explanation.conflicts == []
    assert_every_word_is_in_one_span(explanation)


def test_a_conflict_is_found_deep_in_a_long_text(lite):
    explanation = explain(lite, f"{FILLER} The fee is 15 euros.", f"The fee is 25 euros. {FILLER}")
    [conflict] = explanation.conflicts
    assert ("15" in conflict.a.text, "25" in conflict.b.text) == (True, True)
    assert explanation.coverage_a > 0.9


def test_an_added_sentence_is_unmatched_yet_can_conflict_with_a_matched_one(lite):
    text = f"{FILLER} The fee is 15 euros."
    explanation = explain(lite, text, f"{text} The fee is 25 euros.")
    assert [(c.a.text, c.b.text) for c in explanation.conflicts] == [("15 euros", "25 euros")]
    assert explanation.coverage_a == 1
    assert "25" in " ".join(span.text for span in explanation.unmatched_b)


def test_a_long_text_lacks_whole_clauses_and_no_stray_words(lite):
    added = "The mayor of the town, a former nurse, has opened a new clinic and a park"
    a = f"{FILLER} {added}. Prices rose in May, and the workers were sent home without pay."
    b = f"{FILLER} And then, prices rose in May. The town is famous for cheese from its goats."
    explanation = explain(lite, a, b)
    only_a, only_b = ([span.text for span in getattr(explanation, f"unmatched_{s}")] for s in "ab")
    assert only_a == [added, "the workers were sent home without pay"]
    assert only_b == ["The town is famous for cheese from its goats"]


def test_spans_are_explained_with_offsets_into_their_doc(lite):
    doc = lite(" ".join(BOAT))
    first, second = doc[:7], doc[7:]
    explanation = first._.sts_explain(second)
    assert explanation.score == first._.similarity_sts(second)
    assert "vessel" in pair_with(explanation, "boat").b.text
    plain = json.loads(json.dumps(explanation.to_dict()))
    assert list(plain) == list(vars(explanation))
    for span in (plain["b"], *(pair["b"] for pair in plain["pairs"])):
        assert span["start"] >= second.start_char
        assert doc.text[span["start"] : span["end"]] == span["text"]
    assert doc[3:3]._.sts_explain(second).coverage_b == 0


def test_an_explanation_keeps_its_docs_alive(lite):
    explanation = lite(BOAT[0])._.sts_explain(BOAT[1])
    gc.collect()
    assert explanation.pairs[0].b.doc.text == BOAT[1]


def test_processes_give_the_same_explanations(lite, monkeypatch):
    monkeypatch.setattr("spacy_sts.api.batches._MOST_PAIRS", 2)
    doc = lite(BOAT[0])
    pairs = [*PAIRS[:4], (doc, BOAT[1])]
    explanations = explain_pairs(lite, pairs, n_process=2)
    assert [e.to_dict() for e in explanations] == [e.to_dict() for e in explain_pairs(lite, pairs)]
    assert explanations[0].a.vocab is lite.vocab and explanations[-1].a.doc is doc


def test_without_a_parser_roles_are_unchecked():
    nlp = spacy_sts.load()
    nlp.remove_pipe("parser")
    with pytest.warns(spacy_sts.StsWarning):
        explanation = explain(nlp, *BOAT)
    assert explanation.unchecked == ["role"]
    assert "vessel" in pair_with(explanation, "boat").b.text


class Letters:
    def encode(self, texts):
        return np.array([[text.lower().count(chr(97 + i)) for i in range(26)] for text in texts])


def trained(nlp, **options):
    words = BOAT[0].split()
    pairs = [(f"{BOAT[0]} {i}", " ".join(words[: i % 6 + 1]), i % 6) for i in range(30)]
    return spacy_sts.load(spacy_sts.train(nlp, pairs, regressor="linear", **options))


def test_a_model_without_vectors_is_explained_in_chunks(lite):
    explanation = explain(
        trained(lite, features=["lcs", "pea"]), "A red boat sank.", "A boat sank."
    )
    assert (pair_with(explanation, "boat").a.text, explanation.coverage_b) == ("A red boat", 1)


@pytest.mark.parametrize("features", ["base", "multilingual"])
def test_a_model_with_its_own_encoder_is_explained(lite, features):
    spacy.registry.sts_encoders("test_explain.letters")(Letters)
    nlp = trained(lite, features=features, encoder="test_explain.letters")
    explanation = explain(nlp, "The boat sank with 3 men.", "The boat sank with 5 men.")
    assert pair_with(explanation, "boat").relation == "equivalent"
    assert [conflict.kind for conflict in explanation.conflicts] == ["number"]
    assert ("negation" in explanation.unchecked) == (features == "multilingual")
    for other in explain_pairs(nlp, [*PAIRS, ("一个男人在弹吉他。" * 12, "一个女人在弹钢琴。")]):
        assert_every_word_is_in_one_span(other)


def test_other_languages_are_aligned_by_words(multilingual):
    explanation = explain(multilingual, "القطة تنام على الأريكة.", "The cat sleeps on the sofa.")
    assert pair_with(explanation, "القطة").b.text in ("cat", "The cat")
    assert "sofa" in pair_with(explanation, "الأريكة").b.text
    assert explanation.unchecked == ["negation", "number", "antonym", "role", "name", "meaning"]
