"""Which tokens scoring reads, and the way back from their positions to the user's Doc."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_sts.text.visible import ARTEFACT, HYPHENS, visible

_STRAY_SPACE = re.compile(r"\s\s")


class Piece(NamedTuple):
    """A token as it is read. It stands for several if a line's end broke a word."""

    start: int
    end: int
    text: str
    space: int


def is_paragraph_break(token: str) -> bool:
    return token.count("\n") > 1


def is_tidy(texts: Sequence[str]) -> bool:
    """Whether each token is surely read as it is."""
    joined = f" {' '.join(texts)} "
    return not (_STRAY_SPACE.search(joined) or ARTEFACT.search(joined))


def read_pieces(texts: Sequence[str], spaces: Sequence[int]) -> list[Piece]:
    """The ``visible`` tokens. White space counts only as a break between paragraphs."""
    pieces: list[Piece] = []
    for place, (text, space) in enumerate(zip(texts, spaces, strict=True)):
        seen = visible(text)
        if not (seen.strip() or (pieces and is_paragraph_break(text))):
            if pieces and (seen or space):
                pieces[-1] = pieces[-1]._replace(space=1)
            continue
        if pieces and (last := pieces[-1]).space and last.text.endswith(HYPHENS):
            before, both = visible(last.text), visible(f"{last.text} {text}")
            if both == before + seen and before.endswith(HYPHENS):
                pieces[-1] = last._replace(space=0)
            elif both != f"{before} {seen}":
                hyphen = text[-1] * (text.endswith(HYPHENS) and not both.endswith(HYPHENS))
                pieces[-1] = Piece(last.start, place + 1, both + hyphen, int(space))
                continue
        pieces.append(Piece(place, place + 1, text, int(space)))
    while pieces and pieces[-1].text.isspace():
        pieces.pop()
    return [Piece(start, end, visible(text), space) for start, end, text, space in pieces]


class ReadTokens:
    """The tokens of a text that its Annotation holds."""

    def __init__(self, text: Doc | Span) -> None:
        self._text = text
        self.texts = [token.text for token in text]
        self.places = list(range(len(text)))
        """Of a word that was broken, the place is that of its first part."""
        self._ends = list(range(1, len(text) + 1))
        if not is_tidy(self.texts):
            pieces = read_pieces(self.texts, [len(token.whitespace_) for token in text])
            self.places, self._ends = [p.start for p in pieces], [p.end for p in pieces]
            self.texts = [piece.text for piece in pieces]

    def span(self, tokens: tuple[int, int]) -> Span:
        start, end = tokens
        first = self.places[start] if start < len(self.places) else len(self._text)
        return self._text[first : self._ends[end - 1] if end > start else first]
