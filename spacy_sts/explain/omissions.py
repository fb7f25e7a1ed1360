"""What a long text lacks, as clauses and sentences: its phrases would be too many to read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from spacy_sts.compare.conflict import MEANING, ConflictCheck
from spacy_sts.explain.outline import Link
from spacy_sts.explain.weighing import importances
from spacy_sts.explain.word_matrices import words_in
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.structure.word_lists import CLAUSE_OPENERS, NEGATORS
from spacy_sts.text.words import Kind

Chunks = Mapping[Passage, list[Range]]

_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_BREAKS = frozenset({",", ";", ":", "—"})
# With less of a clause covered, its links are taken for chance.
_LEAST_COVERED = 0.4
# A link that covers less importance than this holds only function words.
_SLIGHT = 0.15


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


def _omitted(text: Chunks, links: Iterable[Link], check: ConflictCheck) -> Iterator[int]:
    """The tokens of the first text's clauses that are hardly covered, and in no rule's conflict."""
    covered = {link.a[0]: link.covered[0] for link in links}
    disputed = {i for each in check.conflicts if each.kind != MEANING for i in range(*each.a)}
    for passage, chunks in text.items():
        for clause in _clauses(passage, chunks):
            tokens = range(passage.start + clause[0], passage.start + clause[1])
            whole = importances(passage)[words_in(passage, clause)].sum()
            part = sum(covered.get(token, 0) for token in tokens)
            if part < _LEAST_COVERED * whole and disputed.isdisjoint(tokens):
                yield from tokens


def without_chance_links(
    links: list[Link], first: Chunks, second: Chunks, check: ConflictCheck
) -> list[Link]:
    """Any two long texts share some phrases, even in clauses that have nothing else in common."""
    in_a = set(_omitted(first, links, check))
    in_b = set(_omitted(second, map(Link.mirrored, links), check.mirrored()))

    def is_chance(link: Link) -> bool:
        sides = link.a[0] in in_a, link.b[0] in in_b
        return all(sides) or (any(sides) and min(link.covered) < _SLIGHT)

    return [link for link in links if not is_chance(link)]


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
