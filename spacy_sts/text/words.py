"""The words of a text after preprocessing, with what the lexicon knows about each."""

import re
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.spelling import correct
from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.word_cache import word_cache
from spacy_sts.text.annotation import Annotation, Range
from spacy_sts.text.preprocessing import Preprocessing, expand_contractions
from spacy_sts.text.vowel_marks import OPTIONAL_MARKS

UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese, in which each character counts as a word."""

_PIECE = re.compile(f"[{UNSPACED_SCRIPTS}]|[^\\s{UNSPACED_SCRIPTS}]+")
_ENTRY_SLOTS = 8
_RECORD = struct.Struct(f"<QQQdd{_ENTRY_SLOTS}iii")

WORD_RECORD = np.dtype(
    [
        ("form", "<u8"),
        ("lemma", "<u8"),
        ("tag", "<u8"),
        ("information", "<f8"),
        ("importance", "<f8"),
        ("entries", "<i4", _ENTRY_SLOTS),
        ("kind", "<i4"),
        ("letters", "<i4"),
    ]
)


class Kind(IntEnum):
    """A coarse word class. All but ``FUNCTION`` are content words."""

    FUNCTION = 0
    NOUN = 1
    PROPER = 2
    VERB = 3
    ADJECTIVE = 4
    ADVERB = 5
    NUMBER = 6
    OTHER = 7


_KINDS = {
    "NN": Kind.NOUN, "VB": Kind.VERB, "JJ": Kind.ADJECTIVE, "RB": Kind.ADVERB, "CD": Kind.NUMBER,
}  # fmt: skip
_WORDNET_POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_INFLECTED = frozenset({"NNS", "VBD", "VBG", "VBN", "VBP", "VBZ", "JJR", "JJS", "RBR", "RBS"})


class Word(NamedTuple):
    form: str
    """As preprocessed."""
    lower: str
    lemma: str
    """In lower case."""
    kind: Kind
    importance: float
    record: bytes


@dataclass(frozen=True, slots=True)
class Words:
    """Tokens without a letter or digit are no words; a token with spaces in it is several."""

    items: tuple[Word, ...]
    forms: tuple[str, ...]
    tokens: tuple[int, ...]
    """The position of each word's token, in rising order."""
    characters: tuple[Range, ...]
    records: bytes

    def __len__(self) -> int:
        return len(self.items)

    @property
    def table(self) -> NDArray[Any]:
        return np.frombuffer(self.records, dtype=WORD_RECORD)


def lemmatise(lower: str, tag: str) -> str:
    """WordNet's base form of a lower-case word, or the word itself."""
    pos = _WORDNET_POS.get(tag[:2])
    if pos is None or tag.startswith("NNP"):
        return lower
    forms = [form for form, its_pos in wordnet().readings(lower) if its_pos == pos] or [lower]
    # "saw" and "glasses" are lemmas too, but the tag says that these are inflected.
    inflected = tag in _INFLECTED and (tag != "VBP" or lower in ("am", "are"))
    if len(forms) > 1 and forms[0] == lower and not inflected:
        return lower
    return min([form for form in forms if form != lower] or forms, key=frequencies().importance)


def _word(form: str, tag: str, settings: Preprocessing, english: bool) -> Word:
    if english and settings.spelling and not tag.startswith("NNP"):
        form = correct(form)
    lower = form.casefold()
    lemma, kind, information, importance, entries = lower, Kind.OTHER, 1.0, 1.0, []
    if english:
        lemma = lemmatise(lower, tag)
        if tag.startswith("NNP"):
            kind = Kind.PROPER
        else:
            kind = Kind.FUNCTION if lower in STOP_WORDS else _KINDS.get(tag[:2], Kind.OTHER)
        information = frequencies().information_content(lower)
        importance = frequencies().importance(lower)
        entries = wordnet().entries(lower)
    form = lower if settings.lowercase else form
    slots = (entries + [-1] * _ENTRY_SLOTS)[:_ENTRY_SLOTS]
    keys = hash_string(form), hash_string(lemma), hash_string(tag)
    record = _RECORD.pack(*keys, information, importance, *slots, kind, len(form))
    return Word(form, lower, lemma, kind, importance, record)


@word_cache
def _token_words(
    text: str, tag: str, settings: Preprocessing, english: bool
) -> tuple[tuple[Word, int, int], ...]:
    found = []
    for piece in _PIECE.finditer(text):
        form = OPTIONAL_MARKS.sub("", piece[0])
        if any(map(str.isalnum, form)):
            word = _word(form, tag, settings, english)
            if not (english and settings.remove_stop_words and word.lower in STOP_WORDS):
                found.append((word, *piece.span()))
    return tuple(found)


def read_words(annotation: Annotation, settings: Preprocessing, *, english: bool = True) -> Words:
    """Outside English, only lower case applies, and the lexicon is not consulted."""
    expand = english and settings.contractions
    texts = expand_contractions(annotation) if expand else annotation.texts
    items, tokens, characters = [], [], []
    offset = 0
    for position, (text, written) in enumerate(zip(texts, annotation.texts, strict=True)):
        tag = annotation.tags[position] if english else ""
        for word, start, end in _token_words(text, tag, settings, english):
            items.append(word)
            tokens.append(position)
            characters.append((offset + start, offset + min(end, len(written))))
        offset += len(written) + annotation.spaces[position]
    records = b"".join([word.record for word in items])
    forms = tuple([word.form for word in items])
    return Words(tuple(items), forms, tuple(tokens), tuple(characters), records)
