"""Two participants that trade places, by the parse or by word order alone."""

from itertools import combinations, product

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.rules.antonyms import PARTICLE_PAIRS
from spacy_sts.compare.rules.links import SYNONYMOUS, LinkedText, Links
from spacy_sts.compare.rules.opposites import distance, poles
from spacy_sts.compare.rules.word_lists import COORDINATORS, SYMMETRIC, SYMMETRIC_BEFORE_WITH
from spacy_sts.text.structure import Role
from spacy_sts.text.structure.roles import Slot, is_participant, is_passive
from spacy_sts.text.structure.terms import Terms
from spacy_sts.text.structure.word_lists import ARTICLES, BE, PREPOSITIONS

_LONGEST_EXCHANGE = 60
_MOST_MOVED = 12
_IGNORED = ARTICLES | {"do", "does", "did", ".", "?", "!", '"'}
_AGREEING = {**dict.fromkeys(BE, "be"), "has": "have", "'": "'s"}
_ENDS = (Role.SOURCE, Role.GOAL)
_MARKER_REACH = 12


def _is_symmetric(terms: Terms, positions: list[int]) -> bool:
    keys = {terms.keys[i] for i in positions}
    if any(terms.keys[i] == "like" and terms.tags[i] != "IN" for i in positions):
        keys.remove("like")
    if not keys.isdisjoint(SYMMETRIC) and keys.isdisjoint(("than", "for", "before", "after")):
        return True
    return "with" in keys and not keys.isdisjoint(SYMMETRIC_BEFORE_WITH)


def _skeleton(side: LinkedText, names: dict[int, str]) -> tuple[list[int], list[str]]:
    """The terms that matter to word order, and a name for each that the other text shares."""
    terms = side.terms
    kept = [i for i, lower in enumerate(terms.lowers) if lower not in _IGNORED]
    return kept, [names.get(i) or _AGREEING.get(terms.lowers[i], terms.keys[i]) for i in kept]


def _exchange(a: list[str], b: list[str]) -> tuple[int, int, int, int] | None:
    """A way to read ``a`` as P X M Y S and ``b`` as P Y M X S, as the edges of X and Y."""
    differing = [i for i, (x, y) in enumerate(zip(a, b, strict=True)) if x != y]
    if not differing or differing[-1] - differing[0] > _LONGEST_EXCHANGE:
        return None
    # X and Y may begin or end with the same word, as "my dog" and "my neighbour's cat" do.
    for start in range(differing[0], max(differing[0] - 3, -1), -1):
        for end in range(differing[-1] + 1, min(differing[-1] + 3, len(a)) + 1):
            heads = [i for i in range(start + 1, end) if a[start:i] == b[end - i + start : end]]
            tails = [j for j in range(start + 1, end) if a[j:end] == b[start : start + end - j]]
            for i, j in product(heads, tails):
                if i <= j and a[i:j] == b[start + end - j : end - i + start]:
                    return start, i, j, end
    return None


def _are_opposed(x: str, y: str) -> bool:
    return (x, y) in PARTICLE_PAIRS or distance(poles(x).opposite, poles(y).own) == 0


def _exchange_kind(side: LinkedText, x: list[int], middle: list[int], y: list[int]) -> str:
    """The kind of conflict that exchanging two blocks makes, if any."""
    terms, between = side.terms, [side.terms.lowers[i] for i in middle]
    first, second = terms.lowers[x[0]], terms.lowers[y[0]]
    if not middle:
        # "She showed the doctor the patient." Two short phrases, after a subject, verb and article.
        two_phrases = terms.lower(y[0] - 1) in ARTICLES and terms.lower(x[0] - 1) in ARTICLES
        inner = PREPOSITIONS.isdisjoint([terms.lowers[i] for i in x + y])
        return "role" if two_phrases and inner and x[0] > 2 and len(x + y) < 5 else ""
    if COORDINATORS.issuperset(between) or BE.issuperset(between):
        return ""
    if len(x) == len(y) == 1 and _are_opposed(first, second) and "to" not in between:
        return "role" if terms.tags[x[0]].startswith("NN") else "antonym"
    if {first, second} == {"from", "to"} and len(x) == len(y) == 1:
        return "role"
    if first in PREPOSITIONS or second in PREPOSITIONS:
        return ""
    if not all(any(is_participant(terms, i) for i in block) for block in (x, y)):
        return ""
    numbers = [value for value in side.structure.values if value.numeric]
    if all(any(n.start <= block[0] < n.end for n in numbers) for block in (x, y)):
        return ""
    if between[0] in ("and", "or", ",") and between[-1] in ("and", "or", ","):
        return ""
    verb = terms.next_content(x[0], -1)
    only_preposition = verb >= 0 and PREPOSITIONS.issuperset(between)
    return "" if _is_symmetric(terms, [*middle, *[verb] * only_preposition]) else "role"


def _exchanged_blocks(links: Links) -> list[TokenConflict] | None:
    """None unless one text is the other with two blocks exchanged."""
    a, b = links.a, links.b
    if len(a.unshared) != len(b.unshared) or any(i not in a.partners for i in a.unshared):
        return None
    kept_a, names_a = _skeleton(a, {i: b.terms.keys[a.partners[i]] for i in a.unshared})
    kept_b, names_b = _skeleton(b, {})
    if len(names_a) != len(names_b) or sorted(names_a) != sorted(names_b):
        return None
    if not (exchange := _exchange(names_a, names_b)):
        return None
    start, i, j, end = exchange
    x, y = kept_a[start:i], kept_a[j:end]
    if not (kind := _exchange_kind(a, x, kept_a[i:j], y)):
        return [] if i < j else None
    slots = (x, kept_b[start : start + len(y)]), (y, kept_b[end - len(x) : end])
    rest = links.rest()
    return [links.conflict(kind, (p[0], p[-1] + 1), (q[0], q[-1] + 1), rest) for p, q in slots]


def _label(slot: Slot) -> tuple[Role, str]:
    # A dative shift turns a recipient into a goal or a "for" phrase.
    if slot.role is Role.RECIPIENT or slot.marker == "for":
        return Role.GOAL, ""
    return slot.role, slot.marker


def _moved(links: Links) -> list[tuple[int, int]]:
    """The matching participants whose roles differ."""
    a, b = links.a, links.b
    slots_a, slots_b, keys = a.structure.slots, b.structure.slots, a.terms.keys
    return [
        (i, j)
        for i, j in a.partners.items()
        if slots_a[i][:2] != slots_b[j][:2]
        and min(slots_a[i].role, slots_b[j].role) > Role.PREDICATE
        and a.scores[i] >= 0.5
        and is_participant(a.terms, i)
        and keys.count(keys[i]) == 1
    ][:_MOST_MOVED]


def _same_predicate(links: Links, x: Slot, y: Slot) -> bool:
    if x.role in _ENDS and y.role in _ENDS:
        return True
    if not links.alike(x.owner, y.owner) or x.owner < 0:
        return False
    return links.a.scores.get(x.owner, 1.0) >= SYNONYMOUS


def _are_swapped(links: Links, first: tuple[int, int], second: tuple[int, int]) -> bool:
    terms, slots_a, slots_b = links.a.terms, links.a.structure.slots, links.b.structure.slots
    x_a, x_b = slots_a[first[0]], slots_b[first[1]]
    y_a, y_b = slots_a[second[0]], slots_b[second[1]]
    if not (_label(x_a) == _label(y_b) != _label(y_a) == _label(x_b)):
        return False
    if not (_same_predicate(links, x_a, y_b) and _same_predicate(links, y_a, x_b)):
        return False
    start, end = sorted((first[0], second[0]))
    markers = [
        i for i in range(start, min(end, start + _MARKER_REACH)) if terms.lowers[i] in PREPOSITIONS
    ]
    return not _is_symmetric(terms, [x_a.owner, y_a.owner, *markers])


def _swapped_in_parse(links: Links) -> list[TokenConflict]:
    for first, second in combinations(_moved(links), 2):
        if _are_swapped(links, first, second) and (rest := links.rest()) >= 0.6:
            slots = (first[0], second[1]), (second[0], first[1])
            return [links.conflict("role", (i, i + 1), (j, j + 1), 0.9 * rest) for i, j in slots]
    return []


def _reversed_by_one_word(links: Links) -> list[TokenConflict]:
    """The same words in the same order, but for "to" and "from", or a passive's "by"."""
    a, b = links.a.terms, links.b.terms
    changed = {"to", "from", "by"}.intersection(set(a.lowers).symmetric_difference(b.lowers))
    if not changed or links.a.unshared or links.b.unshared:
        return []
    order = [links.a.partners[i] for i in sorted(links.a.partners)]
    if order != sorted(order):
        return []
    for i, j in links.a.partners.items():
        after = {a.lower(i + 1), b.lower(j + 1)}
        voice = "by" in after and is_passive(a, i) != is_passive(b, j)
        has_object = voice and a.next_content(i) >= 0 and "-" not in after
        if (has_object and len(after & PREPOSITIONS) == 1) or after == {"to", "from"}:
            spans = (i, min(i + 2, len(a))), (j, min(j + 2, len(b)))
            return [links.conflict("role", *spans, 0.8 * links.rest())]
    return []


def role_conflicts(links: Links) -> list[TokenConflict]:
    if len(links.a.partners) < 2:
        return []
    exchanged = _exchanged_blocks(links)
    if exchanged is not None:
        return exchanged
    return _swapped_in_parse(links) or _reversed_by_one_word(links)
