import csv
import datetime
import json
import tracemalloc

import numpy as np
import openpyxl
import pytest

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.tables import Output, open_pairs, write_table
from spacy_sts.tables.pairs import read_pairs
from spacy_sts.tables.source import TABLE_FORMATS


def add_scores(source, target, reading=(), **form):
    output = Output(target, **form)
    with (
        open_pairs(source, **dict(reading)) as table,
        write_table(output, table, ["sts_score"]) as writer,
    ):
        for pair in table:
            writer.write(pair.row, [None if pair.has_empty_text else np.float32(2.5)])


@pytest.fixture
def convert(tmp_path):
    def run(content, source, target):
        (tmp_path / source).write_bytes(content.encode())
        add_scores(tmp_path / source, tmp_path / target)
        return tmp_path / target

    return run


@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_texts_survive_every_format(convert, kind):
    content = 'a,b,score\n"=1+1","""Hi,"" é\tx\ny\rz",4\n007,#N/A,\n'
    expected = [("=1+1", '"Hi," é\tx\ny\rz', 4), ("007", "#N/A", None)]
    assert read_pairs(convert(content, "in.csv", f"out.{kind}")) == expected


def test_ragged_rows_and_odd_names_are_kept(convert):
    content = "note,a,b,,note\n1,x,y,2,3\n4,x\n5,x,y,6,7,8\n"
    with pytest.warns(StsWarning, match="line 4"):
        grid = convert(content, "in.csv", "out.csv").read_text()
    assert grid == "note,a,b,,note,sts_score\n1,x,y,2,3,2.5\n4,x,,,,\n5,x,y,6,7,2.5,8\n"
    with pytest.warns(StsWarning):
        last = convert(content, "in.csv", "out.jsonl").read_text().splitlines()[-1]
    keys = ["note", "a", "b", "column_4", "note_2", "column_6", "sts_score"]
    assert list(json.loads(last).items()) == list(zip(keys, [*"5xy678", 2.5], strict=True))


def test_an_earlier_score_is_kept_even_when_writing_in_place(convert):
    written = convert("a,b,sts_score\nx,y,1\n", "t.csv", "t.csv").read_text()
    assert written == "a,b,sts_score,sts_score_2\nx,y,1,2.5\n"


def test_json_lines_stay_as_written(convert):
    line = '{"b":"\\u00e9", "n": 1.10, "deep": {"k": [null]}, "a": "x"'
    written = convert(line + "}\n{}\n", "in.jsonl", "out.jsonl").read_text()
    assert written == line + ', "sts_score": 2.5}\n{"sts_score": null}\n'


def test_a_late_json_key_becomes_a_column(convert):
    content = '{"a": "x", "b": "y"}\n' * 150 + '{"late": [true], "a": "x", "b": "y"}\n'
    rows = list(csv.reader(convert(content, "in.jsonl", "out.csv").read_text().splitlines()))
    assert rows[:2] == [["a", "b", "late", "sts_score"], ["x", "y", "", "2.5"]]
    assert rows[-1] == ["x", "y", "[true]", "2.5"]


def test_a_workbooks_numbers_and_dates_keep_their_types(tmp_path):
    moment = datetime.datetime(2024, 2, 1, 9, 30)
    book = openpyxl.Workbook()
    book.active.append(["a", "b", "n", "day", "at", "ok"])
    book.active.append(["x", 7, 1.5, moment.date(), moment, True])
    book.save(tmp_path / "in.xlsx")
    add_scores(tmp_path / "in.xlsx", tmp_path / "out.xlsx")
    _, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    assert row == ("x", 7, 1.5, datetime.datetime(2024, 2, 1), moment, True, 2.5)
    add_scores(tmp_path / "in.xlsx", tmp_path / "out.csv")
    written = (tmp_path / "out.csv").read_text()
    assert written.endswith("x,7,1.5,2024-02-01,2024-02-01T09:30:00,true,2.5\n")


def test_text_never_becomes_a_formula_in_a_workbook(convert):
    sheet = openpyxl.load_workbook(convert("a,b,=h\n=1+1,x,y\n", "in.csv", "out.xlsx")).active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("C1", "A2")] == [
        ("=h", "s"),
        ("=1+1", "s"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"), [("x" * 40_000, "32,767"), ("\x07", "control")], ids=["long", "control"]
)
def test_a_failure_leaves_the_old_file(convert, tmp_path, text, cause):
    (tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        convert(f"a,b\nx,y\n{text},y\n", "in.csv", "out.xlsx")
    assert (tmp_path / "out.xlsx").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.xlsx"]


def test_standard_output_is_csv(tmp_path, capsysbinary):
    (tmp_path / "in.tsv").write_text("4\tUp, up.\tDown.\n")
    add_scores(tmp_path / "in.tsv", None)
    assert capsysbinary.readouterr().out == b'4,"Up, up.",Down.,2.5\n'


def test_the_output_format_is_never_guessed(convert):
    with pytest.raises(InputError, match=r"\.csv, \.tsv"):
        convert("a,b\nx,y\n", "in.csv", "out.dat")


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [("in.tsv", "a\tb\n", "%s\ty\n"), ("in.jsonl", "", '{"a": "%s", "b": "y"}\n')],
)
def test_memory_does_not_follow_the_files_size(tmp_path, name, start, line):
    source = tmp_path / name
    source.write_text(start + line % ("x" * 2000) * 2000)
    tracemalloc.start()
    try:
        add_scores(source, tmp_path / "out.csv")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < source.stat().st_size / 2
