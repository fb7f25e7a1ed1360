"""The release's models as a user saved them, and what they give for the recorded pairs."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
from release_1.pairs import PAIRS

import spacy_sts

FOLDER = Path(__file__).parent
MODELS = ("lite", "base", "multilingual")


def saved_model(name, destination):
    """Its ``meta.json`` is kept here. The weights are found in the package by their checksums."""
    shutil.copytree(FOLDER / name, destination)
    data = Path(spacy_sts.__file__).parent / "data"
    for file, checksum in json.loads((destination / "meta.json").read_bytes())["files"].items():
        if not (destination / file).exists():
            same = (p for p in data.rglob(file) if _checksum(p) == checksum)
            source = next(same, None)
            assert source, f"The package no longer holds the release's {file} of {name}."
            shutil.copy(source, destination / file)
    return destination


def _checksum(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def features_and_scores(nlp):
    """A row a pair: the model's features in its order, and then the score."""
    texts = list(dict.fromkeys(text for pair in PAIRS.values() for text in pair))
    docs = dict(zip(texts, nlp.pipe(texts), strict=True))
    pairs = [(docs[a], docs[b]) for a, b in PAIRS.values()]
    names = nlp.get_pipe("sts").sts_model.features
    rows = [[found[name] for name in names] for found in (a._.sts_features(b) for a, b in pairs)]
    return np.column_stack([rows, spacy_sts.score_pairs(nlp, pairs)])
