"""The one source of the conflicts that scores, verdicts, explanations and vetoes rest on."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import split_into

from spacy_sts.compare.conflict import KINDS, MEANING, ConflictCheck, TokenConflict
from spacy_sts.compare.differences import Difference, SentencePair
from spacy_sts.compare.excerpts import Excerpts
from spacy_sts.compare.meaning import meaning_conflicts
from spacy_sts.compare.rules import passage_conflicts, unchecked_kinds
from spacy_sts.compare.variants import DOUBT, wary_of_variants
from spacy_sts.judge.network import EQUAL, LIKELY, Judge, Reading, join_readings
from spacy_sts.text.analysis import Analyser, AnalysisPair, canonical

_CONFIDENT = 0.9
"""From this chance on, the judge overrules a rule that is not sure."""
# Sentences have a place in common if they share over this much of their words, or score this high.
_MOSTLY, _ALIKE_SCORE = 0.5, 2.5
SAME_TOPIC_SCORE = 1.5


class Inquiry(NamedTuple):
    """All that the rules and the judge found out about two texts."""

    check: ConflictCheck
    reading: Reading | None
    """Of what differs between the texts, weighed against the conflicts."""

    def mirrored(self) -> "Inquiry":
        return Inquiry(self.check.mirrored(), self.reading and self.reading.mirrored())


def find_conflicts(
    analyser: Analyser, judge: Judge | None, pairs: Sequence[AnalysisPair]
) -> list[Inquiry]:
    """Equal texts have no conflict, and leave nothing unchecked."""
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    found = inquire(judge, [Difference(analyser, *canonical(pair)) for pair in pairs])
    return [
        each if canonical(pair) == pair else each.mirrored()
        for pair, each in zip(pairs, found, strict=True)
    ]


def inquire(
    judge: Judge | None, differences: Sequence[Difference], *, pinpoint: bool = True
) -> list[Inquiry]:
    """Without ``pinpoint``, the same conflicts are found, but no reading goes into their ranges."""
    by_rule = _rule_conflicts(differences)
    if judge is None:
        return [
            Inquiry(_check(difference, [c for own in found for c in own], judged=False), None)
            for difference, found in zip(differences, by_rule, strict=True)
        ]
    answers = iter(judge.read([q for each in differences for q in each.all_questions]))
    inquiries = []
    for difference, found in zip(differences, by_rule, strict=True):
        readings = list(map(wary_of_variants, difference.excerpts, answers))
        rest = next(answers) if difference.question_of_rest else None
        inquiries.append(_weigh(judge if pinpoint else None, difference, found, readings, rest))
    return inquiries


def _rule_conflicts(differences: Sequence[Difference]) -> Iterator[list[list[TokenConflict]]]:
    """For each difference, those of each of its pairs of sentences."""
    passages = [(pair.a.passage, pair.b.passage) for each in differences for pair in each.pairs]
    return split_into(passage_conflicts(passages), [len(each.pairs) for each in differences])


def _check(difference: Difference, found: list[TokenConflict], *, judged: bool) -> ConflictCheck:
    pairs = difference.pairs
    if pairs and any(text.foreign for text in difference.texts):
        return ConflictCheck.of(found, KINDS)
    unchecked = [kind for pair in pairs for kind in unchecked_kinds(pair.a.passage, pair.b.passage)]
    return ConflictCheck.of(found, unchecked + [MEANING] * (bool(pairs) and not judged))


def _overall(pairs: Sequence[SentencePair], readings: Sequence[Reading]) -> Reading:
    """A text follows from the other if each of its unshared sentences follows from its partner."""
    parts = [
        read._replace(forth=read.forth if pair.for_b else 1, back=read.back if pair.for_a else 1)
        for pair, read in zip(pairs, readings, strict=True)
    ]
    return join_readings(parts or [EQUAL])


def _at_odds(pair: SentencePair, excerpts: Excerpts, reading: Reading) -> bool:
    """Whether two sentences disagree about one thing, and are not about two."""
    if reading.agreement >= LIKELY or not all(excerpts.strings):
        return False
    contradiction = reading.contradiction * (reading.score >= SAME_TOPIC_SCORE)
    if not (pair.for_a and pair.for_b):
        return contradiction >= _CONFIDENT
    return contradiction >= LIKELY or reading.score >= _ALIKE_SCORE or excerpts.in_common > _MOSTLY


def _least_supported(difference: Difference, readings: Sequence[Reading]) -> Excerpts:
    read = list(zip(difference.pairs, readings, strict=True))
    a = min((each for each in read if each[0].for_a), key=lambda each: each[1].back)[0].a
    b = min((each for each in read if each[0].for_b), key=lambda each: each[1].forth)[0].b
    return Excerpts(a.tokens, b.tokens)


def _weigh(
    judge: Judge | None,
    difference: Difference,
    by_rule: list[list[TokenConflict]],
    readings: list[Reading],
    rest: Reading | None,
) -> Inquiry:
    overall = rest or _overall(difference.pairs, readings)
    if difference.pairs and any(text.foreign for text in difference.texts):
        found = [conflict for own in by_rule for conflict in own]
        return Inquiry(_check(difference, found, judged=False), overall.doubted(DOUBT))
    found, contradiction = [], 0.0
    for pair, excerpts, own, reading in zip(
        difference.pairs, difference.excerpts, by_rule, readings, strict=True
    ):
        if max(reading.same, overall.same) >= _CONFIDENT:
            found += [conflict for conflict in own if conflict.sure]
        elif own or _at_odds(pair, excerpts, reading):
            found += own or meaning_conflicts(judge, excerpts)
            contradiction = max(contradiction, reading.contradiction)
    # In a shared frame, whatever differs stands in one place, however unrelated it is.
    framed = difference.only_a and difference.only_b and difference.shared_share >= _MOSTLY
    if framed and not found and overall.agreement < LIKELY:
        found = meaning_conflicts(None, _least_supported(difference, readings))
    if found:
        sure = any(conflict.sure for conflict in found)
        overall = overall.doubted(0 if sure else DOUBT)
    # Only sentences that are at odds can contradict: to the judge, unrelated ones often do.
    overall = overall._replace(contradicts=contradiction, contradicted=contradiction)
    return Inquiry(_check(difference, found, judged=True), overall)
