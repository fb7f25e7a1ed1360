"""Claims with their sources and labels, none of which the judge is trained on."""

from pathlib import Path
from random import Random
from typing import NamedTuple

from spacy_sts.verify.support import CONTRADICTED, LABELS, SUPPORTED, UNSUPPORTED
from training.judge.texts import json_lines
from training.judge.written import written_rows

_DISTRACTORS = 3
_EDITED_ROWS = 150
_LABEL_OF_RELATION = {"s": SUPPORTED, "l": SUPPORTED, "c": CONTRADICTED}


class LabelledClaim(NamedTuple):
    claim: str
    source: list[str]
    label: str
    gold: frozenset[int] = frozenset()
    """The texts of the source that people chose as evidence."""


def wice(data: Path, split: str) -> list[LabelledClaim]:
    """A claim that is partly supported counts as unsupported. A source is a list of sentences."""
    return [
        LabelledClaim(
            row["claim"],
            row["evidence"],
            SUPPORTED if row["label"] == SUPPORTED else UNSUPPORTED,
            frozenset(int(i) for chosen in row["supporting_sentences"] for i in chosen),
        )
        for row in json_lines(data / f"wice/claims-{split}.jsonl")
    ]


def written_claims(data: Path) -> list[LabelledClaim]:
    """Model-written. Each passage is put among those of other rows."""
    rng, rows, found = Random(0), written_rows(data, "claims", aside=True), []
    for row in rows:
        others = rng.sample([each for each in rows if each is not row], _DISTRACTORS)
        source = sorted(each["source"] for each in [row, *others])
        found += [LabelledClaim(row[label], source, label) for label in LABELS]
    return found


def written_edits(data: Path) -> list[LabelledClaim]:
    """Model-written. A sentence is the source of its paraphrase, and of a near copy."""
    rows = [row for row in written_rows(data, "triples", aside=True) if row["text"].endswith(".")]
    found = []
    for row in Random(0).sample(rows, min(_EDITED_ROWS, len(rows))):
        label = _LABEL_OF_RELATION.get(row["relation"], UNSUPPORTED)
        found.append(LabelledClaim(row["paraphrase"], [row["text"]], SUPPORTED))
        found.append(LabelledClaim(row["foil"], [row["text"]], label))
    return found
