"""Whether a text gives an amount without what it is counted per: "$10" for "$10 a day"."""

import math
import re
from collections.abc import Sequence

from spacy_sts.values.forms import Per, Quantity, Unit, Value
from spacy_sts.values.terms import Valued
from spacy_sts.values.units import UNITS
from spacy_sts.values.word_lists import LOOSE_QUANTITY_WORDS, PERIODS

_SHORT_FOR_A_RATE = re.compile(
    r"[a-z]p[a-z]|p\.?[amw]\.?|pcm|gsm|each|apiece|[bqt]\.?i\.?d\.?|qd|q\d+h"
)
_EACH = frozenset({"per", "each", "every", "apiece", "/", "head", "pp"})


def _outside(values: Sequence[Value], words: Sequence[str]) -> list[str]:
    inside = {i for value in values for i in range(value.start, value.end)}
    return [word for i, word in enumerate(words) if i not in inside]


def _names(text: Valued, per: Unit) -> bool:
    """Whether the text says it elsewhere, as "the daily fee is $10" does."""
    lowers = text.terms.lowers
    if per.dimension[0] == "?":
        noun = per.dimension[1:]
        words = _outside(text.values, lowers)
        return any(word in _EACH or word.removesuffix("s") == noun for word in words)
    counted = [value for value in text.values if not value.loose]
    # A period is often given for only the first of several amounts.
    if per.dimension == "duration" and any(Per(per) in value.per for value in counted):
        return True
    if any(value.kind == per.dimension and _size(value) == per.size for value in counted):
        return True
    return any(
        per in (*UNITS.get(word, ()), PERIODS.get(word), *LOOSE_QUANTITY_WORDS.get(word, ()))
        for word in _outside(counted, lowers)
    )


def _size(value: Value) -> float:
    return first.magnitude if isinstance(first := value.readings[0], Quantity) else 0


def _says_how_often(text: Valued) -> bool:
    if any(v.kind == "times" or (v.loose and v.kind == "duration") for v in text.values):
        return True
    return any(word in _EACH or word in PERIODS for word in text.terms.lowers)


def _are_equal(a: Unit, b: Unit) -> bool:
    return a.dimension == b.dimension and a.size > 0 and math.isclose(a.size, b.size)


def _lacks(other: Value, text: Valued, per: Per) -> bool:
    unit = per.unit
    rivals = [each for each in other.per if each.unit.dimension == unit.dimension]
    if per.form == "perhaps" or any(_are_equal(unit, each.unit) for each in rivals):
        return False
    if per.form and rivals:
        # "Every 8 hours" and "every 6 hours" have values of their own, which are compared.
        return unit.size > 0 and all(each.form != per.form and each.unit.size for each in rivals)
    is_schedule = per.form and unit.dimension == "duration"
    return not (_names(text, unit) or (is_schedule and _says_how_often(text)))


def left_out(rate: Value, other: Value, text: Valued) -> list[Unit]:
    """What the rate is per, and the other value is not, either itself or by its text."""
    if not rate.per or (rate.kind and not other.kind) or other.kind.startswith("?"):
        return []
    if _SHORT_FOR_A_RATE.fullmatch(text.terms.lower(other.end)):
        return []
    if other.is_rate and not other.per:
        return []  # As "50 Hz" is.
    # The first is part of a rate's unit, in which two rates have been compared.
    wanted = rate.per[rate.is_rate and other.is_rate :]
    return [per.unit for per in wanted if _lacks(other, text, per)]


def are_per_the_same(a: Value, b: Value) -> bool:
    """As those "twice a day" and "every 12 hours" are. The order of several does not count."""
    x, y = (sorted(per.unit for per in value.per) for value in (a, b))
    return 0 < len(x) == len(y) and all(map(_are_equal, x, y))
