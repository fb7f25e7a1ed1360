"""Users' pairs, checked and cut into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from more_itertools import constrained_batches
from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError
from spacy_sts.support.arrays import Floats
from spacy_sts.tables import PairRow
from spacy_sts.tables.columns import usual_matches
from spacy_sts.tables.names import GOLD_NAMES, ID_NAMES, PAIR_NAMES, name_key
from spacy_sts.tables.pairs import to_five_point
from spacy_sts.tables.rows import Row
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.checks import Text, characters, check_text
from spacy_sts.text.processing import TextAnalyser

Pairs = Iterable[Any]
"""Each item is ``(a, b)`` or ``(a, b, gold)``; or else a data frame has those columns."""

_MOST_PAIRS = 1000
_MOST_CHARACTERS = 150_000

_Checked = TypeVar("_Checked")
_Names = Sequence[tuple[str, str]]


class CheckedPair(NamedTuple):
    a: Text
    b: Text
    label: object = None


_Pair = TypeVar("_Pair", CheckedPair, PairRow)


def _frame_rows(frame: Any, usual: _Names) -> Iterable[Sequence[Any]]:
    """Of a pandas or Polars frame, with ``None`` for a missing value."""

    def refusal(found: str) -> InputError:
        return InputError(
            f"A frame of pairs has the columns a, b and perhaps gold, not {found}. "
            'Choose them, as in frame[["question", "answer"]].'
        )

    keys = [name_key(str(name)) for name in frame.columns]
    chosen = [i for i, key in enumerate(keys) if key not in ID_NAMES]
    named = usual_matches(Row(1, keys), usual)
    if len(named) == 1 and (len(keys) > 2 or usual is not PAIR_NAMES):
        gold = [i for i, key in enumerate(keys) if key in GOLD_NAMES]
        third = chosen[2:] if len(chosen) == 3 and chosen[2] not in named[0] else []
        chosen = [*named[0], *(gold if len(gold) == 1 else third)]
    elif len(chosen) not in (2, 3):
        raise refusal(f"{len(keys)} columns ({list(frame.columns)!r:.80})")
    if hasattr(frame, "iter_rows"):
        rows = frame[:, chosen].fill_nan(None).iter_rows()
    else:
        frame = frame.iloc[:, chosen]
        rows = frame.astype(object).where(frame.notna(), None).itertuples(False, None)
    for row in rows:
        # With the columns key, question and answer, the key would be compared with the question.
        third_text = row[2] if len(named) != 1 and row[2:] and isinstance(row[2], str) else ""
        if sum(map(str.isalpha, third_text)) > len("false"):
            raise refusal(f"a third column of texts ({third_text!r:.40})")
        yield row


def checked(pairs: Pairs) -> Iterator[CheckedPair]:
    return checked_with(lambda a, b, *gold: CheckedPair(check_text(a), check_text(b), *gold), pairs)


def checked_with(
    check: Callable[..., _Checked], pairs: Pairs, usual: _Names = PAIR_NAMES
) -> Iterator[_Checked]:
    if hasattr(pairs, "itertuples") or hasattr(pairs, "iter_rows"):
        pairs = _frame_rows(pairs, usual)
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


def gold_scores(pairs: Sequence[CheckedPair], scale: Sequence[float]) -> tuple[list[int], Floats]:
    """The positions of the pairs that have a gold score, and those scores."""
    gold = [to_five_point(pair.label, scale, where=f"Pair {n}") for n, pair in enumerate(pairs, 1)]
    kept = [position for position, score in enumerate(gold) if score is not None]
    return kept, np.array(gold, dtype=float)[kept]


def batches(pairs: Iterable[_Pair], most: int | None = None) -> Iterator[Sequence[_Pair]]:
    def size(pair: _Pair) -> int:
        return characters(pair.a) + characters(pair.b)

    return constrained_batches(pairs, _MOST_CHARACTERS, most or _MOST_PAIRS, size, strict=False)


def analyse_pairs(analyse: TextAnalyser, batch: Sequence[CheckedPair]) -> list[AnalysisPair]:
    analyses = analyse([text for pair in batch for text in pair[:2]])
    return list(zip(analyses[::2], analyses[1::2], strict=True))
