"""The release's real ``core`` as a user saved it, and what it makes of some hundred pairs."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from release_1.pairs import BEES, LIBRARY, RETOLD
from release_1.pairs import PAIRS as FIRST_PAIRS

import spacy_sts

FOLDER = Path(__file__).parent
COMMIT = "fd1034e"
_PLACES = ("learned", "models/core", "models/lite")


def _several_sentences():
    for i, (told, retold) in enumerate(zip(LIBRARY, RETOLD, strict=True)):
        bee, before = BEES[i % len(BEES)], LIBRARY[i - 1]
        yield f"sentence/{i}", (told, retold)
        yield f"beside/{i}", (f"{told} {bee}", f"{retold} {bee}")
        yield f"turned/{i}", (f"{before} {told}", f"{retold} {RETOLD[i - 1]}")
        yield f"added/{i}", (told, f"{retold} {bee}")
        yield f"among/{i}", (" ".join(LIBRARY), " ".join(LIBRARY).replace(told, retold))


def _long_sentences():
    """Past the judge's window, and past the shared words that it reads around a change."""
    told, retold = (" and ".join(each[:-1] for each in text) for text in (LIBRARY, RETOLD))
    for words in (30, 50, 70, 130):
        ours, theirs = (" ".join(text.split()[:words]) for text in (told, retold))
        yield f"run-on/{words}", (ours, theirs)
        yield f"run-on/{words}/start", (ours, ours.replace("library", "museum"))
        yield f"run-on/{words}/middle", (ours, ours.replace("rotted", "spared"))
    codes = [f"QZ{n}-XK{7 * n}" for n in range(30)]
    yield "codes", (f"We stock {', '.join(codes)}.", f"In stock are {' and '.join(codes)}.")


def _spellings():
    yield "capitals", ("PLEASE CLOSE THE GATE BEHIND YOU", "Shut the gate after you, please.")
    yield "one-in-capitals", ("The GATE is shut for the night.", "The gate is closed at night.")
    yield "value", ("The heater draws 2 kW.", "The heater uses 2000 watts.")
    yield "emoji", ("Build passed ✅", "Build passed ❌")
    yield "skin-tone", ("Nice work 👍🏾", "Good work 👍")
    yield "quotes", ("She said “don’t wait”.", 'She told us "don\'t wait".')
    yield "ligature", ("The ﬁlter is eﬀective.", "The filter works.")
    yield "reply", ("Is the shop open? Yes.", "Is the store open? No.")


PAIRS = FIRST_PAIRS | dict([*_several_sentences(), *_long_sentences(), *_spellings()])


def _from_git(file):
    for place in _PLACES:
        command = ["git", "show", f"{COMMIT}:spacy_sts/data/{place}/{file}"]
        shown = subprocess.run(command, cwd=FOLDER, capture_output=True)
        if not shown.returncode:
            return shown.stdout
    return pytest.skip(f"needs a clone that has the commit {COMMIT}")


def saved_core(destination):
    """Its ``meta.json`` is kept here, and its weights are read from the repository's history."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    shutil.copytree(FOLDER / "core", destination)
    for file in json.loads((destination / "meta.json").read_bytes())["files"]:
        (destination / file).write_bytes(_from_git(file))
    return destination


def judge_rows(nlp):
    """A row a pair: the judge's features, and then the score."""
    names = nlp.get_pipe("sts").sts_model.features[-9:]
    scores = spacy_sts.score_pairs(nlp, PAIRS.values())
    texts = list(dict.fromkeys(text for pair in PAIRS.values() for text in pair))
    docs = dict(zip(texts, nlp.pipe(texts), strict=True))
    found = (docs[a]._.sts_features(docs[b]) for a, b in PAIRS.values())
    return np.column_stack([[[row[name] for name in names] for row in found], scores])
