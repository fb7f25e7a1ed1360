import csv
import functools
import io
import json
import sys

import openpyxl
import pytest

import spacy_sts
from spacy_sts.cli import main
from spacy_sts.compare.decision import shipped_decision
from spacy_sts.tables import open_pairs

GUITAR = "A man is playing a guitar.", "A person plays the guitar."
FEES = "The fee is 15% of the price.", "The fee is 25% of the price."
THINGS = ["guitar", "boat", "horse", "letter", "cake", "window", "bicycle", "garden"]


def to_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def from_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


# Loading takes longer than anything else that these commands do, so each model loads once.
load_once = functools.cache(spacy_sts.load)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder of sample files, and gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_sts.cli.options.load", load_once)
    graded = [
        row
        for thing, other in zip(THINGS, THINGS[1:] + THINGS[:1], strict=True)
        for row in (
            (thing, f"A man sees the {thing}.", f"A person sees a {thing}.", 5),
            (thing, f"A man sees the {thing}.", f"A man sees the {other}.", 3),
            (thing, f"A man sees the {thing}.", "Prices rose in March.", 1),
        )
    ]
    files = {
        "pairs.csv": [("id", "text_a", "text_b"), ("007", *GUITAR), ("NA", "", "=1"), ("3", *FEES)],
        "graded.csv": [("topic", "text_a", "text_b", "label"), *graded, ("x", "a", "b", "")],
        "faq.csv": [("key", "text"), ("a", GUITAR[0]), ("b", FEES[0]), ("c", GUITAR[0].lower())],
    }
    for name, rows in files.items():
        (tmp_path / name).write_text(to_csv(rows), newline="")

    def run(*arguments):
        status = main(list(arguments))
        return status, *capsys.readouterr()

    return run


def test_score_prints_the_score_of_two_texts(run, core):
    status, out, err = run("score", *GUITAR)
    assert (status, err) == (0, "")
    assert float(out) == pytest.approx(spacy_sts.score_pairs(core, [GUITAR])[0], abs=1e-4)


def test_score_keeps_every_row_and_counts_the_empty_ones(run, core):
    status, out, err = run("score", "--input", "pairs.csv")
    rows = from_csv(out)
    assert status == 0
    assert [row["id"] for row in rows] == ["007", "NA", "3"]
    assert rows[1]["sts_score"] == ""
    expected = spacy_sts.score_pairs(core, [GUITAR, FEES])
    assert [float(row["sts_score"]) for row in rows[::2]] == pytest.approx(expected, abs=1e-4)
    assert err == "spacy-sts: scored 2 rows; 1 row with an empty text got no score.\n"


def test_score_gives_verdicts(run):
    assert run("score", *FEES, "--verdict")[1].endswith("\tcontradicts\n")
    _, empty, fees = from_csv(run("score", "--input", "pairs.csv", "--verdict")[1])
    assert (fees["sts_verdict"], float(fees["sts_same"])) == ("contradicts", 0)
    assert empty["sts_verdict"] == empty["sts_same"] == ""


def test_score_adds_conflicts_and_coverage_to_a_workbook(run):
    run("score", "--input", "pairs.csv", "--output", "out.xlsx", "--conflicts", "--coverage")
    header, *rows = openpyxl.load_workbook("out.xlsx").active.values
    guitar, empty, fees = (dict(zip(header, row, strict=True)) for row in rows)
    assert not guitar["sts_conflicts"]
    assert fees["sts_conflicts"].startswith("number: 15")
    assert 0 < fees["sts_coverage_a"] <= 1
    assert (empty["text_b"], empty["sts_coverage_b"]) == ("=1", None)


def test_score_reads_standard_input_with_the_table_options(run, monkeypatch):
    data = "x;Café;café\n".encode("cp1252")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    options = "--no-header --columns 2,3 --encoding cp1252 --output-format jsonl"
    _, out, _ = run("score", "--input", "-", *options.split())
    assert list(json.loads(out).values()) == ["x", "Café", "café", 5]


def test_a_table_of_empty_texts_is_written_whole(run, tmp_path):
    (tmp_path / "empty.csv").write_text("a,b\nHello.,\n")
    assert run("score", "--input", "empty.csv", "--conflicts")[1].endswith("Hello.,,,,\n")


@pytest.mark.parametrize(
    "command",
    ["score --input bad.csv --output pairs.csv", "evaluate bad.csv", "dedup bad.csv --columns b"],
)
def test_a_bad_row_is_named_and_nothing_is_replaced(run, tmp_path, command):
    (tmp_path / "bad.csv").write_text(f"a,b,score\n\nFine.,Good.,1\nLong.,{'word ' * 50_000},2\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = run(*command.split())
    assert status == 1
    assert err.startswith("spacy-sts: error: bad.csv, line 4: A text has 250,000 characters")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_explain_prints_text_or_json_and_writes_a_page(run, core, tmp_path):
    [expected] = spacy_sts.explain_pairs(core, [FEES])
    assert run("explain", *FEES)[1] == f"{expected}\n"
    assert (
        json.loads(run("explain", *FEES, "--json", "--html", "why.html")[1]) == expected.to_dict()
    )
    assert (tmp_path / "why.html").read_text(encoding="utf-8") == expected.to_html()


def test_evaluate_gives_each_file_and_the_mean(run, core, tmp_path):
    (tmp_path / "STS.input.x.txt").write_text("\t".join(GUITAR) + "\nIt rains.\tStocks fell.\n")
    (tmp_path / "STS.gs.x.txt").write_text("5\n1\n")
    files = "graded.csv", "STS.input.x.txt", "--scale", "1", "5"
    _, out, err = run("evaluate", *files, "--json", "--report", "report.html")
    result = json.loads(out)
    expected = spacy_sts.evaluate(core, spacy_sts.read_pairs("graded.csv", scale=(1, 5)))
    assert [(each["name"], each["pairs"]) for each in result["results"]] == [
        ("graded.csv", 24),
        ("STS.input.x.txt", 2),
    ]
    assert result["results"][0]["mae"] == pytest.approx(expected.mae)
    assert result["mean"]["pearson"] == pytest.approx((expected.pearson + 1) / 2)
    assert "skipped 1 pair without" in err
    assert "graded.csv" in (tmp_path / "report.html").read_text(encoding="utf-8")
    printed = [line.split()[:2] for line in run("evaluate", *files)[1].splitlines()]
    assert ["mean", f"{result['mean']['pearson']:.4f}"] in printed


def test_an_undefined_correlation_is_null(run, tmp_path):
    (tmp_path / "one.csv").write_text("a,b,score\nHello.,Hi.,4\n")
    assert json.loads(run("evaluate", "one.csv", "--json")[1])["mean"]["pearson"] is None


def test_train_passes_on_every_option(run, lite):
    options = "--features shared,lcs --regressor linear --seed 3 --scale 1 5 --groups Topic"
    status, out, _ = run(
        "train", "graded.csv", "--output", "own", "--no-spelling", *options.split()
    )
    expected = spacy_sts.train(
        lite,
        spacy_sts.read_pairs("graded.csv", scale=(1, 5)),
        features=["shared", "lcs"],
        regressor="linear",
        seed=3,
        groups=[thing for thing in THINGS for _ in range(3)] + ["x"],
        preprocessing={"spelling": False},
    )
    assert status == 0
    assert spacy_sts.Model.from_disk("own").fingerprint == expected.fingerprint
    assert f"{expected.validation.pearson:.4f}" in out
    score = spacy_sts.score_pairs(spacy_sts.load(expected), [FEES])[0]
    assert float(run("score", *FEES, "--model", "own")[1]) == pytest.approx(score, abs=1e-4)
    run("train", "graded.csv", "--output", "like", "--model", "own", "--regressor", "tree")
    assert list(spacy_sts.Model.from_disk("like").features) == ["shared", "lcs"]


def test_train_adapts_a_model_and_shows_both(run):
    _, out, _ = run("train", "graded.csv", "--output", "own", "--base", "lite")
    assert [line.split(",")[0] for line in out.splitlines()[1:]] == ["lite", "new model"]


def test_search_reads_a_table_or_a_saved_index(run):
    query = "search", FEES[1], "--top-k", "1"
    _, out, _ = run(*query, "--input", "faq.csv", "--columns", "text,key", "--save-index", "saved")
    [row] = from_csv(out)
    assert (row["id"], row["text"], row["sts_conflicts"][:6]) == ("b", FEES[0], "number")
    [match] = json.loads(run(*query, "--index", "saved", "--json")[1])["matches"]
    assert match["score"] == pytest.approx(float(row["sts_score"]), abs=1e-4)
    assert match["conflicts"][0]["b"]["start"] == FEES[0].index("15")
    status, out, err = run(*query, "--index", "saved", "--min-score", "5")
    assert (status, from_csv(out)) == (0, [])
    assert "no match" in err


def test_dedup_reads_a_table_or_lines(run, tmp_path):
    rows = from_csv(run("dedup", "faq.csv", "--columns", "text,key")[1])
    assert [(row["group"], row["id"]) for row in rows] == [("1", "a"), ("1", "c")]
    (tmp_path / "lines.txt").write_text("\n\n".join(FEES))
    command = "dedup", "lines.txt", "--json", "--min-score", "0"
    assert json.loads(run(*command)[1])["groups"] == []
    assert json.loads(run(*command, "--veto", "none")[1])["groups"] == [[1, 3]]


def test_search_takes_a_file_of_queries(run, tmp_path):
    rows = [("id", "question"), ("q1", GUITAR[1]), ("q2", "Penguins huddle."), ("q3", "=" * 2000)]
    (tmp_path / "asked.csv").write_text(to_csv(rows))
    command = "search", "--queries", "asked.csv", "--input", "faq.csv", "--rank", "relevance"
    command += "--min-relevance", "0.5", "--columns", "text,key", "--keep-going"
    _, out, err = run(*command)
    found = [(row["id"], row["match_id"], bool(row["sts_error"])) for row in from_csv(out)]
    assert sorted(found[:2]) == [("q1", "a", False), ("q1", "c", False)]
    assert found[2:] == [("q2", "", False), ("q3", "", True)]
    assert "1 of 3 queries" in err
    queries = json.loads(run(*command, "--json")[1])["queries"]
    assert [len(each["matches"]) for each in queries] == [2, 0, 0]
    assert "would lose" in run(*command, "--output", "faq.csv")[2]


def test_link_joins_the_rows_of_two_tables(run, tmp_path):
    left = [
        ("id", "brand", "title"),
        (1, "Sony", "battery NP-FH50"),
        (1, "Sony", "battery NP-FH70"),
    ]
    left += [(3, "", "garden shears"), (4, "Sony", "=" * 2000), (5, "Sony", "a battery, NP-FH50")]
    (tmp_path / "left.csv").write_text(to_csv(left))
    right = [{"name": f"Sony battery NPFH{n}", "price": n / 2} for n in (70, 50, 30)]
    (tmp_path / "right.jsonl").write_text("\n".join(map(json.dumps, right[:2])))
    command = "link", "left.csv", "right.jsonl", "--columns", "brand,title"
    command += "--right-columns", "name"
    assert "left.csv, line 5" in run(*command)[2]
    _, out, err = run(*command, "--keep-going")
    rows = from_csv(out)
    assert [row["right_price"] for row in rows[:4]] == ["25.0", "35.0", "", ""]
    assert rows[4]["right_price"] == "" and "marks" in rows[3]["sts_error"]
    assert (rows[0]["title"], rows[0]["right_name"]) == (left[1][2], right[1]["name"])
    assert float(rows[0]["sts_relevance"]) > 0.55 and rows[0]["sts_verdict"]
    assert "linked 2 of 5 rows" in err
    assert from_csv(run(*command, "--keep-going", "--no-one-to-one")[1])[4]["right_price"] == "25.0"
    assert "would lose" in run(*command, "--keep-going", "--output", "right.jsonl")[2]


def test_dedup_gives_its_reasons_and_the_cleaned_table(run, tmp_path):
    texts = [FEES[0], GUITAR[0], FEES[1], GUITAR[0].upper(), "", "=" * 2000]
    table = [("text", "note"), *((text, f"00{n}") for n, text in enumerate(texts, 1))]
    (tmp_path / "texts.csv").write_text(to_csv(table))
    _, out, err = run("dedup", "texts.csv", "--kept-apart", "--keep-going", "--output", "clean.csv")
    first, removed, apart = from_csv(out)
    assert (first["id"], first["action"], first["group"]) == ("2", "kept", "1")
    assert [removed[name] for name in ("action", "duplicate_of", "sts_score", "sts_verdict")] == [
        *("removed", "2", "5.0", "same")
    ]
    assert (apart["id"], apart["group"], apart["close_to"]) == ("3", "", "1")
    assert (apart["reason"], apart["sts_conflicts"][:10]) == ("conflict", "number: 25")
    assert "kept 1 close pair apart" in err
    cleaned = from_csv((tmp_path / "clean.csv").read_text())
    assert [row["note"] for row in cleaned] == ["001", "002", "003", "005", "006"]
    assert [bool(row["sts_error"]) for row in cleaned] == [False] * 4 + [True]


def test_link_pairs_columns_and_writes_the_doubtful_pairs_for_review(run, tmp_path):
    homes = [("Helen Varga", "18 Alder Close"), ("Omar Lind", "4 Mill Road")]
    (tmp_path / "right.csv").write_text(to_csv([("Name", "road"), *homes]))
    left = [("18 Alder Cl", "Helen Vagra"), homes[1][::-1], homes[1][::-1], ("2 Kiln Lane", "Bo")]
    (tmp_path / "left.csv").write_text(to_csv([("street", "name"), *left]))
    command = "link left.csv right.csv --columns street,name --right-columns name,road --review"
    _, out, err = run(*command.split(), "review.csv")
    rows = from_csv(out)
    assert [row["right_Name"] for row in rows] == ["Helen Varga", "Omar Lind", "", ""]
    assert rows[0]["sts_agreed"] == "Name; road" and float(rows[0]["sts_confidence"]) > 0.5
    assert "3 rows decided, 1 doubtful" in err
    [doubt] = from_csv((tmp_path / "review.csv").read_text("utf-8-sig"))
    assert [doubt[name] for name in ("label", "a_id", "b_id", "decided")] == ["", "3", "2", "no"]
    assert set(shipped_decision(doubt["decision"]).curves) <= set(json.loads(doubt["evidence"]))
    with open_pairs(tmp_path / "review.csv") as table:
        assert [pair[:3] for pair in table] == [("Omar Lind 4 Mill Road",) * 2 + (None,)]
    assert "may hold labels" in run(*command.split(), "review.csv")[2]


def test_dedup_reviews_the_pairs_nearest_to_its_bar(run, lite, tmp_path):
    texts = "A man is playing a guitar.", "A man is playing the guitar."
    (tmp_path / "two.txt").write_text("\n".join(texts))
    [verdict] = spacy_sts.judge_pairs(lite, [texts])
    bar = str((1 + verdict.same) / 2)
    err = run("dedup", "two.txt", "--model", "lite", "--min-same", bar, "--review", "r.jsonl")[2]
    doubt = json.loads((tmp_path / "r.jsonl").read_text())
    assert (doubt["b"], doubt["a"], doubt["label"], doubt["decision"]) == (*texts, None, "same")
    assert doubt["reason"] == "only in a: the" and "1 doubtful (in r.jsonl)" in err


def test_a_warning_is_one_line(run, tmp_path):
    (tmp_path / "long.csv").write_text("a,b,note\nHello.,Hi.,x\nOne.,Two.,y,z\n")
    status, _, err = run("score", "--input", "long.csv")
    assert status == 0
    assert err.splitlines()[0].startswith("spacy-sts: warning: long.csv, line 3")
    assert len(err.splitlines()) == 2


@pytest.mark.parametrize("command", ["evaluate gap.csv", "dedup gap.csv --columns b"])
def test_empty_texts_are_pointed_out(run, tmp_path, command):
    (tmp_path / "gap.csv").write_text("a,b,score\nHello.,Hi.,4\nOne.,,3\n")
    status, _, err = run(*command.split())
    assert status == 0
    assert "empty text" in err.splitlines()[0]


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("", 2, "COMMAND"),
        ("score one", 2, "two texts"),
        ("score a b --input pairs.csv", 2, "two texts"),
        ("score a b --output out.csv", 2, "--output needs --input"),
        ("score --input pairs.csv --jobs 0", 2, "1 or more"),
        ("score a b --model huge", 1, "no model 'huge'"),
        ("score a b --pipeline absent", 1, "spacy download absent"),
        ("score --input absent.csv", 1, "Cannot read absent.csv"),
        ("score --input pairs.csv --output no/out.csv", 1, "does not exist"),
        ("explain a b --html .", 1, "is a folder"),
        ("evaluate pairs.csv", 1, "No pair in pairs.csv has a gold score"),
        ("evaluate graded.csv --scale 0 1", 1, "graded.csv, line 2: the label '5' is outside"),
        ("train absent.csv --output .", 1, "Will not replace"),
        ("train absent.csv --output pairs.csv/model", 1, "not a writable folder"),
        ("train graded.csv --output own --groups who", 1, "no column 'who'"),
        ("train graded.csv --output own --features most", 1, "'most'"),
        ("train graded.csv --output own --features lite --encoder x", 1, "use no encoder"),
        ("search a --input faq.csv --save-index .", 1, "Will not replace"),
        ("search a --index .", 1, "not a spacy_sts index"),
        ("dedup absent.csv --veto colour", 1, "no kind of conflict 'colour'"),
        ("dedup absent.csv --min-score 6", 1, "0 to 5"),
    ],
)
def test_an_error_is_one_line(run, command, status, message):
    result = run(*command.split())
    assert result[:2] == (status, "")
    assert result[2].startswith("spacy-sts: error: ")
    assert result[2].count("\n") == 1
    assert message in result[2]


@pytest.mark.parametrize("command", ["score", "explain", "train", "evaluate", "search", "dedup"])
def test_every_command_has_help(run, command):
    status, out, _ = run(command, "--help")
    assert status == 0
    assert "--pipeline" in out


def test_version(run):
    status, out, _ = run("--version")
    assert (status, out.split()[0], out.count(".")) == (0, "spacy-sts", 2)


@pytest.mark.parametrize(
    "command", ["evaluate --report graded.csv graded.csv", "explain a b --html graded.csv"]
)
def test_a_page_does_not_replace_a_data_file(run, tmp_path, command):
    before = (tmp_path / "graded.csv").read_bytes()
    status, _, err = run(*command.split())
    assert status == 1 and "Will not replace graded.csv" in err
    assert (tmp_path / "graded.csv").read_bytes() == before


@pytest.mark.parametrize("name", ["book.xlsx", "titled.csv"])
def test_scoring_in_place_is_refused_where_it_would_lose_something(run, tmp_path, name):
    run("score", "--input", "pairs.csv", "--output", "book.xlsx")
    (tmp_path / "titled.csv").write_text("March\n" + to_csv([("a", "b"), GUITAR]))
    before = (tmp_path / name).read_bytes()
    status, _, err = run("score", "--input", name, "--output", f"./{name}")
    assert status == 1 and "would lose" in err
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("options", [[], ["--header"], ["--no-header"]])
def test_whole_rows_are_not_taken_for_texts(run, tmp_path, separator, options):
    table = "Issue key,Summary,Status\nT-1,Cannot log in,Open\nT-2,Cannot log in,Open\n"
    (tmp_path / "tickets.csv").write_text(table.replace(",", separator))
    status, out, err = run("dedup", "tickets.csv", *options)
    assert (status, out) == (1, "") and "--columns" in err
    _, out, _ = run("dedup", "tickets.csv", "--columns", "summary,issue key")
    assert [row["id"] for row in from_csv(out)] == ["T-1", "T-2"]


def test_score_says_when_it_took_the_first_row_for_a_pair(run, tmp_path):
    (tmp_path / "bare.csv").write_text(to_csv([GUITAR, FEES]))
    assert "see --header" in run("score", "--input", "bare.csv")[2]
    assert "see --header" not in run("score", "--input", "bare.csv", "--no-header")[2]


def test_train_warns_of_unscaled_labels_and_says_how_to_load_its_folder(run, tmp_path):
    rows = [(FEES[0], f"I see {n} of a {thing}.", n) for thing in THINGS for n in (0, 1)]
    (tmp_path / "same.csv").write_text(to_csv([("a", "b", "is_duplicate"), *rows]))
    command = ["train", "same.csv", "--output", "lite", "--regressor", "tree"]
    err = run(*command)[2]
    assert "--scale 0 1" in err and "--model ./lite" in err
    assert "--scale" not in run(*command, "--scale", "0", "1")[2]


def test_a_pipeline_given_as_a_model_points_to_its_model(run, lite, tmp_path):
    lite.to_disk(tmp_path / "saved")
    status, _, err = run("score", *GUITAR, "--model", "saved")
    assert status == 1 and "spacy.load" in err
    named = err.split()[-1].rstrip(".")
    assert run("score", *GUITAR, "--model", named) == run("score", *GUITAR, "--model", "lite")


def test_keep_going_goes_past_a_refused_row(run, tmp_path):
    rows = [("text_a", "text_b"), ('{"k":1},' * 300, "x"), GUITAR]
    (tmp_path / "t.csv").write_text(to_csv(rows) + "Well, yes.,No.\n", newline="")
    status, _, err = run("score", "--input", "t.csv")
    assert status == 1 and "line 2" in err and "--keep-going" in err
    status, out, err = run("score", "--input", "t.csv", "--keep-going")
    minified, good, split = from_csv(out)
    assert (status, minified["text_a"], minified["sts_score"]) == (0, rows[1][0], "")
    assert "marks" in minified["sts_error"] and "quotes" in split["sts_error"]
    assert float(good["sts_score"]) > 3 and not good["sts_error"]
    assert "2 refused rows" in err and "scored 1 row." in err


def test_score_writes_the_csv_that_a_european_excel_reads(run):
    form = "--output-separator", ";", "--output-decimal", ",", "--output-bom"
    lines = run("score", "--input", "pairs.csv", *form)[1].splitlines()
    assert lines[0] == "\ufeffid;text_a;text_b;sts_score"
    assert lines[1].split(";")[-1][1] == ","


def test_verify_two_texts_or_files(run, tmp_path):
    status, out, _ = run("verify", *FEES, "--html", "page.html", "--fail-under", "0.5")
    assert (status, "contradicted: The fee is 15%" in out) == (3, True)
    assert "Contradicted" in (tmp_path / "page.html").read_text("utf-8")
    for name, text in (("a.txt", FEES[0]), ("b.txt", GUITAR[0]), ("c.txt", FEES[0])):
        (tmp_path / name).write_text(text, "utf-8-sig")
    files = "a.txt", "b.txt", "c.txt"
    status, out, _ = run("verify", *files, "--files", "--both", "--json", "--fail-under", "1")
    result = json.loads(out)
    assert (status, result["support"], result["claims"][0]["passages"]) == (0, 1, [1])
    assert [claim["label"] for claim in result["reverse"]["claims"]] == ["unsupported", "supported"]
    assert "add --files" in run("verify", *files)[2]
    assert run("verify", "a.txt", "gone.txt", "--files")[0] == 1
    for wrong in (["one"], [*FEES, "--fail-under", "80"], ["--input", "x", "--files"]):
        assert run("verify", *wrong)[0] == 2


def test_verify_a_table(run, tmp_path):
    rows = [
        {"contexts": [GUITAR[0], FEES[0]], "answer": FEES[0]},
        {"contexts": [FEES[1]], "answer": FEES[0]},
        {"contexts": [{"text": FEES[0]}], "answer": FEES[0]},
        {"contexts": [], "answer": FEES[0]},
    ]
    (tmp_path / "rag.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, _, messages = run("verify", "--input", "rag.jsonl")
    assert (status, "line 3" in messages) == (1, True)
    options = "--keep-going", "--both", "--json", "--fail-under", "0.5"
    status, out, messages = run("verify", "--input", "rag.jsonl", *options)
    good, wrong, refused, empty = map(json.loads, out.splitlines())
    assert (status, "3 of 4 rows fell" in messages) == (3, True)
    assert (good["sts_support"], good["sts_reverse_unsupported"]) == (1, GUITAR[0])
    assert (wrong["sts_contradicted"], wrong["sts_claims"][0]["label"]) == (FEES[0], "contradicted")
    assert refused["sts_error"] and refused["sts_support"] is empty["sts_support"] is None


def test_dedup_compares_several_columns_only_as_a_record(run, tmp_path):
    rows = [("brand", "title"), ("Bosch", "Cordless drill"), ("Bosch", "Steam iron")]
    (tmp_path / "shop.csv").write_text(to_csv(rows))
    assert "--record-columns brand,title" in run("dedup", "shop.csv", "--columns", "brand,title")[2]
    (tmp_path / "shop.csv").write_text(to_csv([*rows, rows[1]]))
    status, _, err = run("dedup", "shop.csv", "--columns", "brand,title")
    assert status == 1
    assert "--record-columns brand,title" in err
    out = run("dedup", "shop.csv", "--record-columns", "brand,title", "--json")[1]
    assert json.loads(out)["groups"] == [[1, 3]]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("link", "faq.csv", "pairs.csv", "--columns", "text"), "(--right-columns)"),
        (("score", "faq.csv", "pairs.csv"), "faq.csv is taken for a text"),
        (("explain", "faq.csv", "pairs.csv"), "faq.csv is taken for a text"),
        (("evaluate", "truths.csv"), "--scale 0 1"),
    ],
)
def test_a_slip_gets_advice(run, tmp_path, arguments, advice):
    (tmp_path / "truths.csv").write_text(to_csv([("a", "b", "label"), (*GUITAR, "True")]))
    assert advice in run(*arguments)[2]
