"""Saves, with the release, models on encoders whose configuration it did not follow."""

import json
import shutil
import tempfile
from pathlib import Path

import spacy
import tiny_encoders as tiny
from samples import PAIRS, labelled_pairs

import spacy_sts

FOLDER = Path(__file__).with_name("encoders")
SCORED = [*PAIRS, ("abc " * 90 + "def", "abc " * 90 + "xyz")]


def main():
    scores = {}
    for name, write in {"onnx": tiny.write_onnx, "torch": tiny.write_bert}.items():
        with tempfile.TemporaryDirectory() as scratch:
            encoder = write(Path(scratch, name))
            if name == "torch":
                shutil.rmtree(encoder / "onnx")
            tiny.configure(encoder, tiny.prompt("query: ") | tiny.pooling(pooling_mode="lasttoken"))
            options = {"encoder": encoder, "regressor": "linear"}
            model = spacy_sts.train(spacy.blank("xx"), labelled_pairs(), **options)
        model.to_disk(FOLDER / name)
        scores[name] = observe(spacy_sts.load(model))
    (FOLDER / "expected.json").write_text(json.dumps(scores) + "\n")


def observe(nlp):
    cosines = [nlp(a)._.sts_features(b)["encoder"] for a, b in SCORED]
    return [*cosines, *spacy_sts.score_pairs(nlp, SCORED).tolist()]


if __name__ == "__main__":
    main()
