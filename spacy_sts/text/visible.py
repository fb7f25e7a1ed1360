"""A text as a reader sees it, without what typesetting and PDFs leave in it."""

import re
import unicodedata

from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet

SOFT_HYPHEN = "\xad"
HYPHENS = ("-", "\u2010", SOFT_HYPHEN)
_INVISIBLE = "\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_HYPHEN = f"[{''.join(HYPHENS)}]"
_PART = r"[^\W\d_]{2,}"
ARTEFACT = re.compile(rf"[{_INVISIBLE}\xad\u200c\u200d\ufb00-\ufb06]|\w{_HYPHEN}\s")
"""Found in every text that ``visible`` changes."""
# Persian and the scripts of India are spelled with joiners.
_UNSEEN = re.compile(rf"[{_INVISIBLE}]|(?<![\u0600-\u1fff])[\u200c\u200d]")
# A line's end may have become a space on the way.
_BREAK = re.compile(rf"\b({_PART})({_HYPHEN})(?=\s)[^\S\n]*(?:\n[^\S\n]*)?(?=({_PART}))")
_INNER_SOFT_HYPHEN = re.compile(r"\xad(?!\s)")
_RARE = 1e-6
"""Below this share of all words lie misspellings such as "wellknown"."""
_AFTER_SUSPENDED = frozenset({"and", "or", "to", "und", "oder", "en", "of", "och", "og"})


def _is_word(lower: str) -> bool:
    return lower in STOP_WORDS or bool(wordnet().readings(lower))


def _mended(match: re.Match[str]) -> str:
    first, hyphen, second = match.groups()
    head, tail = first.lower(), second.lower()
    known = frequencies().share(head + tail) > _RARE or _is_word(head + tail)
    if not second.islower():
        return first if known and (first + second).isupper() else match[0]
    if tail in _AFTER_SUSPENDED and not _is_word(head + tail):
        return match[0]  # As in "pre- and post-war".
    if known or not (_is_word(tail) and (_is_word(head) or tail in STOP_WORDS or first != head)):
        return first
    return match[0] if hyphen == SOFT_HYPHEN else first + hyphen


def visible(text: str) -> str:
    """Without invisible characters or ligatures, and with words whole that a line's end broke.

    A compound that was broken at its own hyphen, such as "well-known", keeps the hyphen.
    """
    if not ARTEFACT.search(text):
        return text
    text = _INNER_SOFT_HYPHEN.sub("", _UNSEEN.sub("", text.translate(_LIGATURES)))
    return _BREAK.sub(_mended, text).replace(SOFT_HYPHEN, "")
