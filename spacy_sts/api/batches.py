"""Users' pairs, checked and cut into batches of bounded size."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from more_itertools import constrained_batches
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.tables.pairs import FIVE_POINT, to_five_point
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.checks import Text, characters, check_text
from spacy_sts.text.processing import TextAnalyser

Pairs = Iterable[Sequence[Any]]
"""Each item is ``(a, b)`` or ``(a, b, gold)``."""

_MOST_PAIRS = 1000
_MOST_CHARACTERS = 150_000


class CheckedPair(NamedTuple):
    a: Text
    b: Text
    label: object = None


def checked(pairs: Pairs) -> Iterator[CheckedPair]:
    if isinstance(pairs, str | bytes | Doc | Span) or not isinstance(pairs, Iterable):
        raise InputTypeError(
            f"Expected pairs such as [(a, b), ...], not a {type(pairs).__name__}. "
            "For a file, use read_pairs(path)."
        )
    for number, pair in enumerate(pairs, 1):
        is_row = isinstance(pair, Iterable) and not isinstance(pair, str | Doc | Span | Mapping)
        items = tuple(pair) if is_row else ()
        if len(items) not in (2, 3):
            raise InputTypeError(f"Pair {number} must be (a, b) or (a, b, gold), not {pair!r:.60}.")
        try:
            yield CheckedPair(check_text(items[0]), check_text(items[1]), *items[2:])
        except InputError as error:
            raise type(error)(f"Pair {number}: {error}") from None


def gold_scores(
    pairs: Sequence[CheckedPair], scale: Sequence[float] = FIVE_POINT
) -> list[float | None]:
    numbered = enumerate(pairs, 1)
    return [to_five_point(pair.label, scale, where=f"Pair {number}") for number, pair in numbered]


def batches(pairs: Iterable[CheckedPair]) -> Iterator[Sequence[CheckedPair]]:
    def size(pair: CheckedPair) -> int:
        return characters(pair.a) + characters(pair.b)

    return constrained_batches(pairs, _MOST_CHARACTERS, _MOST_PAIRS, size, strict=False)


def analyse_pairs(analyse: TextAnalyser, batch: Sequence[CheckedPair]) -> list[AnalysisPair]:
    analyses = analyse([text for pair in batch for text in pair[:2]])
    return list(zip(analyses[::2], analyses[1::2], strict=True))
