"""Cautious spelling correction: one slip of the keyboard away from a common word."""

from rapidfuzz import process
from rapidfuzz.distance import OSA

from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.wordnet import wordnet


def _is_likely_slip(word: str, candidate: str) -> bool:
    # Short unknown words are often real ("wifi", "json"), so they get fewer kinds of edit.
    if sorted(word) == sorted(candidate):
        return True
    return len(word) >= (6 if len(word) == len(candidate) else 5)


def correct(word: str) -> str:
    """The common word that an unknown lower-case one is a slip for, or the word itself.

    Anything with a capital, a digit or a mark is taken for a name or a code, and kept.
    """
    if not (len(word) > 2 and word.isascii() and word.isalpha() and word.islower()):
        return word
    counts = frequencies()
    if word in counts or wordnet().readings(word):
        return word
    near = [
        candidate
        for length in (len(word), len(word) + 1, len(word) - 1)
        for candidate, _, _ in process.extract(
            word,
            counts.by_initial_and_length.get((word[0], length), []),
            scorer=OSA.distance,
            score_cutoff=1,
        )
        if _is_likely_slip(word, candidate)
    ]
    return min(near, key=counts.importance, default=word)
