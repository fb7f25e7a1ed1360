"""How directly two words are opposed."""

from functools import cache
from typing import NamedTuple

from spacy_sts.compare.rules import word_lists
from spacy_sts.lexicon.relations import relations
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.support.word_cache import word_cache
from spacy_sts.text.structure.terms import Terms
from spacy_sts.text.structure.word_lists import PARTICLES

UNRELATED = 9
_SHORTEST_STEM = 3
_PREFIX_POLES = [
    (prefix, f"{sign}{pair[0]}/{pair[1]}")
    for pair in word_lists.OPPOSED_PREFIXES
    for sign, prefix in zip("+-", pair, strict=True)
]
_ANY_PREFIX = (*word_lists.NEGATIVE_PREFIXES, *(prefix for prefix, _ in _PREFIX_POLES))


class Poles(NamedTuple):
    """The ends of oppositions that a word is near, and the other ends, each with a distance."""

    own: dict[str, int]
    opposite: dict[str, int]
    negative: bool
    """Whether the word can stand in for a negation."""


@cache
def _listed_poles() -> dict[str, list[str]]:
    poles: dict[str, list[str]] = {}
    for number, line in enumerate(word_lists.OPPOSITIONS.strip().splitlines()):
        for sign, side in zip("+-", line.split("|"), strict=True):
            for word in side.split():
                poles.setdefault(word, []).append(f"{sign}listed{number}")
    return poles


def _stem(word: str, prefix: str) -> str:
    stem = word[len(prefix) :].lstrip("-")
    return stem if word.startswith(prefix) and len(stem) >= _SHORTEST_STEM else ""


def _affix_poles(lemma: str) -> dict[str, int]:
    poles = {f"+={lemma}": 0}
    if lemma.startswith(_ANY_PREFIX):
        for prefix in word_lists.NEGATIVE_PREFIXES:
            if (stem := _stem(lemma, prefix)) and wordnet().readings(stem):
                # Many words only look prefixed ("invaluable", "display"), so most count for little.
                poles[f"-={stem}"] = 0 if prefix in word_lists.RELIABLE_PREFIXES else 2
        for prefix, pole in _PREFIX_POLES:
            if stem := _stem(lemma, prefix):
                poles[f"{pole}={stem}"] = 0
    if lemma.endswith(("ful", "less")):
        stem = lemma.removesuffix("ful").removesuffix("less")
        poles[f"{'+' if lemma.endswith('ful') else '-'}ful={stem}"] = 0
    return poles


@word_cache
def poles(word: str) -> Poles:
    """The poles of a lower-case word in any part of speech, or of a verb such as "go_up"."""
    lemmas = {word, *(lemma for lemma, _ in wordnet().readings(word) if "_" not in word)}
    own: dict[str, int] = {}
    for lemma in lemmas:
        listed = dict.fromkeys(_listed_poles().get(lemma, ()), 0)
        for pole, distance in (relations().poles(lemma) | listed | _affix_poles(lemma)).items():
            own[pole] = min(distance, own.get(pole, UNRELATED))
    opposite = {("-" if pole[0] == "+" else "+") + pole[1:]: d for pole, d in own.items()}
    prefixed = any(pole.startswith("-=") for pole in own)
    return Poles(own, opposite, prefixed or not word_lists.NEGATIVE_IN_SENSE.isdisjoint(lemmas))


def term_poles(terms: Terms, i: int) -> Poles:
    """A verb is taken with its particle, where the two have a meaning of their own."""
    if not PARTICLES.isdisjoint(terms.lowers[i + 1 : i + 5]) and terms.tags[i][:2] != "JJ":
        for j in range(i + 1, min(i + 5, len(terms))):
            if terms.lowers[j] in PARTICLES and (j == i + 1 or terms.tags[j] == "RP"):
                phrase = f"{terms.keys[i]}_{terms.lowers[j]}"
                if phrase in _listed_poles() or (terms.tags[j] == "RP" and poles(phrase).own):
                    return poles(phrase)
    return poles(terms.lowers[i])


def distance(a: dict[str, int], b: dict[str, int]) -> int:
    """The fewest steps from two words to a pole that they share."""
    return min([a[pole] + b[pole] for pole in a.keys() & b.keys()], default=UNRELATED)
