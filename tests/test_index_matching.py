"""Relevance, filters, linking and the audit of duplicates."""

import json
import pickle
import random
from functools import partial

import numpy as np
import pytest

import spacy_sts
from spacy_sts import Index
from spacy_sts.compare import assessment
from spacy_sts.index import cascade, grouping, postings, workers

CODES = [f"XR-{number}" for number in random.Random(0).sample(range(1000, 10_000), 500)]
TITLES = [f"Acme laser printer {code} with duplex tray" for code in CODES]
FAQ = [
    "How do I reset my password?",
    "When will my order arrive?",
    "How do I get a refund?",
    "Can I change my delivery address?",
]


@pytest.fixture(scope="module")
def printers(lite):
    return Index(lite, TITLES, data=[{"shelf": number % 250} for number in range(500)])


@pytest.fixture(scope="module")
def faq(lite):
    return Index(lite, FAQ)


def plainly(found):
    return [each and each.to_dict() for each in found]


@pytest.mark.parametrize("rank", ["score", "relevance"])
def test_the_right_code_comes_first_among_500(printers, rank):
    wanted = list(range(7, 500, 110))
    queries = [f"Duplex laser printer by Acme, model {CODES[i]}" for i in wanted]
    assert [each.id for [each] in printers.search_many(queries, top_k=1, rank=rank)] == wanted


def test_a_code_is_found_however_it_is_joined(printers):
    [match] = printers.search(CODES[321].replace("-", "").lower(), top_k=1, rank="relevance")
    assert match.id == 321


def test_relevance_follows_meaning_where_words_are_ordinary(faq):
    queries = ["I want my money back", "Where is my parcel? It has not arrived.", FAQ[0].upper()]
    found = faq.search_many(queries, top_k=4, rank="relevance")
    assert [matches[0].id for matches in found] == [2, 1, 0]
    assert (found[2][0].relevance, found[2][0].verdict) == (1, "same")
    for matches in found:
        values = [match.relevance for match in matches]
        assert values == sorted(values, reverse=True) and values[-1] >= 0
    by_score = {match.id: match.relevance for match in faq.search(queries[0])}
    assert by_score == {match.id: match.relevance for match in found[0]}
    bar = found[0][1].relevance
    assert plainly(faq.search(queries[0], rank="relevance", min_relevance=bar)) == plainly(
        found[0][:2]
    )


@pytest.mark.parametrize("top_k", [1, 2])
def test_sparing_the_hopeless_texts_changes_no_match(lite, top_k):
    subjects, actions = ["A man", "A dog", "No man"], ["chases", "is chased by", "follows", "feeds"]
    texts = [
        f"{who} {does} a {whom}." for who in subjects for does in actions for whom in ["cat", "boy"]
    ]
    queries = [f"The {who} {does} the man." for who in ["cat", "boy"] for does in actions]
    search = partial(Index(lite, texts).search_many, queries, top_k=top_k, rank="relevance")
    # Under a least score, every finalist is scored.
    assert list(map(plainly, search())) == list(map(plainly, search(min_score=1e-9)))


def test_many_queries_get_what_each_gets_alone(lite, faq):
    queries = ["I forgot my password", "", "?!", lite("So. I never got a refund")[2:], FAQ[1]] * 2
    alone = [plainly(faq.search(query, top_k=2)) for query in queries]
    assert list(map(plainly, faq.search_many(queries, top_k=2))) == alone
    [match] = faq.search(queries[0], top_k=1)
    [verdict] = spacy_sts.judge_pairs(lite, [(queries[0], match.text)])
    assert (match.verdict, match.score) == (verdict.label, pytest.approx(verdict.score, abs=1e-4))


def test_the_filter_applies_before_the_shortlist(printers):
    found = printers.search(TITLES[0], where={"shelf": 123})
    assert sorted((match.id, match.data["shelf"]) for match in found) == [(123, 123), (373, 123)]
    assert plainly(printers.search(TITLES[0], where=lambda d: d["shelf"] == 123)) == plainly(found)
    assert printers.search(TITLES[0], where={"shelf": "123"}) == []
    assert printers.link(TITLES[:1], where={"aisle": 1}) == [None]


def test_data_belongs_to_the_id_and_survives_saving_and_pickling(lite, tmp_path):
    data = [{"user": "a", "tags": ["x"], "n": np.int64(3)}, {"user": "b"}, None]
    index = Index(lite, [FAQ[0]] * 3, data=data)
    data[0]["tags"].append("given")
    index.search(FAQ[0])[0].data["tags"].append("returned")
    index.to_disk(tmp_path / "index")
    expected = [{"user": "a", "tags": ["x"], "n": 3}, {"user": "b"}, {}]
    for each in (
        index,
        Index.from_disk(lite, tmp_path / "index"),
        pickle.loads(pickle.dumps(index)),
    ):
        assert [match.data for match in each.search(FAQ[0])] == expected
        each.add([FAQ[1]], data=[{"user": "b"}])
        assert [match.id for match in each.search(FAQ[0], where={"user": "b"})] == [1, 3]


def test_linking_gives_an_id_once_and_to_its_best_text(lite):
    index = Index(lite, [*FAQ, FAQ[1]])
    texts = ["How can I reset my password?", FAQ[0], "Penguins huddle.", "", *[FAQ[1]] * 3]
    assert [each and each.id for each in index.link(texts)] == [None, 0, None, None, 1, 4, None]
    shared = index.link(texts, one_to_one=False)
    assert [each and each.id for each in shared] == [0, 0, None, None, 1, 1, 1]
    assert plainly(shared[:1]) == plainly(index.search(texts[0], top_k=1, rank="relevance"))
    assert Index(lite).link(texts[:1]) == [None] and index.link([]) == []


def test_the_same_code_outranks_a_sister_code_in_a_closer_title(core):
    titles = ["Canon EOS R6", "Sony WH-1000XM5 headphones", "Sony WH1000XM4 wireless headphones"]
    [match] = Index(core, titles).link(["Sony WH-1000XM4 headphones"])
    assert match.text == titles[2]


@pytest.mark.parametrize("bar", ["min_confidence", "min_relevance"])
def test_a_text_that_loses_its_first_choice_takes_the_next(lite, bar):
    index = Index(lite, ["Tarvik Oil Company", "Tarvik Oil Trading Company"])
    links = index.link(["Tarvik Oil Comp", "Tarvik Oil Company"], **{bar: 0})
    assert [each.id for each in links] == [1, 0]


def test_a_least_relevance_links_by_meaning(faq):
    query = ["I want my money back"]
    assert faq.link(query) == [None]
    assert faq.link(query, min_relevance=0.1)[0].id == 2
    assert faq.link(FAQ[:1], min_relevance=0.1, min_confidence=0.9)[0].id == 0
    assert faq.link([FAQ[0][:-9]], min_relevance=0.99, min_confidence=0) == [None]


def test_workers_link_as_one_process_does(faq):
    texts = ["I can not reset my password.", *[""] * 40, "When will my 2 orders arrive?"]
    expected = plainly(faq.link(texts, min_relevance=0))
    assert expected[0]["id"] == 0 and expected[-1]["id"] == 1
    assert plainly(faq.link(texts, min_relevance=0, n_process=2)) == expected


def test_the_sparse_index_agrees_with_a_worked_example():
    index = postings.Postings(postings.trigrams(["gone", "Ab-c", "x"])).kept([1, 2])
    index = index.extended(postings.trigrams(["ábd"]))
    cosine, coverage = index.overlap(postings.trigrams(["abc"]))
    common, rare = 1 + np.log(4 / 3), 1 + np.log(4 / 2)  # " ab", against "abc" and "bc ".
    assert cosine == pytest.approx([1, 0, common**2 / (common**2 + 2 * rare**2)])
    assert coverage == pytest.approx([1, 0, common / (common + 2 * rare)])


def test_a_duplicate_is_found_by_its_rare_word(lite, monkeypatch):
    """Each code's vector is all but equal, so vectors alone would seldom find the right one."""
    monkeypatch.setattr(grouping, "_BLOCK", 30)
    monkeypatch.setattr(grouping, "_MOST_CANDIDATES", 2)
    wanted = range(3, 80, 15)
    reworded = [f"Acme laser printer {CODES[i]}, with duplex tray." for i in wanted]
    groups = Index(lite, TITLES[:80] + reworded).duplicates()
    assert groups == [[i, 80 + n] for n, i in enumerate(wanted)]


def test_deduplication_accounts_for_every_id(lite):
    texts = {
        "fee": "The fee is 15% of the price.",
        "guitar": "A man is playing a guitar.",
        "dearer": "The fee is 25% of the price.",
        "blank": "",
        "the": "A man is playing the guitar.",
        "copy": "The fee is 15% of the price.",
    }
    index = Index(lite, texts.values(), ids=texts.keys())
    result = index.deduplicate()
    assert result.kept == ["fee", "guitar", "dearer", "blank"]
    assert result.groups == index.duplicates() == [["fee", "copy"], ["guitar", "the"]]
    [score] = spacy_sts.score_pairs(lite, [(texts["the"], texts["guitar"])])
    assert [(d.id, d.duplicate_of, d.score, d.verdict) for d in result.removed] == [
        ("the", "guitar", pytest.approx(score, abs=1e-4), "same"),
        ("copy", "fee", 5, "same"),
    ]
    apart = [(k.id, k.close_to, k.reason, k.conflicts[0].kind) for k in result.kept_apart]
    assert apart == [("dearer", "fee", "conflict", "number")]
    assert "25" in result.kept_apart[0].conflicts[0].a.text
    assert pickle.loads(pickle.dumps(result)).to_dict() == json.loads(json.dumps(result.to_dict()))


def test_strict_keeps_a_text_that_says_more(lite):
    index = Index(lite, ["A man is playing a guitar.", "A man is playing a guitar on a stage."])
    assert index.duplicates(min_score=3) == [[0, 1]]
    [apart] = index.deduplicate(min_score=3, strict=True).kept_apart
    assert (apart.id, apart.reason, apart.verdict) == (1, "verdict", "a_says_more")


@pytest.fixture
def questions(monkeypatch):
    """The pairs of texts that are put to the judge for a verdict."""
    asked, real = [], assessment._assess

    def assess(referee, comparisons):
        asked.extend(tuple(text.text for text in each.texts) for each in comparisons)
        return real(referee, comparisons)

    monkeypatch.setattr(assessment, "_assess", assess)
    return asked


def test_the_judge_reads_a_pair_once_on_every_route(core, questions):
    texts = ["A man is playing a guitar.", "A man is playing the guitar."]
    routes = (
        lambda: Index(core, texts[:1]).search(texts[1]),
        lambda: Index(core, texts[:1]).link(texts[1:]),
        lambda: Index(core, texts[:1]).link(texts[1:], min_relevance=0),
        lambda: Index(core, texts).deduplicate().to_dict(),
    )
    for route in routes:
        questions.clear()
        route()
        assert len(questions) == len(set(questions)) > 0


def test_the_reasons_for_keeping_apart_are_found_only_when_read(core, questions):
    result = Index(
        core, ["The fee is 15% of the price.", "The fee is 25% of the price."]
    ).deduplicate()
    assert (result.kept, questions) == ([0, 1], [])
    assert [each.reason for each in result.kept_apart] == ["conflict"] and questions


def test_another_code_spares_the_judge(lite, questions):
    assert Index(lite, TITLES[:30]).duplicates() == []
    assert questions == []


def test_only_texts_with_a_close_neighbour_are_parsed(lite, monkeypatch):
    monkeypatch.setattr(cascade, "_LARGE_TABLE", 1)
    index = Index(lite, [*FAQ, "How can I get a refund?"])
    assert index.duplicates() == [[2, 4]]
    parsed = [bool(record) for record in index._contents.store.records]
    assert parsed[1:] == [False, True, False, True]


def test_a_partly_parsed_index_answers_alike_after_saving(lite, tmp_path):
    index = Index(lite, [*FAQ, *TITLES[:80]])
    index.search("Where is my order?")
    index.to_disk(tmp_path / "index")
    opened = Index.from_disk(lite, tmp_path / "index")
    assert 0 < sum(map(bool, opened._contents.store.records)) < len(opened)
    for query in ("Where is my order?", TITLES[70]):
        assert plainly(opened.search(query)) == plainly(index.search(query))


def test_workers_find_the_duplicates_that_one_process_does(lite, monkeypatch):
    monkeypatch.setattr(workers, "_LEAST_SHARE", 2)
    texts = [*FAQ, *TITLES[:4], "How can I get a refund?", "how can i reset my password"]
    expected = Index(lite, texts).deduplicate()
    assert expected.groups == [[0, 9], [2, 8]] and expected.kept_apart
    assert Index(lite, texts).deduplicate(n_process=2).to_dict() == expected.to_dict()


def test_placeholders_are_blank(lite):
    texts = ["N/A", "N/A", "n/a", "-", "-", "(none)", "(none)", "?", "?", "No", "No"]
    index = Index(lite, texts)
    assert index.duplicates() == index.duplicates(min_score=0, veto=()) == [[9, 10]]
    assert index.link(["N/A", "-"]) == [None, None]


def test_no_two_members_of_a_group_conflict(lite):
    index = Index(lite, [f"The fee is {share} of the price." for share in ("part", "15%", "25%")])
    result = index.deduplicate(min_score=1, veto="number")
    assert result.groups == [[0, 1]]
    assert [(each.id, each.reason) for each in result.kept_apart] == [(2, "group")]


def test_min_same_is_the_bar_for_texts(lite):
    texts = ["A man is playing the guitar.", "A man is playing a guitar."]
    [match] = Index(lite, texts[:1]).search(texts[1])
    [verdict] = spacy_sts.judge_pairs(lite, [texts[::-1]])
    assert match.same == pytest.approx(verdict.same, abs=1e-4)
    assert Index(lite, texts).duplicates(min_same=match.same - 0.01) == [[0, 1]]
    [apart] = Index(lite, texts).deduplicate(min_same=1).kept_apart
    assert (apart.reason, apart.same) == ("same", pytest.approx(match.same, abs=1e-4))
