"""Whether clauses were only renumbered, or a number that opens a sentence has changed."""

import re
from collections.abc import Iterator, Sequence

from spacy_sts.compare.pairing import Positions
from spacy_sts.compare.sentences import CLAUSE
from spacy_sts.explain.diff.version import Version

RENUMBERED = "renumbered"
_REFERENCE = re.compile(rf"\w\W+{CLAUSE}\s*(\d+(?:\.\d+)*)")


def _shape(number: str) -> tuple[bool, bool, int]:
    return bool(number), number[:1].isdigit(), number.count(".")


class Numbering:
    def __init__(self, old: Version, new: Version, unmoved: Sequence[Positions]) -> None:
        self._old, self._new = old.numbers, new.numbers
        self._texts, self._all = new.texts, ({*old.numbers}, {*new.numbers})
        self._pairs = {(old.numbers[i], new.numbers[j]) for i, j in unmoved}
        kept = sum(bool(old.numbers[i] and new.numbers[j]) for i, j in unmoved)
        self._has_cause = any(sum(map(bool, own.numbers)) > kept for own in (old, new))

    def is_harmless(self, i: int, j: int) -> bool:
        """A clause came, went or moved, and this one has made way or followed the one above it."""
        was, now = self._old[i], self._new[j]
        if was == now or not (was and now):
            return was == now or "." not in was + now
        (above_a, _, own_a), (above_b, _, own_b) = was.rpartition("."), now.rpartition(".")
        follows = own_a == own_b and (above_a, above_b) in self._pairs
        return self._has_cause and (follows or was in self._all[1] or now in self._all[0])

    def runs(
        self, untouched: Sequence[tuple[range, range]]
    ) -> Iterator[tuple[range, range, bool, str]]:
        """Each list's renumbered sentences, whether that is harmless, and how to say it."""
        cited = {n for _, b in untouched for j in b for n in _REFERENCE.findall(self._texts[j])}
        runs: list[list[tuple[range, range]]] = [[]]
        for a, b in untouched:
            if (was := self._old[a.start]) != self._new[b.start]:
                runs[-1].append((a, b))
            elif runs[-1] and _shape(was) == _shape(self._old[runs[-1][0][0].start]):
                runs.append([])
        for run in filter(None, runs):
            numbers = [self._old[a.start] for a, _ in run], [self._new[b.start] for _, b in run]
            old, new = (" to ".join(dict.fromkeys([own[0], own[-1]])) for own in numbers)
            stale = ", ".join(filter(cited.__contains__, dict.fromkeys(numbers[0])))
            note = f"{RENUMBERED} {old} as {new}" + f", but {stale} is still cited" * bool(stale)
            is_harmless = not stale and all(self.is_harmless(a.start, b.start) for a, b in run)
            (a, b), (c, d) = run[0], run[-1]
            yield range(a.start, c.stop), range(b.start, d.stop), is_harmless, note
