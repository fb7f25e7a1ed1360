"""An explanation as HTML."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from spacy.tokens import Span

from spacy_sts.explain.outline import converse
from spacy_sts.explain.rendering.wording import SIGNS, VERDICTS, in_words, meaning

if TYPE_CHECKING:
    from jinja2 import Environment

    from spacy_sts.explain.results import Explanation


class Mark(NamedTuple):
    """How a phrase is shown. An unmatched one has no relation."""

    start: int
    number: int = 0
    relation: str = ""


class Stretch(NamedTuple):
    """A phrase or the text between two, in pieces that are or are not in a conflict."""

    mark: Mark | None
    pieces: list[tuple[bool, str]]


def _stretches(text: Span, marked: dict[Span, Mark], conflicts: Iterable[Span]) -> list[Stretch]:
    marks = {token.i: mark for span, mark in marked.items() for token in span}
    disputed = {token.i for span in conflicts for token in span}
    atoms = []
    for token in text:
        mark, in_conflict = marks.get(token.i), token.i in disputed
        atoms.append((mark, in_conflict, token.text))
        if token.whitespace_ and token.i + 1 < text.end:
            inside = mark == marks.get(token.i + 1)
            both = in_conflict and inside and token.i + 1 in disputed
            atoms.append((mark if inside else None, both, " "))
    stretches = []
    for mark, run in groupby(atoms, key=lambda atom: atom[0]):
        pieces = groupby(run, key=lambda atom: atom[1])
        joined = [(flag, "".join(atom[2] for atom in piece)) for flag, piece in pieces]
        stretches.append(Stretch(mark, joined))
    return stretches


def _marked_text(explanation: "Explanation", side: str) -> list[Stretch]:
    marked = {span: Mark(span.start) for span in getattr(explanation, f"unmatched_{side}")}
    for number, pair in enumerate(explanation.pairs, 1):
        span = getattr(pair, side)
        relation = pair.relation if side == "a" else converse(pair.relation)
        marked[span] = Mark(span.start, number, relation)
    conflicts = [getattr(conflict, side) for conflict in explanation.conflicts]
    return _stretches(getattr(explanation, side), marked, conflicts)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("spacy_sts.explain.rendering"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(signs=SIGNS, verdicts=VERDICTS, marked_text=_marked_text)
    environment.filters.update(meaning=meaning, in_words=in_words)
    return environment


def render(template: str, **values: object) -> str:
    """A file of ``templates``, filled in. Every value is escaped."""
    return _environment().get_template(template).render(values)
