import html
import json
import re
import shutil
from dataclasses import replace

import pytest

from spacy_sts import explain_pairs
from training.build.readme_picture import measure_page

MARKUP = '<img src="x"> &amp; </div><script>document.title = 1</script> {{ 7 * 7 }}\n\n' + "x" * 90
ARABIC = "اشترى الرجل 3 سيارات جديدة."


@pytest.fixture(scope="module")
def sales(lite):
    return lite("Sales rose by 15% in the north.")._.sts_explain("Sales rose by 25%.")


def visible_text(page):
    without_styles = re.sub(r"<style>.*?</style>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", without_styles)).split())


def test_the_page_says_everything_in_words(sales):
    text = visible_text(sales.to_html())
    assert f"{sales.score:.2f} of 5" in text
    assert "Number conflict 15% against 25%" in text
    assert "Sales = equivalent Sales" in text
    assert "Only in A in the north" in text


def test_the_notebook_gets_the_same_card_without_a_page_around_it(sales):
    fragment = sales._repr_html_()
    assert "<html" not in fragment and "body" not in fragment
    assert visible_text(fragment) in visible_text(sales.to_html())


def test_the_terminal_shows_conflicts_pairs_and_what_is_missing(sales):
    lines = [" ".join(line.split()) for line in str(sales).splitlines()]
    assert lines[0].startswith(f"{sales.score:.2f} of 5: ")
    assert {"number 15% vs 25%", "Sales equivalent Sales 1.00", "in the north"} <= set(lines)


def test_the_terminal_shows_control_characters_and_does_not_obey_them(lite):
    shown = str(lite("A dog\x1bc barks.")._.sts_explain("A cat sleeps."))
    assert "\x1b" not in shown and r"\x1b" in shown


def test_checks_that_did_not_run_are_not_reported_as_passed(sales):
    unchecked = replace(sales, conflicts=[], unchecked=["role"])
    for shown in (str(unchecked), unchecked.to_html()):
        assert "Not checked for conflicts of: role" in shown and "No conflict" not in shown


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_chromium_shows_the_texts_as_written_in_a_narrow_window(lite, tmp_path):
    [explanation] = explain_pairs(lite, [(MARKUP, ARABIC)])
    expression = """JSON.stringify({
        texts: [...page.querySelectorAll('.sts-text')].map(text => text.textContent),
        directions: [...page.querySelectorAll('.sts-text')].map(t => getComputedStyle(t).direction),
        foreign: page.querySelectorAll('script, img, link').length,
        width: page.documentElement.scrollWidth,
    })"""
    seen = json.loads(html.unescape(measure_page(explanation.to_html(), 320, expression, tmp_path)))
    assert seen == {
        "texts": [MARKUP, ARABIC],
        "directions": ["ltr", "rtl"],
        "foreign": 0,
        "width": 320,
    }
