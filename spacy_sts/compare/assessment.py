"""From the readings and the rules to the chance of ``same``, and to where two texts disagree.

The network decides what words mean, a value that differs vetoes, and so does a crossed context.
The other rules are evidence, and name the kind of a conflict.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import repeat

from more_itertools import flatten, split_into

from spacy_sts.compare.comparison import Comparison, Part, apply_rules, once, read_parts, size
from spacy_sts.compare.conflict import KINDS, MEANING, ConflictCheck, TokenConflict
from spacy_sts.compare.decision import Decision, as_evidence
from spacy_sts.compare.evidence import evidence_of_reading, evidence_of_words
from spacy_sts.compare.excerpts import Excerpts
from spacy_sts.compare.meaning import meaning_conflicts
from spacy_sts.compare.rules import unchecked_kinds
from spacy_sts.judge.network import EQUAL, LIKELY, Judge, Reading, join_readings

_CONFIDENT = 0.9
"""A sentence that has no partner of its own must contradict another this surely."""
_SAME_TOPIC_SCORE, _ALIKE_SCORE = 1.5, 2.5


@dataclass(frozen=True, eq=False)
class Referee:
    """A judge, and the decision that was fitted on its readings."""

    judge: Judge
    same: Decision


def _is_foreign(comparison: Comparison) -> bool:
    return bool(comparison.pairing.pairs) and any(text.foreign for text in comparison.texts)


def _check(comparison: Comparison, found: list[TokenConflict], *, judged: bool) -> ConflictCheck:
    """Equal texts leave nothing unchecked."""
    pairs = comparison.pairing.pairs
    unchecked = [kind for pair in pairs for kind in unchecked_kinds(pair.a.passage, pair.b.passage)]
    unchecked += [MEANING] * (bool(pairs) and not judged)
    return ConflictCheck.of(found, KINDS if _is_foreign(comparison) else unchecked)


def check_by_rule(comparisons: Sequence[Comparison]) -> list[ConflictCheck]:
    """What is found without a judge, for the texts in the order in which they were given."""
    apply_rules(comparisons)
    checks = (_check(each, list(flatten(each.by_rule)), judged=False) for each in comparisons)
    return [c.mirrored() if each.turned else c for each, c in zip(comparisons, checks, strict=True)]


class Assessment:
    """What a referee makes of a Comparison.

    Attributes:
        evidence: For each of its parts, what the decision weighed.
        readings: For each part. ``same`` is the decision's chance.
        part_of: For each pair of sentences, the part that answers for it: its own or its group's.
    """

    def __init__(
        self,
        comparison: Comparison,
        referee: Referee,
        evidence: list[dict[str, float]],
        chances: list[float],
    ) -> None:
        self.evidence, self._referee = evidence, referee
        # It keeps no Comparison, which keeps it: a cycle would hold both until a collection.
        self._pairs, self._parts = comparison.pairing.pairs, comparison.parts
        self._by_rule, self._foreign = comparison.by_rule, _is_foreign(comparison)
        self._blank_check = _check(comparison, [], judged=True)
        unshared, whole = (
            size(flatten(own)) for own in (comparison.unshared, comparison.sentences)
        )
        self._framed = all(comparison.unshared) and 2 * unshared <= whole
        self.vetoed = [
            bool(pair.crossed or self._foreign or any(conflict.sure for conflict in own))
            for pair, own in zip(self._pairs, self._by_rule, strict=True)
        ]
        last = {i: number for number, part in enumerate(self._parts) for i in part.pairs}
        self.part_of = list(last.values())
        self.readings = []
        for part, chance in zip(self._parts, chances, strict=True):
            read = part.readings[referee.judge]
            if any(self.vetoed[i] for i in part.pairs):
                read = read.denied()
            # What is plain without the judge needs no decision either.
            elif not isinstance(part.question, Reading):
                read = read._replace(same=chance)
            self.readings.append(read)

    def _agrees(self, read: Reading) -> bool:
        return read.same >= self._referee.same.threshold or read.one_way >= LIKELY

    @cached_property
    def _joined(self) -> Reading:
        """A text follows from the other if each of its unshared sentences does from its partner."""
        parts = [
            read._replace(
                forth=read.forth if pair.for_b else 1, back=read.back if pair.for_a else 1
            )
            for pair, read in zip(self._pairs, self.readings, strict=False)
        ] + self.readings[len(self._pairs) :]
        return join_readings([parts[i] for i in dict.fromkeys(self.part_of)] or [EQUAL])

    @property
    def same(self) -> float:
        return self._joined.same

    def _is_same(self, number: int) -> bool:
        return self.readings[self.part_of[number]].same >= self._referee.same.threshold

    def are_alike(self, number: int) -> bool:
        """Whether a pair of sentences could be two versions of one, by what they say."""
        read = self.readings[self.part_of[number]]
        return read.score >= _ALIKE_SCORE or self._agrees(read)

    def is_disputed(self, number: int) -> bool:
        """Whether a pair of sentences disagree about one thing, and are not about two."""
        pair, read = self._pairs[number], self.readings[number]
        if self._foreign:
            return bool(self._by_rule[number])
        if self.vetoed[number]:
            return True
        excerpts = self._parts[number].excerpts
        # Too little chance of being the same is no conflict, where each follows from the other.
        if self._is_same(number) or self._agrees(read) or min(read.forth, read.back) >= LIKELY:
            return False
        if self._by_rule[number] or not all(excerpts.strings):
            return bool(self._by_rule[number])
        # To the judge, unrelated sentences often contradict.
        contradiction = read.contradiction * (read.score >= _SAME_TOPIC_SCORE)
        if not (pair.for_a and pair.for_b):
            return contradiction >= _CONFIDENT
        return max(contradiction, excerpts.in_common) > LIKELY or read.score >= _ALIKE_SCORE

    @cached_property
    def _disputed(self) -> list[int]:
        return list(filter(self.is_disputed, range(len(self._pairs))))

    @property
    def _fills_one_place(self) -> bool:
        """In a shared frame, whatever differs stands in one place, however unrelated it is."""
        return self._framed and not (self._disputed or self._foreign or self._agrees(self._joined))

    @cached_property
    def overall(self) -> Reading:
        """Of all that differs between the texts, weighed against the conflicts."""
        denial = max((self.readings[i].contradiction for i in self._disputed), default=0)
        joined = self._joined._replace(contradicts=denial, contradicted=denial)
        return joined._replace(forth=0, back=0) if self._disputed else joined

    def conflicts_in(self, number: int) -> list[TokenConflict]:
        """Of a disputed pair of sentences. Finding a ``meaning`` one may take more readings."""
        return self._by_rule[number] or meaning_conflicts(
            self._referee.judge, self._parts[number].excerpts
        )

    @cached_property
    def check(self) -> ConflictCheck:
        found = [conflict for number in self._disputed for conflict in self.conflicts_in(number)]
        if self._fills_one_place:
            read = [
                (pair, EQUAL if self._is_same(number) else self.readings[number])
                for number, pair in enumerate(self._pairs)
            ]
            a = min((each for each in read if each[0].for_a), key=lambda each: each[1].back)[0].a
            b = min((each for each in read if each[0].for_b), key=lambda each: each[1].forth)[0].b
            found = meaning_conflicts(None, Excerpts(a.tokens, b.tokens))
        return ConflictCheck.of(found, self._blank_check.unchecked)


def _assess(referee: Referee, comparisons: Sequence[Comparison]) -> Iterator[Assessment]:
    def parts() -> Iterator[Part]:
        yield from flatten(each.parts for each in comparisons)
        evidence_of_words(comparisons)  # The judge is still at work.

    readings, worded = read_parts(referee.judge, parts()), flatten(evidence_of_words(comparisons))
    rows = [evidence_of_reading(read) | row for read, row in zip(readings, worded, strict=True)]
    chances = referee.same.chances(as_evidence(rows)).tolist() if rows else []
    counts = [len(each.parts) for each in comparisons]
    evidence, same = split_into(rows, counts), split_into(chances, counts)
    return map(Assessment, comparisons, repeat(referee), evidence, same)


def assess(referee: Referee, comparisons: Sequence[Comparison]) -> list[Assessment]:
    return once(comparisons, referee, partial(_assess, referee))
