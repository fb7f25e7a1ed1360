"""Different numbers in the same slot, and numbers that trade places."""

from itertools import combinations

from spacy_sts.compare.numbers import agree
from spacy_sts.conflicts.conflict import TokenConflict
from spacy_sts.conflicts.rules.links import Links
from spacy_sts.text.structure import Number

_MOST_TRADED = 8
_CURRENCIES = frozenset({"dollars", "euros", "pounds"})


def _comparable(a: Number, b: Number) -> bool:
    dimensions = {a.dimension, b.dimension}
    return len(dimensions - {""}) < 2 or dimensions <= _CURRENCIES or "pounds" in dimensions


def _slot(links: Links, a: Number, b: Number) -> float:
    """From 0 to 3: a like unit counts as much as a like side."""
    return links.slot_match(a[:2], b[:2]) + (a.dimension == b.dimension != "")


def _pair_equal(links: Links) -> tuple[list[tuple[Number, Number]], list[Number], list[Number]]:
    """The pairs that agree, and each text's other numbers."""
    pairs, only_a, only_b = [], [], list(links.b.structure.numbers)
    for a in links.a.structure.numbers:
        if equal := [b for b in only_b if agree(a, b)]:
            b = max(equal, key=lambda b: _slot(links, a, b)) if len(equal) > 1 else equal[0]
            only_b.remove(b)
            pairs.append((a, b))
        else:
            only_a.append(a)
    return pairs, only_a, only_b


def _traded(links: Links, pairs: list[tuple[Number, Number]]) -> list[TokenConflict]:
    for (a1, b1), (a2, b2) in combinations(pairs[:_MOST_TRADED], 2):
        if a1.loose or a2.loose or agree(a1, a2):
            continue
        if links.a.terms.lowers[a1.end : a2.start] in (("and",), ("or",), (",",), ("by",)):
            continue
        crossed = links.slot_match(a1[:2], b2[:2]), links.slot_match(a2[:2], b1[:2])
        kept = links.slot_match(a1[:2], b1[:2]) + links.slot_match(a2[:2], b2[:2])
        if min(crossed) >= 1.5 and sum(crossed) >= kept + 1 and not _keep_nouns(links, a1, b1):
            rest = links.rest()
            return [links.conflict("number", a[:2], b[:2], rest) for a, b in ((a1, b2), (a2, b1))]
    return []


def _keep_nouns(links: Links, a: Number, b: Number) -> bool:
    """Whether two equal numbers count the same thing, and so moved along with it."""
    terms = links.a.terms
    counts = a.end < len(terms) and terms.content[a.end] and b.end < len(links.b.terms)
    return counts and links.alike(a.end, b.end) and terms.keys.count(terms.keys[a.end]) == 1


def _changed(links: Links, only_a: list[Number], only_b: list[Number]) -> list[TokenConflict]:
    candidates = [(_slot(links, a, b), a, b) for a in only_a for b in only_b]
    conflicts = []
    used_a, used_b = set(), set()
    for slot, a, b in sorted(candidates, key=lambda candidate: -candidate[0]):
        if a in used_a or b in used_b or not (_comparable(a, b) or slot >= 2):
            continue
        rest = links.rest(a[:2], b[:2])
        if a.loose or b.loose:
            found = links.slot_match(a[:2], b[:2]) >= 1.5 and rest >= 0.7
        else:
            lone = len(candidates) == 1 and a.dimension == b.dimension
            # With nothing in the slot to tie them, only a lone pair can be about the same thing.
            found = (lone or slot > 0) and rest >= (0.35 if slot >= 1 else 0.55)
        if found:
            used_a.add(a)
            used_b.add(b)
            conflicts.append(links.conflict("number", a[:2], b[:2], rest * min(0.6 + slot / 5, 1)))
    return conflicts


def number_conflicts(links: Links) -> list[TokenConflict]:
    if not (links.a.structure.numbers and links.b.structure.numbers):
        return []
    pairs, only_a, only_b = _pair_equal(links)
    return _changed(links, only_a, only_b) + _traded(links, pairs)


def digit_conflicts(links: Links) -> list[TokenConflict]:
    """Across languages no word shows the slot, so the numbers left over are paired in order."""
    _, only_a, only_b = _pair_equal(links)
    strength = 0.5 + links.rest() / 2
    pairs = zip(only_a, only_b, strict=False)
    return [links.conflict("number", a[:2], b[:2], strength) for a, b in pairs]
