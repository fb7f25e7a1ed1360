"""A statement, and its wording: what it says, without markup, tied to the characters written."""

import re
from array import array
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple

from spacy_sts.text.annotation import Range
from spacy_sts.text.visible import ARTEFACT, visible

HIDDEN = "\u2060"
"""It stands in for each character of markup, so that all others keep their places."""

_WORD = re.compile(rf"[^\s{HIDDEN}](?:(?<=\w)[-\u00ad]\r?\n[ \t]*(?=[a-z])|\S)*")


class Wording(NamedTuple):
    text: str
    places: Sequence[int]
    """For each character its position in the whole text, or -1 if the reader put it in."""

    @classmethod
    def of(cls, masked: str, start: int, end: int) -> "Wording":
        plain = masked[start:end].rstrip()
        if " ".join(plain.split()) == plain and not ARTEFACT.search(plain):
            return cls(plain, range(start, start + len(plain)))
        words = []
        for found in _WORD.finditer(masked, start, end):
            written = found[0].rstrip(HIDDEN)
            if word := visible(written.replace(HIDDEN, "")):
                own = [i for i, letter in enumerate(written, found.start()) if letter != HIDDEN]
                # Where the lengths differ, the word's two ends still lie right.
                places = [*(own + own[-1:] * len(word))[: len(word) - 1], own[-1]]
                words.append(cls(word, places))
        return cls.joined(words)

    @classmethod
    def added(cls, text: str) -> "Wording":
        return cls(text, [-1] * len(text))

    @classmethod
    def joined(cls, parts: Iterable["Wording"], gap: str = " ") -> "Wording":
        texts, places = list[str](), array("i")
        for part in parts:
            if part.text:
                places.extend([-1] * len(gap) * bool(texts))
                places.extend(part.places)
                texts.append(part.text)
        return cls(gap.join(texts), places)

    def closed(self, mark: str = ".") -> "Wording":
        """With that mark at its end, unless it has one."""
        is_open = self.text and self.text.rstrip("\"'”’)")[-1:] not in ".!?:;…"
        return self.joined([self, self.added(mark)], "") if is_open else self

    def part(self, start: int, end: int | None) -> "Wording":
        return Wording(self.text[start:end], self.places[start:end])

    def place(self, start: int = 0, end: int | None = None) -> Range | None:
        """Where these characters are written, if any of them is."""
        written = [place for place in self.places[start:end] if place >= 0]
        return (min(written), max(written) + 1) if written else None


class Form(Enum):
    SENTENCE = 0
    HEADING = 1
    """Or a list's lead-in."""
    ITEM = 2
    STEP = 3
    """A short, numbered item."""
    TURN = 4
    RECORD = 5
    """A table's row or a JSON field, which is worded with its header or its key."""
    HEADER = 6


class Statement(NamedTuple):
    start: int
    """With its marker or speaker. It reaches to the start of the next."""
    wording: Wording
    form: Form = Form.SENTENCE
    depth: int = 0
    """Of a heading or an item. What follows belongs to it until one comes that is no deeper."""
    opens_paragraph: bool = False
    label: str = ""
    """Its speaker, or the key of the JSON string that it is a sentence of."""
    above: tuple[int, ...] = ()
    """The positions of its headings, its lead-in or its record's first fields, outermost first."""
    before: tuple[int, ...] = ()
    """Those of the statements that it points back to, the nearest last."""
    leans: bool = False
    """Whether it surely does: by a pronoun, a word such as "then", or as a reply."""

    @property
    def place(self) -> Range:
        return self.wording.place() or (self.start, self.start)

    @property
    def text(self) -> str:
        return f"{self.label}: {self.wording.text}" if self.label else self.wording.text
