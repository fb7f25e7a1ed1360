"""Comparisons in words. They are values only beside a text that compares as exactly."""

import re
from collections.abc import Sequence

from spacy_sts.values.forms import Code, Value
from spacy_sts.values.terms import Valued

IN_WORDS = "words"
_NUMBER = r"(?= \W*\d)"
_WORDED = re.compile(
    r"\b(?:(?:is|are|does|do) )?(?P<not>not? )?(?P<first>equal to or )?(?:"
    rf"((?:greater|more|larger|higher|bigger) than|exceeds?|(?:above|over){_NUMBER})"
    rf"|((?:less|fewer|smaller|lower) than|(?:below|under){_NUMBER})"
    r"|(at least)|(at most)|(equal to|equals|(?<=not )equal))(?P<last> or equal to)?\b"
)
_SIGNS = "><≥≤="
_OR_EQUAL, _DENIED = str.maketrans("><", "≥≤"), str.maketrans(_SIGNS, "≤≥<>≠")


def values_beside(own: Valued, other: Valued) -> Sequence[Value]:
    """A text's values, with "greater than" among them if the other text has a sign such as >."""
    lowers = own.terms.lowers
    signed = any(value.kind == "operator" for value in other.values)
    if not (signed or "equal" in lowers or "equal" in other.terms.lowers):
        return own.values
    text, found = " ".join(lowers), list(own.values)
    for match in _WORDED.finditer(text):
        sign = next(sign for sign, words in zip(_SIGNS, match.groups()[2:], strict=False) if words)
        sign = sign.translate(_OR_EQUAL) if match["first"] or match["last"] else sign
        code = Code("operator", sign.translate(_DENIED) if match["not"] else sign)
        start = text.count(" ", 0, match.start())
        found.append(Value(start, start + len(match[0].split()), (code,), lead=IN_WORDS))
    return sorted(found, key=lambda value: value.start)
