"""Opposite words in the same slot."""

from itertools import chain, product
from typing import NamedTuple

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.rules.links import SYNONYMOUS, LinkedText, Links
from spacy_sts.compare.rules.opposites import UNRELATED, distance, term_poles
from spacy_sts.compare.rules.word_lists import OPPOSED_PARTICLES, SAME_WITH_EITHER_PARTICLE
from spacy_sts.text.structure import Role
from spacy_sts.text.structure.roles import is_participant, is_passive
from spacy_sts.values.numerals import ROMAN_NUMERALS

PARTICLE_PAIRS = frozenset(
    pair
    for left, right in OPPOSED_PARTICLES
    for x in left.split()
    for y in right.split()
    for pair in ((x, y), (y, x))
)
_PARTICLES = frozenset(x for x, _ in PARTICLE_PAIRS)
_MOST_PARTICLES = 24
_SAME_POLE_SCORE = 0.7
# By the number of steps between two words: how alike their vectors, and the rest, must be.
_LEAST_SIMILARITY = (0.0, 0.2, 0.3, 0.35, 0.4)
_LEAST_REST = (0.45, 0.55, 0.8, 0.95, 0.95)


class Opposition(NamedTuple):
    a: int
    b: int
    steps: int
    """0 for direct opposites."""
    sure: bool
    """If not, it is only good enough to explain a negation away."""


def _word_candidates(links: Links) -> list[tuple[int, float, int, int]]:
    """Find the opposed words, and link those that lie at the same pole."""
    a, b = links.a, links.b
    in_b = {j: term_poles(b.terms, j).own for j in b.unshared}
    poles_of_b = set[str]().union(*in_b.values())
    found = []
    for i in a.unshared:
        own, opposite, _ = term_poles(a.terms, i)
        met = poles_of_b.intersection(chain(own, opposite))
        for j, other in in_b.items() if met else ():
            if met.isdisjoint(other):
                continue
            apart, near = distance(opposite, other), distance(own, other)
            if apart < UNRELATED and (apart < near or apart == 0):
                found.append((apart, -links.similarity(i, j), i, j))
            elif near <= 1 and max(a.scores.get(i, 0), b.scores.get(j, 0)) < _SAME_POLE_SCORE:
                links.link(i, j, _SAME_POLE_SCORE)
    return sorted(found)


def _has_synonym(side: LinkedText, term: int, opposite: int) -> bool:
    return side.partners.get(term) != opposite and side.scores.get(term, 0) >= SYNONYMOUS


def _is_sure(links: Links, i: int, j: int, steps: int, similarity: float) -> bool:
    """The weaker the lexicon's evidence, the more closely all else has to match."""
    spans = (i, i + 1), (j, j + 1)
    rest = links.rest(*spans)
    if rest < _LEAST_REST[steps] or "CD" in (links.a.terms.tags[i], links.b.terms.tags[j]):
        return False
    if links.a.terms.texts[i] in ROMAN_NUMERALS or links.b.terms.texts[j] in ROMAN_NUMERALS:
        return False
    slot = links.slot_match(*spans)
    if similarity < _LEAST_SIMILARITY[steps] - (0.2 if slot == 2 and rest == 1 else 0):
        return False
    if steps > 2 or _has_synonym(links.a, i, j) or _has_synonym(links.b, j, i):
        return slot >= 1.5
    return slot >= 1 or rest >= 0.75 or (slot > 0 and links.same_head(i, j))


def _opposed_words(links: Links) -> list[Opposition]:
    found: list[Opposition] = []
    for steps, unlike, i, j in _word_candidates(links):
        if any(i == known.a or j == known.b for known in found):
            continue
        sure = _is_sure(links, i, j, steps, -unlike)
        if sure:
            links.link(i, j, 1.0)
        found.append(Opposition(i, j, steps, sure))
    return found


def _surplus_particles(side: LinkedText, other: LinkedText) -> list[int]:
    own, others = side.terms.lowers, other.terms.lowers
    surplus = {
        word for word in _PARTICLES.intersection(own) if own.count(word) > others.count(word)
    }
    return [i for i, word in enumerate(own) if word in surplus][:_MOST_PARTICLES] if surplus else []


def _opposed_particles(links: Links) -> list[Opposition]:
    a, b, partners = links.a.terms, links.b.terms, links.a.partners
    in_a = _surplus_particles(links.a, links.b)
    in_b = _surplus_particles(links.b, links.a) if in_a else []
    found: list[Opposition] = []
    for i, j in product(in_a, in_b):
        if (a.lowers[i], b.lowers[j]) not in PARTICLE_PAIRS:
            continue
        if any(i == known.a or j == known.b for known in found):
            continue
        before = a.next_content(i, -1)
        if before >= 0 and a.keys[before] in SAME_WITH_EITHER_PARTICLE:
            continue
        spans = (i, i + 1), (j, j + 1)
        slot, rest = links.slot_match(*spans), links.rest(*spans)
        same_object = links.alike(a.next_content(i), b.next_content(j))
        same_verb = "RP" in (a.tags[i], b.tags[j]) and partners.get(a.heads[i]) == b.heads[j]
        sure = rest >= 0.6 and (slot >= 1.5 or same_verb or (same_object and rest >= 0.8))
        if sure or slot >= 0.5:
            found.append(Opposition(i, j, 0, sure))
    return found


def find_oppositions(links: Links) -> list[Opposition]:
    words = _opposed_words(links) if links.a.unshared and links.b.unshared else []
    in_a, in_b = {pair.a for pair in words if pair.sure}, {pair.b for pair in words if pair.sure}
    # The particle of a phrasal verb has been counted with it.
    return words + [
        pair
        for pair in _opposed_particles(links)
        if in_a.isdisjoint((pair.a - 1, pair.a)) and in_b.isdisjoint((pair.b - 1, pair.b))
    ]


def _agent_demoted(side: LinkedText, other: LinkedText, predicate: int) -> bool:
    """Whether this predicate's agent is the other text's source or receiver."""
    slots, others = side.structure.slots, other.structure.slots
    return any(
        slots[i] == (Role.AGENT, "", predicate)
        and others[j].role in (Role.RECIPIENT, Role.SOURCE, Role.GOAL)
        for i, j in side.partners.items()
    )


def _standard_moved(side: LinkedText, own: int, opposite: int) -> bool:
    """Whether what follows "than" here is the other text's subject."""
    following = side.terms.lowers[own : own + 5]
    if "than" not in following:
        return False
    than = own + following.index("than")
    standard = side.terms.next_content(than, reach=3)
    return side.partners.get(standard if standard >= 0 else than + 1, opposite) < opposite


def is_converse(links: Links, pair: Opposition) -> bool:
    """Whether the arguments are swapped too, as with "A sold it to B" and "B bought it from A"."""
    a, b = links.a, links.b
    if _agent_demoted(a, b, pair.a) or _agent_demoted(b, a, pair.b):
        return True
    if _standard_moved(a, pair.a, pair.b) or _standard_moved(b, pair.b, pair.a):
        return True
    crossing = {
        i < pair.a
        for i, j in a.partners.items()
        if i != pair.a and (i < pair.a) != (j < pair.b)
        if is_participant(a.terms, i) or not a.terms.content[pair.a]
    }
    return len(crossing) == 2 and is_passive(a.terms, pair.a) == is_passive(b.terms, pair.b)


def antonym_conflict(links: Links, pair: Opposition) -> TokenConflict:
    spans = (pair.a, pair.a + 1), (pair.b, pair.b + 1)
    strength = links.rest(*spans) * (1 - 0.15 * pair.steps)
    is_sign = links.a.terms.texts[pair.a] in ("<", ">", "≤", "≥", "<=", ">=")
    return links.conflict("antonym", *spans, strength, sure=is_sign)
