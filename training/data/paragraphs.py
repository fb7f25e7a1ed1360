"""Paragraphs for choosing the paragraph score, with scores that follow from how they are made."""

import json
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

from training.data import splits

# On the STS scale, 0 is another topic, 1 the same topic, and 2 some shared details.
_SAME_ARTICLE, _SAME_PARAGRAPH = 1.5, 2.5
_FEWEST_WORDS, _MOST_WORDS = 45, 130


def _closed(sentence: str) -> str:
    return sentence if sentence[-1] in '.?!"' else f"{sentence}."


def assembled(data: Path, count: int) -> list[splits.Row]:
    """Several dev pairs of like score, joined in two orders. The score is their mean."""
    rng, found = Random(0), list[splits.Row]()
    rows = sorted(splits.dev_rows(data), key=lambda row: row[2] or 0)
    for _ in range(count):
        middle = rng.randrange(len(rows) + 150)
        chosen = rng.sample(rows[max(middle - 200, 0) : middle + 30], 5)
        a = " ".join(_closed(row[0].strip()) for row in chosen)
        b = " ".join(_closed(row[1].strip()) for row in rng.sample(chosen, len(chosen)))
        found.append((a, b, fmean(row[2] or 0 for row in chosen)))
    return found


def encyclopedic(data: Path, count: int) -> list[splits.Row]:
    """XQuAD's paragraphs: of two articles, of one article, and the halves of one paragraph."""
    rng, articles = Random(0), json.loads((data / "xquad/xquad.en.json").read_bytes())["data"]
    texts = [(i, each["context"]) for i, own in enumerate(articles) for each in own["paragraphs"]]
    fitting = [(i, text) for i, text in texts if _FEWEST_WORDS < len(text.split()) < _MOST_WORDS]
    pairs = rng.sample(list(combinations(fitting, 2)), len(fitting) * (len(fitting) - 1) // 2)
    rows: list[splits.Row] = [(a, b, 0.0) for (i, a), (j, b) in pairs if i != j]
    del rows[count // 2 :]
    related = [(a, b, _SAME_ARTICLE) for (i, a), (j, b) in pairs if i == j]
    rows += related[: count // 3]
    long = [text for _, text in texts if _MOST_WORDS <= len(text.split()) < 2 * _MOST_WORDS]
    for text in long[: count - len(rows)]:
        if cut := text.find(". ", len(text) * 2 // 5) + 1:
            rows += [(text[:cut], text[cut + 1 :], _SAME_PARAGRAPH)]
    return rows
