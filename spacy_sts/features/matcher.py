"""A small learned layer over aligned word vectors, which gives a score of its own.

``training.build_matchers`` defines and trains the network; this module feeds it.
"""

from collections.abc import Sequence

import numpy as np

from spacy_sts.compare.grid import Grid, Matches, Side
from spacy_sts.features.conflicts import conflict_chances
from spacy_sts.support.arrays import Floats
from spacy_sts.text.passage import CDSSM, DSSM, ENCODER

MATCHER_NAMES = {"matcher_lite": DSSM, "matcher_base": ENCODER}
"""Each matcher's feature, which runs from about 0 to 5, and the embedding that it reads."""

_ONE_HOT = np.eye(8, dtype=np.float32)


def _word_inputs(side: Side, other: Side, matches: Sequence[Matches]) -> Floats:
    """For each word: its best match by each measure, its weight and class, and its role."""
    # Padding holds zero, so a word whose similarities are all below that must not choose by them.
    pairs, partner = np.arange(len(side.mask))[:, None], matches[0].partner * (matches[0].best > 0)
    columns = [found.best for found in matches]
    columns += [
        np.log1p(side.vectors(DSSM).masses),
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
    measures = [
        ENCODER if embedding == ENCODER else "match",
        "match",
        "lemma",
        "wordnet",
        DSSM,
        CDSSM,
    ]
    from_a, from_b = zip(*map(grid.matches, measures), strict=True)
    inputs = {
        "similarity": from_a[0].similarity,
        "cosines": np.column_stack([grid.sentence_cosines(name) for name in embeddings]),
        "conflicts": conflict_chances(grid),
    }
    for key, side, other, matches in (("a", grid.a, grid.b, from_a), ("b", grid.b, grid.a, from_b)):
        vectors = side.vectors(embedding)
        inputs[f"vectors_{key}"], inputs[f"scales_{key}"] = vectors.words, vectors.scales
        inputs[f"words_{key}"] = _word_inputs(side, other, matches)
        inputs[f"mask_{key}"] = side.mask * 1.0
        inputs[f"sentence_{key}"] = vectors.sentences
    return {name: values.astype(np.float32, copy=False) for name, values in inputs.items()}
