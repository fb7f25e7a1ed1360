"""A diff as plain text and as HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from more_itertools import partition

from spacy_sts.compare.decision import SAME
from spacy_sts.compare.pairing import in_order
from spacy_sts.explain.diff.edits import CHANGED, KINDS
from spacy_sts.explain.diff.numbering import RENUMBERED
from spacy_sts.explain.rendering.page import render, runs
from spacy_sts.explain.rendering.terminal import shown

if TYPE_CHECKING:
    from spacy_sts.explain.diff.results import Change, Diff

_BRIEF = 60
_WRAP = re.compile(r"(?<=\S)[ \r]*\n *(?=[A-Za-z]+\b(?![.)]))")
_VERDICTS = {"a_says_more": "says less", "b_says_more": "says more", "contradicts": "contradicts"}


def _counts(diff: "Diff") -> list[tuple[str, int]]:
    counts = Counter(change.kind for change in diff.changes)
    return [(kind, counts[kind]) for kind in KINDS if counts[kind]]


def _remarks(change: "Change") -> str:
    verdict = _VERDICTS.get(change.verdict) if change.kind == CHANGED else None
    return ", ".join(filter(None, [verdict, change.note]))


def _title(change: "Change") -> str:
    lines = ("old", change.line_a), ("new", change.line_b)
    where = ", ".join(f"{name} line {line}" for name, line in lines if line)
    return f"{change.kind} ({_remarks(change)}): {where}".replace(" ()", "")


def change_text(change: "Change") -> str:
    sides = [f"{sign} {shown(span)}" for sign, span in (("-", change.a), ("+", change.b)) if span]
    conflicts = [f"{each.kind}: {shown(each.a)} vs {shown(each.b)}" for each in change.conflicts]
    return "\n  ".join([_title(change), *sides, *conflicts])


def _brief(change: "Change") -> str:
    """Both versions, from the word before the first that differs."""
    if not (change.a and change.b) or change.note.startswith(RENUMBERED):
        return _title(change)
    a, b = shown(change.a).split(), shown(change.b).split()
    start = next((max(i - 1, 0) for i, (x, y) in enumerate(zip_longest(a, b)) if x != y), 0)
    texts = dict.fromkeys(" ".join(words[start:]) for words in (a, b))
    brief = (text[:_BRIEF] + "..." * (len(text) > _BRIEF) for text in texts)
    return f"{_title(change)}: {' -> '.join(brief)}"


def diff_text(diff: "Diff") -> str:
    meant, rest = partition(lambda change: change.verdict == SAME, diff.changes)
    tally = ", ".join(f"{count} {kind}" for kind, count in _counts(diff)) or "No changes"
    parts = [tally, diff.notice, *map(change_text, meant), "\n".join(map(_brief, rest))]
    return "\n\n".join(filter(None, parts))


def _pieces(change: "Change", side: str) -> list[tuple[str | None, str, str]]:
    """One side's text in runs, each with its tag: in a conflict, only on this side, or neither."""
    own, other = (change.a, change.b)[:: 1 if side == "a" else -1]
    words = [[token for token in span or () if not token.is_space] for span in (own, other or own)]
    kept = {words[0][i].i for i, _ in in_order(*([t.orth for t in each] for each in words))}
    tags = {token.i: {"a": "del", "b": "ins"}[side] for token in words[0] if token.i not in kept}
    tags |= {token.i: "mark" for each in change.conflicts for token in getattr(each, side)}
    found = runs(own, tags) if own else ()
    return [(tag, _WRAP.sub(" ", run.text), space) for tag, run, space in found]


def _rows(diff: "Diff") -> Iterator[tuple[str, "Change | None"]]:
    """Each change, after the new version's text since the last."""
    text, done = diff.b.doc.text, diff.b.start_char if diff.b else 0
    for change in diff.changes:
        yield _WRAP.sub(" ", text[done : change.offset]), change
        is_shown = change.b and not change.note.startswith(RENUMBERED)
        done = max(done, change.b.end_char if change.b and is_shown else change.offset)
    yield _WRAP.sub(" ", text[done : diff.b.end_char if diff.b else 0]), None


def diff_html(template: str, diff: "Diff") -> str:
    values = {"rows": _rows(diff), "counts": _counts(diff), "notice": diff.notice}
    return render(template, **values, pieces=_pieces, remarks=_remarks, renumbered=RENUMBERED)
