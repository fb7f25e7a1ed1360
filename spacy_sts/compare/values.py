"""Which values of two texts agree."""

from spacy_sts.compare.numbers import agree
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage


def equal_values(a: Passage, b: Passage) -> list[tuple[Range, Range]]:
    """The tokens of each passage that surely write one value."""
    first, second = a.structure, b.structure
    if len(first.numbers) != 1 or len(second.numbers) != 1:
        return []
    [x], [y] = first.numbers, second.numbers
    if (
        x.loose
        or y.loose
        or x.rounded
        or y.rounded
        or x.dimension != y.dimension
        or not agree(x, y)
    ):
        return []
    return [(first.terms.token_range(x.start, x.end), second.terms.token_range(y.start, y.end))]
