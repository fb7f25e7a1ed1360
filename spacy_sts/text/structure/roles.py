"""Who does what to whom, from the dependency parse."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from spacy_sts.text.structure.terms import Terms
from spacy_sts.text.structure.word_lists import MEANS, PASSIVE_AUXILIARIES, PERSONS


class Role(IntEnum):
    NONE = 0
    PREDICATE = 1
    AGENT = 2
    PATIENT = 3
    RECIPIENT = 4
    SOURCE = 5
    GOAL = 6
    OBLIQUE = 7


class Slot(NamedTuple):
    """The place that a term's phrase fills."""

    role: Role
    marker: str
    """The preposition of an oblique; "of" for a possessor."""
    owner: int
    """The term that the phrase depends on, or -1."""


NO_SLOT = Slot(Role.NONE, "", -1)
_VERB_SLOT = Slot(Role.PREDICATE, "", -1)
_DEEPEST = 12
_MODIFIERS = frozenset(
    {"det", "amod", "compound", "nummod", "nmod", "conj", "appos", "quantmod", "predet", "case"}
    | {"advmod", "cc"}
)
_ROLE_OF_DEPENDENCY = {
    "nsubj": Role.AGENT, "csubj": Role.AGENT, "nsubjpass": Role.PATIENT, "csubjpass": Role.PATIENT,
    "dobj": Role.PATIENT, "dative": Role.RECIPIENT, "attr": Role.PREDICATE, "acomp": Role.PREDICATE,
    "oprd": Role.PREDICATE, "npadvmod": Role.OBLIQUE, "ROOT": Role.PREDICATE,
}  # fmt: skip
_ROLE_OF_PREPOSITION = {
    "from": Role.SOURCE, "to": Role.GOAL, "into": Role.GOAL, "onto": Role.GOAL,
    "toward": Role.GOAL, "towards": Role.GOAL,
}  # fmt: skip


def is_passive(terms: Terms, verb: int) -> bool:
    """Judged by the words around it, since parsers confuse participles with past tenses."""
    if terms.tags[verb] not in ("VBN", "VBD") and not terms.lowers[verb].endswith("ed"):
        return False
    before = verb - 1
    while before > max(verb - 3, 0) and terms.tags[before] == "RB":
        before -= 1
    if terms.lower(before) in PASSIVE_AUXILIARIES:
        return True
    # "Prices rose by 5%" is active.
    by_an_amount = terms.tags[verb + 2 : verb + 3] in (("CD",), ("$",))
    return terms.lower(verb + 1) == "by" and not by_an_amount


def _passive_before(terms: Terms, by: int) -> int:
    """The passive verb whose agent follows this "by", or -1. "By 5%" and "by train" name none."""
    following = terms.lower(by + 1)
    if following[:1].isdigit() or following in MEANS:
        return -1
    for verb in range(by - 1, max(by - _DEEPEST, -1), -1):
        if terms.tags[verb].startswith("VB"):
            return verb if is_passive(terms, verb) else -1
    return -1


def _object_slot(terms: Terms, preposition: int) -> Slot:
    marker = terms.lowers[preposition]
    dep, owner = terms.deps[preposition], terms.heads[preposition]
    if marker == "by" and (verb := _passive_before(terms, preposition)) >= 0:
        return Slot(Role.AGENT, "", verb)
    if dep == "agent":
        return Slot(Role.AGENT, "", owner)
    if dep == "dative":
        return Slot(Role.RECIPIENT, "", owner)
    if marker in _ROLE_OF_PREPOSITION:
        return Slot(_ROLE_OF_PREPOSITION[marker], "", owner)
    return Slot(Role.OBLIQUE, marker, owner)


def _argument_slot(terms: Terms, i: int, transitive: set[int]) -> Slot:
    dep, head = terms.deps[i], terms.heads[i]
    role = _ROLE_OF_DEPENDENCY[dep]
    if role is Role.AGENT and is_passive(terms, head):
        role = Role.PATIENT
    if head in transitive and dep != "dobj" and role is Role.PATIENT:
        role = Role.RECIPIENT  # "She was given a book."
    return Slot(role, "", head if head != i else -1)


def _own_slots(terms: Terms) -> Iterator[Slot | None]:
    """None for a modifier, which shares the slot of its head."""
    arcs = list(zip(terms.deps, terms.heads, strict=True))
    transitive = {head for dep, head in arcs if dep == "dobj"}
    for i, (dep, head) in enumerate(arcs):
        if dep in _ROLE_OF_DEPENDENCY:
            yield _argument_slot(terms, i, transitive)
        elif dep == "pobj":
            yield _object_slot(terms, head)
        elif dep == "poss":
            yield Slot(Role.OBLIQUE, "of", head)
        elif terms.content[i] and dep != "amod" and terms.tags[i].startswith("VB"):
            yield _VERB_SLOT
        else:
            yield None if dep in _MODIFIERS else NO_SLOT


def read_slots(terms: Terms) -> tuple[Slot, ...]:
    if not any(terms.deps):
        return (NO_SLOT,) * len(terms)
    own, slots = list(_own_slots(terms)), []
    for i, slot in enumerate(own):
        depth = 0
        while slot is None and depth < _DEEPEST:
            i, depth = terms.heads[i], depth + 1
            slot = own[i]
        slots.append(slot or NO_SLOT)
    return tuple(slots)


def phrase_role(terms: Terms, slots: tuple[Slot, ...], term: int) -> Role:
    """A possessor counts as part of the phrase that it modifies."""
    slot, depth = slots[term], 0
    while slot.marker == "of" and terms.tags[slot.owner][:2] in ("NN", "CD") and depth < _DEEPEST:
        slot, depth = slots[slot.owner], depth + 1
    return slot.role


def governor(terms: Terms, term: int) -> int:
    """The position in ``Words`` of the nearest content word above a term, or -1."""
    head, depth = terms.heads[term], 1
    while not terms.content[head] and terms.heads[head] != head and depth < _DEEPEST:
        head, depth = terms.heads[head], depth + 1
    return terms.words[head] if terms.content[head] and head != term else -1


def is_participant(terms: Terms, term: int) -> bool:
    """Whether a term could name someone or something."""
    if terms.content[term]:
        tag = terms.tags[term]
        return tag == "VBG" or not tag.startswith(("VB", "RB", "CD"))
    return terms.lowers[term] in PERSONS
