"""What an install must give, with no other download."""

import subprocess
import sysconfig
from importlib.metadata import entry_points
from pathlib import Path

from samples import PAIRS, labelled_pairs

import spacy_sts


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
