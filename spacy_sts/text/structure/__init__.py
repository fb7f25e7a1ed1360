"""What a text asserts: its roles, negations, values and names."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy_sts.text.annotation import Annotation
from spacy_sts.text.structure.names import Name, read_names
from spacy_sts.text.structure.negations import Negation, read_negations
from spacy_sts.text.structure.roles import NO_SLOT, Role, Slot, governor, phrase_role, read_slots
from spacy_sts.text.structure.terms import Terms, read_terms
from spacy_sts.text.structure.word_lists import PERSONS
from spacy_sts.text.words import Words
from spacy_sts.values.forms import Value
from spacy_sts.values.reading import read_values

__all__ = ["Name", "Negation", "Role", "Structure", "Value", "read_structure"]


@dataclass(frozen=True, slots=True)
class Structure:
    """The first three fields have one item a word. The others refer to ``terms``."""

    roles: tuple[int, ...]
    """A ``Role`` each. Passives are normalised, and a modifier has the role of its phrase."""
    governors: tuple[int, ...]
    """The position of the nearest content word above each word, or -1."""
    negated: tuple[bool, ...]
    negations: tuple[Negation, ...]
    values: tuple[Value, ...]
    names: tuple[Name, ...]
    terms: Terms
    slots: tuple[Slot, ...]
    linkable: tuple[int, ...]
    """The content terms and personal pronouns."""


def _term_of_each_word(terms: Terms, words: Words) -> Sequence[int]:
    if not words or terms.tokens[-1] == len(terms) - 1:
        return words.tokens  # No token was split.
    last = {token: term for term, token in enumerate(terms.tokens)}
    own = {word: term for term, word in enumerate(terms.words)}
    return [own.get(word, last[token]) for word, token in enumerate(words.tokens)]


def read_structure(annotation: Annotation, words: Words, *, english: bool = True) -> Structure:
    """Outside English, only values written in digits are read."""
    terms = read_terms(annotation, words, english=english)
    values = read_values(terms, english=english)
    slots = read_slots(terms) if english else (NO_SLOT,) * len(terms)
    negations = read_negations(terms) if english else ()
    denied: set[int] = set()
    for negation in negations:
        denied.symmetric_difference_update(negation.scope)
    order = _term_of_each_word(terms, words)
    return Structure(
        roles=tuple([phrase_role(terms, slots, term) for term in order]),
        governors=tuple([governor(terms, term) if english else -1 for term in order]),
        negated=tuple([term in denied for term in order]),
        negations=negations,
        values=values,
        names=read_names(terms, values) if english else (),
        terms=terms,
        slots=slots,
        linkable=tuple(
            [i for i, lower in enumerate(terms.lowers) if terms.content[i] or lower in PERSONS]
        ),
    )
