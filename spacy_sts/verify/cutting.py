"""Cutting a text into statements. Unlike scoring, this heeds lines, lists and Markdown."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_sts.text.passage import MAX_WORDS

_CITATION = r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]"
_MARKER = r"[ \t]*(?:[-*+•]|\d{1,2}[.)]|#{1,6})[ \t]"
_MARKUP = re.compile(
    rf"^{_MARKER}|\*\*|`|(?<![\w*])\*(?=\w)|(?<=\w)\*(?![\w*])"
    rf"|(?:(?<![\w\]])|(?<=[a-z]{{4}}))(?:{_CITATION})+",
    re.MULTILINE,
)
_LIST_ITEM = re.compile(_MARKER)
_LINE = re.compile(r"^.*\S.*$", re.MULTILINE)
_STOP = re.compile(r"""[.!?…]["'”’)\]]{0,3}\s+(?=\S)""")
_PERHAPS_ABBREVIATION = re.compile(r"\b[A-Z][a-z]{0,3}$")
_WORD = re.compile(r"\S+")
# A line this short was not broken for want of room.
_SHORT_LINE = 50


class Statement(NamedTuple):
    """A sentence, a list item or a heading."""

    origin: int
    """Which of the texts it is in."""
    start: int
    """In that text's characters."""
    text: str
    """With spaces in place of markup, so that every character keeps its place."""
    line: str
    """If it fills a line, that line as it is written."""

    @property
    def is_list_item(self) -> bool:
        return bool(_LIST_ITEM.match(self.line))


def _is_new_block(text: str, above: re.Match[str], line: re.Match[str]) -> bool:
    before = above[0].strip()
    if text.count("\n", above.end(), line.start()) > 1 or _LIST_ITEM.match(line[0]):
        return True
    ended = len(before) < _SHORT_LINE or before.endswith((":", "*")) or _LIST_ITEM.match(before)
    return before.startswith("#") or bool(ended and not line[0].lstrip()[0].islower())


def _sentence_starts(text: Doc | Span, plain: str) -> Iterator[int]:
    """After a stop, if the pipeline starts a sentence there or the signs leave no doubt."""
    first = text[0].idx
    marked = {token.idx - first for token in text if token.is_sent_start}
    lone_stops = {token.idx - first for token in text if token.text in (".", "!", "?")}
    for stop in _STOP.finditer(plain):
        at, end = stop.span()
        is_lone = at in lone_stops and not _PERHAPS_ABBREVIATION.search(plain[max(at - 5, 0) : at])
        if end in marked or (is_lone and (plain[end].isupper() or plain[at - 1].isspace())):
            yield end


def _parts(plain: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Without the white space around it, and in equal parts if it is too long."""
    words = list(_WORD.finditer(plain, start, end))
    count = -(-len(words) // MAX_WORDS)
    for number in range(count):
        part = words[len(words) * number // count : len(words) * (number + 1) // count]
        yield part[0].start(), part[-1].end()


def cut(text: Doc | Span, origin: int) -> list[Statement]:
    """Every word of the text is in one statement."""
    written = text.text
    if not (lines := list(_LINE.finditer(written))):
        return []
    plain = _MARKUP.sub(lambda markup: " " * len(markup[0]), written)
    blocks = {
        line.start() for above, line in pairwise(lines) if _is_new_block(written, above, line)
    }
    edges = sorted({0, *blocks, *_sentence_starts(text, plain), len(plain)})
    whole_lines = {}
    for line in lines:
        own = plain[line.start() : line.end()]
        whole_lines[line.end() - len(own.lstrip()), line.start() + len(own.rstrip())] = line[0]
    return [
        Statement(origin, start, plain[start:end], whole_lines.get((start, end), ""))
        for edge in pairwise(edges)
        for start, end in _parts(plain, *edge)
        if any(map(str.isalnum, plain[start:end]))
    ]
