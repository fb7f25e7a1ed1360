"""All that is found out about two texts: once, and only as far as a reader asks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import tee
from typing import Any, TypeVar, cast

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.excerpts import Excerpts
from spacy_sts.compare.grid import Ruled, grids
from spacy_sts.compare.pairing import Pairing, pair_sentences
from spacy_sts.compare.rules import rule_conflicts
from spacy_sts.compare.sentences import Sentence, sentences_of
from spacy_sts.judge.network import EQUAL, UNRELATED, Judge, Question, Reading
from spacy_sts.text.analysis import Analyser, AnalysisPair, canonical
from spacy_sts.text.passage import DSSM

_READ_TOGETHER = 60
"""The judge reads this many unshared tokens together. Among more, it would overlook one change."""
# Sentences of so many words, with vectors so far apart, need no judge. One of several sentences
# weighs little in the score, so there the bar is higher.
_UNRELATED_WORDS, _UNRELATED_COSINE, _UNRELATED_COSINE_AMONG_OTHERS = 5, 0.1, 0.25

_Found = TypeVar("_Found")


@dataclass(eq=False)
class Part:
    """Sentences of each text that the judge reads against each other."""

    a: Sequence[Sentence]
    b: Sequence[Sentence]
    pairs: Sequence[int] = ()
    """The numbers of the pairs of sentences that it answers for."""
    bar: float = -1
    """The cosine below which it needs no judge."""
    trim: bool = True
    readings: dict[Judge, Reading] = field(default_factory=dict)

    @cached_property
    def excerpts(self) -> Excerpts:
        excerpts = Excerpts.of(self.a, self.b)
        return excerpts.trimmed() if self.trim else excerpts

    def _is_plainly_unrelated(self) -> bool:
        a, b = self.a[0].passage, self.b[0].passage
        if DSSM not in a.embeddings or min(len(a.words), len(b.words)) < _UNRELATED_WORDS:
            return False
        cosine = a.embeddings[DSSM].sentence.astype(float) @ b.embeddings[DSSM].sentence
        return bool(cosine < self.bar)

    @cached_property
    def question(self) -> Question:
        """What the judge must read, or the answer if that is plain."""
        if self._is_plainly_unrelated():
            return UNRELATED
        a, b = self.excerpts.strings
        return UNRELATED if not (a and b) else EQUAL if a == b else (a, b)


def size(sentences: Iterable[Sentence]) -> int:
    return sum(len(each.tokens) for each in sentences)


class Comparison:
    """Ties are broken by position, so it holds the texts in a fixed order.

    Attributes:
        turned: Whether that is not the order in which they were given.
        by_edit: Whether each edit is judged by itself, even one of case alone, and what was only
            added or removed is not read.
        ruled: What the rules found in each pair of passages that they have read.
    """

    def __init__(
        self,
        analyser: Analyser,
        pair: AnalysisPair,
        reach: int | None = None,
        *,
        by_edit: bool = False,
    ) -> None:
        self._reach = reach or _READ_TOGETHER
        self.analyser, self.given, self.texts = analyser, pair, canonical(pair)
        self.turned, self.by_edit = self.texts != pair, by_edit
        self.ruled: Ruled = {}
        self._found: dict[object, Any] = {}

    @cached_property
    def sentences(self) -> tuple[list[Sentence], list[Sentence]]:
        a, b = self.texts
        return sentences_of(self.analyser, a), sentences_of(self.analyser, b)

    @cached_property
    def pairing(self) -> Pairing:
        if self.texts[0].identity == self.texts[1].identity and not self.by_edit:
            return Pairing([], [], [])
        return pair_sentences(*self.sentences, lone=not self.by_edit)

    @property
    def is_simple(self) -> bool:
        return len(self.sentences[0]) == len(self.sentences[1]) == 1

    @cached_property
    def unshared(self) -> tuple[list[Sentence], list[Sentence]]:
        pairs = self.pairing.pairs
        second = sorted((pair.b for pair in pairs if pair.for_b), key=lambda each: each.position)
        return [pair.a for pair in pairs if pair.for_a], second

    def _together(self) -> list[Part]:
        """What is read as a whole, so that one sentence may answer for two: each that was split
        or joined or, if they are few, all the unshared ones."""
        (a, b), pairs = self.unshared, range(len(self.pairing.pairs))
        is_few = len(pairs) > 1 and a and b and size(a + b) <= self._reach and not self.by_edit
        # Read together, sentences would lose the shared ones that stand between them.
        if is_few and all(own[-1].position - own[0].position < len(own) for own in (a, b)):
            return [Part(a, b, pairs)]
        first, second = self.sentences
        return [
            Part([first[i] for i in ours], [second[j] for j in theirs], pairs)
            for ours, theirs, pairs in self.pairing.groups
            if len(pairs) > 1
        ]

    @cached_property
    def parts(self) -> list[Part]:
        """One for each pair of sentences, and then for each group that is read together."""
        bar = _UNRELATED_COSINE if self.is_simple else _UNRELATED_COSINE_AMONG_OTHERS
        return [
            Part([crossed[0], a], [crossed[1], b], [number], trim=False)
            if crossed and crossed[0] is not a
            else Part([a], [b], [number], bar)
            for number, (a, b, _, _, crossed) in enumerate(self.pairing.pairs)
        ] + self._together()

    @cached_property
    def by_rule(self) -> list[list[TokenConflict]]:
        """For each pair of sentences, by the positions of tokens in the whole texts."""
        apply_rules([self])
        passages = [(pair.a.passage, pair.b.passage) for pair in self.pairing.pairs]
        return [[each.shifted(a.start, b.start) for each in self.ruled[a, b]] for a, b in passages]

    @property
    def sure_conflicts(self) -> list[TokenConflict]:
        """Those of values, which no judge can overrule. ``apply_rules`` is faster for many."""
        return [conflict for own in self.by_rule for conflict in own if conflict.sure]


def once(
    comparisons: Sequence[Comparison],
    key: object,
    find: Callable[[list[Comparison]], Iterable[_Found]],
) -> list[_Found]:
    """What ``find`` gives for each, which it is asked only for those that do not have it yet."""
    if new := [each for each in dict.fromkeys(comparisons) if key not in each._found]:
        for comparison, found in zip(new, find(new), strict=True):
            comparison._found[key] = found
    return [cast(_Found, each._found[key]) for each in comparisons]


def apply_rules(comparisons: Iterable[Comparison]) -> None:
    """To the pairs of sentences that they have not read yet, in batches."""
    wanted = [
        (passages, each.ruled)
        for each in comparisons
        for pair in each.pairing.pairs
        if (passages := (pair.a.passage, pair.b.passage)) not in each.ruled
    ]
    for _, grid in grids([passages for passages, _ in wanted], [ruled for _, ruled in wanted]):
        rule_conflicts(grid)


def read_parts(judge: Judge, parts: Iterable[Part]) -> list[Reading]:
    """Each keeps its reading. The judge starts on them as they come."""
    parts, again = tee(parts)
    readings = judge.read(part.readings.get(judge) or part.question for part in parts)
    for part, reading in zip(again, readings, strict=True):
        part.readings[judge] = reading
    return readings
