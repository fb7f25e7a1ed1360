"""Aligning word by word, for texts that cannot be chunked."""

import numpy as np

from spacy_sts.alignment.explanation.comparison import Comparison, words_in
from spacy_sts.alignment.explanation.outline import EQUIVALENT, SIMILAR, Link
from spacy_sts.alignment.pea import greedy_links
from spacy_sts.arrays import Floats
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage

_LEAST_SIMILAR = 0.5
_LEAST_EQUIVALENT = 0.75
_PULL_OF_POSITION = 0.01


def _token_similarities(comparison: Comparison, in_a: list[Range], in_b: list[Range]) -> Floats:
    """A token can hold several words, and is then as alike as its best one."""
    starts_a = [words_in(comparison.a, token).start for token in in_a]
    starts_b = [words_in(comparison.b, token).start for token in in_b]
    by_row = np.maximum.reduceat(comparison.similarity, starts_a, axis=0)
    return np.maximum.reduceat(by_row, starts_b, axis=1)


def _join_runs(links: list[Link]) -> list[Link]:
    """Equivalent words that follow each other in both texts are one phrase."""
    runs: list[Link] = []
    for link in sorted(links):
        last = runs[-1] if runs else link
        follows = (last.a[1], last.b[1]) == (link.a[0], link.b[0])
        if follows and last.relation == link.relation == EQUIVALENT:
            runs[-1] = Link((last.a[0], link.a[1]), (last.b[0], link.b[1]), EQUIVALENT)
        else:
            runs.append(link)
    return runs


class WordAligner:
    """Needs no tags and nothing learned, so it suits any language and any encoder."""

    def chunks(self, passage: Passage) -> list[Range]:
        return [(token, token + 1) for token in dict.fromkeys(passage.words.tokens)]

    def align(self, comparison: Comparison, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        similarity = _token_similarities(comparison, in_a, in_b)
        distance = abs(np.linspace(0, 1, len(in_a))[:, None] - np.linspace(0, 1, len(in_b)))
        links = []
        for i, j, _ in greedy_links(similarity - _PULL_OF_POSITION * distance):
            # Contextual vectors make any two numbers alike, so those in conflict stay apart.
            disputed = any(in_a[i][0] in range(*clash.a) for clash in comparison.clashes)
            if similarity[i, j] >= _LEAST_SIMILAR:
                same = similarity[i, j] >= _LEAST_EQUIVALENT and not disputed
                links.append(Link(in_a[i], in_b[j], EQUIVALENT if same else SIMILAR))
        return _join_runs(links)
