"""Users' pairs, checked and cut into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from more_itertools import constrained_batches
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.tables.pairs import FIVE_POINT, to_five_point
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.checks import Text, characters, check_text
from spacy_sts.text.processing import TextAnalyser

Pairs = Iterable[Any]
"""Each item is ``(a, b)`` or ``(a, b, gold)``; or else a data frame has those columns."""

_MOST_PAIRS = 1000
_MOST_CHARACTERS = 150_000

_Checked = TypeVar("_Checked")


class CheckedPair(NamedTuple):
    a: Text
    b: Text
    label: object = None


def _frame_rows(frame: Any) -> Iterable[Sequence[Any]]:
    """Of a pandas or Polars frame, with ``None`` for a missing value."""

    def refusal(found: str) -> InputError:
        return InputError(
            f"A frame of pairs has the columns a, b and perhaps gold, not {found}. "
            'Choose them, as in frame[["question", "answer"]].'
        )

    if (width := len(frame.columns)) not in (2, 3):
        raise refusal(f"{width} columns")
    if hasattr(frame, "iter_rows"):
        rows = frame.fill_nan(None).iter_rows()
    else:
        rows = frame.astype(object).where(frame.notna(), None).itertuples(False, None)
    for row in rows:
        # With the columns id, a and b, the id would be compared with a.
        if width == 3 and isinstance(row[2], str) and sum(map(str.isalpha, row[2])) > len("false"):
            raise refusal(f"a third column of texts ({row[2]!r:.40})")
        yield row


def checked(pairs: Pairs) -> Iterator[CheckedPair]:
    return checked_with(lambda a, b, *gold: CheckedPair(check_text(a), check_text(b), *gold), pairs)


def checked_with(check: Callable[..., _Checked], pairs: Pairs) -> Iterator[_Checked]:
    if hasattr(pairs, "itertuples") or hasattr(pairs, "iter_rows"):
        pairs = _frame_rows(pairs)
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
            yield check(*items)
        except InputError as error:
            raise type(error)(f"Pair {number}: {error}") from None


def gold_scores(
    pairs: Sequence[CheckedPair], scale: Sequence[float] = FIVE_POINT
) -> list[float | None]:
    numbered = enumerate(pairs, 1)
    return [to_five_point(pair.label, scale, where=f"Pair {number}") for number, pair in numbered]


def batches(
    pairs: Iterable[CheckedPair], most: int | None = None
) -> Iterator[Sequence[CheckedPair]]:
    def size(pair: CheckedPair) -> int:
        return characters(pair.a) + characters(pair.b)

    return constrained_batches(pairs, _MOST_CHARACTERS, most or _MOST_PAIRS, size, strict=False)


def analyse_pairs(analyse: TextAnalyser, batch: Sequence[CheckedPair]) -> list[AnalysisPair]:
    analyses = analyse([text for pair in batch for text in pair[:2]])
    return list(zip(analyses[::2], analyses[1::2], strict=True))
