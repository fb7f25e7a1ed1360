"""Which words are at odds in two sentences that the judge finds to disagree."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from spacy_sts.compare.conflict import MEANING, TokenConflict
from spacy_sts.compare.excerpts import Excerpts
from spacy_sts.compare.sentences import Token, spell
from spacy_sts.judge.network import LIKELY, Judge
from spacy_sts.text.annotation import Range

# Each change costs the judge one more reading.
_MOST_TRIED = 3
_IDLE = frozenset({"a", "an", "the", ".", ",", "!", "-", '"'})
# Words that begin with so many of the same letters are taken for forms of one word.
_STEM = 4

_Change = tuple[slice, slice]


def _lowers(tokens: Sequence[Token]) -> list[str]:
    return [token.text.lower() for token in tokens]


def _changes(a: list[str], b: list[str]) -> list[_Change]:
    steps = SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
    changes = [(slice(i, j), slice(k, m)) for tag, i, j, k, m in steps if tag != "equal"]
    return [(x, y) for x, y in changes if not _IDLE.issuperset(a[x] + b[y])] or changes


def _decisive(judge: Judge, excerpts: Excerpts, changes: list[_Change]) -> list[_Change]:
    """Those that break the agreement when they alone are made to the first text."""
    a, b = excerpts
    copies = [
        " ".join(map(spell, (a[: ours.start], b[theirs], a[ours.stop :])))
        for ours, theirs in changes
    ]
    readings = judge.read([(spell(a), copy) for copy in copies])
    return [each for each, read in zip(changes, readings, strict=True) if read.agreement < LIKELY]


def _own_stretch(ours: list[str], theirs: list[str], changed: slice) -> slice:
    """The longest run of words that the other side lacks or, if it has them all, all that moved."""
    known, runs = {word[:_STEM] for word in theirs} | _IDLE, list[slice]()
    for i in range(changed.start, changed.stop):
        if ours[i][:_STEM] not in known:
            start = runs.pop().start if runs and runs[-1].stop == i else i
            runs.append(slice(start, i + 1))
    return max(runs, key=lambda run: run.stop - run.start, default=changed)


def _places(excerpts: Excerpts, change: _Change) -> tuple[Range, Range]:
    """A word that one side lacks is shown with its neighbour."""
    (a, b), (ours, theirs) = excerpts, change
    if not (a[ours] and b[theirs]):
        follows = any(token.text.isalnum() for token in a[ours.stop : ours.stop + 1])
        before, after = (0, 1) if follows or not (ours.start and theirs.start) else (1, 0)
        ours, theirs = (slice(run.start - before, run.stop + after) for run in change)
    first, second = a[ours] or a, b[theirs] or b
    return (first[0].place[0], first[-1].place[1]), (second[0].place[0], second[-1].place[1])


def meaning_conflicts(judge: Judge | None, excerpts: Excerpts) -> list[TokenConflict]:
    """At least one. Without a judge, no change is tried on its own."""
    a, b = map(_lowers, excerpts)
    changes = _changes(a, b) or [(slice(0, len(a)), slice(0, len(b)))]
    if len(changes) > 1:
        tried = judge and len(changes) <= _MOST_TRIED and _decisive(judge, excerpts, changes)
        in_a, in_b = (slice(x.start, y.stop) for x, y in zip(changes[0], changes[-1], strict=True))
        changes = tried or [(_own_stretch(a, b, in_a), _own_stretch(b, a, in_b))]
    return [TokenConflict(MEANING, *_places(excerpts, change), 1.0) for change in changes]
