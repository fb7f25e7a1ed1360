"""Numbers, with their scales and units."""

import re
import unicodedata
from typing import NamedTuple

from text_to_num import alpha2digit

from spacy_sts.text.structure import units
from spacy_sts.text.structure.terms import Terms

MOST_NUMBERS = 80
_LONGEST_SPELLING = 12
_DIGITS = re.compile(r"([-−]?)[#$€£]?(\.?\d+(?:[.,:/'’٫٬]\d+)*)-?([^\d\s]*)")
_ANY_DIGITS = re.compile(r"\d+(?:[.,:'’٫٬]\d+)*")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")
_RANGE = re.compile(r"(\d+)[-–](\d+)")
_SPELLED = units.CARDINALS | units.ORDINALS
_STARTERS = frozenset(
    {*_SPELLED, *units.QUANTITY_WORDS, *units.LOOSE_QUANTITY_WORDS, "a", "an", "every", "per"}
)
_SEPARATORS = str.maketrans({"٫": ".", "٬": ",", "'": "", "’": ""})


class Number(NamedTuple):
    """Positions are those of terms."""

    start: int
    end: int
    values: tuple[float | str, ...]
    """Each possible reading, the likeliest first; a string for a version or a date."""
    dimension: str = ""
    """Such as "mass", "clock" or "rank"; empty for a bare number."""
    size: float = 1.0
    """The unit, in the dimension's own."""
    loose: bool = False
    """Whether it may be no count at all, like "a day" or "one"."""
    rounded: bool = False


def _readings(digits: str, *, english: bool) -> tuple[float | str, ...]:
    if not digits.isascii():
        digits = "".join([str(unicodedata.decimal(c, c)) for c in digits])
    digits = digits.translate(_SEPARATORS)
    if digits.isdecimal():
        return (float(digits),)
    parts = re.split("[.,:/]", digits)
    if ":" in digits or "/" in digits:
        if len(parts) > 2 or not all(parts):
            return ("/".join([part.lstrip("0") for part in parts]),)
        first, second = map(float, parts)
        return (first + second / 60,) if ":" in digits else (first / (second or 1),)
    whole, decimal = float("".join(parts)), float("".join(parts[:-1]) + "." + parts[-1])
    if _GROUPED.fullmatch(digits):
        if len(parts) > 2 or (english and "," in digits):
            return (whole,)
        return (decimal,) if english else (whole, decimal)
    return (decimal,) if len(parts) == 2 or ("," in digits and "." in digits) else (digits,)


def _after_groups(terms: Terms, i: int) -> int:
    """The end of a number written in groups with spaces between, as in "1 200"."""
    end = i + 1
    if terms.lowers[i].isdecimal() and len(terms.lowers[i]) <= 3:
        while end < i + 5 and len(group := terms.lower(end)) == 3 and group.isdecimal():
            end += 1
    return end


def _scaled(number: Number, factor: float, end: int) -> Number:
    values = tuple([v if isinstance(v, str) else v * factor for v in number.values])
    return number._replace(values=values, end=end, loose=False)


def _spelled(terms: Terms, i: int) -> Number | None:
    """The longest run of words from here that text2num reads as one number."""
    found, spelling = None, list[str]()
    for end in range(i + 1, min(i + _LONGEST_SPELLING, len(terms)) + 1):
        word = terms.lowers[end - 1]
        if word not in ("-", "and", "point") and not _SPELLED.issuperset(word.split("-")):
            break
        if word == "second" and spelling and terms.lower(i - 1) != "the":
            break
        spelling += [word] * (word != "-")
        if match := _DIGITS.fullmatch(alpha2digit(" ".join(spelling), "en", 0)):
            found = Number(i, end, (float(match[2]),), "rank" if match[3] else "")
    if found and found.end == i + 1 and terms.lowers[i] in ("one", "first", "second"):
        return None if terms.lower(i - 1) in ("no", "which") else found._replace(loose=True)
    return found


def _worded(terms: Terms, i: int) -> Number | None:
    lower, following = terms.lowers[i], terms.lower(i + 1)
    if lower in ("a", "an", "every", "per"):
        is_unit = len(following) > 2 and following in units.UNITS and following != "second"
        is_part = following in units.DENOMINATORS and terms.lower(i + 2) == "of"
        return Number(i, i + 1, (1.0,), loose=True) if is_unit or is_part else None
    if lower in units.QUANTITY_WORDS:
        value, dimension = units.QUANTITY_WORDS[lower]
        end = i + 1 + (lower == "half" and following in ("a", "an"))
        return Number(i, end, (value,), dimension, loose=lower in ("once", "double"))
    if lower in units.LOOSE_QUANTITY_WORDS:
        value, dimension = units.LOOSE_QUANTITY_WORDS[lower]
        return Number(i, i + 1, (1.0,), dimension, value, loose=True)
    return _spelled(terms, i)


def _roman(terms: Terms, i: int) -> Number | None:
    """A numeral follows what it numbers. One letter may be a name, and "I" the pronoun."""
    numeral = terms.texts[i]
    if i == 0 or not terms.content[i - 1]:
        return None
    titled = terms.texts[i - 1][:1].isupper()
    if terms.lowers[i - 1] in units.NUMBERED_THINGS:
        is_subject = "".join(terms.tags[i + 1 : i + 2]).startswith(("VB", "MD", "RB"))
        found = titled or numeral != "I" or not is_subject
    else:
        found = titled and len(numeral) > 1
    return Number(i, i + 1, (float(units.ROMAN_NUMERALS[numeral]),)) if found else None


def _with_fraction(terms: Terms, number: Number) -> Number:
    value, end = number.values[0], number.end
    if isinstance(value, str):
        return number
    if terms.lowers[end : end + 3] == ("and", "a", "half"):
        return number._replace(values=(value + 0.5,), end=end + 3, loose=False)
    end += terms.lower(end) == "-"
    parts = units.DENOMINATORS.get(terms.lower(end), 0)
    if 0 < value < parts and not number.dimension:
        return _scaled(number, 1 / parts, end + 1)
    return number


def _as_clock(terms: Terms, number: Number, suffix: str) -> Number | None:
    hour, end = number.values[0], number.end
    if isinstance(hour, str) or hour > 24 or number.dimension:
        return None
    marker = suffix or terms.lower(end)
    half = units.MERIDIEMS.get(marker)
    if half is not None or marker in ("o'clock", "o’clock"):
        end += not suffix
    elif ":" not in terms.lowers[number.start] and marker not in ("in", "at", "tonight"):
        return None
    for word in terms.lowers[end : end + 3] if half is None else ():
        half = units.PARTS_OF_DAY.get(word, half)
    if half is None and end == number.end and ":" not in terms.lowers[number.start]:
        return None
    if "." in terms.lowers[number.start][:3] and terms.lowers[number.start][2:3].isdigit():
        hour = int(hour) + hour % 1 * 100 / 60
    if half is not None:
        values: tuple[float, ...] = (hour % 12 + half,)
    else:
        values = (hour, (hour + 12) % 24) if 1 <= hour < 13 else (hour % 24,)
    return Number(number.start, end, values, "clock")


def _with_unit(terms: Terms, number: Number, suffix: str) -> Number:
    """Add what follows the number, or is glued to it as ``suffix``."""
    if suffix in ("st", "nd", "rd", "th"):
        return number._replace(dimension="rank")
    if clock := _as_clock(terms, number, suffix):
        return clock
    sign = terms.lower(number.start - 1)
    money = sign in units.CURRENCY_SIGNS
    scales = units.SCALES | units.MONEY_SCALES if money else units.SCALES
    number = _with_fraction(terms, number)
    if suffix in scales:
        number, suffix = _scaled(number, scales[suffix], number.end), ""
    for _ in range(2):
        position = number.end + (terms.lower(number.end) == "-")
        if (word := terms.lower(position)) in scales:
            number = _scaled(number, scales[word], position + 1)
    start, end, unit = number.start, number.end, suffix
    if money:
        start, unit = start - 1, sign
    elif terms.lowers[end : end + 2] == ("per", "cent"):
        end, unit = end + 2, "%"
    elif not suffix:
        end += terms.lower(end) == "-"
        end, unit = end + 1, terms.lower(end).rstrip(".")
    if unit not in units.UNITS or number.dimension:
        return number
    dimension, size = units.UNITS[unit]
    loose = number.loose and terms.lowers[number.start] != "one"
    return _with_fraction(terms, Number(start, end, number.values, "", size, loose))._replace(
        dimension=dimension
    )


def _english_number(terms: Terms, i: int) -> Number | None:
    lower, suffix = terms.lowers[i], ""
    if match := _DIGITS.fullmatch(lower):
        end, suffix = _after_groups(terms, i), match[3]
        digits = match[2] + "".join(terms.lowers[i + 1 : end])
        number: Number | None = Number(i, end, _readings(digits, english=True))
        if number and match[1] and not terms.lower(i - 1)[-1:].isdigit():
            number = _scaled(number, -1, end)
    elif lower[:1] == "v" and _ANY_DIGITS.fullmatch(lower, 1):
        number = Number(i, i + 1, _readings(lower[1:], english=True))
    else:
        number = _worded(terms, i)
    if number is None:
        return None
    if terms.lower(i - 1) == "minus":
        number = _scaled(number, -1, number.end)
    number = _with_unit(terms, number, suffix)
    return (
        number._replace(rounded=True) if terms.lower(number.start - 1) in units.HEDGES else number
    )


def _digit_numbers(terms: Terms, i: int, *, english: bool) -> list[Number]:
    end = _after_groups(terms, i)
    found = _ANY_DIGITS.findall("".join(terms.lowers[i:end]))
    return [Number(i, end, _readings(digits, english=english)) for digits in found]


def read_numbers(terms: Terms, *, english: bool) -> tuple[Number, ...]:
    """Outside English, only those in digits, and without units."""
    numbers: list[Number] = []
    end = 0
    for i, lower in enumerate(terms.lowers):
        is_roman = english and terms.texts[i] in units.ROMAN_NUMERALS
        if i < end or not lower or (lower.isalpha() and lower not in _STARTERS and not is_roman):
            continue
        if is_roman:
            numbers += filter(None, [_roman(terms, i)])
        elif not english or _RANGE.fullmatch(lower):
            numbers += _digit_numbers(terms, i, english=english)
        elif (len(lower) > 1 or lower.isalnum()) and (number := _english_number(terms, i)):
            numbers.append(number)
        end = numbers[-1].end if numbers else 0
    return tuple(numbers[:MOST_NUMBERS])
