"""Filling in the templates."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from spacy.tokens import Span

from spacy_sts.explain.outline import converse
from spacy_sts.explain.rendering.wording import SIGNS, in_words, meaning

if TYPE_CHECKING:
    from jinja2 import Environment

_Tag = TypeVar("_Tag")


def numbered(spans: Iterable[Span]) -> dict[int, int]:
    """For the position of each token that is in one of the Spans, the number of that, from 1."""
    return {token.i: number for number, span in enumerate(spans, 1) for token in span}


def runs(text: Span, tags: Mapping[int, _Tag]) -> Iterator[tuple[_Tag | None, Span, str]]:
    """Each run of tokens whose positions have one tag, or none, and the space before the next."""
    for tag, group in groupby(range(text.start, text.end), tags.get):
        own = list(group)
        run = text.doc[own[0] : own[-1] + 1]
        yield tag, run, run[-1].whitespace_ * (run.end < text.end)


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
    environment.globals.update(signs=SIGNS, numbered=numbered, runs=runs)
    environment.filters.update(meaning=meaning, in_words=in_words, converse=converse)
    return environment


def render(template: str, **values: object) -> str:
    """A file of ``templates``, filled in. Every value is escaped."""
    return _environment().get_template(template).render(values)
