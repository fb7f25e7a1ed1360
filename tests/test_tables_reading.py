import csv
import gzip
import io
import json
import sys
import zipfile

import openpyxl
import pytest

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.tables import open_pairs, open_texts
from spacy_sts.tables.pairs import read_pairs

NAMES = ["sentence1", "sentence2", "score"]
PAIRS = [
    ("The café is shut, sadly.", '"No" is all he said.', 4.5),
    ("NA", "null", 0.25),
    ("007", "One line;\nanother\tline.", 2.0),
    ("It rains.", "It is wet.", None),
]


def delimited(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def read_texts(path, **options):
    with open_texts(path, **options) as table:
        return [row[:2] for row in table]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="t.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


COMMA_DECIMALS = [(a, b, "" if g is None else str(g).replace(".", ",")) for a, b, g in PAIRS]
SAME_PAIRS = {
    "clean.csv": delimited([NAMES, *PAIRS], lineterminator="\n"),
    "bom.csv": "\ufeff" + delimited([NAMES, *PAIRS]),
    "semicolons.csv": delimited([NAMES, *COMMA_DECIMALS], ";"),
    "headerless-semicolons.csv": delimited(COMMA_DECIMALS, ";"),
    "stated.csv": "sep=|\n" + delimited([NAMES, *PAIRS], "|"),
    "names.csv": delimited([[" Text A", "TEXT-B ", "Label"], *PAIRS]),
    "title.csv": delimited([["Survey, 2024", "", ""], [], NAMES, ["", "", ""], *PAIRS, [" "]]),
    "title.tsv": delimited([["Survey"], NAMES, *PAIRS], "\t"),
    "headerless.csv": delimited(PAIRS),
    "spreadsheet.tsv": delimited([NAMES, *PAIRS], "\t"),
    "all-quoted.txt": delimited([NAMES, *PAIRS], "\t", quoting=csv.QUOTE_ALL),
    "lines.jsonl": "\n".join(json.dumps(dict(zip(NAMES, p, strict=True))) for p in PAIRS),
    "array.json": json.dumps([dict(zip(NAMES, p, strict=True)) for p in PAIRS], indent=2),
    "lines.json": "\n".join(json.dumps(dict(zip(NAMES, p, strict=True))) for p in PAIRS),
    "headerless-bom.tsv": "\ufeff" + delimited(PAIRS, "\t"),
    "book.XLSX": workbook(notes=[["Read me"]], pairs=[["Survey"], [], NAMES, *PAIRS]),
}


@pytest.mark.parametrize("name", SAME_PAIRS)
def test_files_as_people_save_them(saved, name):
    assert read_pairs(saved(SAME_PAIRS[name], name)) == PAIRS


@pytest.mark.parametrize("name", SAME_PAIRS)
def test_standard_input(monkeypatch, name):
    content = SAME_PAIRS[name]
    is_book = isinstance(content, bytes)
    stdin = io.TextIOWrapper(io.BytesIO(content if is_book else content.encode()))
    monkeypatch.setattr(sys, "stdin", stdin)
    assert read_pairs("-", format="xlsx" if is_book else None) == PAIRS
    assert not stdin.closed


@pytest.mark.parametrize(
    "rows",
    [
        [('"Stop," he said.', "Stop.")],
        [('"Whole."', "x"), *[("x", "y")] * 200, ('A 3" nail.', "A nail.")],
        [('"It opens here', 'and closes here."'), ('A 3" nail.', "A nail.")],
    ],
)
def test_bare_quotes_in_a_tsv_are_text(saved, rows):
    path = saved("a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in rows), "t.tsv")
    assert [pair[:2] for pair in read_pairs(path)] == rows


def test_quotes_that_could_join_two_rows(saved):
    content = 'a\tb\n"It opens\there\nand closes"\tthere\n'
    with pytest.warns(StsWarning, match="line 2: quotes are read as text"):
        assert len(read_pairs(saved(content, "t.tsv"))) == 2
    quoted = read_pairs(saved(content + '"Say ""hi""."\tx\n', "t.tsv"))
    assert [pair.a for pair in quoted] == ["It opens\there\nand closes", 'Say "hi".']


def test_a_spreadsheets_tsv_needs_no_header_to_be_unquoted(saved):
    path = saved('4\t"Say ""hi""."\tGreet.\r\n', "t.tsv")
    assert read_pairs(path) == [('Say "hi".', "Greet.", 4)]


def test_tabs_inside_the_cells_of_a_csv(saved):
    assert read_pairs(saved("a,b\n" + "x\ty,z\n" * 20)) == [("x\ty", "z", None)] * 20


def test_a_space_after_each_comma(saved):
    path = saved('a, b, score\nYes., "No, never.", 1\nUp.,"Down, then.", 2\n')
    assert read_pairs(path) == [("Yes.", "No, never.", 1), ("Up.", "Down, then.", 2)]


@pytest.mark.parametrize("columns", [("Ours", "theirs", "mark"), (3, 1, 2), "ours,1,mark"])
def test_columns_by_name_or_position(saved, columns):
    assert read_pairs(saved("theirs,mark,ours\nx,2,y\n"), columns=columns) == [("y", "x", 2)]


def test_header_option_settles_short_words(saved):
    path = saved("cat,dog\nsun,moon\n")
    assert len(read_pairs(path, header=False)) == 2
    assert read_pairs(path, header=True) == [("sun", "moon", None)]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", r"t\.csv is empty"),
        ("cat,dog\nsun,moon\n", "t.csv", "line 1: cannot tell whether 'cat', 'dog' is a header"),
        ("left,right,mark\nx,y,1\n", "t.csv", "line 1: found no text columns among 'left'"),
        ("a,b,a\nx,y,z\n", "t.csv", r"line 1: .*\(column 1\).* or 'a' \(column 3\)"),
        ("a,b,score,label\nx,y,1,2\n", "t.csv", "line 1: the score column could be"),
        ("1,Up.,Down.,2\n", "t.csv", "line 1: .*the score could be column 1 or 4"),
        ("Survey\nUp.,Down.,2\n", "t.csv", "line 1: .*a title or a row"),
        ("Up; or, down.\n", "t.csv", "line 1: the separator could be"),
        ('a,b\nx,y\n"open,z\nx,y\n', "t.csv", "line 3: this row cannot be read"),
        ("a,b\nWell, yes.,No.\n", "t.csv", "line 2: .*Put quotes around"),
        ("a,b,score\nx,y,3,5\n", "t.csv", "line 2: .*Put quotes around"),
        (b"a,b\n" + b"x,y\n" * 5000 + b"caf\xe9,y\n", "t.csv", "line 5002: this is not utf-8"),
        ("a,b\n".encode("utf-16-le"), "t.csv", "line 1: .*--encoding"),
        ('{"a": "x", "b": "y"}\n{"a": \n', "t.jsonl", "line 2: this is not JSON"),
        ('["x", "y"]\n', "t.jsonl", "line 1: expected one object"),
        ('{"a": ["x"], "b": "y"}\n', "t.jsonl", "line 1: expected a text"),
        ("a,b\n", "t.xlsx", r"is not an \.xlsx workbook"),
        ('[{"a": "x", "b": "y"},\n{"a": ]', "t.json", "line 2: this is not JSON"),
        ('[{"a": "x", "b": "y"}', "t.json", "line 1: this is not JSON"),
        ('[{"a": "x", "b": "y"}][]', "t.json", "line 1: this is not JSON"),
        ('[{"a": "x", "b": "y"}, 3]', "t.json", "item 2: expected an object"),
        ("[]", "t.json", "is empty"),
        ("a,b\n", "t.csv.gz", "is not a gzip file"),
        (gzip.compress(b"a,b\nx,y\n", mtime=0)[:-6], "t.csv.gz", "or is damaged"),
        ("a,b\n", "t.xls", "save it as CSV"),
        ("{\\rtf1 a,b}\n", "t.rtf", "or plain text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_named(saved, content, name, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(content, name))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": (0, 1)}, "counted from 1"),
        ({"columns": ("a",)}, "two different text columns"),
        ({"columns": ("a", "c")}, "no column 'c'"),
        ({"columns": (1, 9)}, "no column 9"),
        ({"encoding": "runes"}, "no text encoding"),
        ({"format": "xml"}, "no format"),
    ],
)
def test_bad_options(saved, options, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved("a,b\nx,y\n"), **options)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.csv"):
        read_pairs(tmp_path / "gone.csv")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_stated_encoding(saved, encoding):
    path = saved(SAME_PAIRS["spreadsheet.tsv"].encode(encoding), "t.txt")
    assert read_pairs(path, encoding=encoding) == PAIRS


def test_a_document_in_a_cell(saved):
    document = "A long line, and more.\n" * 20_000
    assert read_pairs(saved(delimited([NAMES, [document, "x", 1]]))) == [(document, "x", 1)]


def test_a_score_that_first_appears_late_in_json_lines(saved):
    content = '{"a": "x", "b": "y"}\n' * 150 + '{"b": "y", "score": 2, "a": "x"}\n'
    assert read_pairs(saved(content, "t.jsonl"))[-1] == ("x", "y", 2)


def test_two_sheets_of_pairs_need_a_choice(saved):
    path = saved(workbook(one=[NAMES, PAIRS[0]], two=[NAMES, PAIRS[1]]), "t.xlsx")
    with pytest.raises(InputError, match="'one' or 'two'"):
        read_pairs(path)
    assert read_pairs(path, sheet="two") == [PAIRS[1]]


def test_a_formula_without_a_result_is_not_lost(saved):
    path = saved(workbook(pairs=[NAMES, ["=C2", "x", 1]]), "t.xlsx")
    with pytest.warns(StsWarning, match="line 2: a formula"):
        assert read_pairs(path) == [("=C2", "x", 1)]


def test_rows_arrive_before_the_input_ends(monkeypatch):
    content = io.BytesIO(b"a,b\n" + b"Up.,Down.\n" * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
    with open_pairs("-") as table:
        assert next(iter(table)).a == "Up."
        assert content.tell() < 100_000


@pytest.mark.parametrize(
    ("content", "name", "options", "expected"),
    [
        ('text\r\n\r\n"Yes", no\r\n', "t.txt", {}, [(1, "text"), (3, '"Yes", no')]),
        ("ID;Text\n007;Yes, no\n", "t.csv", {}, [("007", "Yes, no")]),
        ('text\n"Yes, no"\nUp; down\n', "t.csv", {}, [(1, "Yes, no"), (2, "Up; down")]),
        ("k\tq\nx\tWhy?\n", "t.txt", {"columns": "q,1"}, [("x", "Why?")]),
        ("id\ttext\nx\tWhy?\n", "t.txt", {}, [("x", "Why?")]),
        ("Our report\n\nid\ttext\nx\tWhy?\n", "t.txt", {}, [("x", "Why?")]),
        ("id,text\nx,Why?\n", "export", {}, [("x", "Why?")]),
        ("7\tWhy?\n8\tHow?\n", "t.txt", {}, [(1, "Why?"), (2, "How?")]),
        ("7\tWhy?\n", "t.txt", {"format": "lines"}, [(1, "7\tWhy?")]),
        ("Question, please\nA\ttab\n", "t.txt", {}, [(1, "Question, please"), (2, "A\ttab")]),
        ('[\n {"id": 4, "text": "Why?"}\n]', "t.json", {}, [("4", "Why?")]),
        ('["Why?", "How?"]', "t.json", {}, [(1, "Why?"), (2, "How?")]),
        ('{"id": 4, "question": "Why?"}\n', "t.jsonl", {}, [("4", "Why?")]),
    ],
)
def test_texts_with_ids(saved, content, name, options, expected):
    assert read_texts(saved(content, name), **options) == expected


@pytest.mark.parametrize(("last", "message"), [("1", "'1' is also on line 2"), ("", "is empty")])
def test_ids_are_unique(saved, last, message):
    with pytest.raises(InputError, match=f"line 3: the id {message}"):
        read_texts(saved(f"id,text\n1,x\n{last},y\n"))


def test_a_txt_file_of_pairs_is_not_taken_for_texts(saved):
    with pytest.raises(InputError, match=r"'text_a', 'text_b'.*--format lines"):
        read_texts(saved("text_a\ttext_b\nUp.\tDown.\n", "t.txt"))


@pytest.mark.parametrize("name", ["clean.csv", "spreadsheet.tsv", "array.json", "book.XLSX"])
def test_compressed_files(saved, name):
    content = saved(SAME_PAIRS[name], name).read_bytes()
    assert read_pairs(saved(gzip.compress(content), f"{name}.gz")) == PAIRS


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (workbook(pairs=[["a", "b"], ["#N/A", "#N/A"], ["#REF!", "x"]]), "t.xlsx"),
        ('{"a": NaN, "b": NaN}\n{"a": Infinity, "b": "x"}\n', "t.jsonl"),
        ("a,b\n#N/A,#N/A\n,x\n", "t.csv"),
    ],
    ids=["xlsx", "jsonl", "csv"],
)
def test_missing_values_are_empty_texts(saved, content, name):
    assert read_pairs(saved(content, name)) == [("", "", None), ("", "x", None)]


def rewritten(book, *changes):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(result, "w") as new:
        parts = {name: old.read(name).decode() for name in old.namelist()}
        for before, after in changes:
            assert any(before in part for part in parts.values())
            parts = {name: part.replace(before, after) for name, part in parts.items()}
        for name, part in parts.items():
            new.writestr(name, part)
    return result.getvalue()


STRICT = [
    (f"schemas.openxmlformats.org/{part}/2006/{name}", f"purl.oclc.org/ooxml/{part}/{name}")
    for part, name in [("spreadsheetml", "main"), ("officeDocument", "relationships")]
]


@pytest.mark.parametrize(
    "changes",
    [
        [*STRICT, ("<workbook ", '<workbook conformance="strict" ')],
        [('<fills count="2">', '<fills count="3"><fill/>')],
    ],
    ids=["strict", "empty-fill"],
)
def test_workbooks_that_other_programs_write(saved, changes):
    assert read_pairs(saved(rewritten(SAME_PAIRS["book.XLSX"], *changes), "t.xlsx")) == PAIRS


def test_any_other_fault_in_a_workbook_is_named(saved):
    book = rewritten(SAME_PAIRS["book.XLSX"], ("<workbookPr", '<workbookPr odd="1"'))
    with pytest.raises(InputError, match=r"t\.xlsx is not an \.xlsx workbook, or is damaged"):
        read_pairs(saved(book, "t.xlsx"))


def test_a_workbooks_escapes_are_read(saved):
    book = workbook(pairs=[["a", "b"], ["Up_x000B_down_x000d_", "size_x1024_y"]])
    assert read_pairs(saved(book, "t.xlsx")) == [("Up\vdown\r", "size_x1024_y", None)]
