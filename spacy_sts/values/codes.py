"""What only looks like a number: codes, phone numbers and versions. Also operators and ticks."""

import re

from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.values.forms import Code, Quantity, Value
from spacy_sts.values.line import END, Line, any_of
from spacy_sts.values.quantities import read_quantity, read_unit
from spacy_sts.values.units import CURRENCY_SIGNS
from spacy_sts.values.word_lists import (
    ARITHMETIC,
    LABELLED_THINGS,
    NUMBERED_ITEMS,
    OPERATORS,
    STREETS,
    TICKS,
    VERSION_SIGNS,
    VERSIONED_THINGS,
)

_PHONE = re.compile(
    r"(?:\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,12}|(?:1[ -])?\(\d{2,5}\)(?:[ .-]?\d){6,8}"
    r"|0\d{1,4}(?:[ -]\d{2,8}){1,4}|\d+(?:-\d+){2,}|\d{3}([ .])\d{3}\1\d{4}|\d{4}(?: \d{4}){3}"
    rf"|\d{{3}}-\d\d(?!00)\d\d|\d{{13,}}|0\d{{8,}})(?![.,:]?\d){END}"
)
_FEWEST_PHONE_DIGITS = 6
_REACH = 40
_REQUIREMENT = re.compile(r"([a-z]+)[<>=~!]=$")
_VERSION = re.compile(
    rf"(v\.? ?)?(\d+(?:\.(?:\d+|x{END}))*)"
    rf"((?:[-.]?(?:alpha|beta|rc|dev|post)|[ab](?=\d))\.?\d*|(?:\([a-z]+\))+)?{END}"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_IBAN = re.compile(rf"[a-z]{{2}}\d\d ?[a-z0-9]{{4}}(?: ?\d{{4}}){{2,6}}(?: ?\d{{1,3}})?{END}")
_CHUNK = re.compile(r"[a-z0-9]+(?:(?:[-_]|(?<=\d)[./](?=\d)|/(?=\d{3}))[a-z0-9]+)*")
_WORDY_END = re.compile(r"(?:[-_][a-z]{4,})+$")
_LETTER_AND_DIGIT = re.compile(r"(?=.*[a-z]).*\d")
_MEASURE = re.compile(r"\d+(?:(?:[a-z]{0,2}x|h|hr|m|min|ft|lb|d|e)\d+)*[a-z]*|\d+(?:[ck]?m|ft)[23]")
_LABEL = re.compile(rf"(\d+)(?:-?([a-z])|((?:\([a-z0-9]{{1,3}}\))+)){END}")
_EXTENSION = re.compile(rf"ext(?:ension|\.)? ?(\d{{1,5}})(?![-.,/:]?\d){END}")
_MARKED = re.compile(
    r"(?:(?:utc|gmt)[-+]\d\d?(?::\d\d)?|[a-z]\+\+|[a-g]#|(?:ab|a{1,3}|b{1,3}|[cdo])[-+])(?![\w+#-])"
)
_OPERATOR = re.compile(rf"(?<![-=<>!/]){any_of(OPERATORS)}(?![-=<>]\D|/?[a-z]+>)")
# Within a line, "[]" and "(x)" are code.
_BOX = re.compile(
    r"(?<!\S)(?:(?:^|(?<=^[-*] )|(?=\[[^]]))[\[(] ?([x✓✔]?) ?[])](?![^ .,])"
    rf"|({any_of(TICKS)})\ufe0f?)"
)
_SIZE = re.compile(
    rf"([2-6](?=x))?(?:x{{1,5}}([ls])"
    rf"|(?:x{{1,5}}[- ]?|(?:extra[- ]){{1,3}})(?:(l)arge|(s)mall)){END}"
)
_NUMBERED = re.compile(r"(?:[§#] ?|\bno\. ?)$")
_HEADING = re.compile(r"^[\d.]+ [A-Z][a-z]{2}")
_IN_A_SUM = re.compile(r"(?<=\d )[-+*÷] \d|(?<=\d)[+*÷]\d")
_NOT_ALNUM = re.compile(r"[^a-z0-9.]|\.(?!\d)")


def squashed(text: str) -> str:
    """A code without the marks that may be written inside it."""
    return _NOT_ALNUM.sub("", text)


def read_phone(line: Line, start: int) -> Value | None:
    """Also card and account numbers. A "+" before the digits shows a country's code."""
    if not (match := _PHONE.match(line.lower, start)):
        return None
    digits = re.sub(r"\(0\)|[^\d+]", "", match[0])
    if len(digits) < _FEWEST_PHONE_DIGITS or read_unit(line, match.end())[1]:
        return None
    return Value(start, match.end(), (Code("digits", digits),))


def _is_versioned(line: Line, start: int) -> bool:
    """Whether what comes before shows that 3.10 is not 3.1."""
    required = _REQUIREMENT.search(line.lower, max(start - _REACH, 0), start)
    word = required[1] if required else line.word_before(start)
    lower = word.lower()
    if {lower, lower.removesuffix("s")} & VERSIONED_THINGS or line.before(_NUMBERED, start):
        return True
    if not VERSION_SIGNS.isdisjoint(line.lower.split()) or _HEADING.match(line.text, start):
        return True
    is_name = len(word) > 2 and lower not in STOP_WORDS and not wordnet().readings(lower)
    return line.english and is_name and word.isascii() and lower not in ("gpa", "bmi", "avg", "qty")


def read_version(line: Line, start: int) -> Value | None:
    match = _VERSION.match(line.lower, start)
    if not match or not (match[1] == "v" or "." in match[2]):
        return None
    digits = match[2]
    code = Code("version", re.sub(r"(?:\.0)+$", "", digits) + re.sub(r"[-.]", "", match[3] or ""))
    if match[1]:
        return Value(start, match.end(), (code,))
    if _GROUPED.fullmatch(digits):
        return None
    if digits.count(".") == 1 and not match[3] and "x" not in digits:
        plain = read_quantity(line, start)
        if not plain or plain[:2] != match.span() or not _is_versioned(line, start):
            return None
        if line.word_before(start).lower() in NUMBERED_ITEMS:
            return Value(start, match.end(), (code, *plain.readings))
    return Value(start, match.end(), (code,))


def _starts_with_word(line: Line, start: int, first: str) -> bool:
    """As "top-10" and "mid-1990s" do."""
    if not first.isalpha() or (line.cased and line.text[start : start + len(first)].isupper()):
        return False
    return len(first) > 1 and (
        first in STOP_WORDS or (len(first) > 2 and bool(wordnet().readings(first)))
    )


def _is_label(line: Line, start: int) -> bool:
    """Whether the words around show that 12A is no current."""
    after = line.lower[start : start + _REACH].replace(",", " ").split()[2:4]
    return line.word_before(start).lower() in LABELLED_THINGS or not STREETS.isdisjoint(after)


def read_code(line: Line, start: int) -> Value | None:
    text = line.lower
    if match := _SIZE.match(text, start):
        extras = int(match[1] or 0) or match[0].count("x")
        size = "x" * extras + match[match.lastindex or 0]
        return Value(start, match.end(), (Code("name", size),))
    match = _MARKED.match(text, start)
    if match and (line.text[start].isupper() or "-" not in match[0]):
        return Value(start, match.end(), (Code("name", match[0]),))
    if (match := _LABEL.match(text, start)) and _is_label(line, start):
        return Value(start, match.end(), (Code("label", squashed(match[0])),))
    if match := _EXTENSION.match(text, start):
        return Value(start, match.end(), (Code("name", f"x{match[1]}"), Quantity(float(match[1]))))
    if match := _IBAN.match(text, start):
        return Value(start, match.end(), (Code("digits", squashed(match[0])),))
    if not (match := _CHUNK.match(text, start)) or (text[start] == "x" and 0 < start == line.floor):
        return None
    written = _WORDY_END.sub("", match[0])
    if not _LETTER_AND_DIGIT.match(written):
        return None
    first, *others = re.split("[-_./]", written)
    end = start + len(written)
    if first[0].isdigit():
        lettered = first.isdecimal() and line.text[start:end].isupper() and "-" in written
        lettered = lettered and others[0].isalpha() and not read_unit(line, start + len(first))[1]
        if _MEASURE.fullmatch(first) and not lettered:
            return None
        return Value(start, end, (Code("label", squashed(written)),))
    if first.rstrip("0123456789") in CURRENCY_SIGNS or _starts_with_word(line, start, first):
        return None
    code = Code("name", squashed(written))
    if re.fullmatch(r"x\d\d?", written):
        return Value(start, end, (code, Quantity(float(written[1:]))))
    return Value(start, end, (code,))


def read_operator(line: Line, start: int) -> Value | None:
    text = line.lower
    if match := _BOX.match(text, start):
        state = TICKS[match[2]] if match[2] else "done" if match[1] else "open"
        return Value(start, match.end(), (Code("tick", state),))
    if match := _OPERATOR.match(text, start):
        return Value(start, match.end(), (Code("operator", OPERATORS[match[0]]),))
    if text[start] not in ARITHMETIC or not 0 < start < len(text) - 1:
        return None
    # Elsewhere these marks are dashes, slashes and bullets.
    spaced = text[start - 1] == text[start + 1] == " "
    if _IN_A_SUM.match(text, start) or (spaced and "=" in text):
        return Value(start, start + 1, (Code("operator", ARITHMETIC[text[start]]),))
    return None
