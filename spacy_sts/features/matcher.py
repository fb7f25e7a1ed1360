"""A small learned layer over aligned word vectors, which gives a score of its own.

``training/build_matchers.py`` defines and trains the network; this module feeds it.
"""

import numpy as np

from spacy_sts.alignment.grid import Grid, Side
from spacy_sts.arrays import Floats
from spacy_sts.features.conflicts import conflicts
from spacy_sts.text.passage import CDSSM, DSSM, ENCODER

MATCHER_NAMES = {"matcher_lite": DSSM, "matcher_base": ENCODER}
"""Each matcher's feature, which runs from about 0 to 5, and the embedding that it reads."""

_ONE_HOT = np.eye(8, dtype=np.float32)


def _word_inputs(side: Side, other: Side, matrices: list[Floats]) -> Floats:
    """For each word: its best match by each measure, its weight and class, and its role."""
    pairs, partner = np.arange(len(side.mask))[:, None], matrices[0].argmax(2)
    columns = [matrix.max(2).clip(0) for matrix in matrices]
    columns += [
        np.log1p(side.masses(DSSM)),
        side.importance,
        side.negated,
        side.negated != other.negated[pairs, partner],
        side.roles != other.roles[pairs, partner],
        np.diff(partner, prepend=-1) == 1,
    ]
    numbers = np.stack(columns, axis=2, dtype=np.float32, casting="unsafe")
    return np.concatenate([numbers, _ONE_HOT[side.kinds], _ONE_HOT[side.roles]], axis=2)


def matcher_inputs(grid: Grid, embedding: str) -> dict[str, Floats]:
    """The network's inputs, with the word and sentence vectors of the given embedding."""
    embeddings = [DSSM, CDSSM, *([ENCODER] if embedding == ENCODER else [])]
    attended = grid.cosines(embedding) if embedding == ENCODER else grid.similarity
    # Similarities below zero count as zero, which is also what padding holds.
    matrices = [attended.clip(0), grid.similarity, grid.same_lemma * 1.0, grid.wordnet]
    matrices += [grid.cosines(name) for name in embeddings[:2]]
    cosines = [np.vecdot(grid.a.sentences(name), grid.b.sentences(name)) for name in embeddings]
    inputs = {
        "similarity": attended,
        "cosines": np.column_stack(cosines),
        "conflicts": conflicts(grid),
    }
    for key, side, other, seen in (
        ("a", grid.a, grid.b, matrices),
        ("b", grid.b, grid.a, [matrix.mT for matrix in matrices]),
    ):
        inputs[f"vectors_{key}"], inputs[f"scales_{key}"] = side.vectors(embedding)
        inputs[f"words_{key}"] = _word_inputs(side, other, seen)
        inputs[f"mask_{key}"] = side.mask * 1.0
        inputs[f"sentence_{key}"] = side.sentences(embedding)
    return {name: values.astype(np.float32, copy=False) for name, values in inputs.items()}
