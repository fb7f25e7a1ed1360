"""The manual's code runs, and its links and names are real."""

import ast
import inspect
import io
import re
import shlex
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.cli import main

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.M | re.S)


def misprints(code):
    """Runs the code, and gives each ``print`` that says nothing, or not what its comment says.

    A comment goes with the last ``print`` before it. A loop's lines are joined by ", then ".
    """
    calls = sorted(
        node.lineno
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
    )
    printed = {line: io.StringIO() for line in calls}

    def record(*values, **options):
        print(*values, **options, file=printed[inspect.currentframe().f_back.f_lineno])

    exec(code, {"__name__": "__main__", "print": record})
    found = {line: ", then ".join(own.getvalue().splitlines()) for line, own in printed.items()}
    lines = code.splitlines()
    wrong = {lines[line - 1].strip(): "" for line in calls if not found[line].strip()}
    for number, text in enumerate(lines, 1):
        if stated := re.search(r"# [Pp]rints:? (.*)", text):
            own = found.get(max((line for line in calls if line <= number), default=None), "")
            if own != stated[1]:
                wrong[text.strip()] = own
    return wrong


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("for n in (1, 2):\n    print(n)  # prints 1, then 2", []),
        ("print(\n    [1]\n)  # prints [1]", []),
        ("for n in ():\n    print(n)", [""]),
        ("print(1)\nfor n in ():\n    print(n)  # prints 1", [""]),
        ("for n in (1, 2):\n    print(n)  # prints 1", ["1, then 2"]),
        ("print(\n    [2]\n)  # prints [1]", ["[2]"]),
        ("print(1)  # prints 2\nprint(2)  # prints 1", ["1", "2"]),
        ("n = 1  # prints 1", [""]),
    ],
)
def test_a_missing_or_different_output_is_noticed(code, found):
    assert list(misprints(code).values()) == found


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_blocks_print_what_they_say(page, tmp_path, monkeypatch):
    code = "\n".join(blocks(page, "python"))
    if "en_core_web_sm" in code:
        pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    assert misprints(code) == {}


def test_the_readme_shows_real_output(capsys):
    [session] = blocks("README.md", "console")
    for example in session.split("$ spacy-sts ")[1:]:
        command, output = example.split("\n", 1)
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr().out.strip() == output.strip()


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []


def test_the_interface_page_has_every_public_name():
    text = PAGES["interface.md"].read_text("utf-8")
    assert [name for name in spacy_sts.__all__ if not re.search(rf"`{name}\b", text)] == []
