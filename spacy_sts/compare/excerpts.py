"""The strings that the judge is given for some sentences."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from spacy_sts.compare.sentences import Sentence, Token, spell
from spacy_sts.judge.network import StringPair
from spacy_sts.values.comparing import equal_values

# Of a longer shared beginning or end, this many tokens are read. More would drown the difference.
_CONTEXT = 24
# A shorter word may be another in capitals, as "WHO" is.
_SHORTEST_RECASED = 4


def _shared_run(a: Sequence[Token], b: Sequence[Token]) -> int:
    unequal = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x.text != y.text)
    return next(unequal, min(len(a), len(b)))


def _respelt(first: Sequence[Sentence], second: Sequence[Sentence]) -> list[Token]:
    """The second's tokens, with each value as the first writes it: no network converts well."""
    in_place = {token.place[0]: [token] for sentence in second for token in sentence.tokens}
    for ours, theirs in product(*([each.passage for each in own] for own in (first, second))):
        texts, spaces = ours.annotation.texts, ours.annotation.spaces
        for (start, end), (i, j) in equal_values(ours.structure, theirs.structure):
            place = theirs.start + i, theirs.start + j
            gaps = [*spaces[start : end - 1], theirs.annotation.spaces[j - 1]]
            in_place.update({position: [] for position in range(*place)})
            in_place[place[0]] = [
                Token(place, *t) for t in zip(texts[start:end], gaps, strict=True)
            ]
    return [token for tokens in in_place.values() for token in tokens]


def _recased(ours: list[Token], theirs: list[Token]) -> list[Token]:
    """A word in capitals falls into other pieces, so it is written as the other text has it."""
    capitals = {t.text for t in ours if t.text.isupper() and len(t.text) >= _SHORTEST_RECASED}
    if not capitals or spell(ours).isupper():  # The judge reads such a text in lower case.
        return ours
    words = (t.text for t in theirs if t.text.isalpha() and not t.text.isupper())
    known = {word.upper(): word for word in words if word.upper() in capitals}
    return [t._replace(text=known.get(t.text, t.text)) for t in ours]


class Excerpts(NamedTuple):
    """Tokens of each text, as the judge reads them."""

    a: list[Token]
    b: list[Token]

    @classmethod
    def of(cls, first: Sequence[Sentence], second: Sequence[Sentence]) -> "Excerpts":
        a, b = [token for each in first for token in each.tokens], _respelt(first, second)
        return cls(_recased(a, b), _recased(b, a))

    def trimmed(self) -> "Excerpts":
        start = max(_shared_run(*self) - _CONTEXT, 0)
        a, b = self.a[start:], self.b[start:]
        end = max(_shared_run(a[_CONTEXT:][::-1], b[_CONTEXT:][::-1]) - _CONTEXT, 0)
        return Excerpts(a[: len(a) - end], b[: len(b) - end])

    @property
    def strings(self) -> StringPair:
        return spell(self.a), spell(self.b)

    @property
    def in_common(self) -> float:
        """The share of both sides' words that the other side has too, in any order."""
        a, b = (Counter(t.text.lower() for t in side if t.text not in ".,?!") for side in self)
        return 2 * (a & b).total() / max(a.total() + b.total(), 1)
