"""What the judge makes of pairs of strings. No batch and no thread count can move a result."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from spacy_sts.judge.passes import passes
from spacy_sts.judge.pieces import SCORE_RANGE, WINDOW, Inputs, Pieces, Vocabulary, join
from spacy_sts.support.arrays import LEARNED, Floats, read_arrays
from spacy_sts.support.locks import new_lock
from spacy_sts.support.runtime import OnnxModel

GRAPH_FILE, VOCABULARY_FILE = JUDGE_FILES = "judge.onnx", "judge.npz"

StringPair = tuple[str, str]
LIKELY = 0.5
# One text says more only if entailment is this much likelier one way than the other.
_LEAD = 0.2

_REMEMBERED_CHARACTERS = 2_000_000
_ENTRY_CHARACTERS = 200
"""What a remembered reading weighs beside its texts."""


class Reading(NamedTuple):
    """What the judge makes of two texts. All but the score are chances."""

    score: float
    same: float
    forth: float
    """That the second text follows from the first."""
    back: float
    contradicts: float
    """That the first text rules out the second."""
    contradicted: float

    @property
    def one_way(self) -> float:
        """That one text says all that the other does, and more."""
        return min(max(self.forth, self.back), LIKELY - _LEAD + abs(self.forth - self.back))

    @property
    def agreement(self) -> float:
        return max(self.same, self.one_way)

    @property
    def contradiction(self) -> float:
        return (self.contradicts + self.contradicted) / 2

    def mirrored(self) -> "Reading":
        score, same, forth, back, contradicts, contradicted = self
        return Reading(score, same, back, forth, contradicted, contradicts)

    def doubted(self, left: float) -> "Reading":
        """With that share of each chance that the texts agree."""
        return self._replace(same=self.same * left, forth=self.forth * left, back=self.back * left)


EQUAL = Reading(5, 1, 1, 1, 0, 0)
UNRELATED = Reading(0.1, 0, 0, 0, 0, 0)

Question = StringPair | Reading
"""Two texts to read, or the answer where it is plain without the judge."""


def join_readings(readings: Sequence[Reading]) -> Reading:
    """Of the parts of one pair, which agrees only as far as its worst part does."""
    table = np.array(readings, dtype=float)
    agreeing, contradicting = table[:, 1:4].min(0).tolist(), table[:, 4:].max(0).tolist()
    return Reading(float(table[:, 0].mean()), *agreeing, *contradicting)


def _sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))


def _classes(logits: Floats) -> Floats:
    """The chances of contradiction, entailment and neutral, forth and back."""
    powers = np.exp(logits[2:].reshape(2, 3).astype(float))
    return np.asarray(powers / powers.sum(1, keepdims=True))


def evidence_of_same(logits: Floats) -> Floats:
    """What the calibration weighs: the two heads, the weaker entailment, and a constant."""
    weaker = _classes(logits)[:, 1].min().clip(1e-4, 1 - 1e-4)
    return np.array([logits[1], logits[0], np.log(weaker / (1 - weaker)), 1])


def _windows(a: Pieces, b: Pieces) -> Iterator[Inputs]:
    """A pair that is too long is cut at the same shares of both texts."""
    count = max(-(-(len(a.ids) + len(b.ids)) // WINDOW), 1)
    count += count > 1  # Rounding can add a piece to a part.

    def part(text: Pieces, number: int) -> Pieces:
        own = slice(len(text.ids) * number // count, len(text.ids) * (number + 1) // count)
        return Pieces(text.ids[own], text.forms[own])

    return (join(part(a, number), part(b, number)) for number in range(count))


class Judge:
    """Opens its files on first use, and remembers its latest readings."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._vocabulary_file = files[VOCABULARY_FILE]
        self._model = OnnxModel(files[GRAPH_FILE])
        self._recent = LRUCache[StringPair, tuple[int, Reading]](
            _REMEMBERED_CHARACTERS, lambda entry: entry[0]
        )
        self._lock = new_lock()

    @cached_property
    def _arrays(self) -> Mapping[str, NDArray[Any]]:
        return read_arrays(self._vocabulary_file)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._arrays)

    def pieces(self, text: str) -> int:
        """How much of the ``WINDOW`` the text takes."""
        return len(self._vocabulary.split(text).ids)

    def windows(self, pair: StringPair) -> Iterator[Inputs]:
        return _windows(*map(self._vocabulary.split, pair))

    def logits(self, stack: Inputs) -> Floats:
        """The network's output for each of some windows of one length."""
        vectors = self._vocabulary.vectors(stack.ids)
        return self._model.run({"vectors": vectors, "marks": stack.marks})

    def _reading(self, logits: Floats) -> Reading:
        low, high = SCORE_RANGE
        score = min(max(low + (high - low) * _sigmoid(logits[0]), 0), 5)
        contradicts, entails, _ = _classes(logits).T.tolist()
        same = _sigmoid(float(evidence_of_same(logits) @ self._arrays["calibration"]))
        return Reading(score, same, *entails, *contradicts)

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        with self.reading(questions) as finish:
            return finish()

    @contextmanager
    def reading(self, questions: Iterable[Question]) -> Iterator[Callable[[], list[Reading]]]:
        """Starts on each question as it comes, and yields a function that waits for the answers."""
        asked: list[Question] = []
        found: dict[StringPair, Reading] = {}
        counts: dict[StringPair, int] = {}

        def unread() -> Iterator[tuple[tuple[StringPair, int], Inputs]]:
            for pair in questions:
                asked.append(pair)
                if isinstance(pair, Reading) or pair in counts:
                    continue
                with self._lock:
                    known = self._recent.get(pair)
                if known:
                    found[pair] = known[1]
                    continue
                for number, window in enumerate(self.windows(pair)):
                    counts[pair] = number + 1
                    yield (pair, number), window

        def finish() -> list[Reading]:
            logits = outputs()
            for pair, count in counts.items():
                found[pair] = join_readings([self._reading(logits[pair, n]) for n in range(count)])
                size = min(_ENTRY_CHARACTERS + sum(map(len, pair)), _REMEMBERED_CHARACTERS)
                with self._lock:
                    self._recent[pair] = size, found[pair]
            return [each if isinstance(each, Reading) else found[each] for each in asked]

        with passes(self.logits, unread()) as outputs:
            yield finish


@cache
def shipped_judge() -> Judge:
    return Judge({name: (LEARNED / name).read_bytes() for name in JUDGE_FILES})
