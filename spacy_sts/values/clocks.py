"""Times of day."""

import re
from itertools import product

from spacy_sts.values.forms import Clock, Date, Quantity, Reading, Unit, Value
from spacy_sts.values.line import END, Line, any_of
from spacy_sts.values.numerals import CARDINALS, second_pair
from spacy_sts.values.quantities import read_unit
from spacy_sts.values.units import DAY
from spacy_sts.values.word_lists import SEASONAL_ZONES, ZONES

_HOUR = 3600
_HOURS = {word: value for word, value in CARDINALS.items() if 1 <= value <= 12}
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_MINUTES = {"half": 30, "quarter": 15, "five": 5, "ten": 10, "twenty": 20, "twenty five": 25}
_OFFSET = re.compile(
    r"(?:a )?(half|quarter|five|ten|twenty(?:[ -]five)?|\d\d?)( minutes)?[ -](past|after|to)[ -]"
)
_DIGITS = re.compile(
    r"([01]?\d|2[0-4])(?:([:.h])([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?|([0-5]\d)(?= ?(?:[ap]m|hrs)))?"
    r"(?![.,:]?\d)"
)
_WORD = re.compile(
    rf"(?:(?:12|twelve|12:00) )?({any_of(NAMED_HOURS)}){END}"
    rf"|({any_of(_HOURS)}){END}"
)
_MARKER = re.compile(
    rf"(?P<clock> o' ?clock| ?uhr{END}| ?[点時])?"
    rf"(?: ?(?P<half>[ap])(?:\. ?m\.?|m){END}"
    r"| (?:in the |this |at |tomorrow |)"
    r"(?P<part>morning|afternoon|evening|(?<=at )night|tonight)\b)?"
)
_MORE_NUMBER = re.compile(rf"-| {any_of(CARDINALS)}{END}")
_HOURS_MARK = re.compile(rf" ?(?:hrs|hours|h){END}")
_ZONE = re.compile(
    rf"(?: ?| (?P<open>\())(?:(?P<zone>{any_of(ZONES)})|(?P<seasonal>{any_of(SEASONAL_ZONES)})"
    rf"(?P<season> standard| daylight)?(?: time)?){END}"
    r"(?:(?P<hours>[-+]\d\d?):?(?P<minutes>\d\d)?)?"
    r"(?(open)\))"
)
_UTC_OFFSET = re.compile(rf" ?(?P<hours>[-+](?:0\d|1[0-4])):?(?P<minutes>00|30|45)?{END}(?!:\d)")
# "10:00-11:00" is a range, but "T10:00-05:00", "10:00:00-05:00" and "10:00 -0500" are not.
_IS_OFFSET = re.compile(r".\+|^t|:\d\d:| -\d{4}$")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d[t ]$")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({any_of(_WEEKDAYS)})(?:[a-z]*day\b|,)")


def _offset(line: Line, start: int) -> tuple[int, int]:
    """The end of "half past" or "ten to", and the minutes that it adds."""
    match = _OFFSET.match(line.lower, start) if line.english else None
    if not match:
        at_half = line.lower.startswith("half ", start) and line.word_before(start) == "at"
        return (start + len("half "), 30) if at_half else (start, 0)
    minutes = _MINUTES.get(match[1].replace("-", " ")) or int(match[1])
    if match[3] != "to":
        return match.end(), minutes
    # "Five to six" is more often a range.
    hour = _WORD.match(line.lower, match.end())
    is_time = match[2] or match[1] == "quarter" or (hour and minutes > _HOURS.get(hour[2], 0))
    return (match.end(), -minutes) if is_time else (start, 0)


def _zone(line: Line, start: int, end: int) -> tuple[int, Clock | None]:
    """The end of the zone after the time between these places, and its midnight."""
    hours, seasonal = 0.0, False
    if match := _ZONE.match(line.lower, end):
        if not line.english and line.text[end : match.end()].islower():
            return end, None
        hours = (ZONES | SEASONAL_ZONES)[match["zone"] or match["seasonal"]]
        hours += match["season"] == " daylight"
        seasonal = bool(match["seasonal"] and not match["season"])
    else:
        match = _UTC_OFFSET.match(line.lower, end) if ":" in line.lower[start:end] else None
        if not (match and _IS_OFFSET.search(line.lower[max(start - 1, 0) : match.end()])):
            return end, None
    shift, minutes = match["hours"] or "0", int(match["minutes"] or 0)
    hours += int(shift) + minutes / (-60 if shift[0] == "-" else 60)
    days = [_WEEKDAYS.index(day) for day in _WEEKDAY.findall(line.lower)]
    weekday = days[0] if len(days) == 1 else None
    return match.end(), Clock(0, round(hours * _HOUR), seasonal, weekday)


def read_clock(line: Line, start: int) -> Value | None:
    text = line.lower
    position, shift = _offset(line, start)
    minutes, seconds = 0, 0.0
    others: tuple[Reading, ...] = ()
    if (match := _WORD.match(text, position)) and line.english:
        end, sure, either_half = match.end(), bool(match[1]), not match[1]
        hour = NAMED_HOURS[match[1]] if match[1] else _HOURS[match[2]]
        if match[2] and (pair := second_pair(text, end)) and not read_unit(line, pair[0])[1]:
            if pair[1] >= 60 or _MORE_NUMBER.match(text, pair[0]):
                return None
            (end, minutes), sure = pair, True
            others = (Quantity(100 * hour + minutes), Quantity(hour + minutes / 100, step=0.01))
    elif match := _DIGITS.match(text, position):
        end, hour, minutes = match.end(), int(match[1]), int(match[3] or match[5] or 0)
        seconds, either_half = float(match[4] or 0), match[1][0] != "0"
        sure = match[2] in (":", "h") or bool(match[5] and len(match[1]) == 2)
        if sure and not match[5]:
            length = hour * _HOUR + minutes * 60 + seconds
            lengths = (length, length / 60) if match[2] == ":" and not match[4] else (length,)
            others = tuple([Quantity(each, Unit("duration"), 0) for each in lengths])
        if sure and (mark := _HOURS_MARK.match(text, end)):
            end = mark.end()
    else:
        return None
    marker = _MARKER.match(text, end)
    if marker and marker[0] and (line.english or marker["clock"] or "." in marker[0] or sure):
        end, sure, others = marker.end(), True, ()
        if half := marker["half"] or marker["part"]:
            late = half not in ("a", "morning") and not ("night" in half and hour % 12 < 5)
            hour, either_half = hour % 12 + 12 * (late or hour > 12), False
    end, zone = _zone(line, start, end)
    fixed_zone = zone and not zone.seasonal
    if not (sure or shift or fixed_zone) or re.match("[a-z]", text[end : end + 1]):
        return None
    logged = seconds or fixed_zone or _ISO_DATE.search(text, max(start - 11, 0), start)
    either_half = either_half and not (logged and text[start : start + 2].isdigit())
    time = hour * _HOUR + (minutes + shift) * 60 + seconds
    times = (time, time + 12 * _HOUR) if either_half and 1 <= hour <= 12 else (time,)
    clocks = [(zone or Clock(0))._replace(seconds=each % DAY) for each in times]
    return Value(start, end, (*clocks, *(others if zone is None else ())))


def tie_instants(values: list[Value]) -> None:
    """Give each time that has a zone the nearest date, and that date the time."""
    likeliest = list(enumerate(value.readings[0] for value in values))
    clocks = [i for i, each in likeliest if isinstance(each, Clock) and each.zone is not None]
    dates = [i for i, each in likeliest if isinstance(each, Date) and each.day]
    for i in clocks if dates else ():
        own = values[i]
        j = min(dates, key=lambda j: max(own.start - values[j].end, values[j].start - own.end))
        pairs = product(values[j].readings, own.readings)
        both = tuple([(d, c) for d, c in pairs if isinstance(d, Date) and isinstance(c, Clock)])
        values[i] = own._replace(instants=both)
        values[j] = values[j]._replace(instants=values[j].instants or both)
