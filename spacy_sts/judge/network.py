"""What the judge makes of pairs of strings. No batch and no thread count can move a result."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import tee
from math import log, tanh
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache
from more_itertools import split_into, unique_everseen
from numpy.typing import NDArray

from spacy_sts.judge import pieces
from spacy_sts.judge.passes import passes
from spacy_sts.judge.pieces import Inputs, Sightings, Splitter, Vocabulary, join, windows
from spacy_sts.support.arrays import LEARNED, Floats, read_arrays
from spacy_sts.support.locks import new_lock
from spacy_sts.support.runtime import OnnxModel

GRAPH_FILE, VOCABULARY_FILE = JUDGE_FILES = "judge.onnx", "judge.npz"

StringPair = tuple[str, str]
LIKELY = 0.5
# One text says more only if entailment is this much likelier one way than the other.
_LEAD = 0.2

_DOUBLED_STOP = re.compile(r"(?<!\.)\.\.(?!\S)")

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

    def denied(self) -> "Reading":
        """With no chance that the texts agree."""
        return self._replace(same=0, forth=0, back=0)


class ClaimReading(NamedTuple):
    """What the judge makes of a claim beside its evidence. All are chances."""

    support: float
    follows: float
    contradicted: float
    idle: float
    """That it claims nothing."""
    doubts: list[float]
    """For each of its words, that the source does not bear it out."""


EQUAL = Reading(5, 1, 1, 1, 0, 0)
UNRELATED = Reading(0.1, 0, 0, 0, 0, 0)

Question = StringPair | Reading
"""Two texts to read, or the answer where it is plain without the judge."""


def join_readings(readings: Sequence[Reading]) -> Reading:
    """Of the parts of one pair, which agrees only as far as its worst part does."""
    scores, *chances = zip(*readings, strict=True)
    worst = *map(min, chances[:3]), *map(max, chances[3:])
    return Reading(fmean(scores), *map(float, worst))


def _sigmoid(logit: float) -> float:
    return (1 + tanh(logit / 2)) / 2


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return log(chance / (1 - chance))


def _classes(logits: Floats) -> Floats:
    """The chances of contradiction, entailment and neutral, forth and back."""
    powers = np.exp([logits[pieces.FORTH], logits[pieces.BACK]], dtype=float)
    return np.asarray(powers / powers.sum(1, keepdims=True))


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

    @property
    def split(self) -> Splitter:
        return self._vocabulary.split

    def _windows(self, pair: StringPair) -> list[Inputs]:
        # A respelt "2 kW." brings its own stop. A judge that was saved by 1.1 keeps its inputs.
        if "calibration" not in self._arrays:
            pair = _DOUBLED_STOP.sub(".", pair[0]), _DOUBLED_STOP.sub(".", pair[1])
        return windows(*map(self.split, pair))

    def logits(self, stack: Inputs) -> Floats:
        """The network's output for each of some windows of one length."""
        vectors = self._vocabulary.vectors(stack.ids)
        return self._model.run({"vectors": vectors, "marks": stack.marks})

    def _reading(self, logits: Floats) -> Reading:
        low, high = pieces.SCORE_RANGE
        score = min(max(low + (high - low) * _sigmoid(logits[pieces.SCORE]), 0), 5)
        contradicts, entails, _ = _classes(logits).T.tolist()
        # A judge that was saved without a decision holds the weights of one of its own.
        signs = [logits[pieces.SAME], logits[pieces.SCORE], log_odds(min(entails)), 1]
        same = _sigmoid(np.dot(signs, self._arrays.get("calibration", (1, 0, 0, 0))))
        return Reading(score, same, *entails, *contradicts)

    def _claim_reading(self, claim: str, logits: Floats) -> ClaimReading:
        contradicted, follows, _ = _classes(logits)[0].tolist()
        words, doubts = self.split.words(claim), np.full(len(claim.split()), -np.inf)
        np.maximum.at(doubts, words, logits[-1 - len(words) : -1])
        support, idle = _sigmoid(logits[pieces.SUPPORT]), _sigmoid(logits[pieces.IDLE])
        return ClaimReading(support, follows, contradicted, idle, list(map(_sigmoid, doubts)))

    def read_claims(self, pairs: Sequence[StringPair], source: Sightings) -> list[ClaimReading]:
        """Each is evidence from the source, and a claim. Together they must fit the window."""
        asked = dict.fromkeys(pairs)
        inputs = (join(self.split(a), self.split(b), source) for a, b in asked)
        logits = dict(zip(asked, passes(self.logits, inputs), strict=True))
        return [self._claim_reading(pair[1], logits[pair]) for pair in pairs]

    def read(self, questions: Iterable[Question]) -> list[Reading]:
        """Starts on each as it comes, so whatever makes them runs beside the network."""
        questions, again = tee(questions)
        found: dict[Question, Reading] = {}
        counts: dict[StringPair, int] = {}

        def unread() -> Iterator[Inputs]:
            for pair in unique_everseen(questions):
                if isinstance(pair, Reading):
                    found[pair] = pair
                    continue
                with self._lock:
                    known = self._recent.get(pair)
                if known:
                    found[pair] = known[1]
                else:
                    counts[pair] = len(inputs := self._windows(pair))
                    yield from inputs

        logits = split_into(passes(self.logits, unread()), counts.values())
        for pair, own in zip(counts, logits, strict=True):
            found[pair] = join_readings(list(map(self._reading, own)))
            size = min(_ENTRY_CHARACTERS + sum(map(len, pair)), _REMEMBERED_CHARACTERS)
            with self._lock:
                self._recent[pair] = size, found[pair]
        return [found[each] for each in again]


@cache
def shipped_judge() -> Judge:
    return Judge({name: (LEARNED / name).read_bytes() for name in JUDGE_FILES})
