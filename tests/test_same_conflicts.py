"""Explanations, search, vetoes and --conflicts agree on the conflicts of a pair."""

import csv
import random
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.cli import main
from spacy_sts.compare.conflict import KINDS
from training.data import splits

PROBES = splits.probes(Path(__file__).parents[1] / "training/dev_probes.tsv")
TERMS = " ".join(
    f"The {thing} was inspected by a careful engineer during the long cold winter."
    for thing in ("bridge", "tunnel", "harbour", "railway", "airport", "library", "school")
)
FEES = f"{TERMS} The fee is 15 euros.", f"{TERMS} The fee is 15 euros. The fee is 25 euros."


def random_pair(rng):
    """A text and a copy in which some sentences are reworded, contradicted, added or moved."""
    probes = rng.sample(PROBES, rng.choice([1, 1, 3, 20]))
    first = [probe["text"] for probe in probes]
    second = list(first)
    for place in rng.sample(range(len(probes)), min(len(probes), 3)):
        other = probes[place][rng.choice(["foil", "foil", "paraphrase"])]
        if rng.random() < 0.3:
            second.append(other)
        else:
            second[place] = other
    if rng.random() < 0.3:
        rng.shuffle(second)
    if rng.random() < 0.2:
        second = second[-2:]
    return tuple(rng.sample([" ".join(first), " ".join(second)], 2))


PAIRS = [FEES, FEES[::-1], ("It costs 5 euros.", "it costs  5 euros.")]
PAIRS += [random_pair(random.Random(seed)) for seed in range(24)]


def placed(conflicts):
    return [(c.kind, c.a.start_char, c.a.end_char, c.b.start_char, c.b.end_char) for c in conflicts]


@pytest.fixture(params=["parsed", "unparsed"])
def pipeline(request, lite):
    """Without its parser, a pipeline leaves roles unchecked."""
    if request.param == "parsed":
        return lite
    nlp = spacy_sts.load()
    nlp.remove_pipe("parser")
    return nlp


@pytest.mark.filterwarnings("ignore::spacy_sts.StsWarning")
def test_every_route_gives_the_same_conflicts(pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_sts.cli.options.load", lambda *_, **__: pipeline)
    source, scored = tmp_path / "pairs.csv", tmp_path / "scored.csv"
    with source.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text_a", "text_b"), *PAIRS])
    assert main(["score", "--input", str(source), "--output", str(scored), "--conflicts"]) == 0
    rows = csv.DictReader(scored.read_text(encoding="utf-8-sig").splitlines())
    explanations = spacy_sts.explain_pairs(pipeline, PAIRS)

    for (a, b), explanation, row in zip(PAIRS, explanations, rows, strict=True):
        conflicts, unchecked = explanation.conflicts, explanation.unchecked
        assert row["sts_conflicts"] == "; ".join(f"{c.kind}: {c.a} / {c.b}" for c in conflicts)
        assert row["sts_unchecked"] == "; ".join(unchecked)

        index = spacy_sts.Index(pipeline, [a, b])
        match = next(match for match in index.search(a) if match.id == 1)
        assert (placed(match.conflicts), match.unchecked) == (placed(conflicts), unchecked)

        found = {conflict.kind for conflict in conflicts}
        assert index.duplicates(min_score=0, veto=set(KINDS) - found) == [[0, 1]]
        assert not any(index.duplicates(min_score=0, veto=[kind]) for kind in found)

    analyse = pipeline.get_pipe("sts").extractor.analyser.analyse
    long = [e for e in explanations if not all(a.whole for a in analyse([e.a, e.b]))]
    assert sum(bool(explanation.conflicts) for explanation in long) >= 5
    assert len({c.kind for explanation in explanations for c in explanation.conflicts}) >= 4
