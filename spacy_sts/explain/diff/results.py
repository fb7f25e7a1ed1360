"""A diff as Spans of the user's Docs."""

from dataclasses import dataclass

from spacy.tokens import Doc, Span

from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import MEANING
from spacy_sts.compare.decision import SAME
from spacy_sts.explain.diff.edits import ADDED, REMOVED, Edit, find_edits
from spacy_sts.explain.diff.rendering import change_text, diff_html, diff_text
from spacy_sts.explain.diff.version import Version, marks
from spacy_sts.explain.results import Conflict
from spacy_sts.model.model import Model, extractor_of, referee_of
from spacy_sts.model.verdicts import A_SAYS_MORE, B_SAYS_MORE
from spacy_sts.support.results import Result
from spacy_sts.text.analysis import AnalysisPair

_NO_JUDGE = "This model has no judge to tell a rewording from a change, so every edit is changed."
_FOREIGN = "The judge reads only English, and a text is in another language, so edits are changed."


@dataclass(frozen=True)
class Change(Result):
    """One edit.

    Its ``kind`` is ``added``, ``removed``, ``changed``, ``reworded`` or ``moved``, and its
    ``verdict`` is ``same`` for the last two alone. ``a`` is in the old version and ``b`` in the new
    one, and lines count from 1. ``offset`` is the character of the new Doc at which ``b`` starts,
    or where ``a`` was.
    """

    kind: str
    a: Span | None
    b: Span | None
    verdict: str
    conflicts: list[Conflict]
    note: str
    line_a: int | None
    line_b: int | None
    offset: int

    def __str__(self) -> str:
        return change_text(self)


@dataclass(frozen=True)
class Diff(Result):
    """What changed between two versions. ``print`` lays it out, and Jupyter shows it as a page.

    The ``changes`` are in the new version's order, with what was removed in its place. ``notice``
    says why rewordings could not be told from changes, if so.
    """

    a: Span
    b: Span
    changes: list[Change]
    meaning_changed: bool
    notice: str

    def to_html(self) -> str:
        """One page that has no script and loads nothing."""
        return diff_html("diff_page.html", self)

    def _repr_html_(self) -> str:
        return diff_html("diff.html", self)

    def __str__(self) -> str:
        return diff_text(self)


def _change(old: Version, new: Version, edit: Edit) -> Change:
    a, b = old.span(edit.a) if edit.a else None, new.span(edit.b) if edit.b else None
    conflicts = [
        Conflict(each.kind, old.tokens.span(each.a), new.tokens.span(each.b))
        for each in sorted(edit.conflicts, key=lambda each: each.a)
    ]
    # Where a context was lost or gained, no word of the sentence is at fault.
    conflicts = [each for each in conflicts if each.kind != MEANING or each.a.text != each.b.text]
    lines = old.line(a) if a else None, new.line(b) if b else None
    offset = b.start_char if b else new.offsets[edit.b.start]
    return Change(edit.kind, a, b, edit.verdict, conflicts, edit.note, *lines, offset)


def diff_texts(model: Model, a: Doc | Span, b: Doc | Span, analyses: AnalysisPair) -> Diff:
    written, referee = [marks(text.text) for text in (a, b)], referee_of(model)
    if written[0] == written[1]:
        return Diff(a[:], b[:], [], False, "")
    comparison = Comparison(extractor_of(model).analyser, analyses, by_edit=True)
    old, new = map(Version, (a, b), comparison.sentences[:: -1 if comparison.turned else 1])
    if all(written):
        edits = find_edits(comparison, referee, old, new)
    elif written[0]:
        edits = [Edit(range(len(old.sentences)), range(0), REMOVED, A_SAYS_MORE)]
    else:
        edits = [Edit(range(0), range(len(new.sentences)), ADDED, B_SAYS_MORE)]
    notice = _FOREIGN * any(text.foreign for text in analyses) if referee else _NO_JUDGE
    changes = [_change(old, new, edit) for edit in edits]
    return Diff(a[:], b[:], changes, any(each.verdict != SAME for each in changes), notice)
