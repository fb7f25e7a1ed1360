"""One system removes the duplicates of one table, by its defaults. Prints JSON."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from scipy.cluster.hierarchy import DisjointSet

from training.data import splits
from training.judge import texts

Remover = Callable[[list[str]], list[tuple[str, str]]]
"""Gives each removed text with the one that is kept in its place."""

SEMHASH = "SemHash with all-MiniLM-L6-v2"
TITLES = "Stack Overflow titles"
LABELLED: dict[str, Callable[[Path], Sequence[splits.Row]]] = {
    "Quora questions": lambda data: splits.quora(data, "test"),
    "PAWS sentences": lambda data: texts.paws(data, "test")[:1000],
}


def ours() -> Remover:
    sys.modules["torch"] = None  # type: ignore[assignment]
    import spacy_sts

    nlp = spacy_sts.load()

    def remove(rows: list[str]) -> list[tuple[str, str]]:
        groups = spacy_sts.Index(nlp, rows).duplicates()
        return [(rows[int(n)], rows[int(first)]) for first, *others in groups for n in others]

    return remove


def semhash() -> Remover:
    from semhash import SemHash
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")

    def remove(rows: list[str]) -> list[tuple[str, str]]:
        removed = SemHash.from_records(rows, model=model).self_deduplicate().filtered
        return [(str(each.record), str(each.duplicate_of)) for each in removed]

    return remove


REMOVERS = {"core": ours, SEMHASH: semhash}


def main(system: str, table: str, data: Path) -> None:
    """Two texts are duplicates if labelled pairs join them. Precision counts no other removal."""
    remove = REMOVERS[system]()
    remove(["The model opens on first use.", "The model opens on its first use.", "So it does."])
    pairs = LABELLED[table](data) if table in LABELLED else []
    rows = list(dict.fromkeys(text for pair in pairs for text in pair[:2]))
    rows = rows or texts.titles(data)[: texts.TEST_TITLES]
    start = time.perf_counter()
    removed = remove(rows)
    figures = {"seconds": time.perf_counter() - start, "rows": len(rows), "removed": len(removed)}
    if pairs:
        groups = DisjointSet(rows)
        needless = sum(groups.merge(a, b) for a, b, label in pairs if label)
        right = sum(groups.connected(*pair) for pair in removed)
        apart = {frozenset((groups[a], groups[b])) for a, b, label in pairs if not label}
        joined = ({groups[a], groups[b]} for a, b in removed)
        wrong = sum(len(both) == 2 and both in apart for both in joined)
        figures |= {"precision": right / len(removed), "recall": right / needless, "wrong": wrong}
    print(json.dumps(figures))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
