"""What a long text lacks, as clauses and sentences: its phrases would be too many to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from spacy_sts.explain.weighing import importances
from spacy_sts.explain.word_matrices import words_in
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.structure.word_lists import CLAUSE_OPENERS, NEGATORS
from spacy_sts.text.words import Kind

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_BREAKS = frozenset({",", ";", ":", "—"})
# With less of a clause covered, its links are taken for chance.
_LEAST_COVERED = 0.4


def _clauses(passage: Passage, chunks: Sequence[Range]) -> Iterator[Range]:
    """Cut at a mark or a conjunction that has a finite verb on either side."""
    texts, tags = passage.annotation.texts, passage.annotation.tags
    breaks = [
        i
        for i, _ in chunks[1:]
        if texts[i - 1] in _BREAKS or tags[i] == "CC" or texts[i].lower() in CLAUSE_OPENERS
    ]
    start = 0
    for at, end in pairwise([*breaks, len(texts)]):
        if not (_FINITE.isdisjoint(tags[start:at]) or _FINITE.isdisjoint(tags[at:end])):
            yield start, at
            start = at
    yield start, len(texts)


def omitted_tokens(
    passage: Passage, chunks: Sequence[Range], covered: dict[int, float], disputed: set[int]
) -> Iterator[int]:
    """Those of the clauses that are hardly covered, and in no conflict.

    ``covered`` has each link's covered importance at its first token. It, ``disputed`` and the
    result count from the start of the whole text.
    """
    for clause in _clauses(passage, chunks):
        tokens = range(passage.start + clause[0], passage.start + clause[1])
        whole = importances(passage)[words_in(passage, clause)].sum()
        part = sum(covered.get(token, 0) for token in tokens)
        if part < _LEAST_COVERED * whole and disputed.isdisjoint(tokens):
            yield from tokens


def omissions(passage: Passage, chunks: Sequence[Range], linked: set[int]) -> Iterator[Range]:
    """Each run of unlinked chunks that says something, less a conjunction at either end."""
    tags, offset = passage.annotation.tags, passage.start

    def is_free(chunk: Range) -> bool:
        return linked.isdisjoint(range(offset + chunk[0], offset + chunk[1]))

    for free, group in groupby(chunks, key=is_free):
        run = [chunk for chunk in group if set(tags[slice(*chunk)]) != {"CC"}]
        if free and run:
            start, end = run[0][0], run[-1][1]
            words = passage.words.items[words_in(passage, (start, end))]
            if any(word.kind != Kind.FUNCTION or word.lower in NEGATORS for word in words):
                yield offset + start, offset + end
