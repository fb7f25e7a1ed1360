"""The rules: a module for each kind of conflict between two passages.

Every rule weighs two measures of ``Links``. ``slot``, from 0 to 2, is how alike the surroundings
of two ranges are, and ``rest``, from 0 to 1, is how well all else matches. The better the slot, the
less of the rest must match. A conflict's strength is ``rest``, times a factor below 1 where the
sign is a weaker one. The bars and factors are judgements that ``measure_conflicts``
checks, and released features depend on them.
"""

from itertools import compress

from spacy_sts.compare.conflict import RULE_KINDS, TokenConflict
from spacy_sts.compare.grid import Grid
from spacy_sts.compare.rules.antonyms import antonym_conflict, find_oppositions, is_converse
from spacy_sts.compare.rules.links import Links
from spacy_sts.compare.rules.names import name_conflicts
from spacy_sts.compare.rules.negations import settle_negations
from spacy_sts.compare.rules.opposites import poles
from spacy_sts.compare.rules.roles import role_conflicts
from spacy_sts.compare.rules.values import digit_conflicts, value_conflicts
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import overlap
from spacy_sts.text.passage import Passage

# Texts this short, such as "Monday" and "Friday", can conflict with nothing in common.
_FRAGMENT = 3


def unchecked_kinds(a: Passage, b: Passage) -> tuple[str, ...]:
    """The kinds that ``apply_rules`` cannot look for in these texts."""
    if not (a.english and b.english):
        digits = a.structure.values and b.structure.values
        return tuple([kind for kind in RULE_KINDS if not (digits and kind == "number")])
    return () if all(text.annotation.parsed or not text.words for text in (a, b)) else ("role",)


def look_up_opposites(passage: Passage) -> None:
    """Fill the cache for this text's words, which is most of what a first comparison costs."""
    terms = passage.structure.terms
    for word in compress(terms.lowers, terms.content):
        poles(word)


def _overlap(x: TokenConflict, y: TokenConflict) -> bool:
    return overlap(x.a, y.a) and overlap(x.b, y.b)


def _once_each(values: list[TokenConflict], names: list[TokenConflict]) -> list[TokenConflict]:
    """Codes and months are both values and names. A code is reported with the rest of its name."""
    numbers = [value for value in values if value.kind == "number"]
    names = [name for name in names if not any(_overlap(name, number) for number in numbers)]
    names = [n._replace(sure=any(v.sure and _overlap(n, v) for v in values)) for n in names]
    return [value for value in values if not any(_overlap(value, name) for name in names)] + names


def _find_in_order(a: Passage, b: Passage, similarity: Floats) -> list[TokenConflict]:
    links = Links(a.structure, b.structure, similarity)
    if not (a.english and b.english):
        return digit_conflicts(links)
    if not links.a.partners and max(len(a.words), len(b.words)) > _FRAGMENT:
        return []
    oppositions = find_oppositions(links)
    negations, standing = settle_negations(links, oppositions)
    antonyms = [pair for pair in standing if pair.sure and not is_converse(links, pair)]
    # Opposite words with swapped arguments agree, so they leave no role conflict either.
    reversed_by_words = any(pair.sure or is_converse(links, pair) for pair in oppositions)
    check_roles = a.annotation.parsed and b.annotation.parsed and not reversed_by_words
    values = value_conflicts(links)
    names = name_conflicts(links, {pair.a for pair in oppositions if pair.sure})
    return [
        *negations,
        *_once_each(values, names),
        *[antonym_conflict(links, pair) for pair in antonyms],
        *(role_conflicts(links) if check_roles else ()),
    ]


def apply_rules(a: Passage, b: Passage, similarity: Floats) -> list[TokenConflict]:
    """The conflicts between two texts, given the similarity of each word of a to each of b."""
    if a.annotation.texts == b.annotation.texts or not (a.words and b.words):
        return []
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    if a.annotation.texts < b.annotation.texts:
        return _find_in_order(a, b, similarity)
    return [conflict.mirrored() for conflict in _find_in_order(b, a, similarity.T)]


def rule_conflicts(grid: Grid) -> list[list[TokenConflict]]:
    """What the rules find in each pair of passages, unless they have read it before."""
    found, similarities = [], grid.each(grid.similarity)
    for pair, ruled, similarity in zip(grid.pairs, grid.ruled, similarities, strict=True):
        if pair not in ruled:
            ruled[pair] = apply_rules(*pair, similarity)
        found.append(ruled[pair])
    return found
