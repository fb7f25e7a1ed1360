"""Build a shipped model, and measure it on STS-B dev."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path

import spacy_sts
from spacy_sts.api.loading import open_pipeline
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.model.ensemble import Ensemble
from spacy_sts.model.model import SHARED_FOLDERS, SHIPPED_MODELS, Model, content_of
from spacy_sts.support.storage import META
from training.build.blending import blended
from training.data import splits
from training.data.generated import generated_rows, written_rows
from training.data.translated import question_rows, translated_rows
from training.options import SHIPPED, parse_options

GENERATED = 2000
# Longer near copies lowered the dev correlation without helping to notice conflicts.
LONGEST_GENERATED = 8
# The features of each model that has the judge, and the model whose regressor it blends with it.
JUDGED = {"core": ("core", "lite"), "base": ("base+judge", "base")}


def english_rows(data: Path, work: Path) -> list[splits.Row]:
    short = [row for row in generated_rows(data, work) if len(row[0].split()) <= LONGEST_GENERATED]
    return splits.training_rows(data) + short[:GENERATED] + written_rows(data) * 2


def multilingual_rows(data: Path, work: Path) -> list[splits.Row]:
    english = splits.training_rows(data)
    within, across = translated_rows(data, "train", english)
    questions = question_rows(data, "train", work)
    return english[:5000:2] + english[5000::3] + within + across[::2] + questions


def _trained(name: str, data: Path, work: Path) -> Model:
    english = name != "multilingual"
    rows = english_rows(data, work) if english else multilingual_rows(data, work)
    if not english:
        # Two English pairs can have one translation.
        rows = splits.without(rows, splits.translated_test_rows(data) + splits.test_rows(data))
    splits.require_no_leak(data, rows)
    nlp, features = open_pipeline(None, english=english), name if english else f"{name}+distinct"
    return spacy_sts.train(nlp, rows, features=features, progress=True)


def _with_judge(features: str, content: Mapping[str, bytes], data: Path) -> Model:
    meta = json.loads(content[META])
    stored = Ensemble.restore(meta["regressor"], content)
    return blended(
        FeatureExtractor.create(features), stored.inner or stored, data, meta["training"]
    )


def _shipped_files(name: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in (SHIPPED / "models" / name).iterdir()}


def build(name: str, data: Path, work: Path, *, keep_regressor: bool) -> Model:
    if name not in JUDGED:
        return _trained(name, data, work)
    features, source = JUDGED[name]
    if keep_regressor or source != name:
        return _with_judge(features, _shipped_files(source), data)
    return _with_judge(features, content_of(_trained(name, data, work)), data)


def main() -> None:
    flags = {"--keep-regressor": "blend base's shipped regressor with a new judge, and train none"}
    options = parse_options(__doc__, flags=flags, choices={"model": list(SHIPPED_MODELS)})
    model = build(options.model, options.data, options.work, keep_regressor=options.keep_regressor)
    folder = SHIPPED / "models" / options.model
    shutil.rmtree(folder, ignore_errors=True)
    model.to_disk(folder)
    for shared in (path for own in SHARED_FOLDERS if own != folder for path in own.iterdir()):
        if content_of(model).get(shared.name) == shared.read_bytes():
            (folder / shared.name).unlink()
    dev = spacy_sts.evaluate(spacy_sts.load(options.model), splits.dev_rows(options.data))
    print(f"{options.model}: dev Pearson {dev.pearson:.4f}, error {dev.mae:.3f}")


if __name__ == "__main__":
    main()
