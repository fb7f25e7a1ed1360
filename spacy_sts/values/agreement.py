"""How two values stand to each other, whatever their notation or unit."""

import datetime
import math
import re
from enum import IntEnum
from itertools import product, starmap

from spacy_sts.values.forms import Clock, Code, Date, Quantity, Reading, Value
from spacy_sts.values.units import DAY, MONEY

_FLOAT_ERROR = 1e-14
_CONVERSION_ERROR = 0.035
_ROUNDING_ERROR = 0.08
_BEYOND_A_BOUND = 0.25
_YEARS_AROUND = 5
_ANY_YEAR = 2000
_LONGEST_DIALLING_PREFIX = 4
_PADDING = re.compile(r"(?<=[a-z])0(?=[1-9]\d*$)")
_AS_RATES = {"speed": "length/duration", "bandwidth": "data/duration"}
_UNITLESS = ("", "rank")
_NOON = Clock(DAY // 2)


class Agreement(IntEnum):
    UNRELATED = 0
    """They are of different types, as a date and a weight are."""
    DIFFERENT = 1
    CLOSE = 2
    """One is rounded, less precise, or without its unit."""
    EQUAL = 3


UNRELATED, DIFFERENT, CLOSE, EQUAL = Agreement


def _same(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=_FLOAT_ERROR)


def _rounds_to(fine: float, coarse: float, step: float) -> bool:
    return abs(fine - coarse) < min(0.499 * step, _CONVERSION_ERROR * abs(fine))


def last_place(quantity: Quantity) -> float:
    """The place value of the last digit that is not a closing zero."""
    step = quantity.step
    while step >= 1 and quantity.amount and quantity.amount % (10 * step) == 0:
        step *= 10
    return step


def _is_rounded(a: Quantity, b: Quantity, x: float, y: float) -> bool:
    """Whether ``a`` may be ``b`` rounded; ``x`` and ``y`` are their sizes in one unit."""
    size = abs(x / a.amount) if a.amount and not a.unit.zero else a.unit.size
    ratio = max(a.unit.size, b.unit.size) / min(a.unit.size, b.unit.size)
    if a.unit.dimension == b.unit.dimension and a.unit.zero != b.unit.zero:
        return abs(x - y) <= max(a.step, min(last_place(a), _CONVERSION_ERROR * 2 * x)) * size / 2
    if a.unit.dimension == b.unit.dimension != "data" and round(ratio, 6) % 1:
        # A conversion between systems seldom comes out even.
        return abs(x - y) <= min(last_place(a) * size, _CONVERSION_ERROR * max(abs(x), abs(y)))
    if b.step == 0 and round(b.amount, 9) != round(b.amount, 3):
        return _rounds_to(y, x, 2 * a.step * size)  # A third, as 0.33.
    return a.scale > 12 and b.step * b.unit.size < a.step * size and _rounds_to(y, x, a.step * size)


def is_year(number: Quantity) -> bool:
    return number.step == 1 and not number.unit.dimension and 1000 <= number.amount <= 2200


def _within_hedge(hedge: str, x: float, y: float) -> bool:
    if 1500 < x < 2200 and x % 100 and 1500 < y < 2200:
        return hedge == "~" and abs(x - y) <= _YEARS_AROUND
    if hedge == "~":
        return math.isclose(x, y, rel_tol=_ROUNDING_ERROR)
    return bool(hedge) and (y > x) == (hedge == ">") and abs(y - x) <= _BEYOND_A_BOUND * abs(x)


def _signed(quantity: Quantity, own: Value, other: Quantity, theirs: Value) -> Quantity:
    """A fall of 5% is -5% beside a figure that has a sign."""
    if own.trend == "down" and (other.amount < 0 or theirs.trend == "+"):
        return quantity._replace(amount=-quantity.amount)
    return quantity


def _quantities(a: Quantity, b: Quantity, of_a: Value, of_b: Value) -> Agreement:
    first, second = a.unit.dimension, b.unit.dimension
    if _AS_RATES.get(first) == second or _AS_RATES.get(second) == first:
        first = second
    if first == second == "temperature" and (of_a.change or of_b.change):
        a, b = (each._replace(unit=each.unit._replace(zero=0)) for each in (a, b))
    turned = _signed(a, of_a, b, of_b), _signed(b, of_b, a, of_a)
    best, (a, b) = EQUAL if turned == (a, b) else CLOSE, turned
    sizes = [(a.magnitude, b.magnitude)]
    if first != second:
        if {first, second} <= MONEY or ("/" in first and "/" in second):
            return DIFFERENT
        if first not in _UNITLESS and second not in _UNITLESS:
            return UNRELATED
        if "decade" in (first, second):
            decade, other = (a, b) if first == "decade" else (b, a)
            if not is_year(other):
                return UNRELATED
            within = 0 <= other.amount - decade.amount < (10 if decade.amount % 100 else 100)
            return CLOSE if within else DIFFERENT
        # A unit may be left unsaid, and "half" is "50%".
        best, sizes = CLOSE, [*sizes, (a.amount, b.amount)]
    elif len({a.unit.variety, b.unit.variety} - {""}) > 1 or (not first and a.zeros != b.zeros):
        return DIFFERENT
    for x, y in sizes:
        if _same(x, y) or (a.unit.zero != b.unit.zero and abs(x - y) < 1e-9):
            return best
    for x, y in sizes:
        if _is_rounded(a, b, x, y) or _is_rounded(b, a, y, x):
            return CLOSE
        hedged = of_a.hedge != of_b.hedge and {of_a.hedge, of_b.hedge} != {"<", ">"}
        if hedged and (_within_hedge(of_a.hedge, x, y) or _within_hedge(of_b.hedge, y, x)):
            return CLOSE
    return DIFFERENT


def _dates(a: Date, b: Date) -> Agreement:
    if a.order and b.order and a.order != b.order:
        return UNRELATED
    century = 100 if min(a.year, b.year) < 100 else 10_000
    parts = list(zip(a[:4], b[:4], strict=True))
    shared = [x % century == y % century for x, y in parts if x and y]
    if not all(shared):
        return DIFFERENT
    if all(bool(x) == bool(y) for x, y in parts):
        return EQUAL
    return CLOSE if shared else UNRELATED


def _date_and_number(date: Date, number: Quantity) -> Agreement:
    amount, dimension = number.amount, number.unit.dimension
    if dimension == "decade" and date.year > 100:
        return CLOSE if date.year // 10 == amount // 10 else DIFFERENT
    if dimension not in _UNITLESS or not amount:
        return UNRELATED
    if date.year and is_year(number):
        return min(_dates(date, Date(int(amount))), CLOSE)
    if amount in (date.day, date.quarter):
        return CLOSE
    return DIFFERENT if dimension and date.day and amount <= 31 else UNRELATED


def _clocks(a: Clock, b: Clock) -> Agreement:
    shift = 0 if a.zone is None or b.zone is None else a.zone - b.zone
    x, y, period = a.seconds - shift, b.seconds, DAY
    if shift and a.weekday is not None and b.weekday is not None:
        x, y, period = x + a.weekday * DAY, y + b.weekday * DAY, 7 * DAY
    x, y = round(x % period, 9), round(y % period, 9)
    if x == y:
        return EQUAL if (a.zone is None) == (b.zone is None) else CLOSE
    summer = 3600 * (a.seasonal - b.seasonal) * (None not in (a.zone, b.zone))
    cut_short = any(x // step == y // step and 0 in (x % step, y % step) for step in (1, 60))
    return CLOSE if cut_short or (x - summer) % period == y else DIFFERENT


def _instants(a: tuple[Date, Clock], b: tuple[Date, Clock]) -> Agreement:
    """UNRELATED if the zones do not come into it."""
    (day, x), (other, y) = a, b
    shift = (x.zone or 0) - (y.zone or 0)
    if not shift or (level := _clocks(x, y)) is DIFFERENT:
        return UNRELATED
    year = day.year or other.year or _ANY_YEAR
    days = datetime.timedelta(day.day - 1 + round((x.seconds - shift - y.seconds) / DAY))
    moved = datetime.date(year + _ANY_YEAR * (year < 100), day.month, 1) + days
    there = Date(day.year and moved.year, moved.month, moved.day, order=day.order)
    return min(level, max(_dates(there, other), DIFFERENT))


def _clock_and_number(clock: Clock, number: Quantity) -> Agreement:
    if number.unit.dimension:
        return UNRELATED
    hour, minutes = divmod(clock.seconds // 60, 60)
    hours = (hour, hour % 12 or 12)
    written = [(100 * each + minutes) / shift for each in hours for shift in (1, 100)]
    if any(_same(number.amount, each) for each in written):
        return CLOSE
    return DIFFERENT if number.amount <= 24 else UNRELATED


def _phones(x: str, y: str) -> Agreement:
    short, long = sorted((x.lstrip("+0"), y.lstrip("+0")), key=len)
    if short == long:
        return EQUAL if x == y or "+" in x + y else DIFFERENT
    prefix = len(long) - len(short)
    one_abroad = x.startswith(("+", "00")) != y.startswith(("+", "00")) or long == f"1{short}"
    dialled = one_abroad and len(short) >= 7 and prefix <= _LONGEST_DIALLING_PREFIX
    return EQUAL if dialled and long.endswith(short) else DIFFERENT


def _codes(a: Code, b: Code) -> Agreement:
    if a.kind == b.kind == "digits":
        return _phones(a.key, b.key)
    if a.key == b.key:
        return EQUAL
    if a.kind == b.kind == "version":
        short, long = sorted((a.key, b.key), key=len)
        wider = short.endswith(".x") and f"{long}.".startswith(short[:-1])
        return CLOSE if wider or long == f"{short}.x" else DIFFERENT
    if a.kind == b.kind == "name" and _PADDING.sub("", a.key) == _PADDING.sub("", b.key):
        return CLOSE
    if a.kind == b.kind or {a.kind, b.kind} == {"name", "label"}:
        return DIFFERENT
    x, y = (re.sub("^[a-z]+", "", code.key) for code in (a, b))
    return CLOSE if x == y != "" else UNRELATED


def _code_and_number(code: Code, number: Quantity) -> Agreement:
    if number.unit.dimension not in _UNITLESS or code.kind in ("operator", "tick"):
        glued = number.unit.dimension.startswith("?") or number.unit.dimension == "current"
        if code.kind != "label" or not glued:
            return UNRELATED
        return CLOSE if code.key[:-1] == f"{number.amount:g}" else DIFFERENT
    places = round(-math.log10(number.step)) if 0 < number.step < 1 else 0
    digits = f"{'0' * number.zeros}{number.amount:.{places}f}"
    if code.kind == "digits":
        return _phones(code.key, digits) if len(digits) > 4 else UNRELATED
    if code.kind == "version":
        if number.amount >= 10_000:
            return UNRELATED
        return _codes(code, Code("version", digits.removesuffix(".0")))
    if re.sub("^[a-z]+0*", "", code.key) == digits.lstrip("0") != "":
        return CLOSE
    return DIFFERENT if len(code.key) < (5 if code.kind == "label" else 2) else UNRELATED


def _readings(a: Reading, b: Reading, of_a: Value, of_b: Value) -> Agreement:
    match a, b:
        case Quantity(), Quantity():
            return _quantities(a, b, of_a, of_b)
        case Quantity(), _:
            return _readings(b, a, of_b, of_a)
        case Date(), Date():
            return _dates(a, b)
        case Date(), Quantity():
            return _date_and_number(a, b)
        case Clock(), Clock():
            return _clocks(a, b)
        case Clock(), Quantity():
            return _clock_and_number(a, b)
        case Code(), Code():
            return _codes(a, b)
        case Code(), Quantity():
            return _code_and_number(a, b)
    return UNRELATED


def _like_with_like(a: Value, b: Value) -> list[tuple[Reading, Reading]]:
    """The readings to compare. What both values may be, both are taken to be."""
    pairs = list(product(a.readings, b.readings))
    if len(pairs) == 1:
        return pairs
    if a.kind == b.kind == "clock":
        # As lengths of time, "09:30" and "9:30 pm" would be equal.
        return [(x, y) for x, y in pairs if isinstance(x, Clock) and isinstance(y, Clock)]
    if "version" in (a.kind, b.kind) and {a.kind, b.kind} <= {"version", ""}:
        return pairs[:1]  # Only beside a unit is the 4.50 of "ticket 4.50" an amount.
    codes = [(x, y) for x, y in pairs if isinstance(x, Code) and isinstance(y, Code)]
    if codes and a.kind == b.kind == "":
        return pairs[:1]  # As a code, "PIN 0042" would agree with the number of "PIN 42".
    if (a.kind == "name") != (b.kind == "name"):
        # "B12" is not "C 12", though it may be "12".
        return [(x, y) for x, y in codes if len(x.key) == len(y.key)] or pairs
    amounts = [(x, y) for x, y in pairs if isinstance(x, Quantity) and isinstance(y, Quantity)]
    if "/" in a.kind and "/" in b.kind:
        return [(x, y) for x, y in amounts if "/" in x.unit.dimension and "/" in y.unit.dimension]
    if len(amounts) == len(pairs) and {x.unit for x, _ in amounts} == {y.unit for _, y in amounts}:
        # Or else 10 metric tons would be 11 short ones.
        return [(x, y) for x, y in amounts if x.unit == y.unit]
    return pairs


def agreement(a: Value, b: Value) -> Agreement:
    """The best that any two of their readings reach."""
    best = max([_readings(x, y, a, b) for x, y in _like_with_like(a, b)])
    together = max(starmap(_instants, product(a.instants, b.instants)), default=UNRELATED)
    if a.kind == b.kind and together >= (DIFFERENT if a.kind == "clock" else CLOSE):
        return together
    if a.is_rate != b.is_rate and a.kind and b.kind:
        return min(best, CLOSE)
    if best is EQUAL and a.kind == b.kind == "clock":
        # "9:30" may be "21:30", but is not surely so.
        halves = {sum([isinstance(each, Clock) for each in value.readings]) for value in (a, b)}
        x, y = a.readings[0], b.readings[0]
        zoned = isinstance(x, Clock) and x.zone is not None and _readings(x, y, a, b) is EQUAL
        return EQUAL if len(halves) == 1 or zoned or x == y == _NOON else CLOSE
    return best
