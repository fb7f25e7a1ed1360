"""The values in a text: quantities, dates, times, codes and operators, each read once.

The readers are this package's own. Libraries for dates and units take a string already known to be
one, and would read the "in", "at" and "may" of running text as values too.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from spacy_sts.values.clocks import NAMED_HOURS, read_clock, tie_instants
from spacy_sts.values.codes import read_code, read_operator, read_phone, read_version
from spacy_sts.values.dates import read_date
from spacy_sts.values.expressions import expressions
from spacy_sts.values.forms import Clock, Code, Date, Quantity, Reading, Value
from spacy_sts.values.line import Line
from spacy_sts.values.numerals import CARDINALS, NUMBER_WORDS, ROMAN_NUMERALS, VULGAR_FRACTIONS
from spacy_sts.values.quantities import read_quantity, read_worded_quantity
from spacy_sts.values.terms import Terms
from spacy_sts.values.units import MONEY, UNITS
from spacy_sts.values.word_lists import (
    DECADES,
    DENOMINATORS,
    LABELLED_THINGS,
    LOOSE_QUANTITY_WORDS,
    MONTHS,
    NUMBERED_THINGS,
    QUANTITY_WORDS,
    TICKS,
)

_STARTERS = frozenset(
    {*NUMBER_WORDS, *QUANTITY_WORDS, *LOOSE_QUANTITY_WORDS, *DECADES, *NAMED_HOURS}
) | {"quarter", "fy", "point", "ext", "extension", *(f"{word}fold" for word in CARDINALS)}
_ARTICLES = frozenset({"a", "an", "every", "per"})
_AFTER_ARTICLES = frozenset({*UNITS, *DENOMINATORS, "square", "cubic"})
_JOINERS = frozenset("-#+")
_SIGNS = re.compile(
    rf"[\d!=<>≠≤≥+*×÷&|#/\[{VULGAR_FRACTIONS}{''.join(TICKS)}]|^[-(]$|^[a-z]+-|^[a-z]\.$"
)
_AFTER_A_LETTER = re.compile(r"\.?(?: |$)|[,;:)!?]")
_ATOM = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)
_RANGE_GAP = re.compile(r" ?(?:[-–—]|to) ?|[:/]|( (?:and|or|by) | ?[x×] ?)")
_IN_DIGITS = (read_date, read_clock, read_phone, read_version, read_code, read_quantity)
_IN_WORDS = (read_date, read_clock, read_quantity, read_worded_quantity)


def _starts(terms: Terms, *, english: bool) -> list[int]:
    """The terms in which a value may begin. Most texts have none."""
    found = []
    for i, (lower, following) in enumerate(pairwise([*terms.lowers, ""])):
        if not lower.isalpha():
            starts = bool(_SIGNS.search(lower))
        elif lower in MONTHS or following in _JOINERS:
            starts = True
        else:
            starts = english and (
                lower in _STARTERS
                or lower.startswith(("x", "extra"))
                or (len(lower) == 1 and _is_letter(terms, i))
                or terms.texts[i] in ROMAN_NUMERALS
                or (lower in _ARTICLES and following in _AFTER_ARTICLES)
            )
        if starts:
            found.append(i)
    return found


def _read_at(line: Line, start: int, atom: str) -> Value | None:
    readers: Sequence[Callable[[Line, int], Value | None]]
    if atom.isdecimal():
        readers = _IN_DIGITS
    elif atom in VULGAR_FRACTIONS:
        readers = (read_quantity,)
    elif atom.isalpha():
        worded = line.english and (atom in _STARTERS or atom in _ARTICLES)
        readers = (*(_IN_WORDS if worded else (read_date,)), read_version, read_code)
    elif atom == ".":
        readers = () if line.lower[start - 1 : start].isalnum() else (read_quantity,)
    else:
        readers = (read_phone, read_operator, *[read_worded_quantity] * (atom == "/"))
    for reader in readers:
        if value := reader(line, start):
            return value
    return None


def _is_roman(terms: Terms, i: int) -> bool:
    """A numeral follows what it numbers. One letter may be a name, and "I" the pronoun."""
    numeral = terms.texts[i]
    if numeral not in ROMAN_NUMERALS or i == 0 or not terms.content[i - 1]:
        return False
    titled = terms.texts[i - 1][:1].isupper()
    if terms.lowers[i - 1] in NUMBERED_THINGS:
        is_subject = "".join(terms.tags[i + 1 : i + 2]).startswith(("VB", "MD", "RB"))
        return titled or numeral != "I" or not is_subject
    return titled and len(numeral) > 1


def _is_letter(terms: Terms, i: int) -> bool:
    """Whether one letter names a thing, as in "Block A" and "vitamins C and D"."""
    letter = terms.texts[i].removesuffix(".")
    if not (i and len(letter) == 1 and letter.isascii() and letter.isalpha()):
        return False
    before, after = terms.lowers[i - 1], "".join(terms.tags[i + 1 : i + 2])
    if before in ("and", "or"):
        return letter.isupper() and letter != "I" and i > 2 and len(terms.texts[i - 2]) == 1
    listed = before in LABELLED_THINGS
    if letter.islower():
        return listed and (letter not in "ai" or not terms.lower(i + 1).isalnum())
    if letter == "I" and after.startswith(("VB", "MD", "RB")) and after != "VBZ":
        return listed and terms.texts[i - 1].istitle()
    is_noun = terms.tags[i - 1].startswith("NN") or terms.texts[i - 1].istitle()
    return listed or (terms.content[i - 1] and is_noun)


def _lettered(line: Line, terms: Terms, i: int, start: int) -> Value | None:
    """A Roman numeral or a letter that labels something. "I" may be both."""
    text = terms.texts[i]
    readings: tuple[Reading, ...] = (Quantity(ROMAN_NUMERALS[text]),) if _is_roman(terms, i) else ()
    alone = terms.spaces[i - 1] and _AFTER_A_LETTER.match(line.lower, start + 1)
    if alone and _is_letter(terms, i):
        # "Tower I" may be "Tower 1" too.
        numeral = [Quantity(1)] * (line.text[start] == "I" and not readings)
        readings += (Code("name", line.lower[start]), *numeral)
    return Value(start, start + len(text.removesuffix(".")), readings) if readings else None


def _shared(own: Value, other: Value) -> tuple[Reading, ...]:
    """What an end of a range may mean, given the other's unit, scale or century."""
    first = own.readings[0]
    if not isinstance(first, Quantity):
        return ()
    found = []
    for theirs in other.readings:
        if not isinstance(theirs, Quantity) or len({own.kind, theirs.unit.dimension} - {""}) > 1:
            continue
        shared = first if own.kind else first._replace(unit=theirs.unit)
        if own.start < other.start:
            fits = first.scale == 1 and first.amount * theirs.scale <= theirs.amount
            found.append(shared.times(theirs.scale) if fits else shared)
        elif theirs.unit.dimension in MONEY:
            found.append(shared)
        elif 100 < theirs.amount < 2100 and theirs.amount % 100 < first.amount < 100:
            found.append(Quantity(theirs.amount // 100 * 100 + first.amount))
    return tuple([reading for reading in found if reading not in own.readings])


def _as_day(own: Value, other: Value) -> tuple[Reading, ...]:
    """The 3 of "3-5 May"."""
    day, date = own.readings[0], other.readings[0]
    if not (isinstance(day, Quantity) and isinstance(date, Date) and own.kind in ("", "rank")):
        return ()
    days = range(1, date.day) if own.start < other.start else range(date.day + 1, 32)
    return (date._replace(day=int(day.amount)),) if date.day and day.amount in days else ()


def _in_zone(reading: Reading, other: Clock) -> Reading:
    """The 10:00 of "10:00-12:00 EST"."""
    if isinstance(reading, Clock) and reading.zone is None:
        return other._replace(seconds=reading.seconds)
    return reading


def _complete_ranges(line: Line, values: list[Value]) -> None:
    """The ends of "5-10 kg" stay two values, so that it agrees with "from 5 kg up to 10 kg"."""
    numbers = [(i, value) for i, value in enumerate(values) if value.kind != "operator"]
    for (i, low), (j, high) in pairwise(numbers):
        if gap := _RANGE_GAP.fullmatch(line.lower, low.end, high.start):
            edge = 0 if gap[1] else 1
            first = _as_day(low, high) or values[i].readings + _shared(low, high)
            second = (len(gap[0]) == 1 and _as_day(high, low)) or high.readings + _shared(high, low)
            if isinstance(clock := high.readings[0], Clock) and low.kind == "clock" and edge:
                first = tuple([_in_zone(each, clock) for each in first])
            values[i] = low._replace(readings=first, edge=-edge)
            values[j] = high._replace(readings=second, edge=edge)


def _in_terms(line: Line, values: list[Value], offsets: list[int]) -> Iterator[Value]:
    def place(first: int, last: int) -> tuple[int, int, bool]:
        start, end = bisect_right(offsets, first) - 1, bisect_right(offsets, last - 1)
        whole = first == offsets[start] and not line.text[last : offsets[end]].strip(" .")
        return start, end, whole

    for first, last, run in expressions(line, values):
        outer = place(first, last)
        expression = outer[:2] if outer[2] else None
        for value in run:
            start, end, whole = outer if value[:2] == (first, last) else place(*value[:2])
            if value.per_place:
                per = place(*value.per_place)
                value = value._replace(per_place=per[:2] if per[2] else None)
            yield value._replace(start=start, end=end, whole=whole, expression=expression)


def read_values(terms: Terms, *, english: bool) -> tuple[Value, ...]:
    """Outside English, only those written with digits."""
    starts = _starts(terms, english=english)
    if not starts:
        return ()
    pieces = [text + " " * space for text, space in zip(terms.texts, terms.spaces, strict=True)]
    offsets = [0, *accumulate(map(len, pieces))]
    line = Line("".join(pieces), english=english)
    values, position = [], 0
    for i in starts:
        position, end = max(position, offsets[i]), offsets[i] + len(terms.texts[i])
        while position < end and (atom := _ATOM.match(line.lower, position)):
            if value := _read_at(line, position, atom[0]):
                line.floor = value.end
            elif english and position == offsets[i]:
                value = _lettered(line, terms, i, position)
            position = value.end if value else atom.end()
            if value:
                values.append(value)
    if len(values) > 1:
        _complete_ranges(line, values)
        tie_instants(values)
    return tuple(_in_terms(line, values, offsets))
