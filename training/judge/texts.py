"""Readers of the public sets that the judge learns from, and the sentences that it may not see."""

import json
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from training.data import splits

PAWS_ASIDE = 1000
TEST_TITLES = 6000
"""The first so many Stack Overflow titles test duplicates."""


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def is_aside(text: str, one_in: int) -> bool:
    return zlib.crc32(splits.text_key(text).encode()) % one_in == 0


def clinc(data: Path, *names: str) -> list[list[str]]:
    """The text and the intent of each request of these splits."""
    sets = json.loads((data / "clinc/data_full.json").read_bytes())
    return [row for name in names for row in sets[name]]


def titles(data: Path) -> list[str]:
    return lines(data / "stackoverflow/title_StackOverflow.txt")


def paws(data: Path, split: str) -> list[splits.Row]:
    rows = splits.probes(data / f"paws/{split}.tsv")
    return [(row["sentence1"], row["sentence2"], float(row["label"])) for row in rows]


def paws_dev(data: Path) -> tuple[list[splits.Row], list[splits.Row]]:
    """The rows to train on and those kept aside, which share no sentence."""
    rows = paws(data, "dev")
    aside = sorted(rows, key=lambda row: zlib.crc32(splits.text_key(row[0]).encode()))[:PAWS_ASIDE]
    banned = {splits.text_key(text) for row in aside + paws(data, "test") for text in row[:2]}
    return [row for row in rows if banned.isdisjoint(splits.pair_key(row))], aside


def counterfactual(data: Path, split: str) -> list[dict[str, str]]:
    return splits.probes(data / f"counterfactual-nli/{split}.tsv")


def xquad_paragraphs(data: Path) -> list[dict[str, Any]]:
    articles = json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    return [paragraph for article in articles for paragraph in article["paragraphs"]]


def _model_written_tests(data: Path) -> Iterator[str]:
    """They have no public source, so a fetched folder lacks some."""
    for path in [data / "edits.tsv", *Path(__file__).parent.parent.glob("measure/fresh_*.tsv")]:
        for row in splits.probes(path) if path.exists() else []:
            yield from (row.get(name, "") for name in ("text", "paraphrase", "foil", "a", "b"))
    for case in json_lines(data / "cases.jsonl") if (data / "cases.jsonl").exists() else []:
        yield from (case["a"], *([case["b"]] if isinstance(case["b"], str) else case["b"]))


@cache
def held_out(data: Path) -> frozenset[str]:
    """The keys of the sentences that no row but a human-scored one may hold."""
    texts = [text for row in paws(data, "test") + paws_dev(data)[1] for text in row[:2]]
    texts += [text for text, _ in clinc(data, "test", "oos_test", "val", "oos_val")]
    texts += [*titles(data)[:TEST_TITLES], *_model_written_tests(data)]
    for split in ("dev", "test"):
        texts += [row[f"sentence{n}"] for row in counterfactual(data, split) for n in (1, 2)]
        texts += [row["claim"] for row in json_lines(data / f"wice/claims-{split}.jsonl")]
        texts += [text for row in splits.quora(data, split) for text in row[:2]]
    return frozenset({*map(splits.text_key, texts), *splits.held_out_texts(data)} - {""})
