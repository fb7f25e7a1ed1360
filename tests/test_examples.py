import runpy
from pathlib import Path

import pytest

EXAMPLES = sorted((Path(__file__).parents[1] / "examples").glob("*.py"))
EXPECTED = {
    "add_to_pipeline": ["Score: ", "boat"],
    "check_answer": ["supported: You can", "contradicted: Return", "unsupported: Refunds"],
    "compare_versions": ["number: 45 days vs 30 days", "+ 3. A receipt", "renumbered 3 as 4"],
    "deduplicate": ["Keep T-1, and close T-4.", "Keep T-2, and close T-5."],
    "grade_answers": ["2 of 2 points: At sea", "1 of 2", "number: 90", "0 of 2 points: I do"],
    "link_tables": ["A1 costs 29.00", "A2 costs 39.00", "A3 costs 9.50", "A4 is not on the list."],
    "semantic_cache": [
        "u1 Is the store open today? cached: the answer to 'Is the shop open today?'",
        "u1 Is the shop open tomorrow? new",
        "u2 Is the shop open today? new",
    ],
    "match_faq": ["choose Unlock.", "No answer fits."],
    "teach_verdicts": ["Before: ", "After: same"],
    "train_own_model": ["Mean error on held-out pairs: ", "Score: "],
}


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda script: script.stem)
def test_example(script, tmp_path, monkeypatch, capsys):
    if script.stem == "add_to_pipeline":
        pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(script), run_name="__main__")
    printed = capsys.readouterr().out
    for expected in EXPECTED[script.stem]:
        assert expected in printed
