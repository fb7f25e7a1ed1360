"""The learned aligner: which chunks go together, and how they are related."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from spacy_sts.compare.conflict import MEANING, TokenConflict
from spacy_sts.explain.chunker import Chunker, fixed_breaks
from spacy_sts.explain.link_features import LinkFeatures
from spacy_sts.explain.outline import RELATIONS, Link
from spacy_sts.explain.weighing import disputes
from spacy_sts.explain.word_matrices import WordMatrices
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage

Classifier = Callable[[Floats], Floats]
"""From rows of features to each class's probability."""

_LEAST_TO_LINK = 0.35
_LEAST_TO_JOIN = 0.4


def _may_join(passage: Passage, chunks: Sequence[Range]) -> list[bool]:
    """For each chunk, whether it may be in one span with the one before."""
    breaks = fixed_breaks(passage.annotation)
    ends = [-1, *(end for _, end in chunks)]
    return [
        before >= 0 and breaks.isdisjoint(range(before, start + 1))
        for before, (start, _) in zip(ends, chunks, strict=False)
    ]


def _group_chunks(
    chances: Floats, may_join: Sequence[Sequence[bool]]
) -> list[tuple[list[int], list[int]]]:
    """From the likeliest link down: pair two free chunks, or add one to its neighbour's pair."""
    groups: list[tuple[list[int], list[int]]] = []
    owners: tuple[dict[int, int], dict[int, int]] = {}, {}
    likely = np.argwhere(chances >= _LEAST_TO_LINK)
    for cell in likely[np.argsort(-chances[tuple(likely.T)], kind="stable")].tolist():
        free = [side for side in (0, 1) if cell[side] not in owners[side]]
        if len(free) == 2:
            owners[0][cell[0]] = owners[1][cell[1]] = len(groups)
            groups.append(([cell[0]], [cell[1]]))
        elif free and chances[tuple(cell)] >= _LEAST_TO_JOIN:
            side, new = free[0], cell[free[0]]
            group = owners[1 - side][cell[1 - side]]
            run = groups[group][side]
            if (new + 1 == min(run) or new - 1 == max(run)) and may_join[side][max(new, min(run))]:
                owners[side][new] = group
                run.append(new)
    return groups


def _fused(chunks: list[Range], stretches: Iterable[Range]) -> list[Range]:
    """The chunks, with those that one stretch touches made into one."""
    for stretch in stretches:
        if run := [i for i, chunk in enumerate(chunks) if overlap(chunk, stretch)]:
            chunks = [*chunks[: run[0]], _span(chunks, run), *chunks[run[-1] + 1 :]]
    return chunks


def _is_pointed(conflict: TokenConflict) -> bool:
    """The judge's longer ranges are rough, and may hold words that have nothing in common."""
    return conflict.kind != MEANING or all(j - i == 1 for i, j in (conflict.a, conflict.b))


def _span(chunks: Sequence[Range], run: list[int]) -> Range:
    return chunks[min(run)][0], chunks[max(run)][1]


@dataclass(frozen=True)
class ChunkAligner:
    chunker: Chunker
    embeddings: Sequence[str]
    links: Classifier
    relations: Classifier

    def chunks(self, passage: Passage) -> list[Range]:
        return self.chunker(passage)

    def phrases(self, unmatched: list[Range]) -> list[Range]:
        return unmatched

    def align(self, comparison: WordMatrices, in_a: list[Range], in_b: list[Range]) -> list[Link]:
        # "Nobody came" is the opposite of "came", though neither of its chunks is.
        negations = [conflict for conflict in comparison.conflicts if conflict.kind == "negation"]
        in_a = _fused(in_a, (conflict.a for conflict in negations))
        in_b = _fused(in_b, (conflict.b for conflict in negations))
        link_features = LinkFeatures(comparison, self.embeddings)
        features = link_features.describe(in_a, in_b)
        rows = features.reshape(-1, features.shape[2])
        chances = self.links(rows)[:, 1].reshape(len(in_a), len(in_b))
        for conflict in filter(_is_pointed, disputes(comparison)):
            # Words that contradict each other are about the same thing, however unlike they are.
            cells = np.ix_(
                [overlap(conflict.a, c) for c in in_a], [overlap(conflict.b, c) for c in in_b]
            )
            chances[cells] = np.maximum(chances[cells], _LEAST_TO_LINK)
        may_join = _may_join(comparison.a, in_a), _may_join(comparison.b, in_b)
        groups = _group_chunks(chances, may_join)
        if not groups:
            return []
        spans_a = [_span(in_a, run) for run, _ in groups]
        spans_b = [_span(in_b, run) for _, run in groups]
        chosen = self.relations(link_features.describe(spans_a, spans_b).diagonal().T).argmax(1)
        return [Link(a, b, RELATIONS[r]) for a, b, r in zip(spans_a, spans_b, chosen, strict=True)]
