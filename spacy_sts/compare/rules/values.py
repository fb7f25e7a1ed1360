"""Different values in the same slot, and values that trade places."""

from itertools import combinations

from rapidfuzz.distance import OSA

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.rules.links import LinkedText, Links
from spacy_sts.text.annotation import Range
from spacy_sts.text.structure import Value
from spacy_sts.values.agreement import CLOSE, DIFFERENT, EQUAL, UNRELATED, agreement
from spacy_sts.values.comparing import agreeing, respelled
from spacy_sts.values.forms import Code, Quantity
from spacy_sts.values.operators import IN_WORDS, values_beside
from spacy_sts.values.rates import left_out

_MOST_TRADED = 8
_MOST_CHANGED = 8
_MOST_EDITS = 2
_SLOT_BY_ORDER = 1.5
_LESS, _MORE = frozenset("<≤"), frozenset(">≥")

_Pairs = list[tuple[Value, Value]]
_Left = dict[Value, None]


def _slot(links: Links, a: Value, b: Value) -> float:
    """From 0 to 3: a like unit counts as much as a like side."""
    return links.slot_match(a[:2], b[:2]) + (a.kind == b.kind not in ("", "name", "operator"))


def _differ_in_rate(links: Links, a: Value, b: Value) -> bool:
    """As "$10 a day" and "$10" do."""
    return bool(left_out(a, b, links.b.structure) or left_out(b, a, links.a.structure))


def _may_pair(links: Links, a: Value, b: Value) -> bool:
    """A tick belongs to the item after it."""
    if a.kind == "tick":
        items = links.a.terms.next_content(a.end - 1), links.b.terms.next_content(b.end - 1)
        return links.alike(*items)
    return not _differ_in_rate(links, a, b)


def _pair_equal(links: Links) -> tuple[_Pairs, list[Value], list[Value]]:
    """The pairs that agree, and each text's other values."""
    first, second = links.a.structure, links.b.structure
    in_a, in_b = values_beside(first, second), values_beside(second, first)
    found = [each for each in agreeing(in_a, in_b) if _may_pair(links, *each[:2])]
    only_a, only_b = dict.fromkeys(in_a), dict.fromkeys(in_b)
    pairs = []
    for wanted in (EQUAL, CLOSE):
        options: dict[Value, list[Value]] = {}
        for a, b, level in found:
            if level is wanted and a in only_a and a.edge * b.edge >= 0:
                options.setdefault(a, []).append(b)
        for a, partners in options.items():
            if free := [b for b in partners if b in only_b]:
                b = max(free, key=lambda b: _slot(links, a, b)) if len(free) > 1 else free[0]
                del only_a[a], only_b[b]
                pairs.append((a, b))
                links.a.agreed.update(range(a.start, a.end))
                links.b.agreed.update(range(b.start, b.end))
    _drop_respelled(only_a, only_b, links.a, links.b)
    _drop_respelled(only_b, only_a, links.b, links.a)
    pairs.sort(key=lambda pair: pair[0].start)
    return pairs, list(only_a)[:_MOST_CHANGED], list(only_b)[:_MOST_CHANGED]


def _drop_respelled(own: _Left, others: _Left, side: LinkedText, other: LinkedText) -> None:
    """Remove the codes that the other text writes in several parts, and those parts."""
    for value in list(own)[:_MOST_CHANGED] if others else ():
        start, end = respelled(value, side.terms, other.terms) or (0, 0)
        if parts := [part for part in others if start <= part.start and part.end <= end]:
            side.agreed.update(range(value.start, value.end))
            other.agreed.update(range(start, end))
            del own[value]
            for part in parts:
                del others[part]


def _traded(links: Links, pairs: _Pairs) -> list[TokenConflict]:
    numeric = [pair for pair in pairs if pair[0].numeric]
    for (a1, b1), (a2, b2) in combinations(numeric[:_MOST_TRADED], 2):
        if a1.loose or a2.loose or agreement(a1, a2) >= CLOSE:
            continue
        if links.a.terms.lowers[a1.end : a2.start] in (("and",), ("or",), (",",), ("by",)):
            continue
        crossed = links.slot_match(a1[:2], b2[:2]), links.slot_match(a2[:2], b1[:2])
        kept = links.slot_match(a1[:2], b1[:2]) + links.slot_match(a2[:2], b2[:2])
        if min(crossed) >= 1.5 and sum(crossed) >= kept + 1 and not _keep_nouns(links, a1, b1):
            traded, rest = ((a1, b2), (a2, b1)), links.rest()
            return [links.conflict("number", a[:2], b[:2], rest, sure=True) for a, b in traded]
    return []


def _keep_nouns(links: Links, a: Value, b: Value) -> bool:
    """Whether two equal numbers count the same thing, and so moved along with it."""
    terms = links.a.terms
    counts = a.end < len(terms) and terms.content[a.end] and b.end < len(links.b.terms)
    return counts and links.alike(a.end, b.end) and terms.keys.count(terms.keys[a.end]) == 1


def _key(value: Value) -> str:
    return next((reading.key for reading in value.readings if isinstance(reading, Code)), "")


def _are_siblings(a: Value, b: Value) -> bool:
    """Whether two codes are so alike that they are of one series, wherever they stand."""
    x, y = _key(a), _key(b)
    return bool(x and y) and OSA.distance(x, y) <= min(_MOST_EDITS, min(len(x), len(y)) // 2)


def _has_unknown_unit(value: Value) -> bool:
    return value.kind.startswith("?") and len(value.kind) > 2


def _are_rivals(a: Value, b: Value, slot: float) -> bool:
    """Whether they differ, and could both answer one question."""
    level = agreement(a, b)
    if level is UNRELATED:
        x, y = a.readings[0], b.readings[0]
        if not (isinstance(x, Quantity) and isinstance(y, Quantity)):
            return False
        if x.amount == y.amount and _has_unknown_unit(a) != _has_unknown_unit(b):
            return False
        return slot >= (1 if x.amount == y.amount and not (a.loose or b.loose) else 2)
    if a.kind == "operator":
        # Reversed inequalities are antonyms, which agree if their sides are swapped too.
        signs = set() if IN_WORDS in (a.lead, b.lead) else {_key(a), _key(b)}
        return level is DIFFERENT and slot >= 1.5 and not (signs & _LESS and signs & _MORE)
    if a.kind == "tick":
        return level is DIFFERENT and slot >= 2
    if {a.kind, b.kind} & {"name", "label"}:
        return level is DIFFERENT and (slot >= 1.5 or _are_siblings(a, b))
    return level is DIFFERENT


def _with_per(value: Value) -> Range:
    """The words of "per user per month" or "every 8 hours" are part of what differs."""
    if value.per_place and any(per.form for per in value.per):
        return value.start, value.per_place[1]
    return value.start, value.end + 2 * len(value.per)


def _changed(links: Links, only_a: list[Value], only_b: list[Value]) -> list[TokenConflict]:
    candidates = [(_slot(links, a, b), a, b) for a in only_a for b in only_b]
    numeric = sum([a.numeric and b.numeric for _, a, b in candidates])
    conflicts = []
    for slot, a, b in sorted(candidates, key=lambda candidate: -candidate[0]):
        by_rate = _differ_in_rate(links, a, b) and agreement(a, b) >= CLOSE
        if not (a in only_a and b in only_b and (by_rate or _are_rivals(a, b, slot))):
            continue
        rest = links.rest(_with_per(a), _with_per(b)) if by_rate else links.rest(a[:2], b[:2])
        if a.loose or b.loose:
            found = links.slot_match(a[:2], b[:2]) >= 1.5 and rest >= 0.7
        else:
            lone = (numeric == 1 and a.kind == b.kind) or _are_siblings(a, b)
            # With nothing in the slot to tie them, only a lone pair can be about the same thing.
            found = (lone or slot > 0) and rest >= (0.35 if slot >= 1 else 0.55)
        if found:
            only_a.remove(a)
            only_b.remove(b)
            strength = rest * min(0.6 + slot / 5, 1)
            kind = "name" if a.kind == b.kind == "name" else "number"
            conflicts.append(links.conflict(kind, a[:2], b[:2], strength, sure=True))
    return conflicts


def value_conflicts(links: Links) -> list[TokenConflict]:
    if not (links.a.structure.values or links.b.structure.values):
        return []
    pairs, only_a, only_b = _pair_equal(links)
    return _changed(links, only_a, only_b) + _traded(links, pairs)


def digit_conflicts(links: Links) -> list[TokenConflict]:
    """Across languages no word shows the slot, so the values left over are paired in order."""
    if not (links.a.structure.values and links.b.structure.values):
        return []
    _, only_a, only_b = _pair_equal(links)
    strength = 0.5 + links.rest() / 2
    conflicts = []
    for a in only_a:
        if rival := next((b for b in only_b if _are_rivals(a, b, _SLOT_BY_ORDER)), None):
            only_b.remove(rival)
            conflicts.append(links.conflict("number", a[:2], rival[:2], strength))
    return conflicts
