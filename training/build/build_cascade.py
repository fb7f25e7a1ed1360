"""Fit the cheap stages of ``dedup`` to keep the pairs that the ``same`` decision would merge."""

import json
from itertools import islice
from random import Random

import numpy as np

import spacy_sts
from spacy_sts.index.cascade import DEFAULT_MIN_SAME, FLOORS_FILE
from spacy_sts.index.neighbours import cosines
from spacy_sts.index.store import Comparer
from spacy_sts.model.model import estimates_of
from spacy_sts.model.verdicts import chances_of_same
from training.data import splits
from training.judge import pairs
from training.options import parse_options

_LOST = 0.04
"""Of these merges, by each stage. Far more of them are free rewordings than in a real table."""


def main() -> None:
    data = parse_options(__doc__).data
    # The neighbours were found by their vectors, so free rewordings must join them.
    written = (each for each in pairs.triples(data, "triples", Random(0), aside=True) if each.same)
    real = [each for each in pairs.neighbours(data, aside=True) if each.same]
    texts = [(each.a, each.b) for each in (*real, *islice(written, 100))]
    texts += [(a, b) for a, b, score in splits.dev_rows(data) if (score or 0) >= 4.4]
    store = spacy_sts.Index(spacy_sts.load(), np.ravel(texts).tolist())._contents.store
    rows, comparer = [(store.rows[a], store.rows[b]) for a, b in texts], Comparer(store)
    chances = comparer.ask(chances_of_same, rows)
    merged = [pair for pair, same in zip(rows, chances, strict=True) if same >= DEFAULT_MIN_SAME]
    measures = {
        "cosine": [cosines(store.vectors[[a]], store.vectors[[b]]).item() for a, b in merged],
        "estimate": comparer.ask(estimates_of, merged),
    }
    floors = {name: round(float(np.quantile(own, _LOST)), 2) for name, own in measures.items()}
    FLOORS_FILE.write_text(json.dumps(floors) + "\n")
    print(f"{len(merged):,} of {len(rows):,} pairs merge. Floors: {floors}")


if __name__ == "__main__":
    main()
