"""Build the tables of opposites and of proper names from NLTK's WordNet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from nltk.corpus import wordnet

from spacy_sts.lexicon.relations import Category
from spacy_sts.support.arrays import pack_strings
from training.options import SHIPPED

COMMON_SENSES = 2
FARTHEST = 2
MOST_KINDS_OF_A_DRUG = 3
CATEGORY_ROOTS = {
    "day_of_the_week.n.01": Category.WEEKDAY,
    "gregorian_calendar_month.n.01": Category.MONTH,
    "medicine.n.02": Category.DRUG,
    "location.n.01": Category.PLACE,
    "land.n.04": Category.PLACE,
}


@cache
def senses(name: str, pos: str) -> list[Any]:
    return [lemma.synset() for lemma in wordnet.lemmas(name, "a" if pos == "s" else pos)]


def rarity(lemma: Any) -> int:
    """1 if the word seldom has this sense."""
    synset = lemma.synset()
    return int(synset not in senses(lemma.name(), synset.pos())[:COMMON_SENSES])


def around(lemma: Any) -> Iterator[tuple[Any, int]]:
    """The lemmas on this one's side of an opposition, and their distances from it."""
    synset = lemma.synset()
    yield lemma, 0
    for synonym in synset.lemmas():
        yield synonym, 1 + rarity(synonym)
    for satellite in synset.similar_tos() if synset.pos() == "a" else []:
        for synonym in satellite.lemmas():
            yield synonym, 1 + rarity(synonym)
    for derived in lemma.derivationally_related_forms():
        yield derived, 1 + rarity(derived)
    for manner in synset.hyponyms() if synset.pos() == "v" else []:
        yield from ((word, 2) for word in manner.lemmas() if not rarity(word))


def build_poles() -> dict[str, str]:
    lemmas = [lemma for synset in wordnet.all_synsets() for lemma in synset.lemmas()]
    poles: dict[str, dict[str, int]] = defaultdict(dict)
    axes: dict[frozenset[str], int] = {}
    for lemma in lemmas:
        for antonym in lemma.antonyms():
            ends = lemma.synset().name(), antonym.synset().name()
            axis = axes.setdefault(frozenset(ends), len(axes))
            for end, sign in zip(
                (lemma, antonym), "+-" if ends[0] < ends[1] else "-+", strict=True
            ):
                for word, distance in around(end):
                    known, pole = poles[word.name().lower()], f"{sign}{axis}"
                    known[pole] = min(distance, known.get(pole, FARTHEST))
    return {
        word: " ".join(f"{distance}{pole}" for pole, distance in sorted(known.items()))
        for word, known in poles.items()
        if word.count("_") < 2
    }


def category(synset: Any) -> Category:
    above = synset.closure(lambda s: s.hypernyms() + s.instance_hypernyms())
    names = {parent.name() for parent in above}
    return next((kind for root, kind in CATEGORY_ROOTS.items() if root in names), Category.OTHER)


def referents(lemmas: list[Any]) -> set[int]:
    """What a name stands for: its first senses, and the place of a demonym."""
    nouns = [lemma for lemma in lemmas if lemma.synset().pos() == "n"]
    found = {lemma.synset() for lemma in nouns[:3]}
    found |= {place.synset() for lemma in lemmas for place in lemma.pertainyms()}
    for lemma in nouns[:3]:
        found |= {s for s in lemma.synset().member_holonyms() if category(s) == Category.PLACE}
    return {synset.offset() for synset in found}


def describe_name(word: str) -> str | None:
    lemmas = [lemma for pos in "nvar" for lemma in wordnet.lemmas(word, pos)]
    first = lemmas[0].synset()
    is_drug = first.lexname() == "noun.artifact" and category(first) == Category.DRUG
    # A drug with many kinds, such as "antibiotic", is a class and not a product.
    if is_drug and len(first.hyponyms()) <= MOST_KINDS_OF_A_DRUG:
        return f"{Category.DRUG.value} 1 {first.offset()}"
    proper = [lemma for lemma in lemmas if not lemma.name().islower()]
    # Genera are capitalised, but nobody means them as names.
    proper = [p for p in proper if p.synset().lexname() not in ("noun.animal", "noun.plant")]
    if not proper:
        return None
    uses = sum(lemma.count() for lemma in lemmas)
    mostly = len(proper) == len(lemmas) or sum(lemma.count() for lemma in proper) > 0.8 * uses
    ids = " ".join(map(str, sorted(referents(proper))))
    return f"{category(proper[0].synset()).value} {int(mostly)} {ids}"


def build_names() -> dict[str, str]:
    words = {word for word in wordnet.all_lemma_names() if word.count("_") < 4}
    words = {word for word in words if word[0].isalpha() and len(word) > 1}
    return {word: text for word in words if (text := describe_name(word))}


def main() -> None:
    arrays: dict[str, Any] = {}
    for name, table in (("poles", build_poles()), ("names", build_names())):
        arrays[name] = pack_strings(sorted(f"{word}\t{text}" for word, text in table.items()))
    np.savez_compressed(SHIPPED / "lexicon/relations.npz", **arrays)


if __name__ == "__main__":
    main()
