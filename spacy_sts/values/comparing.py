"""Which values of two texts agree."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from zlib import crc32

from spacy_sts.values.agreement import CLOSE, EQUAL, Agreement, agreement, is_year, last_place
from spacy_sts.values.codes import squashed
from spacy_sts.values.expressions import AT, EVERY, NUMBER_SIGN
from spacy_sts.values.forms import Clock, Code, Date, Quantity, Value
from spacy_sts.values.operators import values_beside
from spacy_sts.values.rates import are_per_the_same, left_out
from spacy_sts.values.terms import Range, Terms, Valued

_MOST_PAIRS_TRIED = 100
_MOST_CODE_TERMS = 8
_SHORTEST_RESPELLED = 3
_COARSEST_ROUNDING = 0.1
_SERIAL = re.compile(r"\d{7,}(?<!000)")


def _places(value: Value) -> Iterator[float]:
    """Points on a line, near to those of the values that this one agrees with."""
    for reading in value.readings:
        if isinstance(reading, Quantity):
            yield from {abs(reading.amount), abs(reading.magnitude)}
        elif isinstance(reading, Date):
            yield reading.year + reading.month / 13 + reading.day / 416
        elif isinstance(reading, Clock):
            yield reading.seconds / 3600
        else:
            yield crc32(reading.key[-7:].encode())


def _candidates(a: Sequence[Value], b: Sequence[Value]) -> Iterator[tuple[int, int]]:
    """Every pair or, for long lists, each value with the nearest few in size and then in order."""
    if len(a) * len(b) <= _MOST_PAIRS_TRIED:
        yield from product(range(len(a)), range(len(b)))
        return
    line = sorted([(place, j) for j, value in enumerate(b) for place in _places(value)])
    for i, value in enumerate(a):
        near = set()
        for place in _places(value):
            at = bisect_left(line, (place, i))
            around = line[max(at - 2, 0) : at + 2]
            same = [j for other, j in around if other == place]
            near.update(same or [j for _, j in line[max(at - 1, 0) : at + 1]])
        yield from ((i, j) for j in sorted(near))


def agreeing(a: Sequence[Value], b: Sequence[Value]) -> list[tuple[Value, Value, Agreement]]:
    """The pairs that are close or equal, in the first text's order."""
    found = ((a[i], b[j], agreement(a[i], b[j])) for i, j in _candidates(a, b))
    return [pair for pair in found if pair[2] >= CLOSE]


def respelled(value: Value, own: Terms, other: Terms) -> Range | None:
    """The other text's terms that spell this code with other gaps, as "BA 151" does "BA151"."""
    written = "".join(own.lowers[value.start : value.end])
    is_code = isinstance(value.readings[0], Code) and value.kind not in ("operator", "tick")
    if not (is_code or value.kind[:1] == "?" or _SERIAL.fullmatch(written)):
        return None
    key = squashed(written)
    if len(key) < _SHORTEST_RESPELLED or key.isalpha() or key.startswith(("utc", "gmt")):
        return None
    for start, lower in enumerate(other.lowers):
        spelled = ""
        for end in range(start, min(start + _MOST_CODE_TERMS, len(other)) * (lower[:1] == key[0])):
            # A comma may be a decimal point, or part two numbers.
            piece = other.lowers[end]
            spelled += "," if "," in piece and not value.kind else squashed(piece)
            if spelled == key:
                return start, end + 1
            if not key.startswith(spelled):
                break
    return None


def agreeing_words(a: Valued, b: Valued) -> Iterator[tuple[int, int]]:
    """The pairs of words in values that agree, such as "15%" and "fifteen percent"."""
    if not (a.values and b.values):
        return
    for x, y, level in agreeing(a.values, b.values):
        in_a, in_b = list(range(x.start, x.end)), list(range(y.start, y.end))
        if x.loose and y.loose:
            continue
        if any(isinstance(value.readings[0], Date | Code) for value in (x, y)):
            # Their parts are not interchangeable, so those that both texts write match as words.
            shared = {a.terms.lowers[i] for i in in_a} & {b.terms.lowers[j] for j in in_b}
            in_a = [i for i in in_a if level is EQUAL and a.terms.lowers[i] not in shared]
            in_b = [j for j in in_b if b.terms.lowers[j] not in shared]
        words = product([a.terms.words[i] for i in in_a], [b.terms.words[j] for j in in_b])
        yield from (pair for pair in words if min(pair) >= 0)


def _runs(text: Valued) -> dict[Range, tuple[list[Value], list[str]]]:
    """Each expression's values, and the senses of their leads. A number sign says nothing."""
    runs: dict[Range, tuple[list[Value], list[str]]] = {}
    for value in text.values:
        if value.expression:
            values, leads = runs.setdefault(value.expression, ([], []))
            values.append(value)
            is_rate = value.kind == "duration" and _is_rate(value, text.terms)
            leads.append(EVERY if is_rate else value.lead.removeprefix(NUMBER_SIGN))
            if value.lead == AT and value.kind == "date":
                values.insert(-1, values.pop())  # The date first, whichever is written first.
    return runs


def _equal_expressions(
    a: Valued, b: Valued, alike: Sequence[tuple[Value, Value]]
) -> list[tuple[Range, Range]]:
    """The terms of equal values that have leads of one sense, as "3-5" and "three to five" do."""
    places = [(x.expression, y.expression) for x, y in alike if x.lead or y.lead]
    if not places:
        return []
    ours, theirs = _runs(a), _runs(b)
    return [
        (x, y)
        for x, y in dict.fromkeys(places)
        if x and y and ours[x][1] == theirs[y][1]
        if all(agreement(*pair) is EQUAL for pair in zip(ours[x][0], theirs[y][0], strict=True))
    ]


def _is_plain(rate: Value) -> bool:
    """Whether it is per one unit, as in "a day" and "daily", which any judge takes for the same."""
    first, *others = rate.per
    return not (others or first.form or first.unit.dimension[0] == "?")


def _equal_rates(pairs: Iterable[tuple[Value, Value, Agreement]]) -> list[tuple[Range, Range]]:
    """The terms that say in two ways what agreeing values are per."""
    return [
        (x.per_place, y.per_place)
        for x, y, _ in pairs
        if x.per_place and y.per_place and are_per_the_same(x, y)
        # The "a day" of "twice a day" is not the "once a day" of "two tablets once a day".
        if (x.kind == "times") == (y.kind == "times") and not (_is_plain(x) and _is_plain(y))
    ]


def equal_values(first: Valued, second: Valued) -> list[tuple[Range, Range]]:
    """The tokens of each passage that surely write one value, sign and unit included.

    No two ranges of a passage overlap. They count from the passage's start, in the first's order.
    """
    found = agreeing(values_beside(first, second), values_beside(second, first))
    alike = [
        (x, y) for x, y, how in found if how is EQUAL and (x.kind == "name") == (y.kind == "name")
    ]
    pairs = _equal_expressions(first, second, alike) + [
        (x[:2], y[:2])
        for x, y in alike
        if x.whole and y.whole
        if not (_is_rate(x, first.terms) or _is_rate(y, second.terms) or (x.loose and y.loose))
    ]
    for order, (own, other) in ((1, (first, second)), (-1, (second, first))):
        for value in own.values:
            if value.whole and (place := respelled(value, own.terms, other.terms)):
                pairs.append((value[:2], place) if order == 1 else (place, value[:2]))
    pairs += _equal_rates(found)
    equal: list[tuple[Range, Range]] = []
    taken_a: set[int] = set()
    taken_b: set[int] = set()
    for in_a, in_b in pairs:
        x, y = first.terms.token_range(*in_a), second.terms.token_range(*in_b)
        if taken_a.isdisjoint(range(*x)) and taken_b.isdisjoint(range(*y)):
            taken_a.update(range(*x))
            taken_b.update(range(*y))
            equal.append((x, y))
    return sorted(equal)


def _is_rate(value: Value, terms: Terms) -> bool:
    """ "Every hour" and "hourly" are no way to write "60 minutes"."""
    return value.loose and terms.lowers[value.start] not in ("a", "an", "one", "first", "second")


def _is_rounding_of(claimed: Value, given: Value, claim: Terms) -> bool:
    grouped = "," in claim.lowers[claimed.start]
    for x, y in product(claimed.readings * (claimed.kind != "version"), given.readings):
        if not (isinstance(x, Quantity) and isinstance(y, Quantity)):
            continue
        exact = (is_year(x) and not grouped) or x.unit.dimension in ("rank", "decade")
        # The same number that did not agree differs in something else, as 42 and 0042 do.
        exact = exact or x.amount == y.amount or (claimed.change and x.unit != y.unit)
        exact = exact or (claimed.is_rate and given.is_rate and x.unit[0] != claimed.kind)
        if not exact and x.unit[0] in ("", y.unit[0]):
            ours, theirs = x.magnitude, y.magnitude if x.unit.dimension else y.amount
            if claimed.hedge == (">" if theirs > ours else "<"):
                return True
            error = min(last_place(x) * x.unit.size / 2, _COARSEST_ROUNDING * abs(ours))
            if abs(ours - theirs) <= error:
                return True
    return False


def _is_as_precise(given: Date, claimed: Date) -> bool:
    """A year does not bear out a full date, though the full date bears out the year."""
    return bool((given.day or not claimed.day) and (given.month or not claimed.month))


def _is_given(value: Value, claim: Valued, source: Valued) -> bool:
    # "10 mg every 8 hours" bears out the count of "10 mg three times a day".
    rates = ([each for each in text.values if each.per_place] for text in (claim, source))
    if any(start <= value.start < end for (start, end), _ in _equal_rates(agreeing(*rates))):
        return True
    for given in source.values:
        level = agreement(value, given)
        # A price "per person" bears out the price, but a dose "per kg" does not bear out the dose.
        dropped = [per for per in left_out(given, value, claim) if per.dimension[0] != "?"]
        if dropped or left_out(value, given, source):
            continue
        if level is CLOSE and isinstance(date := value.readings[0], Date):
            other = given.readings[0]
            if isinstance(other, Date) and _is_as_precise(other, date):
                return True
        elif level >= CLOSE or _is_rounding_of(value, given, claim.terms):
            return True
        if value.start in range(*respelled(given, source.terms, claim.terms) or (0,)):
            return True
    return respelled(value, claim.terms, source.terms) is not None


def _sort(value: Value) -> str:
    """Whether it is a tick, a letter or a size, if it is any of those."""
    first = value.readings[0]
    if not (isinstance(first, Code) and first.key.isalpha()):
        return ""
    return "letter" if len(first.key) == 1 else first.kind


def missing_values(claim: Valued, source: Sequence[Valued]) -> list[Range]:
    """The claim's values that agree with none of the source's, as tokens from its own start.

    A value that is less precise than the source's agrees with it. Words that may be no count at
    all, such as "one" and "a day", are never missing.
    """
    # A tick may be a bullet, and a letter or a size may be written where it is not read as one.
    rivals = {_sort(value) for passage in source for value in passage.values}
    return [
        claim.terms.token_range(value.start, value.end)
        for value in claim.values
        if not value.loose and value.kind != "operator"
        if not _sort(value) or _sort(value) in rivals
        if not any(_is_given(value, claim, passage) for passage in source)
    ]
