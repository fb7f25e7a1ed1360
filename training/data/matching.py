"""The matching tasks: customer questions, products, names and people."""

import csv
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import map_reduce

PRODUCT_SETS = ("Walmart-Amazon", "Amazon-Google")
RECORD_SETS = (*PRODUCT_SETS, "DBLP-ACM")

_COLUMN = re.compile(r"COL (\S+) VAL")


class Task(NamedTuple):
    texts: list[Any]
    """Strings or records, as are the queries."""
    queries: list[Any]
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


def joined(item: str | dict[str, str]) -> str:
    return item if isinstance(item, str) else " ".join(filter(None, item.values()))


def records(data: Path, name: str, *splits: str, title_only: bool) -> Task:
    """Every distinct right record, and as queries the left records that have a partner."""

    def item(record: str) -> str | dict[str, str]:
        parts = [part.strip() for part in _COLUMN.split(record)[1:]]
        return parts[1] if title_only else dict(zip(parts[::2], parts[1::2], strict=True))

    places: dict[str, int] = {}
    partners: dict[str, set[int]] = {}
    paths = [data / "records" / name / f"{split}.txt" for split in splits]
    for line in (line for path in paths for line in path.read_text("utf-8").splitlines()):
        left, right, label = line.split("\t")
        position = places.setdefault(right, len(places))
        partners.setdefault(left, set()).update([position] if label == "1" else [])
    matched = {left: right for left, right in partners.items() if right}
    # A left record without a labelled partner may still have one, so none serves as a stranger.
    return Task(list(map(item, places)), list(map(item, matched)), list(matched.values()), [])


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, skipinitialspace=True))


def names(data: Path, split: str) -> dict[str, Task]:
    """For each table, its distinct titles, and as queries other names for some of them."""
    tasks = {}
    for folder in sorted((data / "names" / split).iterdir()):
        stored, truth = _rows(folder / "left.csv"), _rows(folder / "gt.csv")
        places = {row["id"]: position for position, row in enumerate(stored)}
        queries, right = [row["title_r"] for row in truth], [{places[r["id_l"]]} for r in truth]
        tasks[folder.name] = Task([row["title"] for row in stored], queries, right, [])
    return tasks


def people(data: Path, name: str) -> tuple[list[dict[str, str]], list[str]]:
    """A file of Febrl's records, and whose each is."""
    rows = _rows(data / "febrl" / f"{name}.csv")
    return rows, [row.pop("rec_id").split("-")[1] for row in rows]


def by_owner(texts: list[Any], owners: list[str], queries: list[Any], askers: list[str]) -> Task:
    places = map_reduce(range(len(texts)), owners.__getitem__)
    return Task(texts, queries, [set(places.get(asker, ())) for asker in askers], [])


def only(task: Task, kept: list[int]) -> Task:
    """With these of its texts alone."""
    places = {old: new for new, old in enumerate(kept)}
    right = [{places[old] for old in own if old in places} for own in task.right]
    return task._replace(texts=[task.texts[old] for old in kept], right=right)


def with_absent_partners(task: Task, first: int = 1) -> Task:
    """Every second query's partners are taken out of the table."""
    absent = set().union(*task.right[first::2])
    return only(task, [i for i in range(len(task.texts)) if i not in absent])
