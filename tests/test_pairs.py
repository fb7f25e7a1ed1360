import numpy as np
import pytest

from spacy_sts.errors import InputError
from spacy_sts.tables.pairs import Pair, check_scale, read_pairs, to_five_point


@pytest.mark.parametrize(
    ("label", "scale", "expected"),
    [
        (3.8, (0, 5), 3.8),
        (" 3,8 ", (0, 5), 3.8),
        ("4,400", (0, 5), 4.4),
        (1, (0, 1), 5),
        (True, (0, 1), 5),
        ("FALSE", (0, 1), 0),
        (np.float32(0.5), (0, 1), 2.5),
        (1, (1, 5), 0),
        (4, (1, 5), 3.75),
        ("\N{MINUS SIGN}0.5", (-1, 1), 1.25),
        (None, (0, 5), None),
        (" ", (0, 5), None),
    ],
)
def test_labels_map_onto_five_points(label, scale, expected):
    assert to_five_point(label, scale) == expected


@pytest.mark.parametrize("label", ["NA", "high", float("nan"), "inf", "1_0", True, [1]])
def test_a_label_must_be_a_number(label):
    with pytest.raises(InputError, match=r"^Pair 3: the label .* is not a number"):
        to_five_point(label, where="Pair 3")


def test_a_comma_that_could_mark_thousands_is_refused():
    with pytest.raises(InputError, match="decimal comma or a thousands comma"):
        to_five_point("1,250", (0, 5000))


@pytest.mark.parametrize("scale", [(5, 0), (1, 1), (0, float("inf")), (0,), 5, "05", None])
def test_a_scale_has_two_ends_in_order(scale):
    with pytest.raises(InputError, match="lowest and highest"):
        check_scale(scale)


def test_read_pairs_maps_the_scale(tmp_path):
    path = tmp_path / "quora.csv"
    path.write_text("qid1,question1,question2,is_duplicate\n7,Why?,How so?,1\n8,Who?,When?,\n")
    assert read_pairs(path, scale=(0, 1)) == [Pair("Why?", "How so?", 5), Pair("Who?", "When?")]


def test_a_label_outside_the_scale_names_its_line_and_the_fix(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text('a,b,score\n"two\nlines",x,1\n\ny,z,7\n')
    with pytest.raises(InputError, match=r"pairs\.csv, line 5: .*'7' is outside .*scale="):
        read_pairs(path)


def test_semeval_2017_gold_goes_line_by_line(tmp_path):
    path, gold = tmp_path / "STS.input.t.txt", tmp_path / "STS.gs.t.txt"
    path.write_text("cat\tdog\nsun\tmoon\nrain\tsnow\nup\tdown\n")
    gold.write_text("1.5\n\n3\n")
    assert [pair.gold for pair in read_pairs(path)] == [1.5, None, 3, None]
    gold.write_text("1\n9\n")
    with pytest.raises(InputError, match=r"STS\.gs\.t\.txt, line 2"):
        read_pairs(path)
    gold.write_text("1\n" * 5)
    with pytest.raises(InputError, match="pairs end at line 4"):
        read_pairs(path)
