"""How common words are, in the Brown corpus and in today's English."""

import math
from functools import cache, cached_property

from spacy_sts.support.arrays import DATA, read_arrays, unpack_strings

# A word with this share of all text has half the importance of an unknown one.
_HALF_IMPORTANCE_SHARE = 3e-4


class Frequencies:
    def __init__(self) -> None:
        arrays = read_arrays((DATA / "lexicon/frequencies.npz").read_bytes())
        self._words = unpack_strings(arrays["words"])
        self._rows = dict(zip(self._words, range(len(self._words)), strict=True))
        self._brown = arrays["brown"]
        self._shares = arrays["shares"]
        self._log_total = math.log(int(self._brown.sum()) + 1)

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def information_content(self, word: str) -> float:
        """1 - log(n + 1) / log(N + 1), with n the word's count among Brown's N words."""
        row = self._rows.get(word)
        return 1.0 if row is None else 1 - math.log(self._brown.item(row) + 1) / self._log_total

    def share(self, word: str) -> float:
        """The word's share of all words in today's English, or 0 for an unknown one."""
        row = self._rows.get(word)
        return 0.0 if row is None else float(self._shares.item(row))

    def importance(self, word: str) -> float:
        """Near 0 for the commonest words of today's English, and near 1 for rare ones."""
        return _HALF_IMPORTANCE_SHARE / (_HALF_IMPORTANCE_SHARE + self.share(word))

    @cached_property
    def by_initial_and_length(self) -> dict[tuple[str, int], list[str]]:
        """The 30,000 commonest words, the commonest first."""
        groups: dict[tuple[str, int], list[str]] = {}
        for word in self._words[:30_000]:
            groups.setdefault((word[0], len(word)), []).append(word)
        return groups


@cache
def frequencies() -> Frequencies:
    return Frequencies()
