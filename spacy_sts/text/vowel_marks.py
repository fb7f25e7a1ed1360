"""Arabic and Hebrew vowel marks are optional, and an encoder takes a marked word for another."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from spacy_sts.text.annotation import Range

OPTIONAL_MARKS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u0652\u0670]")


def without_marks(text: str, ranges: Sequence[Range]) -> tuple[str, Sequence[Range]]:
    """The text without them, and where the ranges lie in what is left."""
    marks = [mark.start() for mark in OPTIONAL_MARKS.finditer(text)]
    if not marks:
        return text, ranges
    moved = [(i - bisect_left(marks, i), j - bisect_left(marks, j)) for i, j in ranges]
    return OPTIONAL_MARKS.sub("", text), moved
