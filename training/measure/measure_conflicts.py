"""Print how often a probe's foil gets its kind of conflict, and its paraphrase gets any."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_sts.compare.assessment import check_by_rule
from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import KINDS
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.support.arrays import DATA
from training.data import splits


def conflict_kinds(nlp: Language, pairs: Sequence[tuple[str, str]]) -> list[set[str]]:
    """The kinds of conflict in each pair of texts, as the rules alone find them."""
    docs = list(nlp.pipe(text for pair in pairs for text in pair))
    analyser = FeatureExtractor.create("lite").analyser
    analyses = analyser.analyse(docs)
    both = zip(analyses[::2], analyses[1::2], strict=True)
    found = check_by_rule([Comparison(analyser, pair) for pair in both])
    return [{conflict.kind for conflict in each.conflicts} for each in found]


def rates(nlp: Language, probes: Sequence[dict[str, str]]) -> dict[str, tuple[int, float, float]]:
    """By kind: the number of probes, the share of foils caught, and that of false alarms."""
    pairs = [(probe["text"], probe[other]) for probe in probes for other in ("foil", "paraphrase")]
    found = conflict_kinds(nlp, pairs)
    outcomes = [
        (probe["kind"], probe["kind"] in in_foil, bool(in_paraphrase))
        for probe, in_foil, in_paraphrase in zip(probes, found[::2], found[1::2], strict=True)
    ]
    table = {}
    for kind in (*KINDS, "all"):
        if rows := [row for row in outcomes if kind in (row[0], "all")]:
            caught, alarms = sum(row[1] for row in rows), sum(row[2] for row in rows)
            table[kind] = len(rows), caught / len(rows), alarms / len(rows)
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a TSV with kind, text, paraphrase and foil")
    parser.add_argument("--pipeline", default=DATA / "parser", help="default: the bundled one")
    options = parser.parse_args()
    table = rates(spacy.load(options.pipeline), splits.probes(options.file))
    print(f"{'kind':<10}{'probes':>7}{'foils caught':>15}{'false alarms':>15}")
    for kind, (count, caught, alarms) in table.items():
        print(f"{kind:<10}{count:>7}{caught:>15.1%}{alarms:>15.1%}")


if __name__ == "__main__":
    main()
