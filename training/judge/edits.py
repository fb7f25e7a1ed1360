"""Claims that are a sentence of Wikipedia, edited a little by people (Bowman et al. 2020)."""

import csv
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from spacy_sts.judge.learning.examples import ENTAILS, Example
from training.data import splits
from training.judge.pairs import LABELS

# With fewer of its words from the premise, those that differ do not show where a claim is wrong.
_NEAR_COPY = 0.7


def _changed_words(premise: str, claim: str) -> tuple[int, ...] | None:
    a, b = (list(map(splits.text_key, text.split())) for text in (premise, claim))
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
    kept = {start + i for _, start, size in blocks for i in range(size)}
    changed = tuple(i for i in range(len(b)) if i not in kept)
    return changed if changed and len(kept) >= _NEAR_COPY * len(b) else None


def wiki_nli(data: Path, name: str) -> Iterator[Example]:
    with (data / "wiki-nli" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for row in rows:
        if (label := LABELS.get(row["gold_label"])) is None:
            continue
        a, b = (row[f"sentence{n}"].strip('"').replace('""', '"') for n in (1, 2))
        wrong = () if label is ENTAILS else _changed_words(a, b)
        yield Example("wiki", a, b, forth=label, source=a, wrong=wrong, idle=0)
