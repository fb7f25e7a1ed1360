"""A small learned layer over aligned word vectors, which gives a score of its own.

``training.build.build_matchers`` defines and trains the network; this module feeds it.
"""

from collections.abc import Sequence

import numpy as np

from spacy_sts.compare.grid import Grid, Matches, Sides
from spacy_sts.features.conflicts import conflict_chances
from spacy_sts.support.arrays import Floats, halves
from spacy_sts.text.passage import CDSSM, DSSM, ENCODER

MATCHER_NAMES = {"matcher_lite": DSSM, "matcher_base": ENCODER}
"""Each matcher's feature, which runs from about 0 to 5, and the embedding that it reads."""

_ONE_HOT = np.eye(8, dtype=np.float32)


def _word_inputs(sides: Sides, matches: Sequence[Matches]) -> Floats:
    """For each word: its best match by each measure, its weight and class, and its role."""
    # Padding holds zero, so a word whose similarities are all below that must not choose by them.
    partner = matches[0].partner * (matches[0].best > 0)
    in_step = partner == 0
    in_step[:, 1:] = partner[:, 1:] == partner[:, :-1] + 1
    columns = [
        *[found.best for found in matches],
        np.log1p(sides.vectors(DSSM).masses),
        sides.importance,
        sides.negated,
        sides.negated != sides.negated[sides.others, partner],
        sides.roles != sides.roles[sides.others, partner],
        in_step,
    ]
    numbers = np.array(columns, dtype=np.float32).transpose(1, 2, 0)
    return np.concatenate([numbers, _ONE_HOT[sides.kinds], _ONE_HOT[sides.roles]], axis=2)


def matcher_inputs(grid: Grid, embedding: str) -> dict[str, Floats]:
    """The network's inputs, with the word and sentence vectors of the given embedding."""
    encoded = embedding == ENCODER
    embeddings = [DSSM, CDSSM, ENCODER] if encoded else [DSSM, CDSSM]
    measures = [ENCODER if encoded else "match", "match", "lemma", "wordnet", DSSM, CDSSM]
    matches, vectors = list(map(grid.matches, measures)), grid.sides.vectors(embedding)
    inputs = {
        "similarity": matches[0].similarity[grid.a],
        "cosines": np.array([grid.sentence_cosines(name) for name in embeddings]).T,
        "conflicts": grid.once(conflict_chances),
    }
    of_sides = {
        "vectors": vectors.words,
        "scales": vectors.scales,
        "words": _word_inputs(grid.sides, matches),
        "mask": grid.sides.mask,
        "sentence": vectors.sentences,
    }
    for name, values in of_sides.items():
        inputs[f"{name}_a"], inputs[f"{name}_b"] = halves(values)
    return {name: np.ascontiguousarray(values, np.float32) for name, values in inputs.items()}
