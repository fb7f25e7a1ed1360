"""Which words of one name or title another has, allowing for abbreviations and typing errors."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from spacy_sts.index.postings import WORD, fold
from spacy_sts.lexicon.frequency import frequencies

LACKING, NEAR, EXACT = 0, 1, 2

_CHUNK = re.compile(r"[^\s,;()]+")
_PIECE = re.compile(r"\d+(?:\.\d+)*|\D+")
_NOISE = re.compile(r"['\u2019]|(?<=\d)(\.0+|st|nd|rd|th)\b(?!\.\d)|(?<=\d),(?=\d{3}\b)")
_NO_PART_OF_A_CODE = re.compile(r"[^\w.]|_|(?<!\d)\.|\.(?!\d)")
_SIGN = re.compile(r"(?<=\w)\++|(?<=[a-z])#(?!\w)")
_SUFFIX = re.compile(r"(?<=\d)([a-z]{1,2}|plus)")
_SIGNS = {"+": "plus", "#": "sharp"}
_NUMERALS = {
    word: str(number)
    for words in (
        "one two three four five six seven eight nine ten",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "- ii iii iv - vi vii viii ix",
    )
    for number, word in enumerate(words.split(), 1)
}
_SPELLINGS = {"gray": "grey", "mens": "men", "womens": "women", "ladies": "women"}
MEASURE = re.compile(r"[\d.]+([mck]?[glm]|[kmgt]b|oz|lbs?|in|inch|ft|w|v|mah|pack)")
_LONGEST_SERIES = 4
"""Shops add a letter or two to a longer code. After a short one, they make a sister: 305XL."""
_MOST_JOINED = 6
_MOST_LOOSE = 40
"""Of a side's leftover words, each of which is tried against all of the other's."""
_COMMON_SHARE, _FUNCTION_SHARE = 3e-5, 3e-3


class Word(NamedTuple):
    text: str
    code: bool
    """Whether it is a number, or has a digit."""
    terms: Sequence[str]
    """What the index of words knows it by."""


class Wording(NamedTuple):
    words: Sequence[Word]
    joins: dict[str, set[int]]
    """Each run of letters or digits, alone and joined to the next, with the words that it spans."""
    initials: dict[str, set[int]]


def _joins(pieces: Sequence[tuple[int, str]], least: int) -> dict[str, set[int]]:
    joins: dict[str, set[int]] = {}
    for start in range(len(pieces)):
        text, spanned = "", []
        for position, piece in pieces[start : start + _MOST_JOINED]:
            text += piece
            spanned.append(position)
            if len(spanned) >= least:
                joins.setdefault(text, set()).update(spanned)
    return joins


def read_wording(text: str) -> Wording:
    words = []
    text = _SIGN.sub(lambda signs: _SIGNS[signs[0][0]], _NOISE.sub("", fold(text)))
    for chunk in _CHUNK.findall(text):
        terms = WORD.findall(chunk)
        if any(map(str.isdigit, "".join(terms))):
            words.append(Word(_NO_PART_OF_A_CODE.sub("", chunk), True, terms))
        else:
            spelt = (_NUMERALS.get(term) or _SPELLINGS.get(term, term) for term in terms)
            words += [Word(x, t in _NUMERALS, [t]) for x, t in zip(spelt, terms, strict=True)]
    pieces = [(i, piece) for i, word in enumerate(words) for piece in _PIECE.findall(word.text)]
    share = frequencies().share
    firsts = [(i, word.text[0]) for i, word in enumerate(words) if len(word.text) > 1]
    telling = [(i, first) for i, first in firsts if share(words[i].text) < _FUNCTION_SHARE]
    whole = {word.text: {i} for i, word in enumerate(words)}
    return Wording(words, whole | _joins(pieces, 1), _joins(firsts, 3) | _joins(telling, 2))


@lru_cache(maxsize=20_000)
def _may_be_one(short: str, long: str) -> bool:
    """Two words that are both known, such as Mark and Mary, are no slip for each other."""
    known = frequencies()
    if len(short) > 2 and long in (f"{short}s", f"{short}es", f"{short[:-1]}ies"):
        return True
    slips = (len(long) > 3) + (len(short) > 6) - (short in known and long in known)
    if OSA.distance(short, long, score_cutoff=2) <= slips:
        return True
    return (
        short[0] == long[0]
        and len(short) + 1 < len(long)
        and (len(short) < 3 or known.share(short) < _COMMON_SHARE)
        and (len(short) < 5 or short not in known)
        and LCSseq.similarity(short, long) == len(short)
    )


def _near(a: Word, b: Word) -> bool:
    short, long = sorted((a.text, b.text), key=len)
    if a.code or b.code:
        return a.code and b.code and len(short) > _LONGEST_SERIES and short in long
    return _may_be_one(short, long)


def _is_lengthened(code: str, other: str) -> bool:
    return (
        len(code) <= _LONGEST_SERIES
        and other.startswith(code)
        and bool(_SUFFIX.fullmatch(other, len(code)))
        and not MEASURE.fullmatch(other)
    )


def match_words(a: Wording, b: Wording) -> tuple[list[int], list[int]]:
    """For each word of either side, how the other has it."""
    ours, theirs = [LACKING] * len(a.words), [LACKING] * len(b.words)
    sides = (a, ours, b, theirs), (b, theirs, a, ours)
    for own, found, other, other_found in sides:
        for i, word in enumerate(own.words):
            for j in other.joins.get(word.text, ()):
                found[i] = EXACT
                if other.words[j].text in word.text:
                    other_found[j] = EXACT
    for own, found, other, other_found in sides:
        for i, word in enumerate(own.words):
            holders = other.joins.get(word.text, ()) if word.code else ()
            if holders and all(
                not other_found[j] and _is_lengthened(word.text, other.words[j].text)
                for j in holders
            ):
                found[i] = LACKING
            if not found[i] and word.text in other.initials:
                found[i] = NEAR
                for j in other.initials[word.text]:
                    other_found[j] = other_found[j] or NEAR
    left = [j for j, state in enumerate(theirs) if not state][:_MOST_LOOSE]
    for i in [i for i, state in enumerate(ours) if not state][:_MOST_LOOSE]:
        for j in left:
            if not theirs[j] and _near(a.words[i], b.words[j]):
                ours[i] = theirs[j] = NEAR
                break
    return ours, theirs
