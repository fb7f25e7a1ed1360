import datetime
import random
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_sts
from spacy_sts.compare.assessment import check_by_rule
from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import KINDS
from spacy_sts.text.analysis import Analyser
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.values.comparing import equal_values, missing_values
from training.data import splits

WHOLE = "each text is one value"
VALUE_EDITS = {"identifier", "date_format", "unit", "currency", "sign", "bare_answer", "code"}


@pytest.fixture(scope="module")
def analyser(lite):
    return lite.get_pipe("sts").extractor.analyser


def checks(nlp, analyser, pairs):
    analyses = analyser.analyse(list(nlp.pipe(text for pair in pairs for text in pair[:2])))
    both = list(zip(analyses[::2], analyses[1::2], strict=True))
    return check_by_rule([Comparison(analyser, pair) for pair in both])


def misjudged(nlp, analyser, cases):
    """A case is two texts, and whether they conflict."""
    found = zip(cases, checks(nlp, analyser, cases), strict=True)
    return [case for case, check in found if bool(check.conflicts) != case[2]]


def written_cases():
    for line in (Path(__file__).parent / "value_pairs.txt").read_text("utf-8").splitlines()[2:]:
        frame, value, *others = line.split(" | ")
        if frame in ("S", "D"):
            yield value, others[0], frame == "D"
            continue
        divide = others.index("!=")
        for i, other in enumerate(others):
            if i != divide:
                yield frame.format(value), frame.format(other), i > divide


def test_written_pairs(lite, analyser):
    assert misjudged(lite, analyser, list(written_cases())) == []


def test_the_value_rows_of_the_edits(lite, analyser, shared_data):
    rows = [row for row in splits.probes(shared_data / "edits.tsv") if row["kind"] in VALUE_EDITS]
    cases = [
        (row["text"], row[key], key == "foil") for row in rows for key in ("paraphrase", "foil")
    ]
    assert len(cases) > 50
    assert misjudged(lite, analyser, cases) == []


def date_notations(number):
    day = datetime.date(1975, 1, 1) + datetime.timedelta(number)
    formats = ("%Y-%m-%d", "%d/%m/%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y")
    return [day.strftime(each) for each in formats]


def clock_notations(number):
    hour, minute = divmod(number % 1440, 60)
    half, twelve = "ap"[hour > 11], hour % 12 or 12
    return [
        f"{twelve}:{minute:02} {half}m",
        f"{twelve}.{minute:02}{half}.m.",
        f"{hour:02}:{minute:02} UTC",
    ]


def patterns(*forms):
    return lambda number: [form.format(number, number / 1000, 1000 * number) for form in forms]


@pytest.mark.parametrize(
    "notations",
    [
        date_notations,
        clock_notations,
        patterns("${2:,}", "{0}k dollars", "USD {1:.3f} million", "${1:.3f}M"),
        patterns("{0} W", "{1} kW", "{0:,} watts", "{2}mW"),
        patterns("-{1}%", "minus {1} percent", "−{1} per cent"),
        patterns("KX{0}", "KX-{0}", "kx{0}", "KX {0}"),
        patterns("+44 20 794{0:05}", "020 794{0:05}", "(020) 794-{0:05}"),
        patterns("48293017{0:05}", "#48293017{0:05}"),
        patterns("v3.{0}", "version 3.{0}", "version 3.{0}.0"),
    ],
)
def test_one_value_in_two_notations_agrees_and_two_in_one_conflict(lite, analyser, notations):
    rng, cases = random.Random(0), []
    for _ in range(25):
        frame = rng.choice(
            ["The form says {}.", "{}", "We noted {} in the log", "Entry: {}, checked"]
        )
        number = rng.randrange(1, 20_000)
        own, others = notations(number), notations(number + rng.choice([1, 9, 10, 100]))
        i, j = rng.sample(range(len(own)), 2)
        cases.append((frame.format(own[i]), frame.format(own[j]), False))
        cases.append((frame.format(own[i]), frame.format(others[i]), True))
    assert misjudged(lite, analyser, cases) == []


PARTS = "0 1 12 31 007 2025 1e99 ½ ⁸ . , : / - + $ % ° ' \" ( ) x v m k pm may of and a half point "
PARTS += "every other twice times day "
PARTS += "one twenty hundred million second quarter past per ft q = ! İ ٣ 万"


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*PARTS.split(), *" " * 20]), max_size=30).map("".join))
def test_any_run_of_value_parts_is_read(lite, analyser, text):
    a, b = (each.whole for each in analyser.analyse([lite(text), lite(text[::-1] + " 5 kg")]))
    assert all(
        0 <= value.start < value.end <= len(a.structure.terms) for value in a.structure.values
    )
    a, b = a.structure, b.structure
    assert missing_values(a, [a]) == []
    assert set(missing_values(a, [b])) <= set(missing_values(a, []))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("2 kW for $5.", "5 USD for 2000 watts", [("2 kW", "2000 watts"), ("$5", "5 USD")]),
        ("Due 25/12/2024", "Due December 25, 2024", [("25/12/2024", "December 25, 2024")]),
        ("Flight BA151", "Flight BA 151", [("BA151", "BA 151")]),
        ("At three thirty", "At 3:30", [("three thirty", "3:30")]),
        ("It is 5 miles", "It is 8 km", []),
        ("It is 5 miles", "It is 5", []),
        ("At 9:30", "At 21:30", []),
        ("It runs hourly", "It runs 60 minutes", []),
        ("It runs hourly", "It runs every 60 minutes", [("hourly", "every 60 minutes")]),
        ("Check it annually", "Check it once a year", [("annually", "once a year")]),
        ("Order #48213", "Order number 48213", [("#48213", "number 48213")]),
        ("In 3-5 days", "In three to five days", [("3-5 days", "three to five days")]),
        ("At 1920x1080", "At 1920 by 1080", [("1920x1080", "1920 by 1080")]),
        ("At 1920x1080", "At 1920 by 1200", []),
        ("It is 120/80", "It is 120 to 80", []),
        ("Within ±0.3 mm", "Within +/- 0.3 mm", [("±0.3 mm", "+/- 0.3 mm")]),
        ("Dial ext. 26", "Dial x26", [("ext. 26", "x26")]),
        ("At 10:00 EST", "At 15:00 UTC", [("10:00 EST", "15:00 UTC")]),
        ("At 9:30 EST", "At 14:30 GMT", [("9:30 EST", "14:30 GMT")]),
        ("2025-03-04T10:00:00-05:00", "2025-03-04T15:00:00Z", WHOLE),
        ("2025-03-04 20:00 PST", "2025-03-05T04:00:00Z", WHOLE),
        ("8 pm PST on 4 March 2025", "2025-03-05T04:00Z", WHOLE),
        ("2025-03-04T10:00", "4 March 2025 at 10 am", WHOLE),
        ("On 4 May, lunch is 20:00 PST", "At 04:00 UTC we lunch, 4 May", [("4 May", "4 May")]),
        ("20 USD a month", "$20 a month", WHOLE),
        ("20 € per hour", "€20/hour", WHOLE),
        ("It is $10 a day", "It is $10 daily", [("$10 a day", "$10 daily")]),
        ("It is $10 a day", "It is $10", []),
        ("$5 a ticket", "$5 per ticket", [("$5", "$5"), ("a ticket", "per ticket")]),
        ("$5 a head", "$5 per person", [("$5", "$5"), ("a head", "per person")]),
        ("$5 per room", "$5 per person", [("$5", "$5")]),
        ("5 g twice daily", "5 g every 12 h", [("5 g", "5 g"), ("twice daily", "every 12 h")]),
        ("Twice a day", "Two tablets once a day", []),
        ("5 g 2-3 times a day", "5 g every 12 hours", [("5 g", "5 g")]),
        ("910000298", "910-000298", WHOLE),
        ("It is 1234567", "It is 12345,67", []),
        ("XXL", "2XL", WHOLE),
        ("x > y", "x greater than y", [(">", "greater than")]),
        ("x <= y", "x is not more than y", [("<=", "is not more than")]),
        ("Warmed by 10 °C", "Warmed by 18 °F", [("10 °C", "18 °F")]),
        ("PIN 0042", "PIN 42", []),
        ("Leave by noon", "Leave by 12:00", [("noon", "12:00")]),
    ],
)  # fmt: skip
def test_equal_values(lite, analyser, first, second, expected):
    a, b = lite(first), lite(second)
    expected = [(first, second)] if expected is WHOLE else expected
    found = equal_values(*(each.whole.structure for each in analyser.analyse([a, b])))
    assert [(a[slice(*x)].text, b[slice(*y)].text) for x, y in found] == expected


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("It opened in March 2021, and cost $2.4 million.", []),
        ("One of its 1,200 seats was sold in 2021.", []),
        ("It has over 500 seats, and was planned in the 1990s.", []),
        ("It opened on 4 March 2021 with 1,300 seats.", ["4 March 2021", "1,300"]),
        ("It opened in 2020, and cost €2.4 million.", ["2020", "€2.4 million"]),
        ("It was planned on 5 May 1994.", ["5 May 1994"]),
    ],
)
def test_missing_values(lite, analyser, claim, missing):
    source = ["Planned in 1994, it opened on 2021-03-03.", "Its 1,234 seats cost $2,412,000."]
    docs = list(lite.pipe([claim, *source]))
    own, *others = (each.whole.structure for each in analyser.analyse(docs))
    assert [docs[0][slice(*place)].text for place in missing_values(own, others)] == missing


@pytest.mark.parametrize(
    ("claim", "source", "missing"),
    [
        ("It has 5 GB/day.", "It has 5 GB.", True),
        ("Give 25 mg.", "Give 25 mg/kg.", True),
        ("Give 25 mg.", "Give 25 mg every 8 hours.", True),
        ("Give 25 mg three times a day.", "Give 25 mg every 8 hours.", False),
        ("Give 25 mg four times a day.", "Give 25 mg every 8 hours.", True),
        ("Entry is $9 per person.", "Entry is $9.", True),
        ("Entry is $9.", "Entry is $9 per person.", False),
        ("It costs $9 a month.", "The monthly fee is $9.", False),
        ("It costs $10 a day.", "It costs $10.20 a week.", True),
        ("See task 2.1.", "See task 2.10.", True),
        ("It has 100 MB.", "It has 100 Mb.", True),
        ("It draws 5 MW.", "It draws 5 mW.", True),
        ("It draws 5 MW.", "it draws 5 mw.", False),
        ("It ran at 2025-03-04 04:00 UTC.", "It ran at 2025-03-04 20:00 PST.", True),
        ("It ran at 2025-03-05 04:00 UTC.", "It ran at 2025-03-04 20:00 PST.", False),
        ("It warmed by 50 °F.", "It warmed by 10 °C.", True),
        ("The PIN is 42.", "The PIN is 0042.", True),
        ("Order 910-000298.", "Order 910000298.", False),
        ("Go to Block I.", "Go to Block A.", True),
        ("Take vitamin C.", "take vitamin c.", False),
        ("Take vitamin C.", "take vitamin c with your B12.", False),
        ("[x] Send it", "[ ] Send it", True),
        ("✅ Send it", "Send it", False),
    ],
)
def test_a_value_is_missing_unless_the_source_has_all_of_it(lite, analyser, claim, source, missing):
    own, other = (each.whole.structure for each in analyser.analyse([lite(claim), lite(source)]))
    assert bool(missing_values(own, [other])) == missing


@pytest.mark.parametrize(
    "pair",
    [
        ("Parking costs $10 a day.", "Parking costs $10."),
        ("At 2025-03-04 20:00 PST", "At 2025-03-04 04:00 UTC"),
        ("At 2025-03-04 10:00", "At 2025-03-04 22:00"),
        ("It holds 512 KB.", "It holds 512 Kb."),
        ("It holds 500 mL.", "It holds 500 ML."),
        ("From 5 mW to 5 MW", "From 5 MW to 5 mW"),
        ("Task 2.1 is done", "Task 2.10 is done"),
        ("Deliver to Block A", "Deliver to Block I"),
        ("[ ] Send invoice", "[x] Send invoice"),
        ("Keep x > 5", "Keep x < 5"),
    ],
)
def test_different_values_are_a_sure_conflict(lite, analyser, pair):
    [check] = checks(lite, analyser, [pair])
    assert any(conflict.sure for conflict in check.conflicts)


def test_a_changed_code_is_a_sure_conflict_of_names(lite, analyser):
    [check] = checks(lite, analyser, [("Sony WH-1000XM4 headphones", "Sony headphones WH-1000XM5")])
    assert [(conflict.kind, conflict.sure) for conflict in check.conflicts] == [("name", True)]


def test_one_changed_number_is_found_in_a_long_list(lite, analyser):
    numbers = [str(1000 + 7 * i) for i in range(70)]
    first = ", ".join(numbers)
    [check] = checks(lite, analyser, [(first, first.replace("1420", "1421"))])
    assert [(conflict.kind, conflict.a) for conflict in check.conflicts] == [("number", (120, 121))]


def test_case_tells_units_apart_but_capitals_equal_lower_case(lite):
    text = "The charger supplies 5 MW."
    pairs = [(text, text.replace("MW", "mW")), (text.upper(), text.lower()), (text, text.upper())]
    changed, *same = spacy_sts.score_pairs(lite, pairs)
    assert changed < 4 and same == [5, 5]


def test_a_title_or_title_case_makes_no_mega(lite):
    texts = ["Melatonin 5 Mg Tablets", "In 2019 Ms Jones left."]
    assert list(spacy_sts.score_pairs(lite, [(text, text.lower()) for text in texts])) == [5, 5]


def test_values_in_any_language():
    cases = [
        ("Fällig am 25. Dezember 2024", "Vence el 25/12/2024", False),
        ("Fällig am 25. Dezember 2024", "Vence el 25 de noviembre de 2024", True),
        ("会议在2024年12月25日", "Réunion le 2024-12-25", False),
        ("Es kostet 2,5 Millionen €", "Cuesta 2.500.000 EUR", False),
        ("Es kostet 800 €", "Cuesta $800", True),
        ("Er wiegt 2 kg", "Pesa 2000 g", False),
        ("Er braucht 5 mW", "Necesita 5 MW", True),
        ("Es sind 5 kg", "Son 5 km", True),
        ("Es sind -4 Grad", "Hace 4 grados", True),
        ("Flug BA151 um 15:30", "Vol BA-151 à 15h30", False),
        ("Flug BA151", "Vol BA152", True),
        ("Version 3.10", "Versión v3.1", True),
    ]
    analyser = Analyser(Preprocessing(), english=False, sent2vec=None, encoder=None)
    assert misjudged(spacy.blank("xx"), analyser, cases) == []


@pytest.mark.filterwarnings("ignore:This model reads English")
@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Der Vertrag ist nicht gültig.", True),
        ("Je ne peux pas ouvrir mon compte.", True),
        ("¿Dónde está mi pedido?", True),
        ("Заказ ещё не пришёл.", True),
        ("我明天早上去北京。", True),
        ("Les Misérables", False),
        ("Banco de la Nación Argentina", False),
        ("Ludwig Mies van der Rohe", False),
        ("papers and notes by hasselbring, van den heuvel, houben, kutsche, subieta", False),
        ("We saw Der Ring des Nibelungen in Bayreuth.", False),
        ("Владимир Набоков", False),
        ("jvc kdr320 kd-r320 cd receiver with dual aux", False),
        ("The pakage nevr arived", False),
    ],
)
def test_other_languages_are_told_from_titles_names_and_codes(lite, analyser, text, foreign):
    assert analyser.analyse([lite(text)])[0].foreign == foreign


def test_an_english_model_warns_once_of_another_language(lite):
    analyser = Analyser(Preprocessing(), english=True, sent2vec=None, encoder=None)
    pair = "Der Vertrag ist gültig.", "Der Vertrag ist nicht gültig."
    docs = lite.pipe(pair, disable=[name for name in lite.pipe_names if name.startswith("sts")])
    with pytest.warns(spacy_sts.StsWarning, match="multilingual") as caught:
        analyses = analyser.analyse(list(docs))
    assert len(caught) == 1
    assert check_by_rule([Comparison(analyser, tuple(analyses))])[0].unchecked == KINDS
