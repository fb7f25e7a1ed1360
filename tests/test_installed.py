"""What an install must give, with no other download."""

import subprocess
import sys
import sysconfig
from importlib.metadata import entry_points
from pathlib import Path

from samples import PAIRS, labelled_pairs

import spacy_sts
from spacy_sts.index.neighbours import MOST_EXACT


def test_the_command_scores_a_pair():
    command = [Path(sysconfig.get_path("scripts"), "spacy-sts"), "score", *PAIRS[1]]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert float(done.stdout) > 3.5
    assert done.stderr == ""


def test_the_factories_are_entry_points():
    names = {entry.name for entry in entry_points(group="spacy_factories")}
    assert names >= {"sts", "sts_features", "sts_phrases"}


def test_explaining_searching_and_training_have_their_files(lite):
    assert "vessel" in lite(PAIRS[0][0])._.sts_explain(PAIRS[0][1]).to_html()
    [match] = spacy_sts.Index(lite, [b for _, b in PAIRS]).search(PAIRS[1][0], top_k=1)
    assert match.id == 1
    assert spacy_sts.train(lite, labelled_pairs()).validation.pearson > 0.8


def test_a_large_index_is_searched_by_a_process_that_has_scored_nothing():
    """USearch is then imported before ONNX Runtime, and their C++ runtimes must not conflict."""
    program = f"""
import spacy_sts
texts = [f"Item {{n}}" for n in range({MOST_EXACT})] + ["A man plays the guitar."]
[match] = spacy_sts.Index(spacy_sts.load(), texts).search("Someone plays a guitar.", top_k=1)
print(match.id)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"{MOST_EXACT}\n")


def test_the_main_commands_need_no_network(tmp_path):
    (tmp_path / "left.csv").write_text("text\nSony WH-1000XM4 headphones\n")
    (tmp_path / "right.csv").write_text("text\nSteel kettle\nHeadphones Sony WH1000XM4\n")
    (tmp_path / "old.txt").write_text("How do I reset my PIN?\nhow can i reset my pin\n")
    (tmp_path / "new.txt").write_text("How do I reset my PIN?\nPay within 14 days.\n")
    program = """
import sys
def offline(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit("The network was used.")
sys.addaudithook(offline)
from spacy_sts.cli import main
for command in ("score", "explain", "verify"):
    assert main([command, "The fee is 15 euros.", "The fee is 25 euros."]) == 0
assert main(["link", "left.csv", "right.csv"]) == 0
assert main(["dedup", "old.txt"]) == 0
assert main(["diff", "old.txt", "new.txt", "--fail-on-change"]) == 3
"""
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    for printed in (
        "Verdict: contradicts",
        "contradicted",
        "Headphones Sony WH1000XM4",
        "removed,1",
        "14 days",
    ):
        assert printed in done.stdout
