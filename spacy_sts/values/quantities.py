"""A number with its sign, its scale, and its unit or currency."""

import re

from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.values.forms import Code, Per, Quantity, Reading, Unit, Value
from spacy_sts.values.line import END, Line, any_of
from spacy_sts.values.numerals import CARDINALS, RANK, Numeral, in_digits, in_words
from spacy_sts.values.units import CURRENCY_SIGNS, MONEY, SYMBOLS, UNITS
from spacy_sts.values.word_lists import (
    CHANGES,
    DENOMINATORS,
    FALLS,
    FOREIGN_SCALES,
    HEDGES,
    LABELLED_THINGS,
    LOOSE_QUANTITY_WORDS,
    PERIODS,
    QUANTITY_WORDS,
    SCALE_LETTERS,
    SCALES,
)

_START = r"(?<![a-z0-9])"
_CURRENCY = re.compile(rf"(?:{_START}|(?=[^a-z]))({any_of(CURRENCY_SIGNS)})\.? ?(-?)$")
_LONGEST_SIGN = len("negative ")
_SIGN = re.compile(rf"(?:(?<![^ (\[=:,<>~])(?<!\d )([-–+])|{_START}(minus|negative|plus) )$")
_HEDGE = re.compile(rf"{_START}(?:(no|not) )?({any_of(HEDGES)}) ?(?:an? )?$")
_FALL_BEFORE = re.compile(rf"{_START}{any_of(FALLS)}(?: by| of|:)? $")
_FALL_AFTER = re.compile(rf" {any_of(FALLS)}{END}")
_CHANGE_BEFORE = re.compile(
    rf"{_START}{any_of(CHANGES)}(?: (?:of|is|was|an?|another|up to|{any_of(HEDGES)}))* ?$"
)
_CHANGE_AFTER = re.compile(
    rf" (?:of )?(?!by|with){any_of(CHANGES)}{END}| (?:above|below) (?:the )?(?:normal|average|pre)"
)
_REPEATED = re.compile(r" \((\d[\d,]*)\)")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_BEFORE_A_LOSS = re.compile(r"(?::|\b(?:of|is|was|were|at)) \($")
_BELOW_ZERO = re.compile(r" below (?:zero|freezing)")
_SCALE = re.compile(rf"[ -]?({any_of(SCALES)}){END}")
_FOREIGN_SCALE = re.compile(
    rf" ?({any_of(FOREIGN_SCALES)})(?:(?<=[^\W\d]{{5}})[^\W\d]{{,4}})?(?![a-zа-я])"
)
_SCALE_LETTER = re.compile(rf"[ -]?({any_of(SCALE_LETTERS)}){END}")
_RANK = re.compile(rf"(?:st|nd|rd|th){END}")
_AND_A_PART = re.compile(
    rf"[ -]and[ -](?:(a|one|two|three)[ -]|(?=half))({any_of(DENOMINATORS)}){END}"
)
_PART = re.compile(rf"[ -]({any_of(DENOMINATORS)}){END}")
_OUT_OF = re.compile(r" (?:out of|in) (?:every )?")
_OF_A = re.compile(rf"( of)? an?{END}")
# Up to three words, of which the longest run that names a unit is taken.
_PIECE = r"[a-zμωłč]+(?:[²³]|[23](?![\d.,]?\d)(?<=m.|t.))?"
_UNIT = re.compile(
    rf"( ?- ?| ?)(?:(° ?[cf]{END}|''|[^\w\s]|[円元])|({_PIECE}\$?)((?:\.? |[-/.]){_PIECE})?"
    rf"((?:\.? |[-/]){_PIECE})?)"
)
_GAP = re.compile(r"\.? |-")
_WORDS_TOO = re.compile(r" (?:in(?! ?(?:[.,;)x×]|$))|a|d|y|t|p|[a-z]['.-][a-z])")
_BY = re.compile(r" ?[x×] ?\d")
_TITLE = re.compile(r" Ms\.? [A-Z]")
_SMALLER_PART = re.compile(r",? and |,? |")
_PER = re.compile(r"(?: for(?= each | every ))? ?(?=/|(?:per|an?|each|every) |[a-z]+ly)")
_AT_A_TIME = re.compile(r" (?:ago|later|earlier|early|late)\b")
_COUNTED = re.compile(r"(?: of)? ([a-z]+)")
_COUNTS = CARDINALS | {"once": 1, "twice": 2, "thrice": 3, "other": 2}
_COUNT = rf"(?:\d{{1,4}}(?:\.\d+)?(?!st)|{any_of(_COUNTS.keys() - {'zero'})}\b)"
_FEW = rf"(?P<count>{_COUNT})(?P<range> ?(?:[-–]|to|or) ?{_COUNT})?"
_EVERY_FEW = re.compile(rf"(?: (?:once )?every | per |/(?=10{{1,3}}\D)){_FEW}")
_FEW_TIMES = re.compile(rf" {_FEW}(?: times| ?x|(?<=ce))")
_PER_NOUN = re.compile(
    r"(?: per |/| an? (?=night|head|person|share|second(?! \w))| (?=nightly)"
    r"|( (?:an?|for each|for every) ))(?P<noun>[a-z]{3,})\b"
)
_FOLD = re.compile(rf"({any_of(CARDINALS)})fold")
_ARTICLE = re.compile(rf"(?:an?|every|each|per){END}|/")
_QUANTITY_WORD = re.compile(any_of(QUANTITY_WORDS | LOOSE_QUANTITY_WORDS) + END)
_COMPOUND = frozenset({"duration", "length", "mass", *MONEY})


def read_unit(line: Line, start: int) -> tuple[int, tuple[Unit, ...]]:
    """The end and the meanings of the unit here; no meanings if there is none."""
    match = _UNIT.match(line.lower, start)
    if not match:
        return start, ()
    first = match.end(1)
    for end in (match.end(5), match.end(4), match.end(3), match.end(2)):
        name = _GAP.sub(" ", line.lower[first:end]).replace("° ", "°")
        written = line.text[first:end]
        if end < 0 or not (units := (line.cased and SYMBOLS.get(written)) or UNITS.get(name)):
            continue
        is_short = (len(name) == 1 and written != "A") or name == "in"
        if is_short and _WORDS_TOO.match(line.lower, start):
            break
        if _BY.match(line.lower, start) or _TITLE.match(line.text, start):
            break
        if name in "''\"" and (match[1] or _closes_quote(line, first)):
            break
        return end, units
    return start, ()


def _closes_quote(line: Line, position: int) -> bool:
    mark = line.lower[position]
    opened = re.search(rf"(?<!\S){mark}[^{mark}]*$", line.lower[max(position - 200, 0) : position])
    return bool(opened) or line.lower[position + 1 : position + 2] == "s"


def _with_parts(line: Line, end: int, readings: tuple[Quantity, ...]) -> Numeral:
    """Add "and a half"."""
    if match := _AND_A_PART.match(line.lower, end):
        part = {"two": 2, "three": 3}.get(match[1], 1) / DENOMINATORS[match[2]]
        more = [r._replace(amount=r.amount + part * r.scale, step=0) for r in readings]
        return Numeral(match.end(), tuple(more))
    return Numeral(end, readings)


def _scaled(line: Line, numeral: Numeral) -> Numeral:
    end, readings = _with_parts(line, *numeral)
    part = _PART.match(line.lower, end)
    if part and 0 < readings[0].amount < DENOMINATORS[part[1]]:
        end, readings = part.end(), (Quantity(readings[0].amount / DENOMINATORS[part[1]], step=0),)
    article = _OF_A.match(line.lower, end) if readings[0].step == 0 and line.english else None
    if article and (
        not article[1]
        or _SCALE.match(line.lower, article.end())
        or read_unit(line, article.end())[1]
    ):
        end = article.end()
    pattern, scales = (_SCALE, SCALES) if line.english else (_FOREIGN_SCALE, FOREIGN_SCALES)
    for _ in range(2):
        match = pattern.match(line.lower, end)
        if match and not line.text.endswith("mN", 0, match.end()):
            end, readings = match.end(), tuple([r.times(scales[match[1]]) for r in readings])
    return Numeral(end, readings)


def _with_units(readings: tuple[Quantity, ...], units: tuple[Unit, ...]) -> tuple[Quantity, ...]:
    return tuple([reading._replace(unit=unit) for unit in units for reading in readings])


def _negated(readings: tuple[Quantity, ...]) -> tuple[Quantity, ...]:
    return tuple([reading._replace(amount=-reading.amount) for reading in readings])


def _numeral(line: Line, start: int) -> Numeral | None:
    numeral = in_digits(line, start) or (in_words(line, start) if line.english else None)
    again = _REPEATED.match(line.lower, numeral.end) if numeral else None
    if numeral and again and float(again[1].replace(",", "")) == numeral.readings[0].amount:
        return numeral._replace(end=again.end())  # As contracts write "thirty (30) days".
    return numeral


def _with_smaller_part(line: Line, numeral: Numeral) -> Numeral:
    """Add the rest of "1 hour 30 minutes" or "5 ft 10"."""
    end, readings = numeral
    gap = _SMALLER_PART.match(line.lower, end)
    if not gap or not (part := _numeral(line, gap.end())):
        return numeral
    stop, units = read_unit(line, part.end)
    amount = part.readings[0].amount
    for larger in (r for r in readings if r.unit.dimension in _COMPOUND and r.step == 1):
        if not units and larger.unit in UNITS["ft"] and len(gap[0]) < 2:
            units = UNITS["inch"]
        elif not units and larger.unit.dimension in MONEY and line.lower[end - 1].isalpha():
            units = (larger.unit._replace(size=0.01),) * (gap[0] == " " and amount >= 10)
        for unit in units:
            same_system = round(larger.unit.size / unit.size, 6) % 1 == 0
            fits = 0 < amount * unit.size < larger.unit.size
            if unit.dimension == larger.unit.dimension and fits and same_system:
                total = Quantity(round(larger.magnitude / unit.size, 6) + amount, unit)
                return _with_smaller_part(line, Numeral(stop, (total,)))
    return numeral


def _measured(line: Line, numeral: Numeral, currency: tuple[Unit, ...]) -> Numeral:
    """Add all that follows a plain number."""
    if numeral.readings[0].unit == RANK:
        return numeral
    if rank := _RANK.match(line.lower, numeral.end):
        return Numeral(rank.end(), _with_units(numeral.readings, (RANK,)))
    end, readings = _scaled(line, numeral)
    stop, units = read_unit(line, end)
    if letter := _SCALE_LETTER.match(line.lower, end):
        large = tuple([reading.times(SCALE_LETTERS[letter[1]]) for reading in readings])
        after, its_units = read_unit(line, letter.end())
        if currency or (its_units and its_units[0].dimension in MONEY):
            readings, end, stop, units = large, letter.end(), after, its_units
        elif stop <= letter.end() and (letter[0] == letter[1] or letter[1] == "k"):
            measures = _with_units(readings, units)
            likelier = line.text[end] == "m" and letter[1] == "m"
            return Numeral(letter.end(), measures + large if likelier else large + measures)
    if currency:
        named = tuple([unit for unit in units if unit.dimension == currency[0].dimension])
        if named and named[0].size == 1:
            return Numeral(stop, _with_units(readings, named if named[0].variety else currency))
        return Numeral(end, _with_units(readings, currency))
    if units:
        return _with_smaller_part(line, _with_parts(line, stop, _with_units(readings, units)))
    glued = _UNIT.match(line.lower, end)
    if glued and glued[3] and not glued[1] and not _BY.match(line.lower, end):
        return Numeral(glued.end(3), _with_units(readings, (Unit(f"?{glued[3]}"),)))
    return Numeral(end, readings)


def _per_unit(line: Line, start: int) -> Value | None:
    """The "a day" of "$10 a day", but not of "$10 a day ago"."""
    gap = _PER.match(line.lower, start)
    per = read_worded_quantity(line, gap.end()) if gap else None
    is_unit = per and per.loose and per.kind not in ("", "times")
    return per if per and is_unit and not _AT_A_TIME.match(line.lower, per.end) else None


def _count(match: re.Match[str]) -> float:
    """0 for a range."""
    return 0 if match["range"] else _COUNTS.get(match["count"]) or float(match["count"])


def _denominator(line: Line, start: int) -> tuple[int, Per] | None:
    """The end and the sense of "a day", "three times a day", "every 8 hours" or "per seat"."""
    times = _FEW_TIMES.match(line.lower, start)
    per = _per_unit(line, times.end() if times else start)
    if per and isinstance(one := per.readings[0], Quantity):
        after = _COUNTED.match(line.lower, per.end)
        if times:
            size = _count(times) and one.unit.size / _count(times)
            return per.end, Per(one.unit._replace(size=size), "times")
        # "5 weekly reports" has none.
        modifies = line.lower.endswith("ly", 0, per.end) and after and after[1] not in STOP_WORDS
        return None if modifies else (per.end, Per(one.unit))
    if every := _EVERY_FEW.match(line.lower, start):
        end, units = read_unit(line, every.end())
        if units:
            unit = Unit(units[0].dimension or "?piece", units[0].size * _count(every))
            return end, Per(unit, "every")
    if (noun := _PER_NOUN.match(line.lower, start)) and noun["noun"] not in STOP_WORDS:
        name = "person" if noun["noun"] in ("head", "capita") else noun["noun"]
        return noun.end(), Per(PERIODS.get(name, Unit(f"?{name}")), "perhaps" if noun[1] else "")
    return None


def _first_denominator(line: Line, value: Value, end: int) -> int:
    """Where one may start: after the amount, or after the noun that it counts."""
    noun = _COUNTED.match(line.lower, end)
    if not noun or noun[1] in STOP_WORDS or _denominator(line, end):
        return end
    # In "bus 42 runs daily", the number counts nothing.
    is_label = not value.kind and line.word_before(value.start).lower() in LABELLED_THINGS
    return end if is_label else noun.end()


def _with_denominators(line: Line, value: Value, numeral: Numeral) -> Value:
    """Add all that an amount is per, as in "25 mg/kg/day", "2 tablets a day" and "$5 per seat"."""
    end, (amount, *_) = numeral
    is_year = 1900 < amount.amount < 2100 and amount.amount % 100 and not amount.unit.dimension
    if not line.english or is_year or amount.unit == RANK:
        return value
    start = end = _first_denominator(line, value, end)
    all_per: list[Per] = []
    while found := _denominator(line, end):
        dimension, form = found[1].unit.dimension, found[1].form
        is_slashed = dimension[0] == "?" and line.lower[end] == "/" and end == numeral.end
        if is_slashed and amount.unit.dimension not in MONEY:
            break  # As in "16 GB/black".
        if form and any(per.unit.dimension == dimension for per in all_per):
            break  # In "40 mg/day every 8 hours", it only tells how the amount is divided.
        end, all_per = found[0], [*all_per, found[1]]
    if not all_per:
        return value
    place = (start + 1, end) if line.lower[start] == " " else None
    return value._replace(per=tuple(all_per), per_place=place)


def _as_rate(line: Line, numeral: Numeral) -> Numeral:
    """Add the "per hour" of "$20 per hour". It keeps its readings as a plain amount."""
    amounts = [
        each for each in numeral.readings if each.unit.dimension not in ("", "rank", "times")
    ]
    if not (numeral.readings[0] in amounts and (per := _per_unit(line, numeral.end))):
        return numeral
    rates = [
        each._replace(unit=Unit(f"{unit.dimension}/{one.unit.dimension}", size, unit.variety))
        for one in per.readings
        if isinstance(one, Quantity) and one.unit.dimension and one.magnitude > 0
        for each in amounts
        for unit, size in [(each.unit, each.unit.size / one.magnitude)]
    ]
    return Numeral(per.end, (*rates, *numeral.readings))


def _other_readings(line: Line, start: int, plain: Numeral, found: Numeral) -> tuple[Reading, ...]:
    written, first = line.lower[start : plain.end], found.readings[0]
    if first.unit.dimension == "euro" and line.english and _DOTTED_THOUSANDS.fullmatch(written):
        return (Quantity(first.amount * 1000, first.unit),)
    if found.end > plain.end or first.unit.dimension:
        return ()
    out_of = _OUT_OF.match(line.lower, plain.end)
    whole = _numeral(line, out_of.end()) if out_of else None
    if whole and 0 < first.amount < whole.readings[0].amount <= 1000:
        return (Quantity(100 * first.amount / whole.readings[0].amount, UNITS["%"][0], 0),)
    word = line.word_before(start) if written.isdecimal() and line.cased else ""
    if word.isupper() and len(word) < 5:
        return (Code("name", word.lower() + written),)
    return ()


def _quantity(line: Line, start: int, plain: Numeral, *, loose: bool = False) -> Value:
    first = start
    currency = None if loose else line.before(_CURRENCY, start, _LONGEST_SIGN)
    found = _measured(line, plain, CURRENCY_SIGNS[currency[1]] if currency else ())
    if found == plain and line.word_before(start).lower() in ("age", "aged"):
        found = Numeral(plain.end, _with_units(plain.readings, UNITS["year"]))
    amount, found = found, found if loose else _as_rate(line, found)
    start = currency.start() if currency else start
    sign = line.before(_SIGN, start, _LONGEST_SIGN)
    mark = (sign[1] or sign[2]) if sign else currency[2] if currency else ""
    start = sign.start() if sign else start
    end, readings = found
    if below := _BELOW_ZERO.match(line.lower, end):
        end, mark = below.end(), "-"
    trend = "+" if mark in ("+", "plus") else ""
    if mark and not trend:
        readings = _negated(readings)
    elif line.lower[start - 1 : start] + line.lower[end : end + 1] == "()":
        # Accounts write a loss so, but prose an aside.
        if currency and line.before(_BEFORE_A_LOSS, start):
            start, end, readings = start - 1, end + 1, _negated(readings)
        else:
            readings += _negated(readings)
    elif not mark and (line.before(_FALL_BEFORE, start) or _FALL_AFTER.match(line.lower, end)):
        trend = "down"
    hedge = ""
    if match := line.before(_HEDGE, start):
        hedge = HEDGES[match[2]]
        hedge = {"<": ">", ">": "<"}.get(hedge, hedge) if match[1] else hedge
    others = () if mark else _other_readings(line, first, plain, found)
    change = any(reading.unit.dimension == "temperature" for reading in readings)
    change = change and bool(
        line.before(_CHANGE_BEFORE, start) or _CHANGE_AFTER.match(line.lower, end)
    )
    value = Value(start, end, (*readings, *others), loose, hedge, trend, change=change)
    return value if loose else _with_denominators(line, value, amount)


def read_quantity(line: Line, start: int) -> Value | None:
    if not (numeral := _numeral(line, start)):
        return None
    vague = line.lower[start : numeral.end] in ("one", "first", "second")
    if vague and line.word_before(start).lower() in ("no", "which"):
        return None
    value = _quantity(line, start, numeral)
    return value._replace(loose=True) if vague and value.end == numeral.end else value


def read_worded_quantity(line: Line, start: int) -> Value | None:
    """One that has no numeral: "twice", "half an hour", "a day", "per kg"."""
    if match := _QUANTITY_WORD.match(line.lower, start):
        amount, unit = (QUANTITY_WORDS | LOOSE_QUANTITY_WORDS)[match[0]]
        loose = match[0] in LOOSE_QUANTITY_WORDS
        if unit.dimension or loose:
            hedge = "~" if match[0].endswith("s") and not unit.dimension else ""
            found = Numeral(match.end(), (Quantity(amount, unit),))
            value = Value(start, *found, loose, hedge)
            return _with_denominators(line, value, found) if unit.dimension == "times" else value
        return _quantity(line, start, Numeral(match.end(), (Quantity(amount, step=amount // 12),)))
    if match := _FOLD.match(line.lower, start):
        return Value(start, match.end(), (Quantity(CARDINALS[match[1]], Unit("times")),))
    if not (match := _ARTICLE.match(line.lower, start)):
        return None
    end, units = read_unit(line, match.end())
    name = line.lower[match.end() : end].strip()
    is_unit = units and (match[0] in ("/", "per") or (len(name) > 2 and name != "second"))
    part = _PART.match(line.lower, match.end())
    is_part = part and line.lower.startswith((" of ", " million"), part.end())
    if not (is_part or (is_unit and name[-1].isalpha())):
        return None
    return _quantity(line, start, Numeral(match.end(), (Quantity(1),)), loose=True)
