"""Which tokens scoring reads, and the way back from their positions to the user's Doc."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span


def is_paragraph_break(token: str) -> bool:
    return token.count("\n") > 1


def read_places(tokens: Sequence[str]) -> list[int]:
    """The positions of the tokens. White space counts only as a break between paragraphs."""
    filled = [i for i, token in enumerate(tokens) if not token.isspace()]
    if not filled or len(filled) == len(tokens):
        return filled
    inner = range(filled[0], filled[-1] + 1)
    return [i for i in inner if not tokens[i].isspace() or is_paragraph_break(tokens[i])]


class ReadTokens:
    """The tokens of a text that its Annotation holds."""

    def __init__(self, text: Doc | Span) -> None:
        self._text = text
        tokens = [token.text for token in text]
        self.places = read_places(tokens)
        self.texts = [tokens[place] for place in self.places]

    def span(self, tokens: tuple[int, int]) -> Span:
        start, end = tokens
        first = self.places[start] if start < len(self.places) else len(self._text)
        return self._text[first : self.places[end - 1] + 1 if end > start else first]
