"""Dates, quarters and decades. Nothing is filled in from today's date or the locale."""

import re

from spacy_sts.values.forms import Code, Date, Quantity, Reading, Unit, Value
from spacy_sts.values.line import END, Line, any_of
from spacy_sts.values.numerals import NUMBER_WORDS, ORDINALS, in_words
from spacy_sts.values.quantities import read_quantity, read_unit
from spacy_sts.values.word_lists import BEFORE_DATES, DECADES, FOREIGN_MONTHS, MONTHS

DECADE = Unit("decade")
_LAST_DIGIT = rf"(?![.,:/]?\d){END}"
_MONTH = rf"(?P<month>{any_of(MONTHS)})(?![a-z])"
_DAY_WORDS = any_of(word for word, value in NUMBER_WORDS.items() if 0 < value <= 30)
_DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|(?:(?:twenty|thirty)[ -])?{_DAY_WORDS})"
_DAY_FIRST = re.compile(rf"{_DAY}(?: day)?(?: of |\.? |[-/]|){_MONTH}")
_MONTH_FIRST = re.compile(rf"{_MONTH}(?:(?:\.? the |\.? ?|[-/]){_DAY}(?![.:]\d|,\d{{3}}\b){END})?")
_YEAR = re.compile(
    rf"(?:\.? ?,? ?| of |[-/])(?:fy ?)?([12]\d{{3}}){_LAST_DIGIT}"
    rf"|(?:,? ?'|[-/]| fy|)(\d\d){_LAST_DIGIT}"
)
_SHORT_YEAR = re.compile(r" (\d\d)(?=[.,;)]?(?: at | ?$))")
_YEAR_GAP = re.compile(r",? (?:of )?")
_YEAR_FIRST = re.compile(
    r"([12]\d{3})(?:([-/.])(\d\d?)\2(\d\d?)(?![-/.]?\d)|[年년] ?(\d\d?)[月월] ?(?:(\d\d?)[日号일])?"
    rf"|[-/](0[1-9]|1[0-2])(?![-/.]?\d)|[- ]({any_of(MONTHS)})[- ](\d\d?){END})"
)
_FOREIGN = re.compile(
    rf"(\d\d?)(?:\.|er|°)? (?:de )?({any_of(FOREIGN_MONTHS)})[^\W\d]{{0,7}}"
    rf"\.? (?:de )?([12]\d{{3}})"
)
_BEFORE_TIME = re.compile(r"t\d\d:")
_COMPACT = re.compile(rf"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-2]\d|3[01]){_LAST_DIGIT}")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|\d\d)(?![-/.]?\d)")
_TWO_PARTS = re.compile(rf"(\d\d?)/(\d\d?|(?:19|20)\d\d){_LAST_DIGIT}")
_QUARTER = re.compile(
    r"(?:(?:fy)?([12]\d{3})[- ]?)?(?:q([1-4])|([1-4])q|(first|second|third|fourth|[1-4][snrt][tdh])"
    r"[- ]quarter|quarter ([1-4]))(?![a-z])"
)
_FISCAL_YEAR = re.compile(rf"fy ?'?(\d\d|[12]\d{{3}}){END}")
_DECADE = re.compile(rf"([12]\d\d0|[1-9]0)'?s{END}|(?:nineteen[ -])?({any_of(DECADES)}){END}")


def _valid(*dates: Date) -> tuple[Date, ...]:
    return tuple([date for date in dates if 1 <= date.month <= 12 and date.day <= 31])


def _either_order(first: int, second: int, year: int) -> tuple[Date, ...]:
    dates = _valid(Date(year, second, first), Date(year, first, second)) if first * second else ()
    if len(set(dates)) < 2:
        return dates[:1]
    return dates[0]._replace(order="day first"), dates[1]._replace(order="month first")


def _year(line: Line, start: int) -> tuple[int, int]:
    """The end and value of the year that follows, or 0."""
    match = _YEAR.match(line.lower, start) or _SHORT_YEAR.match(line.lower, start)
    if match and not read_unit(line, match.end())[1]:
        return match.end(), int(match[match.lastindex or 0]) or 2000
    gap = _YEAR_GAP.match(line.lower, start)
    words = in_words(line, gap.end()) if gap else None
    if words and 1000 < words.readings[0].amount < 2200:
        return words.end, int(words.readings[0].amount)
    return start, 0


def _with_named_month(line: Line, start: int) -> Value | None:
    match = _DAY_FIRST.match(line.lower, start) or _MONTH_FIRST.match(line.lower, start)
    if not match:
        return None
    written, end = match["day"] or "", match.end()
    if match.start("month") == start and written and read_unit(line, end)[1]:
        return None
    words = re.split("[ -]", written)
    day = int(re.sub(r"\D", "", written) or sum([NUMBER_WORDS.get(word, 0) for word in words]))
    end, year = _year(line, end)
    is_verb = line.text[match.start("month") : match.end("month")] in ("may", "march")
    is_rank = words[-1] in ORDINALS or written[-2:] in ("st", "nd", "rd", "th")
    in_place = line.word_before(start).lower() in BEFORE_DATES or not line.lower[end:].strip(".?!")
    if is_verb and not (year or is_rank or in_place):
        return None
    dates = _valid(Date(year, MONTHS[match["month"]], day))
    if not year and len(written) == 2 and match.start("month") == start and written.isdecimal():
        # "Expires Mar-26" may give a year.
        dates += (Date(day, MONTHS[match["month"]]),) * (line.lower[match.end("month")] == "-")
    return Value(start, end, dates) if dates and (day or year) else None


def _in_digits(line: Line, start: int) -> Value | None:
    text = line.lower
    readings: tuple[Reading, ...] = ()
    if match := _YEAR_FIRST.match(text, start):
        month = int(match[3] or match[5] or match[7] or MONTHS[match[8]])
        readings = _valid(Date(int(match[1]), month, int(match[4] or match[6] or match[9] or 0)))
        if match[7] and month == int(match[1]) % 100 + 1:
            return None  # The season 2010-11.
    elif not line.english and (match := _FOREIGN.match(text, start)):
        readings = _valid(Date(int(match[3]), FOREIGN_MONTHS[match[2]], int(match[1])))
    elif match := _COMPACT.match(text, start):
        readings = Quantity(float(match[0])), Date(int(match[1]), int(match[2]), int(match[3]))
    elif match := _YEAR_LAST.match(text, start):
        readings = _either_order(int(match[1]), int(match[3]), int(match[4]) or 2000)
        if readings and match[2] == "." and len(match[4]) == 2:
            readings = Code("version", match[0]), *readings
    elif (match := _TWO_PARTS.match(text, start)) and not read_unit(line, match.end())[1]:
        first, second = int(match[1]), int(match[2])
        readings = _either_order(first, second, 0)
        if second > 12:
            readings += _valid(Date(second, first))
        padded = any(part.startswith("0") for part in match.groups())
        dated = padded or second > 1000 or line.word_before(start).lower() in BEFORE_DATES
        if not dated and (fraction := read_quantity(line, start)):
            alone = fraction[:2] == match.span()
            return fraction._replace(readings=fraction.readings + readings * alone)
    if not (match and readings):
        return None
    return Value(start, match.end() + bool(_BEFORE_TIME.match(text, match.end())), readings)


def _period(line: Line, start: int) -> Value | None:
    if match := _QUARTER.match(line.lower, start):
        written = match[match.lastindex or 0]
        end, year = (match.end(), int(match[1])) if match[1] else _year(line, match.end())
        if not line.lower[end : end + 1].isdigit():
            quarter = ORDINALS.get(written) or int(written[0])
            return Value(start, end, (Date(year, quarter=quarter),))
    if match := _FISCAL_YEAR.match(line.lower, start):
        return Value(start, match.end(), (Date(int(match[1])),))
    if match := _DECADE.match(line.lower, start):
        year = int(match[1] or DECADES[match[2]])
        readings = [Quantity(year if year > 100 else 1900 + year, DECADE)]
        if year < 100 and match[1]:
            readings.append(Quantity(year, Unit("duration")))
        return Value(start, match.end(), tuple(readings))
    return None


def read_date(line: Line, start: int) -> Value | None:
    return _period(line, start) or _in_digits(line, start) or _with_named_month(line, start)
