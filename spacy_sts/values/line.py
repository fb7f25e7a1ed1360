"""A passage as one string, since tokenizers cut values in places of their own."""

import re
import unicodedata
from collections.abc import Iterable

END = r"(?![a-z0-9])"
"""A word's end. Unlike ``\\b``, it also holds before a script that is written without spaces."""

_DIGIT = re.compile(r"(?![0-9])\d")
_PLAIN = str.maketrans("İ’′″”−‑‐µ٫٬％：／＄￥º", "I''\"\"---μ.,%:/$¥°")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)[ .:#]{0,3}$")
_CAPITALS = re.compile(r"(?<![\d ])(?<!\d) [A-Z]{2}|^[A-Z]{3}")
_MEGA_OR_TITLED = re.compile(r"(?<![a-zA-Z])M[gms](?![a-zA-Z])")
_LONGER_WORD = re.compile(r"(?<![\w'])(?!and\b|for\b|per\b|the\b|with\b)[a-zA-Z][a-z]{2}")
_REACH = 32


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these that matches."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})"


def is_cased(text: str) -> bool:
    """False if it is typed all in capitals or all in lower case, which then tell nothing."""
    return not (text.islower() or (text.isupper() and _CAPITALS.search(text)))


def untitled(text: str) -> str:
    """With the small "m" that Title Case took from the unit in "Melatonin 5 Mg Tablets"."""
    words = _LONGER_WORD.findall(text) if _MEGA_OR_TITLED.search(text) else []
    is_titled = len(words) > 1 and all(word[0].isupper() for word in words)
    return _MEGA_OR_TITLED.sub(lambda unit: unit[0].lower(), text) if is_titled else text


class Line:
    def __init__(self, text: str, *, english: bool) -> None:
        if not text.isascii():
            text = _DIGIT.sub(lambda d: str(unicodedata.decimal(d[0])), text.translate(_PLAIN))
        self.text = untitled(text)
        self.lower = text.lower()
        self.english = english
        self.cased = is_cased(text)
        self.floor = 0
        """The end of the last value read."""

    def before(
        self, pattern: re.Pattern[str], position: int, reach: int = _REACH
    ) -> re.Match[str] | None:
        """Match a pattern that ends in ``$`` to what lies between the last value and here."""
        return pattern.search(self.lower, max(self.floor, position - reach), position)

    def word_before(self, position: int) -> str:
        """As written."""
        match = self.before(_WORD_BEFORE, position)
        return self.text[match.start() : match.end(1)] if match else ""
