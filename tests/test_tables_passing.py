"""Columns that a command only passes on come out as they went in."""

import csv
import datetime
import decimal
import json
import random
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from spacy_sts.cli import main

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")
pd = pytest.importorskip("pandas")

TEXTS = ["A man plays the guitar.", "Stocks fell on Monday.", "The soup needs more salt."]
LEFT = [TEXTS[2], "", TEXTS[0]]
PARTNERS = [2, None, 0]
WORDS = ["", "é", "=1+1", "007", "#N/A", "First_x0020_Name", " a\tb\n", "-", "null"]
FLOATS = [0.1 + 0.2, -0.0, 1e300, 5e-324, 2.0]
MOMENT = datetime.datetime(2024, 2, 1, 9, 30)


@pytest.fixture
def run(lite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_sts.cli.options.load", lambda *_, **__: lite)

    def run(command):
        assert main(command.split()) == 0

    return run


@pytest.fixture
def score_and_link(run, monkeypatch):
    """Batches of two rows, so that a column is gathered from several."""
    monkeypatch.setattr("spacy_sts.tables.parquet.BATCH_ROWS", 2)
    monkeypatch.setattr("spacy_sts.tables.writer.BATCH_ROWS", 2)

    def both(kind):
        run(f"score --input left.{kind} --output scored.{kind}")
        run(f"link left.{kind} right.{kind} --columns a --output linked.{kind}")

    return both


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines(keepends=True)))


ARROW_VALUES = {
    pa.int8(): [-128, 5],
    pa.uint64(): [2**64 - 1, 0],
    pa.float32(): [0.1, float("nan"), float("inf")],
    pa.float64(): [*FLOATS, float("nan")],
    pa.bool_(): [True, False],
    pa.string(): WORDS,
    pa.large_string(): WORDS,
    pa.string_view(): WORDS,
    pa.binary(): [b"\xff\0", b""],
    pa.decimal128(30, 2): [decimal.Decimal("12345678901234567890.10")],
    pa.date32(): [0, 3_000_000],
    pa.timestamp("ns"): [1_700_000_000_123_456_789],
    pa.timestamp("us", "Asia/Tokyo"): [1, 2**60],
    pa.time64("ns"): [1],
    pa.duration("ns"): [-1],
}


def arrow_column(rng):
    kind, values = rng.choice(list(ARROW_VALUES.items()))

    def draw():
        return rng.choice([*values, None])

    match rng.randrange(8):
        case 0:
            return pa.array([[draw(), draw()], None, []], pa.list_(kind))
        case 1:
            return pa.array([{"x": draw()}, {}, None], pa.struct({"x": kind}))
        case 2:
            return pa.array([[("k", draw())], [], None], pa.map_(pa.string(), kind))
        case 3:
            codes = pa.array(rng.choices([2, 0, None], k=3), pa.int8())
            return pa.DictionaryArray.from_arrays(codes, ["low", "mid", "high"], ordered=True)
        case 4:
            return pa.array([[draw(), draw()] for _ in range(3)], pa.list_(kind, 2))
    return pa.array([draw() for _ in range(3)], kind)


def shown(column):
    """Unlike ``equals``, finds NaN equal to itself."""
    return column.type, pa.concat_arrays(column.chunks).to_string(element_size_limit=1000)


@pytest.mark.parametrize("seed", range(4))
def test_random_parquet_columns_come_back_equal(score_and_link, run, seed):
    rng = random.Random(seed)
    for name, texts in (("left", LEFT), ("right", TEXTS)):
        columns = {f"c{i}": arrow_column(rng) for i in range(40)}
        pq.write_table(pa.table({"a": texts, "b": texts, **columns}), f"{name}.parquet")
    score_and_link("parquet")
    left, right, scored, linked = (
        pq.read_table(f"{name}.parquet") for name in ("left", "right", "scored", "linked")
    )
    for name in left.column_names:
        assert shown(scored[name]) == shown(linked[name]) == shown(left[name])
        theirs, gap = right[name].combine_chunks(), pa.nulls(1, right[name].type)
        assert shown(linked[f"right_{name}"]) == shown(
            pa.chunked_array([theirs[2:], gap, theirs[:1]])
        )
    run("score --input left.parquet --output scored.jsonl")  # Each type can be written as text.


def json_value(rng, depth=0):
    match rng.randrange(3 if depth > 1 else 5):
        case 0:
            return json.dumps(rng.choice([*WORDS, *FLOATS, True, None, 10**30]))
        case 1 | 2:
            return (
                f"{rng.randrange(10 ** rng.randrange(25))}{rng.choice(['.10', 'E+2', '.0e-400'])}"
            )
        case 3:
            return f"[{json_value(rng, depth + 1)}, {json_value(rng, depth + 1)}]"
    return f'{{"k": {json_value(rng, depth + 1)}}}'


@pytest.mark.parametrize(("seed", "kind"), [(0, "jsonl"), (1, "json")])
def test_random_json_columns_come_back_equal(score_and_link, tmp_path, seed, kind):
    rng = random.Random(seed)

    def read(name):
        text = (tmp_path / f"{name}.{kind}").read_text(encoding="utf-8")
        text = text if kind == "json" else f"[{','.join(text.splitlines())}]"
        return json.loads(text, parse_float=lambda digits: ("number", digits))

    for name, texts in (("left", LEFT), ("right", TEXTS)):
        others = [", ".join(f'"c{i}": {json_value(rng)}' for i in range(40)) for _ in texts]
        rows = [f'{{"a": "{x}", "b": "{x}", {y}}}' for x, y in zip(texts, others, strict=True)]
        content = f"[{','.join(rows)}]" if kind == "json" else "\n".join(rows)
        (tmp_path / f"{name}.{kind}").write_text(content)
    score_and_link(kind)
    left, right, scored, linked = map(read, ("left", "right", "scored", "linked"))
    for number, partner in enumerate(PARTNERS):
        for key, value in left[number].items():
            assert scored[number][key] == linked[number][key] == value
            theirs = None if partner is None else right[partner][key]
            assert linked[number][f"right_{key}"] == theirs


SHEET_CELLS = [
    (123, "00000"), (0.125, "0.0%"), (10**15 + 2, "General"), (1.5, '#,##0.00 "€"'),
    (MOMENT, "dd.mm.yyyy hh:mm"), (MOMENT.date(), "mmm-yy"), (MOMENT.time(), "h:mm AM/PM"),
    (datetime.timedelta(hours=30), "[h]:mm"), (None, "General"), ("#REF!", "General"),
    ("007", "General"), (" é\n", "General"), (True, "General"), (0.3, "General"),
]  # fmt: skip


def write_sheet(path, header, rows):
    book = openpyxl.Workbook()
    book.active.append(header)
    for line, cells in enumerate(rows, 2):
        for column, (value, form) in enumerate(cells, 1):
            book.active.cell(line, column, value).number_format = form
    book.save(path)


@pytest.mark.parametrize("seed", range(2))
def test_random_workbook_columns_come_back_equal(score_and_link, seed):
    rng, width = random.Random(seed), 42

    def read(name):
        rows = openpyxl.load_workbook(f"{name}.xlsx").active.iter_rows(min_row=2)
        return [[(x.value, x.data_type, x.number_format) for x in row] for row in rows]

    for name, texts in (("left", LEFT), ("right", TEXTS)):
        rows = [[(x or None, "General")] * 2 + rng.choices(SHEET_CELLS, k=width - 2) for x in texts]
        write_sheet(f"{name}.xlsx", ["a", "b", *(f"c{i}" for i in range(width - 2))], rows)
    score_and_link("xlsx")
    left, right, scored, linked = map(read, ("left", "right", "scored", "linked"))
    assert [row[:width] for row in scored] == [row[:width] for row in linked] == left
    empty = [(None, "n", "General")] * width
    assert [row[width : 2 * width] for row in linked] == [right[2], empty, right[0]]


def test_pandas_gets_its_frame_back(run):
    level = pd.Categorical(["high", "low", "high"], ["low", "mid", "high"], ordered=True)
    columns = {"a": [TEXTS[0], TEXTS[0], TEXTS[1]], "b": TEXTS, "level": level}
    columns |= {
        "n": pd.array([1, None, 3]),
        "month": pd.period_range("2024-01", periods=3, freq="M"),
    }
    frame = pd.DataFrame(columns, index=pd.RangeIndex(1000, 1003, name="row"))
    frame.to_parquet("in.parquet")
    run("score --input in.parquet --output out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet").drop(columns="sts_score"), frame)
    run("dedup in.parquet --columns a --output out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet"), frame.loc[[1000, 1002]])


def test_parquet_keeps_its_metadata_but_no_outdated_list_of_columns(run):
    metadata = {"origin": "survey", "org.apache.spark.sql.parquet.row.metadata": "a, b"}
    pq.write_table(pa.table({"a": ["x"], "b": ["y"]}, metadata=metadata), "in.parquet")
    run("score --input in.parquet --output out.parquet")
    assert pq.read_schema("out.parquet").metadata == {b"origin": b"survey"}


def test_parquet_values_that_python_cannot_hold_are_written_whole(run, tmp_path, monkeypatch):
    nanoseconds = pa.array([1_700_000_000_123_456_789], pa.timestamp("ns"))
    columns = {"at": nanoseconds, "far": pa.array([3_000_000], pa.date32())}
    columns |= {
        "all": pa.ListArray.from_arrays([0, 1], nanoseconds),
        "x": pa.array([0.1], "float32"),
    }
    pq.write_table(pa.table({"a": ["x"], "b": ["y"], **columns}), "in.parquet")
    run("score --input in.parquet --output out.csv")
    [row] = read_csv(tmp_path / "out.csv")
    at = "2023-11-14T22:13:20.123456789"
    assert [row[name] for name in columns] == [at, "10183-09-21", f'["{at}"]', "0.1"]


def test_json_numbers_keep_their_digits_in_other_formats(run, tmp_path):
    long = "12345678901234567890.10"
    (tmp_path / "in.jsonl").write_text(
        f'{{"a": "x", "b": "y", "n": {long}, "m": 1.10, "l": [1E2]}}'
    )
    for kind in ("csv", "xlsx", "parquet"):
        run(f"score --input in.jsonl --output out.{kind}")
    assert list(read_csv(tmp_path / "out.csv")[0].values())[2:5] == [long, "1.10", "[1E2]"]
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1][2:4] == (long, 1.1)
    assert list(pq.read_table("out.parquet").to_pylist()[0].values())[2:4] == [long, 1.1]


def test_a_code_in_a_workbook_keeps_its_zeros_and_a_number_its_digits(run, tmp_path):
    cells = [(123, "00000"), (1234567, r"000\-00\-0000"), (7, '"No. "000'), (123456, "000")]
    cells += [(1e16, "0" * 18), (1.5, "000"), (0.125, "0%"), (12, "0.00"), (5, '0 "kg"')]
    write_sheet("in.xlsx", list("abcdefghi"), [cells])
    run("score --input in.xlsx --output out.csv")
    expected = [
        "00123",
        "001-23-4567",
        "No. 007",
        "123456",
        f"{10**16:018}",
        "1.5",
        "0.125",
        "12",
        "5",
    ]
    assert list(read_csv(tmp_path / "out.csv")[0].values())[:-1] == expected


def test_a_shared_string_is_unescaped_once(run, tmp_path):
    write_sheet("plain.xlsx", ["a", "b"], [[(0, "General"), ("x005F_y", "General")]])
    shared = f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>First_x005F_x0020_Name</t></si></sst>'
    listed = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("in.xlsx", "w") as book:
        book.writestr("xl/strings.xml", shared)
        for name in plain.namelist():
            part = plain.read(name).decode()
            book.writestr(name, part.replace('t="n"', 't="s"').replace("</Types>", listed))
    run("score --input in.xlsx --output out.csv")
    [row] = read_csv(tmp_path / "out.csv")
    assert (row["a"], row["b"]) == ("First_x0020_Name", "x005F_y")


@pytest.mark.filterwarnings("ignore:.*a spreadsheet would run")
def test_text_stays_text_in_csv_unless_it_came_from_one(run, tmp_path):
    record = {"a": TEXTS[0], "=h": "=1+1", "c": " @x", "d": "-1.5", "e": -2, "f": "+x"}
    (tmp_path / "t.jsonl").write_text(json.dumps(record))
    (tmp_path / "t.csv").write_text(f"a,=k\n{TEXTS[0]},=2+2\n")
    for command, names, cells in [
        ("t.jsonl t.csv", "a '=h", "'=1+1|' @x|-1.5|-2|'+x|{}|=2+2"),
        ("t.csv t.jsonl", "a =k", "=2+2|{}|'=1+1|' @x|-1.5|-2|'+x"),
        ("t.jsonl t.csv --output-raw", "a =h", "=1+1| @x|-1.5|-2|+x|{}|=2+2"),
    ]:
        run(f"link {command} --columns a --output out.csv")
        [row] = read_csv(tmp_path / "out.csv")
        assert list(row)[:2] == names.split()
        assert list(row.values())[1:8] == cells.format(TEXTS[0]).split("|")


def test_a_split_rows_moved_cell_is_not_its_id(run, tmp_path):
    (tmp_path / "in.csv").write_text(f"text,id\nWell, yes,7\nWell, yes,8\n{TEXTS[0]},1\n")
    run("dedup in.csv --keep-going --output out.csv")
    assert [bool(row["sts_error"]) for row in read_csv(tmp_path / "out.csv")] == [True, True, False]
