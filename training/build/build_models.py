"""Train a shipped model through spacy_sts.train, and measure it on STS-B dev."""

import shutil
from pathlib import Path

import spacy_sts
from spacy_sts.api.loading import open_pipeline
from spacy_sts.features.extractor import LEARNED
from spacy_sts.model.model import SHIPPED_MODELS
from training.data import splits
from training.data.generated import generated_rows, written_rows
from training.data.translated import translated_rows
from training.options import SHIPPED, parse_options

GENERATED = 2000
# Longer near copies lowered the dev correlation without helping to notice conflicts.
LONGEST_GENERATED = 8


def english_rows(data: Path, work: Path) -> list[splits.Row]:
    short = [row for row in generated_rows(data, work) if len(row[0].split()) <= LONGEST_GENERATED]
    return splits.training_rows(data) + short[:GENERATED] + written_rows(data) * 2


def multilingual_rows(data: Path) -> list[splits.Row]:
    english = splits.training_rows(data)
    within, across = translated_rows(data, "train", english)
    return english[:5000:2] + english[5000::3] + within + across[::2]


def main() -> None:
    options = parse_options(__doc__, choices={"model": list(SHIPPED_MODELS)})
    data, name, english = options.data, options.model, options.model != "multilingual"
    rows = english_rows(data, options.work) if english else multilingual_rows(data)
    if not english:
        # Two English pairs can have one translation.
        rows = splits.without(rows, splits.translated_test_rows(data) + splits.test_rows(data))
    splits.require_no_leak(data, rows)
    nlp = open_pipeline(None, english=english)
    model = spacy_sts.train(nlp, rows, features=name, progress=True)
    folder = SHIPPED / "models" / name
    shutil.rmtree(folder, ignore_errors=True)
    model.to_disk(folder)
    for shared in LEARNED.iterdir():
        (folder / shared.name).unlink(missing_ok=True)
    dev = spacy_sts.evaluate(spacy_sts.load(name), splits.dev_rows(data))
    print(f"{name}: {len(rows):,} pairs; dev Pearson {dev.pearson:.4f}, error {dev.mae:.3f}")


if __name__ == "__main__":
    main()
