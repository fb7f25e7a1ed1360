"""Small model-labelled samples, and a way to run a script in a new process."""

import json
import os
import subprocess
import sys
from itertools import product
from pathlib import Path

import spacy_sts

PAIRS = [
    ("A red boat hit the pier.", "The dock was struck by a crimson vessel."),
    ("A man is playing a guitar.", "A person plays the guitar."),
    ("How do I lock my card?", "How do I unlock my card?"),
    ("Shares in New York fell 3% on Monday.", "The cat sleeps on a warm blanket."),
    ("She didn't sign the lease. Her brother did.", "Her brother signed the lease."),
    ("Thanks!", "Thank you very much for the quick and friendly help with my order."),
]


def labelled_pairs():
    """Sentences of three parts, scored by how many parts they share."""
    subjects = ["The farmer", "A young nurse", "My neighbour"]
    verbs = ["painted", "sold", "repaired"]
    things = ["the old bicycle.", "a wooden table.", "two boats."]
    sentences = list(product(subjects, verbs, things))
    return [
        (" ".join(a), " ".join(b), 0.5 + 1.5 * sum(x == y for x, y in zip(a, b, strict=True)))
        for i, a in enumerate(sentences)
        for b in sentences[i + 1 :: 5]
    ]


def extension_scores(docs):
    docs = list(docs)
    return [a._.similarity_sts(b) for a, b in zip(docs[::2], docs[1::2], strict=True)]


def texts_of(pairs=PAIRS):
    return [text for pair in pairs for text in pair[:2]]


def run_script(folder, code, *arguments, env=None):
    """Run code as a user's script, and return the JSON that it prints last."""
    script = Path(folder) / "script.py"
    script.write_text(f"import json, sys\n{code}", encoding="utf-8")
    paths = [Path(__file__).parent, Path(spacy_sts.__file__).parents[1], os.environ["PYTHONPATH"]]
    done = subprocess.run(
        [sys.executable, script, *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=240,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))} | (env or {}),
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])
