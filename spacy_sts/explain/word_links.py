"""Aligning word by word, for texts that cannot be chunked."""

from itertools import pairwise

import numpy as np

from spacy_sts.compare.pea import greedy_links
from spacy_sts.explain.outline import EQUIVALENT, SIMILAR, Link
from spacy_sts.explain.word_matrices import WordMatrices, words_in
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage

_LEAST_SIMILAR = 0.5
_LEAST_EQUIVALENT = 0.75
_PULL_OF_POSITION = 0.01


def _token_similarities(comparison: WordMatrices, in_a: list[Range], in_b: list[Range]) -> Floats:
    """A token can hold several words, and is then as alike as its best one."""
    starts_a = [words_in(comparison.a, token).start for token in in_a]
    starts_b = [words_in(comparison.b, token).start for token in in_b]
    by_row = np.maximum.reduceat(comparison.similarity, starts_a, axis=0)
    return np.maximum.reduceat(by_row, starts_b, axis=1)


def _tokens(words: list[Range], run: Range) -> Range:
    return words[run[0]][0], words[run[1] - 1][1]


def _absorb_neighbours(
    groups: list[list[Range]], similarity: Floats, side: int, may_follow: list[bool]
) -> None:
    """One language spends more words than another, so a spare word may join the next link."""
    owners = {word: group for group in groups for word in range(*group[side])}
    words = range(len(similarity))
    for word, step in [*((word, -1) for word in words), *((word, 1) for word in words[::-1])]:
        group = owners.get(word + step)
        if group and word not in owners and may_follow[max(word, word + step)]:
            start, end = group[side]
            if similarity[word, slice(*group[1 - side])].max() >= _LEAST_EQUIVALENT:
                owners[word], group[side] = group, (min(start, word), max(end, word + 1))


def _may_follow(words: list[Range]) -> list[bool]:
    return [False, *(first[1] == second[0] for first, second in pairwise(words))]


def _join_runs(links: list[Link], comparison: WordMatrices) -> list[Link]:
    """In a script without spaces, equivalent characters in a row are one phrase."""
    spaces_a, spaces_b = comparison.a.annotation.spaces, comparison.b.annotation.spaces
    runs: list[Link] = []
    for link in sorted(links):
        last = runs[-1] if runs else link
        follows = (last.a[1], last.b[1]) == (link.a[0], link.b[0])
        unspaced = not (spaces_a[last.a[1] - 1] and spaces_b[last.b[1] - 1])
        if follows and unspaced and last.relation == link.relation == EQUIVALENT:
            runs[-1] = Link((last.a[0], link.a[1]), (last.b[0], link.b[1]), EQUIVALENT)
        else:
            runs.append(link)
    return runs


class WordAligner:
    """Needs no tags and nothing learned, so it suits any language and any encoder."""

    def chunks(self, passage: Passage) -> list[Range]:
        return [(token, token + 1) for token in dict.fromkeys(passage.words.tokens)]

    def align(self, comparison: WordMatrices, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        similarity = _token_similarities(comparison, in_a, in_b)
        distance = abs(np.linspace(0, 1, len(in_a))[:, None] - np.linspace(0, 1, len(in_b)))
        ranked = greedy_links(similarity - _PULL_OF_POSITION * distance)
        cells = [(i, j) for i, j, _ in ranked if similarity[i, j] >= _LEAST_SIMILAR]
        groups = [[(i, i + 1), (j, j + 1)] for i, j in cells]
        # A repeated word is no part of its neighbour's translation.
        others = np.where(similarity < 1, similarity, 0)
        _absorb_neighbours(groups, others, 0, _may_follow(in_a))
        _absorb_neighbours(groups, others.T, 1, _may_follow(in_b))
        links = []
        for cell, (rows, columns) in zip(cells, groups, strict=True):
            a, b = _tokens(in_a, rows), _tokens(in_b, columns)
            # Contextual vectors make any two numbers alike, even those in conflict.
            disputed = any(overlap(a, c.a) or overlap(b, c.b) for c in comparison.conflicts)
            same = similarity[cell] >= _LEAST_EQUIVALENT and not disputed
            links.append(Link(a, b, EQUIVALENT if same else SIMILAR))
        return _join_runs(links, comparison)

    def phrases(self, unmatched: list[Range]) -> list[Range]:
        starts = [i for i, follows in enumerate(_may_follow(unmatched)) if not follows]
        return [_tokens(unmatched, run) for run in pairwise([*starts, len(unmatched)]) if unmatched]
