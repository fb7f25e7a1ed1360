"""The texts from which the judge's pairs are made, free of every held-out one."""

import json
import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from training.data import corpus, splits

PAWS_ASIDE = 1000


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def json_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def clinc(data: Path, *names: str) -> list[list[str]]:
    """The text and the intent of each request of these splits."""
    sets = json.loads((data / "clinc/data_full.json").read_bytes())
    return [row for name in names for row in sets[name]]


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


@cache
def held_out(data: Path) -> frozenset[str]:
    """The keys of the sentences that no made pair may hold."""
    texts = [text for row in paws(data, "test") + paws_dev(data)[1] for text in row[:2]]
    texts += [text for text, _ in clinc(data, "test", "oos_test", "val", "oos_val")]
    for split in ("dev", "test"):
        texts += [row[f"sentence{n}"] for row in counterfactual(data, split) for n in (1, 2)]
        texts += [row["claim"] for row in json_lines(data / f"wice/claims-{split}.jsonl")]
    for path in [data / "edits.tsv", *Path(__file__).parent.parent.glob("measure/fresh_*.tsv")]:
        rows = splits.probes(path) if path.exists() else []
        texts += [row.get(name, "") for row in rows for name in ("text", "paraphrase", "foil")]
        texts += [row.get(name, "") for row in rows for name in ("a", "b")]
    return frozenset({*map(splits.text_key, texts), *splits.held_out_texts(data)} - {""})


def _usable(data: Path, texts: Iterable[str], longest: int) -> list[str]:
    distinct = {splits.text_key(text): " ".join(text.split()) for text in texts}
    banned = held_out(data)
    kept = [t for key, t in distinct.items() if key not in banned and 3 < t.count(" ") < longest]
    Random(0).shuffle(kept)
    return kept


@cache
def sources(data: Path) -> dict[str, list[str]]:
    """Short texts of several sorts, shuffled."""
    pages = json_lines(data / "wice/unsupported-tokens-train.jsonl")
    web = [text for page in pages for text in page["evidence"]]
    found = {
        "requests": [text for text, _ in clinc(data, "train", "oos_train")],
        "titles": lines(data / "stackoverflow/title_StackOverflow.txt"),
        "questions": [qa["question"] for each in xquad_paragraphs(data) for qa in each["qas"]],
        "web": [text for text in web if re.fullmatch(r"[A-Z][\w ,'’$%-]+[.?]", text)],
        "sentences": corpus.pair_sentences(data),
        "examples": corpus.wordnet_examples(data),
    }
    longest = {"web": 20, "sentences": 20}
    return {name: _usable(data, texts, longest.get(name, 13)) for name, texts in found.items()}
