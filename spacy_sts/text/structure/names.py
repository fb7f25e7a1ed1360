"""Names, found by capitals, tags and the lexicon together."""

from enum import IntEnum
from typing import NamedTuple

from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.relations import Category, KnownName, relations
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.word_cache import word_cache
from spacy_sts.text.structure.terms import Terms
from spacy_sts.values.forms import Value
from spacy_sts.values.word_lists import MONTHS

_LONGEST_NAME = 8
_MERIDIEMS = frozenset({"a.m.", "a.m", "pm", "p.m.", "p.m"})
CALENDAR = (Category.WEEKDAY, Category.MONTH)
_BEFORE_MONTH = frozenset({"in", "of", "by", "until", "since", "last", "next", "from", "for"})
_SENTENCE_ENDS = frozenset({"", ".", "!", "?", ":", '"', "“", "(", "-", "'"})
_TITLES = frozenset({"mr", "mrs", "ms", "dr", "doctor", "prof", "professor", "inc", "corp", "ltd"})


class Certainty(IntEnum):
    NONE = 0
    WEAK = 1
    """An ordinary word that is a name too, or that opens a sentence."""
    LIKELY = 2
    """A word that the lexicon lacks, or that only the tagger takes for a name."""
    STRONG = 3


NONE, WEAK, LIKELY, STRONG = Certainty


class Name(NamedTuple):
    """Positions are those of terms."""

    start: int
    end: int
    parts: tuple[str, ...]
    """Its words in lower case, without titles and full stops."""
    referents: frozenset[str]
    category: Category
    certainty: Certainty


@word_cache
def _known(key: str) -> KnownName | None:
    for spelling in dict.fromkeys([key, key.replace(".", ""), key.removesuffix("s")]):
        if known := relations().name(spelling):
            return known if spelling == key or known.mostly else None
    return None


@word_cache
def _lexical_certainty(lower: str) -> Certainty:
    if not lower.isalpha() and any(map(str.isdigit, lower)):
        return STRONG
    if known := _known(lower):
        return STRONG if known.mostly and len(lower) > 2 else WEAK
    # WordNet lacks words such as "something" and "via", but the Brown corpus has them.
    if wordnet().readings(lower) or frequencies().information_content(lower) < 1:
        return NONE
    return LIKELY


def _certainty(terms: Terms, i: int, capitals_tell: bool) -> Certainty:
    text, lower = terms.texts[i], terms.lowers[i]
    if not terms.content[i]:
        if lower == "may" and terms.lower(i - 1) in _BEFORE_MONTH:
            return STRONG
        if lower == "us" and terms.lower(i - 1) == "the":
            return STRONG
        capital = capitals_tell and text in ("May", "Will", "A", "IT", "WHO")
        return STRONG if capital and terms.lower(i - 1).isalnum() else NONE
    if lower in _MERIDIEMS:
        return NONE
    lexical = _lexical_certainty(lower)
    if text == lower:
        if lexical and terms.lower(i - 1) in _BEFORE_MONTH and (known := _known(lower)):
            return STRONG if known.category in CALENDAR else lexical
        return lexical
    if not capitals_tell:
        return lexical
    if terms.lower(i - 1) not in _SENTENCE_ENDS or not text[1:].islower():
        return STRONG
    if terms.tags[i].startswith("NNP"):
        return STRONG if lexical else LIKELY
    return max(lexical, WEAK) if terms.tags[i] in ("NN", "") else lexical


def _capitals_tell(terms: Terms) -> bool:
    """False for Title Case and UPPER CASE, where even verbs and common nouns have capitals."""
    capitalised = []
    for i, text in enumerate(terms.texts):
        if i and terms.content[i] and text[0].isalpha():
            if text.islower():
                return True
            capitalised.append(terms.lowers[i])
    return sum(_lexical_certainty(lower) is NONE for lower in capitalised) < 2


def _name(terms: Terms, start: int, end: int, certainty: Certainty) -> Name:
    lowers = terms.lowers[start:end]
    parts = tuple([lower.replace(".", "") for lower in lowers if lower != "-"])
    parts = tuple([part for part in parts if part not in _TITLES]) or parts
    if known := _known("_".join(lowers)) or _known("_".join(parts)):
        return Name(start, end, parts, known.referents, known.category, certainty)
    category = Category.CODE if any(map(str.isdigit, parts[-1])) else Category.OTHER
    return Name(start, end, parts, frozenset(), category, certainty)


def _is_date(lower: str) -> bool:
    known = _known(lower)
    return known is not None and known.category in CALENDAR


def _extent(terms: Terms, start: int, certainty: list[Certainty]) -> int:
    end = start + 1
    while end < min(start + _LONGEST_NAME, len(terms)) and certainty[start] > WEAK:
        step = terms.lowers[end] == "-" and end + 1 < len(terms)
        following = end + step
        same_case = terms.texts[following].islower() == terms.texts[start].islower()
        if not (certainty[following] > WEAK and same_case):
            break
        if _is_date(terms.lowers[following]) or _is_date(terms.lowers[start]):
            break
        end = following + 1
    return end


def _listed_phrase(terms: Terms, start: int) -> int:
    """The end of a name such as "new york" that only the lexicon reveals, or 0."""
    first = terms.lowers[start]
    if first.isalpha() and first not in relations().place_openers:
        return 0
    if start + 1 < len(terms) and terms.content[start + 1]:
        known = _known(f"{first}_{terms.lowers[start + 1]}")
        if known and known.mostly and known.category is Category.PLACE:
            return start + 2
    return 0


def read_names(terms: Terms, values: tuple[Value, ...]) -> tuple[Name, ...]:
    capitals_tell = _capitals_tell(terms)
    certainty = [_certainty(terms, i, capitals_tell) for i in range(len(terms))]
    # A code or a month is a name too, since its rival may be no value: "PS4" beside "Xbox".
    for value in values:
        for i in range(value.start, value.end) if value.numeric else ():
            if terms.lowers[i].rstrip(".") not in MONTHS:
                certainty[i] = NONE
    names, end = [], 0
    for start, own in enumerate(certainty):
        if start < end or not (own or terms.content[start]):
            continue
        listed = _listed_phrase(terms, start)
        if own or listed:
            end = max(listed, _extent(terms, start, certainty) if own else 0)
            strongest = STRONG if listed else max(certainty[start:end])
            names.append(_name(terms, start, end, strongest))
    return tuple(names)
