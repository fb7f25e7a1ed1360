"""A text or a source, read once: its statements, their index, and the parse of those in use."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, product
from operator import add
from typing import NamedTuple

from more_itertools import flatten

from spacy_sts.compare.rules.names import GivenNames
from spacy_sts.text.analysis import Analysis
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage
from spacy_sts.text.processing import TextAnalyser
from spacy_sts.text.statements import read_statements
from spacy_sts.text.statements.statement import Form, Statement, Wording
from spacy_sts.values.comparing import equal_values, missing_values
from spacy_sts.verify.claims import claimed
from spacy_sts.verify.evidence import Source

_CITING = re.compile(
    r"(?i)\b(?:passage|document|source|excerpt|page)s? #?\d+(?:(?:,| and|-) ?\d+)*"
    r"|\((?:source|see)\b[^()]*\)"
)


class Place(NamedTuple):
    """Characters of one of several texts. Unlike a Span, it can pass between processes."""

    origin: int
    start: int
    end: int


class Parsed(NamedTuple):
    """A statement, parsed alone and without its markup."""

    origin: int
    wording: Wording
    analysis: Analysis

    def _characters(self, tokens: Range) -> Range:
        annotation, (start, end) = self.analysis.annotation, tokens
        offsets = [0, *accumulate(map(add, map(len, annotation.texts), annotation.spaces))]
        return offsets[start], offsets[end] - annotation.spaces[end - 1]

    def place(self, tokens: Range | None = None) -> Place:
        """Of those tokens, or of the whole if the reader put them in."""
        own = tokens and self.wording.place(*self._characters(tokens))
        return Place(self.origin, *(own or self.wording.place() or (0, 0)))

    def written(self, passage: Passage, found: Sequence[Range]) -> Iterator[Place]:
        """Those of a passage's runs of tokens that the text itself has, other than to cite."""
        cited = [each.span() for each in _CITING.finditer(self.wording.text)]
        for start, end in found:
            own = self._characters((passage.start + start, passage.start + end))
            if (place := self.wording.place(*own)) and not any(overlap(own, c) for c in cited):
                yield Place(self.origin, *place)

    def lacking(self, given: Sequence[Analysis]) -> list[Place]:
        """Its values that none of those has."""
        structures = [passage.structure for each in given for passage in each.passages]
        return [
            place
            for own in self.analysis.passages
            for place in self.written(own, missing_values(own.structure, structures))
        ]

    def respelt(self, evidence: Sequence["Parsed"]) -> Wording:
        """With each value as the evidence writes it, since no network converts well."""
        changes: dict[Range, str] = {}
        theirs = [passage for each in evidence for passage in each.analysis.passages]
        for own, other in product(self.analysis.passages, theirs):
            for tokens, (start, end) in equal_values(own.structure, other.structure):
                place = self._characters((own.start + tokens[0], own.start + tokens[1]))
                changes.setdefault(place, other.annotation.slice(start, end).text.strip())
        parts, at = [], 0
        for (start, end), text in sorted(changes.items()):
            if start >= at and self.wording.text == self.analysis.text:
                first, last = self.wording.places[start], self.wording.places[end - 1]
                value = Wording(text, [first] * (len(text) - 1) + [last])
                parts += [self.wording.part(at, start), value]
                at = end
        return Wording.joined([*parts, self.wording.part(at, None)], "")


def _spelling(text: str) -> str:
    """The first letter's case says nothing, and another's may, as in mW and MW."""
    return (text[:1].lower() + text[1:]).rstrip(" .!")


class ReadSource:
    def __init__(
        self,
        texts: Sequence[str],
        analyses: Sequence[Analysis],
        analyse: TextAnalyser,
        index: Callable[[list[list[Statement]]], Source],
    ) -> None:
        self.texts, self.statements = texts, list(map(read_statements, texts))
        self.is_empty = not any(any(map(str.isalnum, s.text)) for s in flatten(self.statements))
        self._analyses, self._analyse, self._index = analyses, analyse, index

    @cached_property
    def index(self) -> Source:
        return self._index(self.statements)

    @cached_property
    def _by_spelling(self) -> dict[str, Place]:
        """A statement that the next one leans on may be taken back by it."""
        found = {}
        for origin, own in enumerate(self.statements):
            for each, after in zip(own, [*own[1:], None], strict=False):
                if not (each.leans or (after and after.leans)):
                    found[_spelling(claimed(own, each).text)] = Place(origin, *each.place)
        return found

    def repeating(self, claim: str) -> Place | None:
        """The statement that has the claim's very words."""
        return self._by_spelling.get(_spelling(claim))

    def parse(self, wordings: Sequence[tuple[int, Wording]]) -> list[Parsed]:
        analyses = self._analyse([wording.text for _, wording in wordings])
        return [Parsed(*each, own) for each, own in zip(wordings, analyses, strict=True)]

    def parse_statements(self, positions: Sequence[int]) -> dict[int, Parsed]:
        wanted, index = list(dict.fromkeys(positions)), self.index
        wordings = [
            (index.origins[i], Wording.joined([Wording.added(own.label), own.wording], ": "))
            for i in wanted
            for own in [index.statements[i]]
        ]
        return dict(zip(wanted, self.parse(wordings), strict=True))

    @cached_property
    def _given(self) -> tuple[list[Analysis], GivenNames]:
        """No tokenizer parts the cells of a table, so a record is read as it is worded."""
        records = [s.text for s in self.index.statements if s.form is Form.RECORD]
        prose = [
            analysis
            for analysis, own in zip(self._analyses, self.statements, strict=True)
            if any(each.form is not Form.RECORD for each in own)
        ]
        analyses = prose + self._analyse(records)
        return analyses, GivenNames([passage for each in analyses for passage in each.passages])

    def missing(self, claim: Parsed) -> tuple[list[Place], list[Place]]:
        """The claim's values, and its names, that are nowhere in the source."""
        analyses, names = self._given
        lacked = (claim.written(own, names.missing(own)) for own in claim.analysis.passages)
        return claim.lacking(analyses), list(flatten(lacked))
