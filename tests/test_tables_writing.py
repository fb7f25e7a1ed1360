import csv
import datetime
import decimal
import gc
import json
import sys
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.tables import Output, open_pairs, open_texts, write_rows, write_table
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
    def run(content, source, target, **options):
        (tmp_path / source).write_bytes(content.encode() if isinstance(content, str) else content)
        add_scores(tmp_path / source, tmp_path / target, **options)
        return tmp_path / target

    return run


@pytest.mark.filterwarnings("ignore:.*a spreadsheet would run")
@pytest.mark.parametrize("kind", [*TABLE_FORMATS, "csv.gz", "json.gz"])
def test_texts_survive_every_format(convert, kind):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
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


def test_a_late_json_key_keeps_its_name_in_parquet(convert):
    pq = pytest.importorskip("pyarrow.parquet")
    content = '{"a": "x", "b": "y"}\n' * 150 + '{"a": "x", "b": "y", "sts_score": 1}\n'
    last = pq.read_table(convert(content, "in.jsonl", "out.parquet")).to_pylist()[-1]
    assert last == {"a": "x", "b": "y", "sts_score": 1, "sts_score_2": 2.5}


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


def test_a_workbook_holds_every_digit_of_a_float(convert):
    written = convert('{"a": "x", "b": "y", "n": 0.30000000000000004}', "in.jsonl", "out.xlsx")
    assert openpyxl.load_workbook(written).active["C2"].value == 0.1 + 0.2


def test_text_never_becomes_a_formula_in_a_workbook(convert):
    sheet = openpyxl.load_workbook(convert("a,b,=h\n=1+1,x,y\n", "in.csv", "out.xlsx")).active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("C1", "A2")] == [
        ("=h", "s"),
        ("=1+1", "s"),
    ]


def test_a_failure_leaves_the_old_file(convert, tmp_path):
    (tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match=r"line 3: .*32,767"):
        convert(f"a,b\nx,y\n{'x' * 40_000},y\n", "in.csv", "out.xlsx")
    assert (tmp_path / "out.xlsx").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.xlsx"]


def test_standard_output_is_csv(tmp_path, capsysbinary):
    (tmp_path / "in.tsv").write_text("4\tUp, up.\tDown.\n")
    add_scores(tmp_path / "in.tsv", None)
    assert capsysbinary.readouterr().out == b'4,"Up, up.",Down.,2.5\n'


def test_the_output_format_is_never_guessed(convert):
    with pytest.raises(InputError, match=r"\.csv, \.tsv"):
        convert("a,b\nx,y\n", "in.csv", "out.dat")
    with pytest.raises(InputError, match="compressed already"):
        convert("a,b\nx,y\n", "in.csv", "out.xlsx.gz")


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


def test_a_workbook_holds_what_xml_cannot(convert):
    texts = "a\ufffeb\uffff\x07\v", "_x000D_ and _x005F_ stay, as does _x000B\v"
    written = convert(json.dumps(dict(zip("ab", texts, strict=True))), "in.jsonl", "out.xlsx")
    assert read_pairs(written) == [(*texts, None)]
    assert b"a_xFFFE_b" in zipfile.ZipFile(written).read("xl/worksheets/sheet1.xml")


def test_a_json_array_keeps_its_items_as_written(convert):
    content = '[\n  {\n    "a": "x  y",\n    "b": "\\u00e9", "n": 1.10\n  },\n  {}\n]\n'
    first = '{"a": "x  y", "b": "\\u00e9", "n": 1.10, "sts_score": 2.5}'
    assert convert(content, "t.json", "t.json").read_text() == (
        f'[\n{first},\n{{"sts_score": null}}\n]\n'
    )


def test_parquet_keeps_its_types_and_its_missing_values(tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    moment = datetime.datetime(2024, 2, 1, tzinfo=datetime.timezone.utc)
    columns = {"a": ["x", None], "b": ["y", "z"], "n": pa.array([1, None], pa.int8())}
    columns |= {"tags": [["k"], []], "at": [moment, None], "sum": [decimal.Decimal("1.10"), None]}
    pq.write_table(pa.table(columns), tmp_path / "in.parquet")
    add_scores(tmp_path / "in.parquet", tmp_path / "out.parquet")
    expected = pq.read_table(tmp_path / "in.parquet").append_column("sts_score", [[2.5, None]])
    assert pq.read_table(tmp_path / "out.parquet").equals(expected)
    add_scores(tmp_path / "in.parquet", tmp_path / "out.xlsx")
    row = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)[1]
    assert row == ("x", "y", 1, '["k"]', "2024-02-01T00:00:00+00:00", "1.10", 2.5)


def test_a_parquet_columns_type_fits_its_last_row_too(tmp_path, monkeypatch):
    pq = pytest.importorskip("pyarrow.parquet")
    monkeypatch.setattr("spacy_sts.tables.writer.BATCH_ROWS", 1)
    rows = [(None, 1, 1, 2**60 + 1), (True, 0.5, "x", 0.5)]
    write_rows(Output(tmp_path / "t.parquet"), "abcd", rows)
    written = pq.read_table(tmp_path / "t.parquet").to_pydict()
    assert written == {
        "a": [None, True],
        "b": [1, 0.5],
        "c": ["1", "x"],
        "d": [str(2**60 + 1), "0.5"],
    }


def test_parquet_names_its_extra(convert, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    for names in (("in.parquet", "out.csv"), ("in.csv", "out.parquet")):
        with pytest.raises(InputError, match=r"\[parquet\]"):
            convert("a,b\nx,y\n", *names)


@pytest.mark.parametrize(
    ("name", "encoding", "before", "after"),
    [
        ("t.csv", "utf-8", "\ufeffa;b\r\né, e;y\r\n", "\ufeffa;b;sts_score\r\né, e;y;2.5\r\n"),
        ("t.csv", "cp1252", "a;b;n\né;y;1,5\n", "a;b;n;sts_score\né;y;1,5;2,5\n"),
        ("t.txt", "utf-16", "a\tb\r\né\ty\r\n", "a\tb\tsts_score\r\né\ty\t2.5\r\n"),
        ("t.tsv", "utf-8", 'a\tb\n3" nail\ty\n', 'a\tb\tsts_score\n3" nail\ty\t2.5\n'),
    ],
)
def test_a_file_that_is_written_over_itself_keeps_its_form(convert, name, encoding, before, after):
    written = convert(before.encode(encoding), name, name, reading={"encoding": encoding})
    assert written.read_bytes() == after.encode(encoding)


def test_another_file_has_the_form_that_is_asked_for(convert):
    content = "\ufeffa;b\r\nx;y\r\n"
    assert convert(content, "t.csv", "out.csv").read_bytes() == b"a,b,sts_score\nx,y,2.5\n"
    written = convert(content, "t.csv", "out.csv", separator=";", bom=True, decimal=",")
    assert written.read_bytes() == "\ufeffa;b;sts_score\nx;y;2,5\n".encode()
    with pytest.raises(InputError, match="is for CSV, not xlsx"):
        convert(content, "t.csv", "out.xlsx", bom=True)


def test_text_that_a_spreadsheet_would_run_gets_one_warning(convert, recwarn):
    convert("a,b,n\n-,x=1,-1.5\n", "in.csv", "out.csv")
    assert not recwarn
    convert("a,b\n=1+1,@x\n+x,y\n", "in.csv", "out.csv")
    [warning] = recwarn
    assert "'=1+1'" in str(warning.message) and ".xlsx" in str(warning.message)


def test_the_input_is_closed_before_it_is_replaced(convert, monkeypatch):
    psutil, replace, seen = pytest.importorskip("psutil"), Path.replace, []

    def watched(scratch, target):
        seen.append({Path(file.path) for file in psutil.Process().open_files()} & {scratch, target})
        return replace(scratch, target)

    monkeypatch.setattr(Path, "replace", watched)
    convert("a,b\nx,y\n", "t.csv", "t.csv")
    assert seen == [set()]


@pytest.mark.parametrize(("rows", "limit"), [(1, 3000), (2000, 20_000)], ids=["archive", "sheet"])
def test_a_full_disk_is_one_error(tmp_path, monkeypatch, rows, limit):
    resource = pytest.importorskip("resource")
    complaints = []
    monkeypatch.setattr(sys, "unraisablehook", lambda found: complaints.append(found.exc_value))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            write_rows(Output(tmp_path / "out.xlsx"), ["text"], [["x"]] * rows)
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (complaints, list(tmp_path.iterdir())) == ([], [])


def test_going_past_refused_rows_keeps_them_and_says_why(convert):
    content = '{"a": ["x"], "b": "y"}\n{"a": "x", "b": "y"}\n'
    written = convert(content, "in.jsonl", "out.jsonl", reading={"keep_going": True})
    bad, good = map(json.loads, written.read_text().splitlines())
    assert bad.pop("sts_error").startswith("expected a text")
    assert bad == {"a": ["x"], "b": "y", "sts_score": None}
    assert (good["sts_score"], good["sts_error"]) == (2.5, None)


def test_some_of_a_closed_tables_lines_are_written_as_lines(tmp_path):
    (tmp_path / "in.txt").write_text('Up, "up".\nDown.\n')
    with open_texts(tmp_path / "in.txt") as table:
        first, _ = table
    with write_table(Output(tmp_path / "out.txt"), table) as writer:
        writer.write(first.row)
    assert (tmp_path / "out.txt").read_text() == 'Up, "up".\n'
