"""One pair of passages, with its part of a batch's word similarities."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.grid import PassagePair, grids
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import DSSM, ENCODER, Passage


@dataclass(frozen=True)
class WordMatrices:
    """Each matrix has a row for each word of ``a``, and a column for each word of ``b``."""

    a: Passage
    b: Passage
    similarity: Floats
    wordnet: Floats
    cosines: Mapping[str, Floats]
    conflicts: Sequence[TokenConflict] = ()
    """Those of the whole texts that touch these passages, by the passages' own positions."""


def word_matrices(pairs: Sequence[PassagePair]) -> Iterator[tuple[int, WordMatrices]]:
    """Each pair's position and matrices, in no particular order."""
    for positions, grid in grids(pairs):
        for row, (position, (a, b)) in enumerate(zip(positions, grid.pairs, strict=True)):
            own = row, slice(len(a.words)), slice(len(b.words))
            cosines = {n: grid.cosines(n)[own] for n in (DSSM, ENCODER) if n in a.embeddings}
            matrices = grid.similarity[own], grid.wordnet[own]
            yield position, WordMatrices(a, b, *matrices, cosines)


def words_in(passage: Passage, tokens: Range) -> slice:
    return slice(*(bisect_left(passage.words.tokens, edge) for edge in tokens))
