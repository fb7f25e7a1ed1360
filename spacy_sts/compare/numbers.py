"""Which numbers of two texts are equal, whatever their notation or unit."""

import math
from collections.abc import Iterator
from itertools import product

from spacy_sts.text.structure import Number, Structure
from spacy_sts.text.structure.units import GRAMS_IN_A_POUND

_CONVERSION_ERROR = 0.035
_ROUNDING_ERROR = 0.08


def _sizes(a: Number, b: Number) -> list[tuple[float, float]]:
    """The ways in which two numbers' units can be compared."""
    if a.dimension == b.dimension:
        return [(a.size, b.size)]
    dimensions = {a.dimension, b.dimension}
    if dimensions == {"pounds", "mass"}:
        pound = GRAMS_IN_A_POUND
        return [(pound, b.size) if a.dimension == "pounds" else (a.size, pound)]
    # A unit may be left unsaid, and "half" is "50%".
    return [(1.0, 1.0), (a.size, b.size)] if not dimensions.isdisjoint(("", "rank")) else []


def agree(a: Number, b: Number) -> bool:
    values = b.values
    if {a.dimension, b.dimension} == {"clock", ""}:
        values += tuple(
            [v + shift for v in values if not isinstance(v, str) for shift in (12, -12)]
        )
    for size_a, size_b in _sizes(a, b):
        error = _CONVERSION_ERROR if size_a != size_b else 1e-12
        error = _ROUNDING_ERROR if a.rounded != b.rounded else error
        for x in a.values:
            for y in values:
                if isinstance(x, str) or isinstance(y, str):
                    if x == y:
                        return True
                elif math.isclose(x * size_a, y * size_b, rel_tol=error):
                    return True
    return False


def agreeing_words(a: Structure, b: Structure) -> Iterator[tuple[int, int]]:
    """The pairs of words in numbers of equal value, such as "15%" and "fifteen percent"."""
    for x, y in product(a.numbers, b.numbers):
        words_a, words_b = a.terms.words[x.start : x.end], b.terms.words[y.start : y.end]
        if not (x.loose and y.loose) and agree(x, y):
            yield from ((i, j) for i, j in product(words_a, words_b) if min(i, j) >= 0)
