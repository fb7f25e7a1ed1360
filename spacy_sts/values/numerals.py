"""Plain numbers, in digits or in English words."""

import re
import unicodedata
from typing import NamedTuple

from spacy_sts.values.forms import Quantity, Unit
from spacy_sts.values.line import END, Line, any_of

RANK = Unit("rank")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
CARDINALS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7,
    "billion": 10**9, "trillion": 10**12,
}  # fmt: skip
_IRREGULAR = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
ORDINALS = {
    _IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): value
    for word, value in CARDINALS.items()
}
NUMBER_WORDS = CARDINALS | ORDINALS
ROMAN_NUMERALS = {
    tens + ones: 10 * count + value
    for count, tens in enumerate(("", "X", "XX", "XXX", "XL", "L", "LX", "LXX", "LXXX"))
    for value, ones in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
    if len(tens + ones) > 2 * (count > 3)  # "XL" and "LV" are seldom numerals.
}
VULGAR_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"

_DIGITS = re.compile(
    r"[1-9]\d{0,2}(?:[ ']\d{3}(?!\d)){1,4}(?:[.,]\d+)?|\d{1,2}(?:,\d\d)+,\d{3}(?!\d)(?:\.\d+)?"
    r"|[1-9]\d{0,2}(?:,\d{3}(?!\d))+(?:\.\d+)?|[1-9]\d{0,2}(?:\.\d{3}(?!\d))+(?:,\d+)?(?![.]?\d)"
    r"|\d+,\d+(?![,.]?\d)|\d*\.\d+|\d+"
)
_HEXADECIMAL = re.compile(rf"0x[0-9a-f]{{1,11}}{END}")
_SHORT_LIST = re.compile(r"\d\d?,\d\d?,? (?:and|or) \d+(?![.,]\d)")
_MODEL_AND_SIZE = re.compile(rf"\d+ [1-9]\d\d(?:[a-z]| [kmgt]b{END})")
_DECIMAL_COMMA = re.compile(r"[\d .']+,(?:\d\d?|\d{4,})|0,\d+|\d+[ .'][\d .']+,\d+")
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_FRACTION = re.compile(
    rf"(?:(\d+)(?: and |[ -])(?=\d\d?[/⁄]\d\d?(?!\d)))?(\d{{1,9}})[/⁄]([1-9]\d{{0,8}})(?![/.,]?\d)"
    rf"|(?:(\d+) ?)?([{VULGAR_FRACTIONS}])"
)
_EXPONENT = re.compile(
    rf"(e(?=[-+\d])| ?[x×*] ?10(?![-+\d]))?((?:\^|(?<=e))[-+]?\d\d?|⁻?[⁰¹²³⁴-⁹]{{1,2}}){END}"
)
_WORD = re.compile(rf"(?: ?- ?| | and )?({any_of(NUMBER_WORDS)}){END}")
_DIGIT_WORDS = {word: str(value) for word, value in CARDINALS.items() if value < 10} | {"oh": "0"}
_DIGIT_RUN = re.compile(rf"(?:[ -]?{any_of(_DIGIT_WORDS)}{END}){{1,15}}")
_BARE_POINT = re.compile(rf"point(?: {any_of(_DIGIT_WORDS)})+ per ?cent")
_OH = re.compile(rf"[ -]oh?(?=[ -]{any_of(_DIGIT_WORDS)}{END})")


class Numeral(NamedTuple):
    end: int
    readings: tuple[Quantity, ...]


def _decimal(digits: str, point: str) -> Quantity:
    whole, _, part = digits.partition(point)
    return Quantity(float(f"0{re.sub(r'[^0-9]', '', whole)}.{part}"), step=10.0 ** -len(part))


def _whole(digits: str) -> Quantity:
    """Two digits, as in "episode 07", are only padded."""
    zeros = len(digits) - len(digits.lstrip("0") or "0")
    return Quantity(float(digits), zeros=zeros if len(digits) > 2 else 0)


def _readings(digits: str, *, english: bool) -> tuple[Quantity, ...]:
    if digits.isdecimal():
        return (_whole(digits),)
    if not english and _THOUSANDS_OR_DECIMAL.fullmatch(digits):
        return _decimal(digits, "_"), _decimal(digits, digits[-4])
    comma = digits.count(".") > 1 or _DECIMAL_COMMA.fullmatch(digits)
    return (_decimal(digits, "," if comma else "."),)


def _is_fraction(above: int, below: int) -> bool:
    """Unlike "120/80" and "2019/2020", which are two numbers."""
    return above < below <= 1000 or max(above, below) < 10


def in_digits(line: Line, start: int) -> Numeral | None:
    if match := _HEXADECIMAL.match(line.lower, start):
        return Numeral(match.end(), (Quantity(int(match[0], 16)),))
    match = _FRACTION.match(line.lower, start)
    if match and (match[5] or _is_fraction(int(match[2]), int(match[3]))):
        part = unicodedata.numeric(match[5]) if match[5] else int(match[2]) / int(match[3])
        return Numeral(match.end(), (Quantity(int(match[1] or match[4] or 0) + part, step=0),))
    if not (match := _DIGITS.match(line.lower, start)):
        return None
    digits = match[0]
    if line.lower[start - 1 : start] == "," and start == line.floor + 1 > 1:
        digits = digits.partition(",")[0]  # The last two of a list such as "1,2,3".
    elif line.english and _SHORT_LIST.match(line.lower, start):
        digits = digits.partition(",")[0]
    elif _MODEL_AND_SIZE.match(line.lower, start) and not f"a{line.word_before(start)}".islower():
        digits = digits.partition(" ")[0]  # As in "Pixel 8 128GB".
    end, readings = start + len(digits), _readings(digits, english=line.english)
    if (power := _EXPONENT.match(line.lower, end)) and (power[1] or digits == "10"):
        exponent = int(unicodedata.normalize("NFKC", power[2]).replace("−", "-").lstrip("^"))
        amount = readings[0].amount if power[1] else 1
        return Numeral(power.end(), (Quantity(amount * 10.0**exponent, step=0),))
    return Numeral(end, readings)


def _whole_number(text: str, start: int) -> tuple[int, int, bool]:
    """The longest run of words that is one number: its end, its value, and whether it is a rank."""
    end, total, group, room, largest = start, 0, 0, 100, 10**15
    while match := _WORD.match(text, end):
        word, value = match[1], NUMBER_WORDS[match[1]]
        if " and " in match[0] and (group % 100 or value >= 100 or end == start):
            break
        if match[0] == " second" and not text.endswith("the ", 0, start):
            break
        if value < 100:
            if value >= room or (end > start and not value):
                break
            group, room = group + value, 10 if value >= 20 else 0
        elif end > start and (word in ORDINALS and group > 1):
            break  # "Three hundredths" and the like are fractions.
        elif value == 100 and group < 100:
            group, room = (group or 1) * 100, 100
        elif 100 < value < largest and (group or end == start):
            total, group, room, largest = total + (group or 1) * value, 0, 100, value
        else:
            break
        end = match.end()
        if word in ORDINALS:
            return end, total + group, True
    return end, total + group, False


def _spoken_digits(text: str, start: int) -> tuple[int, str]:
    match = _DIGIT_RUN.match(text, start)
    words = re.findall("[a-z]+", match[0]) if match else []
    return match.end() if match else start, "".join([_DIGIT_WORDS[word] for word in words])


def second_pair(text: str, start: int) -> tuple[int, int] | None:
    """The end and value of the "ninety" in "nineteen ninety", or the "oh five" in "ten oh five"."""
    oh = _OH.match(text, start)
    end, value, rank = _whole_number(text, oh.end() if oh else start)
    found = not rank and (oh or 10 <= value < 100) and not text.startswith(" and", start)
    return (end, value) if found else None


def in_words(line: Line, start: int) -> Numeral | None:
    text = line.lower
    end, digits = _spoken_digits(text, start)
    if len(digits) > 2:
        return Numeral(end, (_whole(digits),))
    end, value, rank = _whole_number(text, start)
    if end == start and _BARE_POINT.match(text, start):
        end, digits = _spoken_digits(text, start + len("point"))
        return Numeral(end, (_decimal(f"0.{digits}", "."),))
    if end == start:
        return None
    if rank:
        return Numeral(end, (Quantity(value, RANK),))
    if text.startswith(" point ", end) and (part := _spoken_digits(text, end + 6))[1]:
        return Numeral(part[0], (_decimal(f"{value}.{part[1]}", "."),))
    if 13 <= value <= 20 and (pair := second_pair(text, end)) and text[pair[0] :][:1] != "-":
        return Numeral(pair[0], (Quantity(100 * value + pair[1]),))
    last = CARDINALS[re.split("[ -]", text[start:end])[-1]]
    scale = last if last >= 1000 else 1
    return Numeral(end, (Quantity(value, step=scale, scale=scale),))
