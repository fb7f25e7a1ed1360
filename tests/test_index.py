import gc
import json
import shutil
import weakref

import numpy as np
import pytest

import spacy_sts
from spacy_sts import Index, InputError, StorageError, StsWarning
from spacy_sts.index import neighbours

TEXTS = [
    "How do I reset my password?",
    "The fee is 15% of the price.",
    "A man is playing a guitar.",
    "The fee is 25% of the price.",
    "how do I  RESET my password?",
    "",
    "A man is playing the guitar.",
    "The market fell sharply on Monday.",
    "",
    "How do I reset my password?",
]
LONG = " ".join(f"The crew of boat {n} sailed north and mended their nets." for n in range(12))


@pytest.fixture(scope="module")
def index(lite):
    return Index(lite, TEXTS)


def summary(matches):
    return [(match.id, match.text, round(match.score, 4)) for match in matches]


def test_search_agrees_with_scoring_every_pair_also_after_saving(nlp, tmp_path):
    texts = [*TEXTS, LONG, "?!"]
    Index(nlp, texts).to_disk(tmp_path / "index")
    for query in ("I forgot my password.", LONG.replace("north", "south")):
        expected = spacy_sts.score_pairs(nlp, [(query, text) for text in texts])
        matches = Index.from_disk(nlp, tmp_path / "index").search(query, top_k=99)
        not_blank = {key: score for key, score in enumerate(expected) if texts[key]}
        assert {m.id: m.score for m in matches} == pytest.approx(not_blank, abs=1e-4)
        assert [m.score for m in matches] == sorted((m.score for m in matches), reverse=True)


def test_equal_scores_come_in_input_order_and_limits_apply(index):
    assert [match.id for match in index.search(TEXTS[4], min_score=5)] == [0, 4, 9]
    assert [match.id for match in index.search(TEXTS[4], top_k=2)] == [0, 4]
    assert index.search("Penguins huddle for warmth.", min_score=4) == []
    assert index.search(" ") == []


@pytest.mark.parametrize(("query", "stored"), [("15%", "25%"), ("25%", "15%")])
def test_conflicts_point_into_the_query_and_the_stored_text(lite, query, stored):
    sentence = "The fee is {} of the price."
    for before in ("", f"{LONG} "):
        index = Index(lite, [before + sentence.format(stored)])
        [match] = index.search(lite(f"Well. {before}{sentence.format(query)}")[2:])
        [conflict] = match.conflicts
        assert conflict.kind == "number"
        assert query[:2] in conflict.a.text
        assert stored[:2] in match.text[conflict.b.start_char : conflict.b.end_char]
        assert match.unchecked == []


def test_docs_are_used_as_they_are_and_not_kept(lite):
    doc = lite("It rains. A man is playing a guitar.")
    index, alive = Index(lite, [doc, doc[3:]]), weakref.ref(doc)
    del doc
    gc.collect()
    assert alive() is None
    assert summary(index.search(TEXTS[2], top_k=1)) == [(1, TEXTS[2], 5)]


def test_duplicates_are_in_order_and_leave_out_blanks_and_conflicts(index):
    assert index.duplicates() == [[0, 4, 9], [2, 6]]


def test_the_veto_chooses_the_kinds_that_keep_texts_apart(lite):
    index = Index(lite, [TEXTS[1], TEXTS[3]], ids=["low", "high"])
    assert index.duplicates(min_score=0) == []
    assert index.duplicates(min_score=0, veto="number") == []
    assert index.duplicates(min_score=0, veto=["negation"]) == [["low", "high"]]


def test_groups_do_not_chain(lite):
    texts = [
        "A man is playing a guitar.",
        "A man is playing a guitar and singing a song in the park.",
        "Someone is singing a song in the park.",
    ]
    near, next_, far = spacy_sts.score_pairs(lite, [texts[:2], texts[1:], texts[::2]])
    assert far < min(near, next_)
    bar = (far + min(near, next_)) / 2
    assert Index(lite, texts).duplicates(min_score=bar, veto=()) == [[0, 1]]


def test_many_copies_all_land_in_their_group(lite):
    marks = [first + second for first in ".!?,;:" for second in ("", " .", " ...")]
    variants = [
        f"{start} man is playing {article} {noun}{mark}"
        for start in ("A", "The", "a")
        for article in ("a", "the", "his")
        for noun in ("guitar", "Guitar", "guitar now")
        for mark in marks[::3]
    ]
    texts = [*variants, *[TEXTS[7]] * 3000]
    index = Index(lite, texts)
    groups = index.duplicates(min_score=3, veto=())
    assert groups == [list(range(len(variants))), list(range(len(variants), len(texts)))]
    assert len(index.search(TEXTS[7], top_k=2000, min_score=5)) == 2000


def test_what_cannot_be_checked_is_said():
    nlp = spacy_sts.load()
    nlp.remove_pipe("parser")
    with pytest.warns(StsWarning, match="no dependency parse"):
        index = Index(nlp, [TEXTS[2], TEXTS[6]])
    assert index.search("A man plays.")[0].unchecked == ["role"]
    with pytest.warns(StsWarning, match="could not check for conflicts of: role"):
        assert index.duplicates(min_score=3) == [[0, 1]]


def test_a_model_without_vectors_can_search(lite):
    pairs = [(a, b, 5 * (a == b)) for a in TEXTS[:4] for b in TEXTS[:4]]
    model = spacy_sts.train(lite, pairs, features=["shared", "lcs"], regressor="linear")
    fillers = [f"Item {number} was sent." for number in range(80)]
    index = Index(spacy_sts.load(model), [*fillers, TEXTS[2]])
    assert index.search("A man is playing a guitar today.")[0].id == 80


def test_adding_and_removing_equals_building_afresh(lite):
    index = Index(lite)
    assert (index.search("Hello."), index.duplicates()) == ([], [])
    index.add(TEXTS[:6])
    index.remove([0, 1])
    index.add(TEXTS[6:])
    index.remove(7)
    ids = [2, 3, 4, 5, 6, 8, 9]
    fresh = Index(lite, [TEXTS[i] for i in ids], ids=ids)
    assert (len(index), 7 in index, 9 in index) == (7, False, True)
    assert index.duplicates() == fresh.duplicates() == [[2, 6], [4, 9]]
    assert summary(index.search(TEXTS[1])) == summary(fresh.search(TEXTS[1]))
    index.remove(ids)
    index.add(["Hello."])
    assert summary(index.search("hello.")) == [(10, "Hello.", 5)]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda index: index.add(["a", "b"], ids=["x", 3]), "3 is in the index already"),
        (lambda index: index.add(["a", "b"], ids=["x", "x"]), "given twice"),
        (lambda index: index.add(["a", "b"], ids=["x"]), "2 texts but 1 ids"),
        (lambda index: index.add(["a"], ids=[1.5]), "str or an int"),
        (lambda index: index.add(["a", None]), "position 1"),
        (lambda index: index.add("a text"), "list of texts"),
        (lambda index: index.add({"x": "a"}), "mapping"),
        (lambda index: index.add(["a"], data=[{}, {}]), "1 texts but 2 items"),
        (lambda index: index.add(["a"], data={"k": 1}), "list of dicts"),
        (lambda index: index.add(["a"], data=["k"]), "position 0 must be a dict"),
        (lambda index: index.add(["a"], data=[{"k": {1: 2}}]), "key 1 is not a str"),
        (lambda index: index.add(["a"], data=[{"k": float("nan")}]), "None for a missing"),
        (lambda index: index.add(["a"], data=[{"k": {2}}]), "not JSON"),
        (lambda index: index.search("a", where="k"), "must be a dict"),
        (lambda index: index.search("a", rank="best"), "'score' or 'relevance'"),
        (lambda index: index.search_many("a"), "list of texts"),
        (lambda index: index.link(["a"], min_relevance=4), "0 to 1"),
        (lambda index: index.remove([0, "0"]), "no id '0'"),
        (lambda index: index.search(None), "must be a str"),
        (lambda index: index.search("a", top_k=0), "1 or more"),
        (lambda index: index.search("a", min_score=float("nan")), "0 to 5"),
        (lambda index: index.duplicates(veto=["numbers"]), "no kind of conflict 'numbers'"),
        (lambda index: index.duplicates(veto=True), "list of kinds"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(index, action, message):
    with pytest.raises(InputError, match=message):
        action(index)
    assert len(index) == len(TEXTS)


def test_ids_keep_their_type_and_positions_go_on(lite, tmp_path):
    Index(lite, ["Same\n\u2028text."] * 3, ids=["007", np.int64(7), "7"]).to_disk(
        tmp_path / "index"
    )
    loaded = Index.from_disk(lite, tmp_path / "index")
    loaded.add(["Same text."])
    loaded.to_disk(tmp_path / "index")
    assert Index.from_disk(lite, tmp_path / "index").duplicates() == [["007", 7, "7", 3]]
    Index(lite).to_disk(tmp_path / "index")
    assert len(Index.from_disk(lite, tmp_path / "index")) == 0


def test_another_model_rebuilds_the_cache(index, base, tmp_path):
    index.to_disk(tmp_path / "index")
    with pytest.warns(StsWarning, match="another model"):
        loaded = Index.from_disk(base, tmp_path / "index")
    assert summary(loaded.search("Lost login")) == summary(Index(base, TEXTS).search("Lost login"))


def test_damaged_newer_and_foreign_folders_are_refused(index, lite, tmp_path):
    index.to_disk(tmp_path / "index")
    for file in (tmp_path / "index").iterdir():
        copy = shutil.copytree(tmp_path / "index", tmp_path / file.stem)
        (copy / file.name).write_bytes(file.read_bytes()[:-9])
        with pytest.raises(StorageError, match=f"{file.name} is truncated"):
            Index.from_disk(lite, copy)
    meta = tmp_path / "index" / "meta.json"
    meta.write_text(json.dumps(json.loads(meta.read_text()) | {"format": 4}))
    with pytest.raises(StorageError, match="format 4"):
        Index.from_disk(lite, meta.parent)
    with pytest.raises(StorageError, match="Will not replace"):
        index.to_disk(tmp_path)


def test_processes_build_the_same_index(multilingual):
    """Only a model with an encoder analyses its texts as they are added."""
    nlp, texts = multilingual, [f"Item {number}" for number in range(1010)]
    expected = Index(nlp, texts[-30:], ids=range(980, 1010)).search("Item 1009.", top_k=1)
    found = Index(nlp, texts, n_process=2).search("Item 1009.", top_k=1)
    assert summary(found) == summary(expected)


def test_large_sets_of_vectors_find_their_neighbours_repeatably():
    rng = np.random.default_rng(0)
    count = neighbours.MOST_EXACT + 500
    originals = rng.integers(-100, 100, (count, 24))
    vectors = np.vstack([originals, originals[-200:] + rng.integers(-5, 5, (200, 24))])
    vectors = vectors.astype(np.int8)
    found = []
    for _ in range(2):
        chosen = neighbours.GrowingSet(vectors)
        for start in range(0, count, 256):
            chosen.add(range(start, min(start + 256, count)))
        found.append(chosen.nearest(range(count, count + 200), 5))
    assert found[0] == found[1]
    assert [near[0] for near in found[0]] == list(range(count - 200, count))
    assert chosen.nearest([count], 5) == found[0][:1]
    exact = np.argsort(-neighbours.cosines(vectors[-1:], vectors[:count])[0])[:10]
    assert neighbours.nearest(vectors[:count], vectors[-1], 10) == exact.tolist()


def test_a_whole_table_is_refused_as_texts(lite):
    with pytest.raises(InputError, match="one column"):
        Index(lite, np.array([TEXTS[:2], TEXTS[1:3]]))
