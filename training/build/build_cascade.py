"""Fit the cheap stages of ``dedup`` to keep the pairs that the ``same`` decision would merge."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path
from random import Random

import numpy as np
from more_itertools import flatten
from spacy.language import Language

import spacy_sts
from spacy_sts.compare.decision import RISING, decision_file
from spacy_sts.index.cascade import DEFAULT_MIN_SAME, FLOORS_FILE
from spacy_sts.index.neighbours import best_positions, cosines
from spacy_sts.index.sketches import PROMISE, PROMISE_NAMES, evidence_of_promise
from spacy_sts.index.store import Comparer
from spacy_sts.model.decision_fitting import fit_decision
from spacy_sts.model.model import estimates_of, extractor_of
from spacy_sts.model.verdicts import chances_of_same
from spacy_sts.support.arrays import LEARNED
from training.data import splits
from training.judge import pairs, texts
from training.options import parse_options

_LOST, _LOST_OF_WRITTEN = 0.02, {"cosine": 0.1, PROMISE: 0.25, "estimate": 0.25}
"""The most that a stage may lose of each set's merges. Free rewordings are rare in a real table."""
_NEAREST, _NEAR = 2, 0.68
_WRITTEN, _TITLES = "written", "titles"
_OTHERS_WEIGHT = 0.2


def _near_titles(nlp: Language, data: Path) -> Iterator[tuple[str, str]]:
    """They show how seldom a real table's neighbours merge."""
    store = spacy_sts.Index(nlp, texts.titles(data)[texts.TEST_TITLES :])._contents.store
    for start in range(0, len(store), 500):
        for row, own in enumerate(cosines(store.vectors[start:][:500], store.vectors), start):
            near = [other for other in best_positions(own[:row], _NEAREST) if own[other] >= _NEAR]
            yield from ((store.texts[row], store.texts[other]) for other in near)


def _pairs(nlp: Language, data: Path) -> dict[str, list[tuple[str, str]]]:
    # The neighbours were found by their vectors, so free rewordings must join them.
    written = (each for each in pairs.triples(data, "triples", Random(0), aside=True) if each.same)
    scored = [(a, b) for a, b, score in splits.dev_rows(data) if (score or 0) >= 3]
    return {
        "neighbours": [(each.a, each.b) for each in pairs.neighbours(data, aside=True)],
        "sentences": scored + [row[:2] for row in texts.paws_dev(data)[1][:300]],
        _TITLES: list(_near_titles(nlp, data)),
        _WRITTEN: [(each.a, each.b) for each in islice(written, 200)],
    }


def main() -> None:
    data, nlp = parse_options(__doc__).data, spacy_sts.load()
    sets = _pairs(nlp, data)
    listed = list(flatten(sets.values()))
    source = np.repeat(list(sets), list(map(len, sets.values())))
    store = spacy_sts.Index(nlp, flatten(listed))._contents.store
    rows, comparer = [(store.rows[a], store.rows[b]) for a, b in listed], Comparer(store)
    same = np.array(comparer.ask(chances_of_same, rows))
    sent2vec = extractor_of(store.model).analyser.sent2vec
    assert sent2vec
    evidence = evidence_of_promise(sent2vec, [(a, [b]) for a, b in listed])
    # Merges are rare, so a pair that came near one counts for a part of it.
    decision = fit_decision(
        evidence,
        np.sqrt(same),
        dict.fromkeys(PROMISE_NAMES, RISING),
        weights=np.where(source == _TITLES, 1, _OTHERS_WEIGHT),
    )
    merges = same >= DEFAULT_MIN_SAME
    merged, source = list(compress(rows, merges)), source[merges]
    measures = {
        "cosine": [cosines(store.vectors[[a]], store.vectors[[b]]).item() for a, b in merged],
        PROMISE: decision.chances(evidence)[merges].tolist(),
        "estimate": comparer.ask(estimates_of, merged),
    }
    floors = {}
    for name, values in measures.items():
        own = {each: np.array(values)[source == each] for each in sets}
        lost = dict.fromkeys(sets, _LOST) | {_WRITTEN: _LOST_OF_WRITTEN[name]}
        least = min(np.quantile(own[each], share) for each, share in lost.items())
        floors[name] = round(float(least), 4)
        kept = (f"{each} {(own[each] >= least).sum()}/{len(own[each])}" for each in sets)
        print(f"{name} of {least:.4f} keeps these merges: {', '.join(kept)}")
    decision = replace(decision, threshold=floors.pop(PROMISE))
    (LEARNED / decision_file(PROMISE)).write_bytes(decision.to_bytes())
    FLOORS_FILE.write_text(json.dumps(floors) + "\n")


if __name__ == "__main__":
    main()
