"""Reading each claim of a text beside its evidence."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from math import nan
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from spacy_sts.compare.assessment import Referee, assess
from spacy_sts.compare.comparison import Comparison, apply_rules
from spacy_sts.compare.conflict import MEANING, TokenConflict
from spacy_sts.compare.decision import SUPPORT
from spacy_sts.compare.meaning import meaning_conflicts
from spacy_sts.errors import ModelError
from spacy_sts.judge.network import LIKELY, ClaimReading, log_odds
from spacy_sts.judge.pieces import WINDOW
from spacy_sts.model.model import Model, compare, judge_of, referee_of
from spacy_sts.text.annotation import overlap
from spacy_sts.text.statements.statement import Wording
from spacy_sts.verify.claims import read_claims, replies
from spacy_sts.verify.evidence import Retrieved
from spacy_sts.verify.idle import sounds_idle
from spacy_sts.verify.sources import Parsed, Place, ReadSource

_CLAIMS_AT_ONCE = 64
_NEAR_COPY = 0.6
"""With fewer of their words in common, no one place shows where two sentences disagree."""
_DOUBTED = 0.7
_WORD = re.compile(r"\S+")


class Finding(NamedTuple):
    claim: Place
    evidence: list[Place]
    """The best first."""
    weighed: dict[str, float] | None = None
    """For the decision, unless the matter is plain: a claim repeated, or no source."""
    vetoed: bool = False
    contradicted: bool = False
    """If it should not be supported."""
    conflicts: Sequence[tuple[str, Place, Place]] = ()
    """With the best evidence."""
    missing: Sequence[Place] = ()
    doubtful: Sequence[Place] = ()
    read: tuple[str, str] = ("", "")
    """The evidence and the claim, as the judge had them."""


class Findings(NamedTuple):
    claims: list[Finding]
    skipped: list[Place]


class _Case(NamedTuple):
    claim: Parsed
    retrieved: Retrieved
    evidence: list[Parsed]
    read: Wording
    """The claim as the judge reads it."""
    is_cut: bool
    """Whether it is too long to be read to its end, and so cannot be supported."""


def _doubtful(case: _Case, doubts: Sequence[float], marked: Sequence[Place]) -> list[Place]:
    """The runs of words that the judge doubts nearly as much as the worst, or that are marked."""
    places = (case.read.place(*word.span()) for word in _WORD.finditer(case.read.text))
    words = [(place, doubt) for place, doubt in zip(places, doubts, strict=True) if place]
    bar = _DOUBTED * max((doubt for _, doubt in words), default=0)
    doubted = (
        place if doubt >= bar or any(overlap(place, each[1:]) for each in marked) else None
        for place, doubt in words
    )
    runs = ([*filter(None, run)] for _, run in groupby(doubted, bool))
    return [Place(case.claim.origin, run[0][0], run[-1][1]) for run in runs if run]


def required_referee(model: Model) -> Referee:
    if (referee := referee_of(model)) is None:
        raise ModelError(
            "Checking claims takes the judge, which reads English only, and this model is "
            'multilingual. Use an English model, such as "core".'
        )
    return referee


class Checker:
    def __init__(self, model: Model) -> None:
        self._model, self._referee = model, required_referee(model)
        self.judge = judge_of(model, SUPPORT)

    def check(self, text: ReadSource, source: ReadSource, question: str = "") -> Findings:
        found, skipped, open_claims = list[Finding](), list[Place](), list[tuple[int, Wording]]()
        answers = set[Place]()
        for origin, statements in enumerate(text.statements):
            replying = compress(statements, replies(statements, question))
            answers.update(Place(origin, *each.place) for each in replying)
            for own, claim in zip(statements, read_claims(statements, question), strict=True):
                place = Place(origin, *own.place)
                if claim is None or not any(map(str.isalnum, own.wording.text)):
                    skipped.append(place)
                elif repeated := source.repeating(claim.text):
                    found.append(Finding(place, [repeated]))
                elif source.is_empty:
                    found.append(Finding(place, []))
                else:
                    open_claims.append((origin, claim))
        for batch in chunked(open_claims, _CLAIMS_AT_ONCE):
            findings = self._examine(text.parse(batch), source)
            for (_, claim), finding in zip(batch, findings, strict=True):
                is_idle = finding.weighed and finding.weighed["idle"] >= 0
                # Any question sounds idle, and a reply is read with one.
                if is_idle and sounds_idle(claim.text) and finding.claim not in answers:
                    skipped.append(finding.claim)
                else:
                    found.append(finding)
        return Findings(sorted(found, key=lambda each: each.claim), sorted(skipped))

    def _examine(self, claims: Sequence[Parsed], source: ReadSource) -> Iterator[Finding]:
        retrieved = [source.index.retrieve(claim.wording.text) for claim in claims]
        parsed = source.parse_statements([i for each in retrieved for i in each.statements])
        cases = []
        for claim, found in zip(claims, retrieved, strict=True):
            evidence = [parsed[i] for i in found.statements]
            read = claim.respelt(evidence)
            room = WINDOW - len(self.judge.split(found.premise).ids)
            fitting = len(self.judge.split.cut(read.text, room))
            cases.append(
                _Case(claim, found, evidence, read.part(0, fitting), fitting < len(read.text))
            )
        asked = [(case.retrieved.premise, case.read.text) for case in cases]
        readings = self.judge.read_claims(asked, source.index.sightings)
        pairs = [(case.claim.analysis, case.evidence[0].analysis) for case in cases]
        comparisons = compare(self._model, pairs)
        apply_rules(comparisons)
        # Where one sentence is all the evidence, its verdict bears on the claim too.
        lone = [c for c, case in zip(comparisons, cases, strict=True) if len(case.evidence) == 1]
        assess(self._referee, lone)
        for case, reading, comparison in zip(cases, readings, comparisons, strict=True):
            yield self._finding(case, reading, comparison, source)

    def _finding(
        self, case: _Case, reading: ClaimReading, comparison: Comparison, source: ReadSource
    ) -> Finding:
        claim, best, is_lone = case.claim, case.evidence[0], len(case.evidence) == 1

        def placed(found: Sequence[TokenConflict]) -> list[tuple[TokenConflict, Place, Place]]:
            given = (each.mirrored() if comparison.turned else each for each in found)
            return [(each, claim.place(each.a), best.place(each.b)) for each in given]

        by_rule = placed([conflict for own in comparison.by_rule for conflict in own])
        values, names = source.missing(claim)
        lacking = claim.lacking([e.analysis for e in case.evidence if e.origin == best.origin])
        near = [part.excerpts for part in comparison.parts if part.excerpts.in_common >= _NEAR_COPY]
        at_odds = [
            a for c, a, _ in by_rule if c.sure and any(overlap(a[1:], v[1:]) for v in lacking)
        ]
        # In a claim that draws on several statements, a value may well be about something else.
        sure, conflicts = bool(at_odds and (near or is_lone)), by_rule
        if near and not conflicts:
            conflicts = placed(meaning_conflicts(None, near[0]))
        verdict = assess(self._referee, [comparison])[0].overall if is_lone else None
        weighed = {
            "judge_support": log_odds(reading.support),
            "judge_follows": log_odds(reading.follows),
            "judge_doubt": log_odds(max(reading.doubts)),
            "idle": log_odds(reading.idle),
            "lacks_value": min(len(values), 2),
            "lacks_name": min(len(names), 2),
            "value_elsewhere": float(len(lacking) > len(values)),
            "conflict": max((each.strength for each, _, _ in by_rule), default=0),
            "value_at_odds": float(bool(at_odds)),
            **case.retrieved.overlap,
            "same": verdict.same if verdict else nan,
            "pair_contradiction": verdict.contradiction if verdict else nan,
        }
        # To the judge, a sentence about something else often contradicts.
        on_topic = case.retrieved.overlap["words_in_evidence"] >= LIKELY
        denial = np.nanmax([reading.contradicted, weighed["pair_contradiction"]])
        names = [name for name in names if not any(overlap(name[1:], v[1:]) for v in values)]
        missing = sorted(values + names)
        return Finding(
            claim.place(),
            [each.place() for each in case.evidence],
            weighed,
            sure or claim.analysis.foreign or case.is_cut,
            sure or bool(on_topic and denial >= LIKELY and not claim.analysis.foreign),
            [(c.kind, a, b) for c, a, b in conflicts] or [(MEANING, claim.place(), best.place())],
            missing,
            _doubtful(case, reading.doubts, missing + at_odds),
            (case.retrieved.premise, case.read.text),
        )
