"""Cutting a text into sentences, none longer than a passage may be."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from spacy_sts.text.annotation import Annotation
from spacy_sts.text.passage import MAX_WORDS
from spacy_sts.text.words import Words
from spacy_sts.values.line import any_of
from spacy_sts.values.word_lists import FOREIGN_MONTHS

_ENDS_SENTENCE = re.compile(r"[.!?…。！？؟।]+|\s*\n\s*\n\s*")
_STOP_IN_VALUE = re.compile(
    r"\S+ ! =|(?:no|nr|ext|ref|tel|rs|approx|ver|vol|art|sec|fig|ch|pp?|exp|acct?) \. [$€£#+]?\d"
    rf"|\d\d? \. {any_of(FOREIGN_MONTHS)}\w* [12]\d{{3}}",
    re.IGNORECASE,
)
_SENTENCE_IN_TOKEN = re.compile(f"[^。！？]{{1,{MAX_WORDS - 1}}}[。！？]?")


def _is_in_value(texts: tuple[str, ...], start: int) -> bool:
    """Whether a sentence that started here would cut "!=", "ext. 240" or "3. Mai 2021" in two."""
    return bool(_STOP_IN_VALUE.match(" ".join(texts[max(start - 2, 0) : start + 2])))


def _after_stops(annotation: Annotation) -> list[int]:
    texts = annotation.texts
    stops = (i for i, text in enumerate(texts[:-1], 1) if _ENDS_SENTENCE.fullmatch(text))
    return [start for start in stops if not _is_in_value(texts, start)]


def has_inner_stop(annotation: Annotation) -> bool:
    return bool(_after_stops(annotation))


def _starts(annotation: Annotation) -> list[int]:
    """The host's sentence starts or, if it sets none, the tokens after a closing mark."""
    starts = annotation.sentence_starts or _after_stops(annotation)
    texts = annotation.texts
    return sorted({0, *(start for start in starts if not _is_in_value(texts, start)), len(texts)})


def _parts(start: int, end: int, counts: Counter[int]) -> Iterator[tuple[int, int]]:
    """A sentence's token range, cut into about equal parts if it is too long."""
    total = sum(counts[position] for position in range(start, end))
    if not total:
        return
    parts = -(-total // MAX_WORDS)
    most, filled = -(-total // parts), 0
    for position in range(start, end):
        if filled and counts[position] and filled + counts[position] > most:
            yield start, position
            start, filled = position, 0
        filled += counts[position]
    yield start, end


def split_sentences(
    annotation: Annotation, words: Words, *, whole: bool = False
) -> Iterator[tuple[int, Annotation]]:
    """The first token's position and the annotation of each sentence that has a word.

    With ``whole``, it is taken for one sentence, and cut only if it is too long.
    """
    counts = Counter(words.tokens)
    for sentence in pairwise([0, len(annotation.texts)] if whole else _starts(annotation)):
        for start, end in _parts(*sentence, counts):
            longest = max(range(start, end), key=counts.__getitem__)
            if counts[longest] <= MAX_WORDS:
                yield start, annotation.slice(start, end)
                continue
            # A tokenizer that knows no Chinese leaves a whole paragraph in one token.
            token = annotation.slice(longest, longest + 1)
            for text in _SENTENCE_IN_TOKEN.findall(token.texts[0]):
                yield longest, replace(token, texts=(text,))
