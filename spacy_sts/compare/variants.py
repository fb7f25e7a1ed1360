"""A name that is changed a little, which the judge would forgive as a typo or as noise."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from spacy_sts.compare.excerpts import Excerpts, Token
from spacy_sts.judge.network import Reading
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet

DOUBT = 0.3
"""What is left of a chance that the texts agree, beside a sign that they do not."""
_MODEL = re.compile(r"\d|[a-z][A-Z]")
_NAME = re.compile(r"[A-Z][a-z]{2,}")


def _words(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens if any(map(str.isalnum, token.text))]


def _extends_a_name(longer: list[str], shorter: list[str]) -> bool:
    """Whether all that it adds is a word after a model's name, as in "RTX 4070 Ti"."""
    wanted, lowers = "".join(shorter).lower(), [word.lower() for word in longer]
    surplus = sum(map(len, lowers)) - len(wanted)
    return any(
        "".join(lowers[:i] + lowers[i + 1 :]) == wanted
        for i, word in enumerate(lowers)
        if len(word) == surplus and word.isalpha() and word not in STOP_WORDS
        if any(map(_MODEL.search, longer[max(i - 2, 0) : i]))
    )


def _are_two_names(x: str, y: str) -> bool:
    """As "Eric" and "Erica" are: a typo is seldom in the dictionary."""
    lowers = x.lower(), y.lower()
    return (
        Levenshtein.distance(x, y) == 1
        and all(word in frequencies() for word in lowers)
        and not all(wordnet().readings(word) or word in STOP_WORDS for word in lowers)
    )


def wary_of_variants(excerpts: Excerpts, reading: Reading) -> Reading:
    if reading.same < DOUBT:
        return reading
    a, b = map(_words, excerpts)
    if _extends_a_name(a, b):
        return reading._replace(same=reading.same * DOUBT, back=reading.back * DOUBT)
    if _extends_a_name(b, a):
        return reading._replace(same=reading.same * DOUBT, forth=reading.forth * DOUBT)
    in_a, in_b = ({*filter(_NAME.fullmatch, words)} for words in (a, b))
    renamed = any(_are_two_names(x, y) for x in in_a - in_b for y in in_b - in_a)
    return reading.doubted(DOUBT) if renamed else reading
