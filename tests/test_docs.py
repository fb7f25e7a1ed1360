"""The manual's code runs, and its links and names are real."""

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


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_blocks_run(page, tmp_path, monkeypatch, capsys):
    code = "\n".join(blocks(page, "python"))
    if "en_core_web_sm" in code:
        pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page, "exec"), {"__name__": "__main__"})
    printed = capsys.readouterr().out
    for stated in re.findall(r"^ *print\(.*\)  # prints (.*)$", code, re.M):
        assert stated in printed.splitlines()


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
