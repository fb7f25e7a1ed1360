"""Pairs within one language and across two, from the machine-translated STS Benchmark."""

from pathlib import Path
from random import Random

from training.data import splits

LANGUAGES = ("de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "zh")


def translated_rows(
    data: Path, split: str, allowed: list[splits.Row]
) -> tuple[list[splits.Row], list[splits.Row]]:
    """Each allowed pair in a random language; and the same with one of its texts in English."""
    keys = {splits.pair_key(row) for row in allowed}
    tables = [splits.stsb_translated(data, language, split) for language in LANGUAGES]
    rng = Random(0)
    within: list[splits.Row] = []
    across: list[splits.Row] = []
    for number, english in enumerate(splits.stsb(data, split)):
        if splits.pair_key(english) in keys:
            keys.remove(splits.pair_key(english))
            a, b, gold = rng.choice(tables)[number]
            within.append((a, b, gold))
            across.append(rng.choice([(english[0], b, gold), (a, english[1], gold)]))
    return within, across
