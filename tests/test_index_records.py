"""Confidence: linking with absent partners, and records."""

import pickle

import pandas as pd
import polars as pl
import pytest

from spacy_sts import Index, InputError
from spacy_sts.index.wording import match_words, read_wording

FIRMS = [
    "Kestrel Marine Engineering Limited",
    "Kestrel Marine Insurance Limited",
    "Bank of Valdoria",
    "Northern Association of Timber Merchants",
    "Quillon 55X2 laser printer",
]
HELEN = {
    "first_name": "Helen",
    "last_name": "Varga",
    "street": "18 Alder Close",
    "city": "Norwich",
    "born": "1980-03-04",
}
BOTTLE = {"brand": "Orsa", "title": "Insulated steel water bottle", "size": "500 ml"}


@pytest.fixture(scope="module")
def firms(lite):
    return Index(lite, FIRMS)


@pytest.mark.parametrize(
    ("a", "b", "lacking"),
    [
        ("NP-FH50 8GB", "npfh50, 8 gb", []),
        ("Intl Mfg Corp", "International Manufacturing Corporation", []),
        ("J. R. Smiht", "John Ronald Smith", []),
        ("NLRB", "National Labor Relations Board", []),
        ("Part II, 1st ed", "part 2 (first edition)", []),
        ("Mark 2.1", "Mary 2.10", ["mark", "2.1"]),
        ("C++ fh50", "C# fh70", ["cplus", "fh50"]),
        ("Ink 305, S24, 265", "Ink 305XL, S24+, 265S", ["305", "s24", "265"]),
        ("Ink 305 XL, 128, WX9100", "Ink 305XL, 128GB, WX9100B", []),
        ("Men's gray coat", "Men grey coat", []),
    ],
)
def test_the_words_that_another_text_lacks(a, b, lacking):
    ours = read_wording(a)
    found, _ = match_words(ours, read_wording(b))
    assert [
        word.text for word, state in zip(ours.words, found, strict=True) if not state
    ] == lacking


@pytest.mark.parametrize(
    "titles",
    [
        ["Orsa Trail 40 Women's running shoes", "Orsa Trail 40 Men's running shoes"],
        ["Orsa Power AAA batteries 12 pack", "Orsa Power AA batteries 12 pack"],
        ["Orsa Pacer 265S", "Orsa Pacer 265"],
    ],
)
def test_a_sister_is_neither_linked_nor_merged(lite, titles):
    assert Index(lite, [titles[0], *FIRMS]).link(titles[1:]) == [None]
    assert Index(lite, [{"title": each} for each in titles + FIRMS]).duplicates() == []


def test_a_text_links_to_its_partner_and_not_to_a_sister(firms):
    partners = {
        "KESTREL MARINE ENG LTD": 0,
        "Kestrel Marine Insurnace": 1,
        "Quillon printer 55-X2": 4,
        "Kestrel Marine Catering Limited": None,
        "Bank of Estonia": None,
        "Quillon 57X2 laser printer": None,
    }
    links = firms.link(list(partners), one_to_one=False)
    assert [each and each.id for each in links] == list(partners.values())
    assert all(0.5 <= each.confidence < 1 for each in links[:3])
    [sister] = firms.link(["Bank of Estonia"], min_confidence=0)
    assert sister.id == 2 and sister.confidence < 0.5


def test_confidence_is_the_same_for_every_model_and_route(firms, core):
    query = "Kestrel Marine Eng."
    [link], [other] = firms.link([query]), Index(core, FIRMS).link([query])
    found = {match.id: match.confidence for match in firms.search(query)}
    assert link.confidence == other.confidence == found[0] > found[1]


@pytest.mark.parametrize(
    ("record", "change", "merges"),
    [
        (HELEN, {"street": "19 Alder Close"}, True),
        (HELEN, {"born": "1980-03-05", "first_name": "Hlen"}, True),
        (HELEN, {"street": None, "city": "N/A"}, True),
        (HELEN, {"first_name": "Peter", "born": "1978-11-20"}, False),
        (HELEN, {"first_name": "Clara"}, False),
        (HELEN, {"born": "2008-07-19"}, False),
        (BOTTLE, {"size": "500ml", "title": "Insulated stele water bottle"}, True),
        (HELEN, {"last_name": "Varga Jr"}, False),
        (HELEN, dict.fromkeys(HELEN) | {"city": "Norwich"}, False),
        (BOTTLE, {"size": "750 ml"}, False),
        (BOTTLE, {"title": ""}, False),
        (BOTTLE, {"title": "Insulated steel water bottle, red"}, False),
    ],
)
def test_slips_merge_and_sisters_stay_apart(lite, record, change, merges):
    assert bool(Index(lite, [record, record | change]).duplicates()) == merges


def test_a_record_that_fits_two_people_does_not_join_them(lite):
    peter = HELEN | {"first_name": "Peter", "born": "1978-11-20"}
    rows = [
        HELEN | {"first_name": "P.", "born": ""},
        peter,
        peter | {"first_name": "Paula", "born": "1981-05-02"},
    ]
    assert Index(lite, rows).duplicates() in ([[0, 1]], [[0, 2]])


def test_results_name_the_columns_and_a_missing_cell_counts_for_nothing(lite):
    index = Index(lite, [HELEN, HELEN | {"city": "Leeds", "born": None}])
    [removed] = index.deduplicate().removed
    assert (removed.agreed, removed.differed) == (list(HELEN)[:3], ["city"])
    assert index.duplicates(min_confidence=removed.confidence + 1e-3) == []
    query = {"last_name": "Varga", "first_name": "Helen", "street": "18 Alder Cl"}
    gaps = [query, query | {"city": "", "shoe": 39}]
    without, gap = Index(lite, [HELEN]).link(gaps, one_to_one=False)
    assert without.confidence == gap.confidence and gap.agreed == list(query)


def test_frames_their_rows_and_saved_records_link_alike(lite, tmp_path):
    rows = [HELEN | {"flat": 4}, dict.fromkeys([*HELEN, "flat"]) | {"city": "Leeds"}]
    frame = pd.DataFrame(rows)
    Index(lite, frame).to_disk(tmp_path / "index")
    saved = Index.from_disk(lite, tmp_path / "index")
    for index in (saved, pickle.loads(pickle.dumps(saved)), Index(lite, pl.DataFrame(rows))):
        for queries in (rows[:1], frame[:1], [frame.iloc[0]], frame[:1].itertuples()):
            [match] = index.link(queries)
            assert (match.id, match.confidence, match.agreed) == (0, 1, [*HELEN, "flat"])
    assert saved.search("Helen Varga", top_k=1)[0].text.endswith("Norwich 1980-03-04 4")


def test_empty_records_stay_and_a_bar_for_texts_joins_the_columns(lite):
    empty = dict.fromkeys(HELEN, "-")
    index = Index(lite, [HELEN, empty, {}, empty, HELEN | {"street": "19 Alder Close"}, HELEN])
    assert index.duplicates() == [[0, 4, 5]]
    assert index.duplicates(strict=True) == [[0, 5]]
    assert index.link([empty, {}]) == [None, None]


def test_bad_records_are_refused(lite, firms):
    index = Index(lite, [HELEN])
    for action, message in (
        (lambda: index.add(["A text."]), "either texts or records"),
        (lambda: index.add([{"tags": ["a"]}]), "position 0: A cell must be"),
        (lambda: index.link([BOTTLE]), "none of the index's"),
        (lambda: index.link([HELEN], min_confidence=2), "0 to 1"),
        (lambda: firms.duplicates(min_confidence=0.5), "is for records"),
    ):
        with pytest.raises(InputError, match=message):
            action()
    assert len(index) == 1
