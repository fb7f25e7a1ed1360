"""Markup, and the ends of sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy_sts.lexicon.word_lists import STOP_WORDS, word_set
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import MAX_WORDS
from spacy_sts.text.statements.statement import HIDDEN
from spacy_sts.values.word_lists import FOREIGN_MONTHS

_CITATION = r"\[\^?\d{1,3}(?:[,–-] ?\d{1,3})*\]"
_MARKUP = re.compile(
    r"\*\*|`|(?<![\w*])\*(?=\w)|(?<=\w)\*(?![\w*])"
    r"|!?\[(?=[^\[\]\n]{1,200}\]\()|\]\([^()\s]{1,500}\)"
    rf"|(?:(?<=\S) |(?<![\w\]])|(?<=[a-z]{{4}}))(?:{_CITATION})+"
)
_STOP = re.compile(rf"""[.!?…؟।]["'”’)\]{HIDDEN}]{{0,40}}\s+(?=\S)|[。！？]\s*(?=\S)""")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(rf"""["'“‘(\[{HIDDEN}]*(\w*)""")
_TITLES = word_set("mr mrs ms dr prof st mt gen sen rep gov lt col sgt capt rev vs v e.g i.e cf")
_SHORTENED = word_set(
    """
    no nr ext ref tel rs approx ver vol art sec fig ch p pp exp acc acct etc inc ltd co corp bros jr
    sr dept est ave rd blvd apt al oz lb lbs ft min max tsp tbsp ed eds
    jan feb mar apr jun jul aug sep sept oct nov dec
    """
)
_WORD = re.compile(r"\S{1,200}")


def masked(text: str) -> str:
    """Without emphasis, links' targets and citations such as [1]."""
    return _MARKUP.sub(lambda markup: HIDDEN * len(markup[0]), text)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(stop.start() - 12, start), stop.start())
    following = _NEXT_WORD.match(text, stop.end())
    assert last and following
    word, after = last[0], following[1]
    if stop[0][0] != "." or word.endswith("."):
        return not after[:1].islower() or stop[0].rstrip() in ("?", "!")
    if word.lower() in _TITLES or (word.isdigit() and after.lower() in FOREIGN_MONTHS):
        return False
    if word.isdigit() and len(word) < 3 and not text[start : last.start()].strip():
        return False
    if word.lower() in _SHORTENED or re.fullmatch(r"(?:[^\W\d]{1,2}\.)*[^\W\d]", word):
        return after.istitle() and after.lower() in STOP_WORDS and len(after) > 1
    return True


def sentences(text: str, start: int, end: int) -> Iterator[Range]:
    """They tile the stretch. One that is too long is cut into equal parts."""
    edges = [start]
    for stop in _STOP.finditer(text, start, end):
        if _ends_sentence(text, edges[-1], stop):
            edges.append(stop.end())
    for first, last in pairwise([*edges, end]):
        words = [word.start() for word in _WORD.finditer(text, first, last)]
        count = -(-len(words) // MAX_WORDS)
        inner = [words[len(words) * number // count] for number in range(1, count)]
        yield from pairwise([first, *inner, last])
