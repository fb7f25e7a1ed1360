"""Print the alignment F1 of SemEval-2016 Task 2 on its test sets, from raw text."""

from collections.abc import Mapping, Sequence

import numpy as np

import spacy_sts
from spacy_sts.compare.pea import greedy_links
from training.data.ists import (
    IGNORED,
    TEST_SETS,
    Aligned,
    Example,
    Sentence,
    aligned_by,
    alignment_f1,
    read_examples,
)
from training.options import parse_options


def _chunk_words(sentence: Sentence) -> list[set[str]]:
    return [{sentence.tokens[i].lower() for i in chunk} - IGNORED for chunk in sentence.chunks]


def shared_word_baseline(example: Example) -> list[Aligned]:
    """The gold chunks, matched one to one on shared words, and all called equivalent."""
    first, second = _chunk_words(example.a), _chunk_words(example.b)
    overlaps = np.array([[len(a & b) for b in second] for a in first])
    links = greedy_links(overlaps.reshape(len(first), len(second)))
    return [Aligned(example.a.chunks[i], example.b.chunks[j], "EQUI") for i, j, v in links if v]


def _explained(model: str, sets: Mapping[str, Sequence[Example]]) -> list[list[list[Aligned]]]:
    nlp = spacy_sts.load(model)
    predicted = []
    for examples in sets.values():
        explanations = spacy_sts.explain_pairs(nlp, [(e.a.text, e.b.text) for e in examples])
        predicted.append(list(map(aligned_by, explanations, examples)))
    return predicted


def _row(
    system: str, sets: Mapping[str, Sequence[Example]], predicted: list[list[list[Aligned]]]
) -> str:
    figures = np.array(list(map(alignment_f1, sets.values(), predicted)))
    cells = [f"{plain:.3f} / {typed:.3f}" for plain, typed in (*figures, figures.mean(0))]
    return f"{system:<28}" + "".join(f"{cell:<16}" for cell in cells).rstrip()


def main() -> None:
    data = parse_options(__doc__).data
    sets = {name: read_examples(data, "test", name) for name in TEST_SETS}
    print(f"{'F1 / with types':<28}" + "".join(f"{name:<16}" for name in sets) + "mean")
    baseline = [list(map(shared_word_baseline, examples)) for examples in sets.values()]
    print(_row("shared words, gold chunks", sets, baseline))
    for model in ("lite", "base"):
        print(_row(model, sets, _explained(model, sets)), flush=True)


if __name__ == "__main__":
    main()
