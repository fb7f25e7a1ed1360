"""Negations and their scopes."""

from typing import NamedTuple

from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.text.structure.terms import Terms
from spacy_sts.text.structure.word_lists import (
    IMPLICIT_NEGATORS,
    LESS_WITHOUT_NEGATION,
    NEGATORS,
    NEGATORS_OF_VERBS,
    NOT_NEGATED,
    OPINION_VERBS,
)

MOST_NEGATIONS = 24
_REACH = 12
_CUES = NEGATORS | IMPLICIT_NEGATORS | NEGATORS_OF_VERBS
_SUFFIXES = ("free", "less")


class Negation(NamedTuple):
    """Positions are those of terms."""

    cue: int
    focus: int
    """The term that is denied most directly; the cue itself if there is no other."""
    scope: tuple[int, ...]
    """The content terms that are denied, the focus first."""
    explicit: bool
    stem: str = ""
    """What a word such as "wireless" says is absent."""


def _is_explicit_cue(terms: Terms, i: int) -> bool:
    lower, following = terms.lowers[i], terms.lower(i + 1)
    if lower in ("not", "no") and following in NOT_NEGATED:
        return False
    if lower == "no":
        # "No, it works" and "No. 5" deny nothing in their own sentence.
        return following not in (",", ".", "!") and not following[:1].isdigit()
    if lower == "nor":
        return NEGATORS.isdisjoint(terms.lowers[max(i - _REACH, 0) : i])
    if lower == "not" and terms.lower(i - 1) == "or":
        return False
    # A question tag: ", isn't it?"
    return not (terms.lower(i + 2) == "?" and terms.lower(i - 2) == ",")


def _negates_verb(terms: Terms, i: int) -> bool:
    following = terms.lower(i + 1)
    if terms.keys[i] in ("stop", "quit"):
        return following.endswith("ing") and not following.endswith("thing")
    return following == "to" and not terms.lower(i + 2)[:1].isdigit()


def _scope(terms: Terms, cue: int) -> tuple[int, ...]:
    clause, scope = terms.clauses[cue], list[int]()
    for i in range(cue + 1, min(cue + _REACH, len(terms))):
        if scope and terms.keys[scope[-1]] in OPINION_VERBS:
            clause = terms.clauses[i] + 1
        if terms.clauses[i] > clause + (not scope and terms.tags[i].startswith("VB")):
            break
        if terms.content[i] and terms.lowers[i] not in ("longer", "ever", "yet", "anymore"):
            scope.append(i)
            clause = max(clause, terms.clauses[i])
    if len(scope) > 1 and (terms.tags[scope[0]] == "RB" or terms.keys[scope[0]] in OPINION_VERBS):
        del scope[0]
    if not scope and (before := terms.next_content(cue, -1)) >= 0:
        scope.append(before)
    return tuple(scope)


def _suffix_negation(terms: Terms, i: int) -> Negation | None:
    lower = terms.lowers[i]
    if lower == "free":
        if terms.lower(i + 1) in ("of", "from"):
            scope = _scope(terms, i)
            return Negation(i, scope[0] if scope else i, scope, False)
        noun = i - 2 if terms.lower(i - 1) == "-" else i - 1
        if noun >= 0 and terms.content[noun] and (noun < i - 1 or terms.tags[noun] == "NN"):
            return Negation(i, noun, (noun,), False)
        return None
    stem = lower[: -len("less")].rstrip("-")
    if lower not in LESS_WITHOUT_NEGATION and len(stem) > 2 and wordnet().base_forms(stem, "n"):
        return Negation(i, i, (i,), False, stem)
    return None


def _negation_at(terms: Terms, i: int) -> Negation | None:
    key = terms.keys[i]
    if key not in _CUES:
        return _suffix_negation(terms, i)
    if key in NEGATORS_OF_VERBS and not _negates_verb(terms, i):
        return None
    if key in NEGATORS and not _is_explicit_cue(terms, i):
        return None
    scope = _scope(terms, i)
    return Negation(i, scope[0] if scope else i, scope, key in NEGATORS)


def read_negations(terms: Terms) -> tuple[Negation, ...]:
    cues = [i for i, key in enumerate(terms.keys) if key in _CUES or key.endswith(_SUFFIXES)]
    return tuple([found for i in cues[:MOST_NEGATIONS] if (found := _negation_at(terms, i))])
