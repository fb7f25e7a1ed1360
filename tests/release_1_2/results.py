"""The inputs of release 1.2's files, and what was asked of them."""

from pathlib import Path

from release_1.interface import _keys, _printed

import spacy_sts

FOLDER = Path(__file__).parent
PAIRS = [
    ("A man is  playing\na guitar.", "A person plays the guitar."),
    ("The heater draws 2 kW.", "The heater draws 2000 watts."),
    ("The shop is open. Parking is free.", "The store is open. You can park for free."),
]
RECORDS = [
    {"name": "Helen Varga", "address": "18 Alder Close", "born": "1980-03-04"},
    {"name": "Peter Varga", "address": "18 Alder Close", "born": "1978-11-20"},
    {"name": "Helen Vagra", "address": "18 Alder Cl", "born": None},
]
_NAMES = "Alder Birch Cedar Damson Elder Fir Ginkgo Hazel Ivy Juniper Larch Maple Nutmeg Oak"
WORDED = [
    (f"{name} Tools", f"{name} {'Tools Group Ltd' if number % 2 else 'Garden Tools'}")
    for number, name in enumerate(_NAMES.split())
]


def results_of(nlp):
    [link] = spacy_sts.Index(nlp, [WORDED[0][1]]).link([WORDED[0][0]], min_confidence=0)
    return {
        "scores": spacy_sts.score_pairs(nlp, PAIRS).round(4).tolist(),
        "same": [round(each.same, 4) for each in spacy_sts.judge_pairs(nlp, PAIRS)],
        "support": [round(each.support, 4) for each in spacy_sts.verify_pairs(nlp, PAIRS)],
        "confidence": [round(link.confidence, 4)],
    }


def newest_outputs(nlp, folder):
    """What the earlier releases' descriptions do not reach."""
    diff = nlp("Pay within 30 days.")._.sts_diff("Pay within 14 days.")
    yield from _keys("Diff.to_dict()", diff.to_dict())
    table = folder / "people.csv"
    table.write_text("name,town\nHelen Varga,Leeds\nHelen Varga,Leeds\n", encoding="utf-8")
    for command in (
        ["dedup", table, "--record-columns", "name,town"],
        ["link", table, table, "--columns", "name,town"],
    ):
        header = _printed(*command, "--model", "lite").splitlines()[0].split(",")
        yield from (f"spacy-sts {command[0]} of records has the column {name}" for name in header)
