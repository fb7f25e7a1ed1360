"""Naming each edit that a Comparison holds, by the positions of sentences in the two versions."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations, product
from typing import NamedTuple

from more_itertools import flatten, split_when

from spacy_sts.compare.assessment import Referee, assess
from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.decision import SAME
from spacy_sts.compare.excerpts import Excerpts
from spacy_sts.compare.meaning import meaning_conflicts
from spacy_sts.compare.pairing import Group, in_order
from spacy_sts.explain.diff.numbering import Numbering
from spacy_sts.explain.diff.version import Version
from spacy_sts.judge.network import LIKELY, UNRELATED
from spacy_sts.lexicon.word_lists import word_set
from spacy_sts.model.verdicts import A_SAYS_MORE, B_SAYS_MORE, DIFFERENT, label_of

KINDS = "changed", "added", "removed", "moved", "reworded"
CHANGED, ADDED, REMOVED, MOVED, REWORDED = KINDS
_FORMATTING, _CROSSED = "formatting", "in another context"
# People who paraphrase blur these, and so does the judge. Whoever edits a rule means them.
_DUTIES = word_set("should ought"), word_set("must shall required")
_BOUNDS = word_set("over above under below than exceeds exceeding"), word_set("least most or up")


class Edit(NamedTuple):
    a: range
    b: range
    """Of what was removed it is empty, and stands where that was."""
    kind: str = ""
    verdict: str = SAME
    conflicts: Sequence[TokenConflict] = ()
    note: str = ""


def _draws_a_distinction(excerpts: Excerpts) -> bool:
    a, b = (Counter(token.text.lower() for token in own) for own in excerpts)
    has_number = any(word[:1].isdigit() for word in a & b)
    sides = product([_DUTIES, _BOUNDS] if has_number else [_DUTIES], permutations([a - b, b - a]))
    return any(weak & x.keys() and strong & y.keys() for (weak, strong), (x, y) in sides)


def _read(comparison: Comparison, referee: Referee | None, group: Group) -> tuple[Edit, bool]:
    """The group's verdict, and whether its sentences look like two versions of one."""
    first, pairs = group.pairs[0], comparison.pairing.pairs
    is_alike = len(group.pairs) > 1 or comparison.parts[first].excerpts.in_common > LIKELY
    if referee:
        [found] = assess(referee, [comparison])
        reading, threshold = found.readings[found.part_of[first]], referee.same.threshold
        conflicts = [*flatten(map(found.conflicts_in, filter(found.is_disputed, group.pairs)))]
        is_alike |= found.are_alike(first)
        excerpts = comparison.parts[found.part_of[first]].excerpts
        if not conflicts and _draws_a_distinction(excerpts):
            reading, conflicts = reading.denied(), meaning_conflicts(None, excerpts)
    else:
        reading, threshold = UNRELATED, LIKELY
        conflicts = [*flatten(comparison.by_rule[number] for number in group.pairs)]
    a, b = group[:2]
    if comparison.turned:
        a, b, reading, conflicts = b, a, reading.mirrored(), [c.mirrored() for c in conflicts]
    verdict = label_of(reading, [each.kind for each in conflicts], threshold)
    note = "split" if len(a) < len(b) else "joined" if len(a) > len(b) else ""
    note = _CROSSED if any(pairs[number].crossed for number in group.pairs) else note
    kind = REWORDED if verdict == SAME else CHANGED
    return Edit(a, b, kind, verdict, list(dict.fromkeys(conflicts)), note), is_alike


def _links(comparison: Comparison, referee: Referee | None) -> list[Edit]:
    """What stands for what. Unlike sentences do only if they have the same neighbours."""
    pairing, turn = comparison.pairing, -1 if comparison.turned else 1
    read = [_read(comparison, referee, group) for group in pairing.groups]
    shared = (each[::turn] for each in pairing.shared)
    read += [(Edit(range(i, i + 1), range(j, j + 1)), True) for i, j in shared]
    ends = {(0, 0), *((each.a.stop, each.b.stop) for each, _ in read)}
    starts = {(each.a.start, each.b.start) for each, _ in read}
    starts.add((len(comparison.sentences[::turn][0]), len(comparison.sentences[::turn][1])))
    links = [
        own
        for own, is_alike in read
        if is_alike or ((own.a.start, own.b.start) in ends and (own.a.stop, own.b.stop) in starts)
    ]
    return sorted(links, key=lambda each: each.a.start)


def _longest_in_order(links: Sequence[Edit]) -> list[Edit]:
    places = [each.b.start for each in links]
    return [links[i] for i, _ in in_order(places, sorted(places))]


def _unmoved(links: Sequence[Edit]) -> list[Edit]:
    """Where a sentence and a heading have changed places, it is the sentence that has moved."""
    firm = _longest_in_order([each for each in links if each.note != _CROSSED])
    in_a, in_b = [each.a.start for each in firm], [each.b.start for each in firm]
    return _longest_in_order(
        [own for own in links if bisect_left(in_a, own.a.start) == bisect_left(in_b, own.b.start)]
    )


class _Namer:
    def __init__(self, old: Version, new: Version, links: Sequence[Edit]) -> None:
        self._old, self._new, self._links = old, new, links
        self._unmoved = _unmoved(links)
        self._stays = {each.a for each in self._unmoved}
        self._numbering = Numbering(
            old, new, [(each.a.start, each.b.start) for each in self._unmoved]
        )
        # An untouched sentence that now means something else is named by what caused that.
        upset = [each for each in self._unmoved if each.note == _CROSSED and self._is_copy(each)]
        self._causes_a = {*flatten(old.context(each.a.start) for each in upset)}
        self._causes_b = {*flatten(new.context(each.b.start) for each in upset)}

    def _is_copy(self, link: Edit) -> bool:
        return self._old.unnumbered(link.a) == self._new.unnumbered(link.b)

    def _named(self, link: Edit) -> Edit:
        """It gets no kind if it is untouched, but for its number."""
        a, b, kind, _, _, note = link
        if a not in self._stays:
            if note != _CROSSED and self._is_copy(link):
                link = Edit(a, b, MOVED)
            else:
                note = "to another context" if note == _CROSSED else note and f"and {note}"
                link = link._replace(
                    kind=kind or MOVED, note=f"{MOVED} {note}".strip() * bool(kind)
                )
        elif self._is_copy(link):
            return Edit(a, b)
        elif not kind:
            link = Edit(a, b, REWORDED, note=_FORMATTING)
        if link.verdict == SAME and (a.start in self._causes_a or b.start in self._causes_b):
            note = f"{link.kind}, which alters what other sentences refer to"
            return Edit(a, b, CHANGED, DIFFERENT, note=note)
        if link.verdict == SAME and not self._numbering.is_harmless(a.start, b.start):
            return Edit(a, b, CHANGED, DIFFERENT, note="another number")
        return link

    def _lone(self) -> Iterator[Edit]:
        stops = [(0, 0), *((each.a.stop, each.b.stop) for each in self._unmoved)]
        for run in self._old.runs_without(flatten(each.a for each in self._links)):
            place = stops[bisect_left(stops, (run.stop, 0)) - 1][1]
            yield Edit(run, range(place, place), REMOVED, A_SAYS_MORE)
        for run in self._new.runs_without(flatten(each.b for each in self._links)):
            yield Edit(range(0), run, ADDED, B_SAYS_MORE)

    def _rewrapped(self, untouched: Sequence[Edit]) -> tuple[set[int], set[int]]:
        """The sentences that only look new, because other line breaks have cut them otherwise."""
        last = Edit(range(len(self._old.sentences), 0), range(len(self._new.sentences), 0))
        in_a, in_b = set[int](), set[int]()
        for before, after in pairwise([Edit(range(0), range(0)), *untouched, last]):
            a, b = range(before.a.stop, after.a.start), range(before.b.stop, after.b.start)
            if a and b and self._old.marks(a) == self._new.marks(b):
                in_a.update(a)
                in_b.update(b)
        return in_a, in_b

    def _is_apart(self, last: Edit, own: Edit) -> bool:
        """Copies that have moved together are one edit, and so is a list's new bullet."""
        adjoin = (last.a.stop, last.b.stop) == (own.a.start, own.b.start)
        moved = all(self._is_copy(each) and each.a not in self._stays for each in (last, own))
        return not (adjoin and (moved or last.note == own.note == _FORMATTING))

    def edits(self) -> list[Edit]:
        named = list(map(self._named, self._links))
        edited, untouched = [e for e in named if e.kind], [e for e in named if not e.kind]
        found = [*map(_merged, split_when(edited, self._is_apart)), *self._lone()]
        in_a, in_b = self._rewrapped(untouched)
        found = [e for e in found if not (in_a.issuperset(e.a) and in_b.issuperset(e.b))]
        for a, b, is_harmless, note in self._numbering.runs([each[:2] for each in untouched]):
            kind, verdict = (REWORDED, SAME) if is_harmless else (CHANGED, DIFFERENT)
            found.append(Edit(a, b, kind, verdict, note=note))
        return sorted(found, key=lambda each: (each.b.start, len(each.b) > 0, each.a.start))


def _merged(run: Sequence[Edit]) -> Edit:
    """It is named after the first whose meaning has changed, if any has."""
    a, b = range(run[0].a.start, run[-1].a.stop), range(run[0].b.start, run[-1].b.stop)
    return min(run, key=lambda each: each.verdict == SAME)._replace(a=a, b=b)


def find_edits(comparison: Comparison, referee: Referee | None, *versions: Version) -> list[Edit]:
    """In the new version's order. Without a referee, nothing is taken for a mere rewording."""
    old, new = versions
    edits = _Namer(old, new, _links(comparison, referee)).edits()
    if referee:
        return edits
    return [e._replace(kind=CHANGED, verdict=DIFFERENT) if e.kind == REWORDED else e for e in edits]
