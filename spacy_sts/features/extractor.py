"""From Docs to rows of features: the one path that scoring and training share."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any

import numpy as np
from more_itertools import flatten

from spacy_sts.compare.assessment import Referee
from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.decision import FAITHFUL, SAME, SUPPORT, Curve, Decision, decision_file
from spacy_sts.compare.grid import Grid, grids
from spacy_sts.compare.passages import match_passages
from spacy_sts.encoders.finding import find_encoder
from spacy_sts.encoders.products import one_blas_thread
from spacy_sts.encoders.sent2vec import Sent2Vec
from spacy_sts.encoders.sources import EncoderSource, shipped_encoder
from spacy_sts.errors import InputError, StsWarning
from spacy_sts.features.conflicts import CONFLICT_NAMES, DIGITS_NAME
from spacy_sts.features.judge import JUDGE_NAMES, with_judge_features
from spacy_sts.features.matcher import MATCHER_NAMES
from spacy_sts.features.sets import (
    ENGLISH,
    JUDGE,
    SENT2VEC,
    Family,
    Judged,
    Network,
    families_of,
    feature_names,
)
from spacy_sts.judge.network import JUDGE_FILES, Judge
from spacy_sts.support.arrays import LEARNED, Floats, read_arrays
from spacy_sts.support.runtime import OnnxModel, is_cpu
from spacy_sts.support.storage import checksum
from spacy_sts.text.analysis import Analyser, AnalysisPair
from spacy_sts.text.passage import ENCODER
from spacy_sts.text.preprocessing import Preprocessing

_SENT2VEC_FILE = "sent2vec.npz"
JUDGES_DECISIONS = tuple(map(decision_file, (SAME, SUPPORT, FAITHFUL)))
"""They hold for one judge, so they are saved with it. A model of release 1.1 has none."""
_AS_THE_JUDGE_SAYS = Decision({"judge_same": Curve((-10, 10), (-10, 10))}, 0)
_LEARNED_FILES = {
    SENT2VEC: (_SENT2VEC_FILE,),
    JUDGE: (*JUDGE_FILES, *JUDGES_DECISIONS),
    **{name: (f"{name}.onnx",) for name in MATCHER_NAMES},
}


def _needs(names: Sequence[str]) -> set[str]:
    return {need for family in families_of(names) for need in family.needs}


def _learned_files(needs: set[str]) -> list[str]:
    return [file for need, files in _LEARNED_FILES.items() if need in needs for file in files]


class FeatureExtractor:
    """A list of features with all that computing them takes. Encoders open on first use."""

    def __init__(
        self, settings: Mapping[str, Any], files: Mapping[str, bytes], *, device: str | None = None
    ) -> None:
        self.names = feature_names(settings["features"])
        self.preprocessing = Preprocessing.of(settings["preprocessing"])
        self.encoder = EncoderSource(**settings["encoder"]) if settings["encoder"] else None
        self.device = device
        needs = _needs(self.names)
        self.english = ENGLISH in needs
        self.judged = JUDGE in needs
        own = [*_learned_files(needs), *(self.encoder.own_files() if self.encoder else [])]
        self.files = {
            name: files[name] for name in own if name in files or name not in JUDGES_DECISIONS
        }
        same = files.get(decision_file(SAME))
        self._same = Decision.from_bytes(same) if same else _AS_THE_JUDGE_SAYS
        families = families_of(self.names)
        self._steps = [self._step(each) for each in families if not isinstance(each, Judged)]
        computed = [name for family in families for name in family.names]
        self._columns = np.array([computed.index(name) for name in self.names])
        of_passages = [name for name in computed if name not in JUDGE_NAMES]
        self._is_conflict = np.isin(of_passages, (*CONFLICT_NAMES, DIGITS_NAME))

    def _step(self, family: Family | Network) -> Callable[[Grid], Floats]:
        if isinstance(family, Family):
            return family.compute
        network = OnnxModel(self.files[f"{family.names[0]}.onnx"])
        return lambda grid: network.run(family.inputs(grid))

    @classmethod
    def create(
        cls,
        features: str | Sequence[str],
        *,
        preprocessing: Preprocessing | Mapping[str, bool] | None = None,
        encoder: str | None = None,
        device: str | None = None,
    ) -> "FeatureExtractor":
        """An extractor on the learned files of this release."""
        names = feature_names(features)
        if encoder is not None:
            # That matcher reads the vectors of base's own encoder, and no other's.
            names = feature_names(["matcher_lite" if n == "matcher_base" else n for n in names])
        needs = _needs(names)
        files = {file: (LEARNED / file).read_bytes() for file in _learned_files(needs)}
        source = None
        if encoder is not None:
            if ENCODER not in needs:
                raise InputError(
                    'These features use no encoder; choose features="base" or "multilingual".'
                )
            source, copies = find_encoder(encoder, device)
            files |= copies
        elif ENCODER in needs:
            source = shipped_encoder("base" if ENGLISH in needs else "multilingual")
        settings = {
            "features": names,
            "preprocessing": preprocessing or {},
            "encoder": source and source.to_dict(),
        }
        return cls(settings, files, device=device)

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "features": list(self.names),
            "preprocessing": asdict(self.preprocessing),
            "encoder": self.encoder and self.encoder.to_dict(),
        }

    @cached_property
    def fingerprint(self) -> str:
        checksums = {name: checksum(content) for name, content in self.files.items()}
        return checksum(json.dumps([self.settings, checksums], sort_keys=True).encode())[:16]

    @cached_property
    def analyser(self) -> Analyser:
        if self.encoder is None and not is_cpu(self.device):
            warnings.warn(
                f"The device {self.device!r} is not used: only an encoder follows it, and this "
                "model has none. It runs on the CPU.",
                StsWarning,
                stacklevel=2,
            )
        weights = self.files.get(_SENT2VEC_FILE)
        return Analyser(
            self.preprocessing,
            english=self.english,
            sent2vec=Sent2Vec(read_arrays(weights)) if weights else None,
            encoder=self.encoder.open(self.files, self.device) if self.encoder else None,
        )

    @cached_property
    def referee(self) -> Referee | None:
        """The judge that its features read, if they read one."""
        return Referee(Judge(self.files), self._same) if self.judged else None

    def compare(self, pairs: Iterable[AnalysisPair]) -> list[Comparison]:
        return [Comparison(self.analyser, pair, self._same.reach) for pair in pairs]

    def compute(
        self, comparisons: Iterable[Comparison], *, with_judge: bool = True, as_given: bool = False
    ) -> Floats:
        """A row each. Without the judge, its features are left at 0.

        Some features are not symmetric, and a score reads the texts in the Comparison's order.
        """
        pooled = partial(self._pooled_rows, as_given=as_given)
        if with_judge and self.referee:
            return with_judge_features(self.referee, comparisons, pooled)[:, self._columns]
        rows = pooled(list(comparisons))
        return np.hstack([rows, np.zeros((len(rows), len(JUDGE_NAMES)))])[:, self._columns]

    def _pooled_rows(self, comparisons: Sequence[Comparison], as_given: bool) -> Floats:
        """A long text's row is pooled over its sentences."""
        if not self._steps:
            return np.zeros((len(comparisons), 0))
        pairs = [each.given if as_given else each.texts for each in comparisons]
        matches = [match_passages(self.analyser, a, b) for a, b in pairs]
        ruled = [each.ruled for each, own in zip(comparisons, matches, strict=True) for _ in own]
        rows = np.empty((len(ruled), len(self._is_conflict)))
        with one_blas_thread():
            for positions, grid in grids([match[:2] for match in flatten(matches)], ruled):
                columns = [step(grid).reshape(len(positions), -1) for step in self._steps]
                rows[positions] = np.concatenate(columns, axis=1)
        rows = rows.round(9)  # Padding changes the order of sums, and with it the last digits.
        if len(rows) == len(pairs):
            return rows
        starts = np.cumsum([0, *map(len, matches[:-1])])
        weights = np.array([match.weight for match in flatten(matches)])
        means = np.add.reduceat(rows * weights[:, None], starts)
        # One contradiction matters however long the texts are, so conflicts are not averaged.
        return np.where(self._is_conflict, np.maximum.reduceat(rows, starts), means)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(FeatureExtractor, device=self.device), (self.settings, self.files)
