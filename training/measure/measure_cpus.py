"""How far scores and labels move on an older CPU, which QEMU's ``qemu-x86_64`` emulates."""

import json
import subprocess
import sys

import numpy as np

from training.data import splits
from training.markdown import markdown_table
from training.options import parse_options

_EMULATOR = "qemu-x86_64", "-cpu", "Nehalem"
_PAIRS = 200
_JUDGING = """
import json, sys
sys.modules["torch"] = None
import spacy_sts
verdicts = spacy_sts.judge_pairs(spacy_sts.load(), json.load(sys.stdin))
print(json.dumps([[each.score, each.same, each.label] for each in verdicts]))
"""


def main() -> None:
    rows = splits.dev_rows(parse_options(__doc__).data)
    pairs = json.dumps([row[:2] for row in rows[:: len(rows) // _PAIRS][:_PAIRS]])
    here, there = (
        json.loads(
            subprocess.check_output([*on, sys.executable, "-c", _JUDGING], input=pairs.encode())
        )
        for on in ((), _EMULATOR)
    )
    moves = abs(np.array([row[:2] for row in here]) - [row[:2] for row in there])
    lines = [
        [name, f"{own.mean():.4f}", f"{own.max():.3f}"]
        for name, own in zip(("score", "same"), moves.T, strict=True)
    ]
    changed = sum(ours[2] != theirs[2] for ours, theirs in zip(here, there, strict=True))
    print(markdown_table(["Move of", "Mean", "Largest"], lines))
    print(f"\n{changed} of {len(here)} labels change.")


if __name__ == "__main__":
    main()
