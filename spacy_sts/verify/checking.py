"""Reading each claim of a text beside its evidence."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice, product, repeat
from typing import NamedTuple

from more_itertools import chunked, flatten, split_into
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.compare.conflict import MEANING, TokenConflict
from spacy_sts.compare.excerpts import Excerpts, Sentence, sentences_of, spell
from spacy_sts.compare.meaning import meaning_conflicts
from spacy_sts.compare.rules import passage_conflicts
from spacy_sts.compare.rules.names import missing_names
from spacy_sts.errors import ModelError
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.judge.network import Reading, StringPair
from spacy_sts.judge.pieces import WINDOW
from spacy_sts.text.analysis import Analysis
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.processing import to_docs
from spacy_sts.text.spacing import ReadTokens
from spacy_sts.values.comparing import missing_values
from spacy_sts.verify.claims import are_claims
from spacy_sts.verify.cutting import Statement
from spacy_sts.verify.evidence import Retrieved, Source
from spacy_sts.verify.support import Signals

# The judge has learned from premises of up to this many pieces.
_MOST_PIECES = 120
_CLAIMS_AT_ONCE = 64
# With fewer of their words in common, no one place shows where two sentences disagree.
_NEAR_COPY = 0.6


class Place(NamedTuple):
    """Characters of one of several texts. Unlike a Span, it can pass between processes."""

    origin: int
    start: int
    end: int

    @classmethod
    def of(cls, statement: Statement) -> "Place":
        return cls(statement.origin, statement.start, statement.start + len(statement.text))


class Finding(NamedTuple):
    claim: Place
    signals: Signals
    evidence: list[Place]
    """The best first."""
    conflicts: list[tuple[str, Place, Place]]
    """With the best evidence, if the claim should prove to be contradicted."""
    missing: list[Place]


class Findings(NamedTuple):
    claims: list[Finding]
    skipped: list[Place]


class _Parsed(NamedTuple):
    """A statement, parsed alone and without its markup."""

    statement: Statement
    doc: Doc | Span
    analysis: Analysis
    sentences: list[Sentence]

    def place(self, tokens: Range) -> Place:
        origin, start, *_ = self.statement
        span = ReadTokens(self.doc).span(tokens)
        return Place(origin, start + span.start_char, start + span.end_char)


def _rule_conflicts(pairs: Sequence[tuple[_Parsed, _Parsed]]) -> list[list[TokenConflict]]:
    crossed = [list(product(a.analysis.passages, b.analysis.passages)) for a, b in pairs]
    found = split_into(passage_conflicts(list(flatten(crossed))), map(len, crossed))
    return [sorted(flatten(own), key=lambda conflict: conflict.a) for own in found]


class Checker:
    def __init__(self, nlp: Language, extractor: FeatureExtractor) -> None:
        if extractor.judge is None:
            raise ModelError(
                "Checking claims takes the judge, which reads English only, and this model is "
                'multilingual. Use an English model, such as "core".'
            )
        self._nlp, self._analyser, self._judge = nlp, extractor.analyser, extractor.judge

    def check(self, statements: Sequence[Statement], source: Source) -> Findings:
        parsed = self._parse(statements)
        claiming = are_claims(statements, [each.analysis for each in parsed])
        found, open_claims = [], []
        for claim in compress(parsed, claiming):
            same = source.repeated(claim.statement)
            if same or not source.statements:
                signals, evidence = Signals(verbatim=bool(same)), [Place.of(same)] if same else []
                found.append(Finding(Place.of(claim.statement), signals, evidence, [], []))
            else:
                open_claims.append(claim)
        for batch in chunked(open_claims, _CLAIMS_AT_ONCE):
            found += self._examine(batch, source)
        skipped = compress(statements, [not claims for claims in claiming])
        return Findings(sorted(found, key=lambda each: each.claim), list(map(Place.of, skipped)))

    def _parse(self, statements: Sequence[Statement]) -> list[_Parsed]:
        docs = to_docs(self._nlp, [each.text for each in statements])
        analyses = self._analyser.analyse(docs)
        sentences = [sentences_of(self._analyser, each) for each in analyses]
        return list(map(_Parsed, statements, docs, analyses, sentences))

    def _fitting(self, claim: _Parsed, retrieved: Retrieved, source: Source) -> list[Statement]:
        """The best statement, and as many more as the judge can read with the claim."""
        room = min(WINDOW - self._judge.pieces(claim.statement.text), _MOST_PIECES)
        kept: list[Statement] = []
        wanted = (i for position in retrieved.statements for i in source.with_antecedent(position))
        for statement in map(source.statements.__getitem__, dict.fromkeys(wanted)):
            size = self._judge.pieces(statement.text) + 1
            if size <= room or not kept:
                kept.append(statement)
                room -= size
        return kept

    def _question(self, claim: _Parsed, evidence: Sequence[_Parsed]) -> StringPair:
        in_order = sorted(evidence, key=lambda each: each.statement)
        sentences = [sentence for each in in_order for sentence in each.sentences]
        claimed = _closed(spell(Excerpts.of(sentences, claim.sentences).b))
        premise = " ".join(_closed(each.analysis.text) for each in in_order).split()
        # The judge would cut a longer pair in proportion, and part the claim from its evidence.
        room = max(WINDOW - self._judge.pieces(claimed), WINDOW // 4)
        while len(premise) > 1 and (size := self._judge.pieces(" ".join(premise))) > room:
            premise = premise[: max(len(premise) * room // size, 1)]
        return " ".join(premise), claimed

    def _examine(self, claims: Sequence[_Parsed], source: Source) -> Iterator[Finding]:
        retrieved = [source.retrieve(claim.analysis.passages) for claim in claims]
        chosen = [self._fitting(*each, source) for each in zip(claims, retrieved, strict=True)]
        parsed = iter(self._parse([statement for own in chosen for statement in own]))
        evidence = [list(islice(parsed, len(own))) for own in chosen]
        cases = list(zip(claims, evidence, strict=True))
        readings = self._judge.read([self._question(claim, own) for claim, own in cases])
        by_rule = _rule_conflicts([(claim, own[0]) for claim, own in cases])
        return map(_finding, claims, evidence, retrieved, readings, by_rule, repeat(source))


def _missing_values(claim: Passage, source: Sequence[Passage]) -> list[Range]:
    return missing_values(claim.structure, [passage.structure for passage in source])


def _closed(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text


def _finding(
    claim: _Parsed,
    evidence: list[_Parsed],
    retrieved: Retrieved,
    reading: Reading,
    by_rule: list[TokenConflict],
    source: Source,
) -> Finding:
    whole, places = Place.of(claim.statement), [Place.of(each.statement) for each in evidence]
    values, names = (
        [
            claim.place((passage.start + start, passage.start + end))
            for passage in claim.analysis.passages
            for start, end in find(passage, source.passages)
        ]
        for find in (_missing_values, missing_names)
    )
    signals = Signals(
        reading.forth,
        reading.contradicts,
        *retrieved[1:],
        lacks_value=bool(values),
        lacks_name=bool(names),
        conflict=max([each.strength for each in by_rule], default=0),
        foreign=claim.analysis.foreign,
    )
    best = evidence[0]
    excerpts = Excerpts.of(claim.sentences, best.sentences)
    conflicts = [(MEANING, whole, places[0])]
    if by_rule or excerpts.in_common >= _NEAR_COPY:
        found = by_rule or meaning_conflicts(None, excerpts)
        conflicts = [(each.kind, claim.place(each.a), best.place(each.b)) for each in found]
    names = [
        name for name in names if all(v.end <= name.start or name.end <= v.start for v in values)
    ]
    return Finding(whole, signals, places, conflicts, sorted(values + names))
