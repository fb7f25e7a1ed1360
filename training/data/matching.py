"""The matching tasks: customer questions, and the records of two sources."""

import json
import re
from pathlib import Path
from typing import NamedTuple

RECORD_SETS = ("Walmart-Amazon", "Amazon-Google", "DBLP-ACM")

_COLUMN = re.compile(r"COL \S+ VAL")


class Task(NamedTuple):
    texts: list[str]
    queries: list[str]
    right: list[set[int]]
    """For each query, the positions of the texts that are a right match."""
    strangers: list[str]
    """Queries that have no right match."""


def questions(data: Path, split: str) -> Task:
    """Every tenth training request of CLINC. A match is right if it has the query's intent."""
    parts = json.loads((data / "clinc/data_full.json").read_bytes())
    name = "val" if split == "valid" else split
    stored = parts["train"][::10]
    places: dict[str, set[int]] = {}
    for position, (_, intent) in enumerate(stored):
        places.setdefault(intent, set()).add(position)
    return Task(
        [text for text, _ in stored],
        [text for text, _ in parts[name]],
        [places[intent] for _, intent in parts[name]],
        [text for text, _ in parts[f"oos_{name}"]],
    )


def records(data: Path, name: str, split: str, *, title_only: bool) -> Task:
    """Every distinct right record, and as queries the left records that have a partner."""

    def text(record: str) -> str:
        cells = [cell.strip() for cell in _COLUMN.split(record)[1:]]
        return cells[0] if title_only else " ".join(filter(None, cells))

    places: dict[str, int] = {}
    partners: dict[str, set[int]] = {}
    for line in (data / "records" / name / f"{split}.txt").read_text("utf-8").splitlines():
        left, right, label = line.split("\t")
        position = places.setdefault(right, len(places))
        partners.setdefault(left, set()).update([position] if label == "1" else [])
    matched = {left: right for left, right in partners.items() if right}
    # A left record without a labelled partner may still have one, so none serves as a stranger.
    return Task(list(map(text, places)), list(map(text, matched)), list(matched.values()), [])
