"""One version's sentences as they are written, with all that a Comparison does not read."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from more_itertools import split_when
from spacy.tokens import Doc, Span

from spacy_sts.compare.sentences import CLAUSE, Sentence
from spacy_sts.text.spacing import ReadTokens
from spacy_sts.text.statements.statement import Form
from spacy_sts.text.visible import visible

_MARK = re.compile(r"\w+(?:[.,]\d+)*|\S")
_HYPHENATED = re.compile(r"\b\w+[-\xad]\r?\n\s*\w+")
_NUMBER = re.compile(
    rf"[#*>\s]*(?:{CLAUSE}(\d+(?:\.\d+)*)\b|(\d+(?:\.\d+)+)(?=[.*]*\s+[A-Z])"
    r"|[(\[]?(\d{1,3}|[A-Za-z]|[ivxIVX]{2,4})(?=[.)\]]\**\s))"
)


def marks(text: str) -> list[str]:
    """What is left of a text when its white space, wrapping and normal form are set aside."""
    composed = unicodedata.normalize("NFC", text)
    return _MARK.findall(_HYPHENATED.sub(lambda word: visible(word[0]), composed))


class Version:
    """Its sentences tile the text: each has its bullet or number, and the marks after it."""

    def __init__(self, text: Doc | Span, sentences: Sequence[Sentence]) -> None:
        self.sentences, self.tokens, self._whole = sentences, ReadTokens(text), text[:]
        ends = [self.tokens.span(each.tokens[-1].place).end for each in sentences[:-1]]
        self._edges = [self._whole.start, *ends, self._whole.end]
        written, doc = text.doc.text, text.doc
        self.offsets = [doc[i].idx if i < len(doc) else len(written) for i in self._edges]
        self.texts = [written[start:end] for start, end in pairwise(self.offsets)]
        self._line_ends = [end.start() for end in re.finditer(r"\r\n?|\n", written)]
        found = map(_NUMBER.match, self.texts)
        self.numbers = [own[own.lastindex or 0] if own else "" for own in found]
        self._headers = [s.position for s in sentences if s.statement.form is Form.HEADER]

    def marks(self, run: range) -> list[str]:
        return marks("".join(self.texts[run.start : run.stop]))

    def unnumbered(self, run: range) -> list[str]:
        found, number = self.marks(run), self.numbers[run.start]
        if number in found:
            found[found.index(number)] = ""
        return found

    def span(self, run: range) -> Span:
        own = self._whole.doc[self._edges[run.start] : self._edges[run.stop]]
        inked = [i for i, token in enumerate(own) if not token.is_space] or [0]
        return own[inked[0] : inked[-1] + 1]

    def line(self, span: Span) -> int:
        return bisect_left(self._line_ends, span.start_char) + 1

    def runs_without(self, positions: Iterable[int]) -> Iterator[range]:
        """The other sentences. A new section starts a new run."""

        def are_apart(*both: int) -> bool:
            first, second = (self.sentences[i].statement.form is Form.HEADING for i in both)
            return both[1] > both[0] + 1 or (second and not first)

        others = sorted({*range(len(self.sentences))} - {*positions})
        return (range(run[0], run[-1] + 1) for run in split_when(others, are_apart))

    def context(self, position: int) -> tuple[int, ...]:
        """The sentences that decide what this one means. For a table's row, that is its header."""
        own, header = self.sentences[position].statement, bisect_left(self._headers, position)
        before = self._headers[header - 1 : header] if own.form is Form.RECORD else own.before[-1:]
        return (*own.above[-1:], *before)
