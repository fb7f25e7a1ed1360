"""Print how often the rules find a conflict in real pairs that people judged to be the same."""

import re
from pathlib import Path

import spacy

from spacy_sts.support.arrays import DATA
from training.data import splits
from training.measure.measure_conflicts import conflict_kinds
from training.options import parse_options

_SAME_SCORE = 4.5
_TITLE = re.compile(r"COL title VAL (.*?) ?COL ")


def true_titles(path: Path) -> list[tuple[str, str]]:
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    return [(_TITLE.findall(a)[0], _TITLE.findall(b)[0]) for a, b, label in rows if label == "1"]


def main() -> None:
    options = parse_options(__doc__, choices={"--split": ["valid", "test"]})
    rows = splits.training_rows(options.data)
    sets = {"training pairs": [(a, b) for a, b, gold in rows if (gold or 0) >= _SAME_SCORE]}
    for path in sorted(options.data.glob(f"records/*/{options.split}.txt")):
        if _TITLE.match(path.read_text("utf-8")):
            sets[path.parent.name] = true_titles(path)
    nlp = spacy.load(DATA / "parser")
    print(f"{'set':<16}{'pairs':>7}{'any conflict':>14}{'number':>9}")
    for name, pairs in sets.items():
        found = conflict_kinds(nlp, pairs)
        of_any = sum(map(bool, found)) / len(pairs)
        of_number = sum("number" in kinds for kinds in found) / len(pairs)
        print(f"{name:<16}{len(pairs):>7}{of_any:>14.1%}{of_number:>9.1%}")


if __name__ == "__main__":
    main()
