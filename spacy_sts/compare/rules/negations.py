"""A negation in one text that nothing in the other answers."""

from itertools import pairwise, product

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.rules.antonyms import Opposition
from spacy_sts.compare.rules.links import LinkedText, Links
from spacy_sts.compare.rules.opposites import poles
from spacy_sts.compare.rules.word_lists import BOUNDS, NEGATIVE_IN_SENSE
from spacy_sts.text.annotation import Range
from spacy_sts.text.structure import Negation
from spacy_sts.text.structure.word_lists import CLAUSE_OPENERS

_SAME_MEANING = 0.6
_LONGEST_SPAN = 5
_REACH = 12
_BREAKS = CLAUSE_OPENERS | {",", "and"}
_ALWAYS_TRANSITIVE = frozenset({"lack", "free", "devoid", "absence", "stop", "quit", "deny"})


def _affirmed_apart(side: LinkedText, other: LinkedText, own: Negation, theirs: Negation) -> bool:
    """Whether the other text has something that ``own`` denies, but apart from ``theirs``."""
    terms = other.terms
    denied = {terms.keys[j] for j in theirs.scope}
    clause = terms.clauses[theirs.cue]
    nearby = {terms.keys[j] for j in other.structure.linkable if terms.clauses[j] == clause}
    for i in own.scope:
        if side.scores.get(i, 0) >= _SAME_MEANING:
            key = terms.keys[side.partners[i]]
            if key not in denied and (i == own.focus or key not in nearby):
                return True
    return False


def _answer(links: Links, a: Negation, b: Negation) -> bool:
    keys = links.a.terms.keys
    if links.alike(a.focus, b.focus) and keys.count(keys[a.focus]) == 1:
        return True
    return not (_affirmed_apart(links.a, links.b, a, b) and _affirmed_apart(links.b, links.a, b, a))


def _without_mutual(links: Links, in_a: list[Negation], in_b: list[Negation]) -> None:
    """Remove the negations that answer each other, those of the same words first."""

    def likeness(pair: tuple[Negation, Negation]) -> float:
        a, b = pair
        shared = sum(links.a.partners.get(i) in b.scope for i in a.scope)
        return shared + 1.5 * links.alike(a.cue, b.cue)

    for a, b in sorted(product(in_a, in_b), key=likeness, reverse=True):
        if a in in_a and b in in_b and _answer(links, a, b):
            in_a.remove(a)
            in_b.remove(b)


def _without_double(side: LinkedText, negations: list[Negation]) -> list[Negation]:
    kept, terms = list(negations), side.terms
    for first, second in pairwise(negations):
        nested = second.cue in first.scope or terms.lowers[second.cue] in ("without", "unable")
        if nested and first in kept and terms.clauses[first.cue] == terms.clauses[second.cue]:
            kept.remove(first)
            kept.remove(second)
    return kept


def _has_stand_in(side: LinkedText, other: LinkedText) -> bool:
    """Whether the other text has a word of its own that may do a negation's work."""
    lowers = other.terms.lowers
    if "still" in lowers and "yet" in side.terms.lowers:
        return True
    if not NEGATIVE_IN_SENSE.intersection(lowers).issubset(side.terms.lowers + side.terms.keys):
        return True
    return any(poles(lowers[j]).negative for j in other.unshared)


def _counterpart(side: LinkedText, other: LinkedText, negation: Negation) -> tuple[int, float]:
    """The other text's term for what is denied, or -1, and how sure it is to be affirmed."""
    terms, cue, focus = side.terms, negation.cue, negation.focus
    if negation.stem:
        keys = other.terms.keys
        return (keys.index(negation.stem), 0.8) if negation.stem in keys else (-1, 0.0)
    if (bound := terms.lower(cue + 1)) in BOUNDS and bound not in other.terms.lowers:
        return -1, 0.0
    weights = [side.scores.get(i, 0.0) for i in negation.scope]
    if all(other.scores.get(j, 0) >= _SAME_MEANING for j in other.unshared):
        # The other text has no word left with which to say "not".
        linked = [i for i in (*negation.scope, *side.partners) if i in side.partners and i != cue]
        sure = 1.0 if not weights or weights[0] else 0.8 * any(weights)
        return (side.partners[linked[0]], sure) if linked else (-1, 0.0)
    # "The payment failed" has too many synonyms to be sure of; "failed to pay" has few.
    takes_complement = terms.keys[cue] in _ALWAYS_TRANSITIVE or terms.lower(cue + 1) == "to"
    if not (negation.explicit or takes_complement) or not weights or weights[0] < _SAME_MEANING:
        return -1, 0.0
    return side.partners[focus], 0.9 * sum(weights) / len(weights)


def _span(negation: Negation) -> Range:
    start, end = sorted((negation.cue, negation.focus))
    return (start, end + 1) if end - start < _LONGEST_SPAN else (negation.cue, negation.cue + 1)


def _unanswered(links: Links, side: LinkedText, negations: list[Negation]) -> list[TokenConflict]:
    other = links.b if side is links.a else links.a
    conflicts = []
    for negation in _without_double(side, negations):
        if not negation.explicit and side.scores.get(negation.cue, 0) >= _SAME_MEANING:
            continue
        term, sure = _counterpart(side, other, negation)
        if sure < 0.55 or _has_stand_in(side, other):
            continue
        cue, order = (negation.cue, negation.cue + 1), 1 if side is links.a else -1
        rest = links.rest(*(cue, (0, 0))[::order])
        if rest >= 0.55:
            spans = (_span(negation), (term, term + 1))[::order]
            conflicts.append(links.conflict("negation", spans[0], spans[1], sure * rest))
    return conflicts


def _cancel(side: LinkedText, negations: list[Negation], term: int) -> bool:
    """Remove a negation that turns this term into its opposite, if there is one."""
    for negation in negations:
        between = side.terms.lowers[negation.cue : term][:_REACH]
        if term in negation.scope or (0 < len(between) < _REACH and _BREAKS.isdisjoint(between)):
            negations.remove(negation)
            return True
    return False


def settle_negations(
    links: Links, pairs: list[Opposition]
) -> tuple[list[TokenConflict], list[Opposition]]:
    """The negation conflicts, and the oppositions that no negation cancels."""
    a, b = links.a, links.b
    if not (a.structure.negations or b.structure.negations):
        return [], pairs
    # "Forbidden" is an antonym beside "allowed", and a negation elsewhere.
    opposed_a, opposed_b = {p.a for p in pairs if p.sure}, {p.b for p in pairs if p.sure}
    in_a = [negation for negation in a.structure.negations if negation.cue not in opposed_a]
    in_b = [negation for negation in b.structure.negations if negation.cue not in opposed_b]
    _without_mutual(links, in_a, in_b)
    standing = [p for p in pairs if not (_cancel(a, in_a, p.a) or _cancel(b, in_b, p.b))]
    return _unanswered(links, a, in_a) + _unanswered(links, b, in_b), standing
