"""Conflicts between two texts that otherwise say much the same."""

from spacy_sts.alignment.conflicts.links import Clash, Links
from spacy_sts.alignment.conflicts.numbers import digit_clashes, number_clashes
from spacy_sts.arrays import Floats
from spacy_sts.text.passage import Passage

__all__ = ["KINDS", "Clash", "find_clashes", "unchecked_kinds"]

KINDS = ("negation", "number", "antonym", "role", "name")


def unchecked_kinds(a: Passage, b: Passage) -> tuple[str, ...]:
    """The kinds that ``find_clashes`` cannot look for in these texts."""
    if not (a.english and b.english):
        digits = a.structure.numbers and b.structure.numbers
        return tuple([kind for kind in KINDS if not (digits and kind == "number")])
    return () if a.annotation.parsed and b.annotation.parsed else ("role",)


def _find_in_order(a: Passage, b: Passage, similarity: Floats) -> list[Clash]:
    links = Links(a.structure, b.structure, similarity)
    if not (a.english and b.english):
        return digit_clashes(links)
    return number_clashes(links)


def find_clashes(a: Passage, b: Passage, similarity: Floats) -> list[Clash]:
    """The conflicts between two texts, given the similarity of each word of a to each of b."""
    if a.annotation.texts == b.annotation.texts or not (a.words and b.words):
        return []
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    if a.annotation.texts < b.annotation.texts:
        return _find_in_order(a, b, similarity)
    mirrored = _find_in_order(b, a, similarity.T)
    return [Clash(kind, in_a, in_b, strength) for kind, in_b, in_a, strength in mirrored]
