"""Feature rows for the experiments, cached on disk."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from spacy.language import Language

import spacy_sts
from spacy_sts.api.batches import analyse_pairs, batches, checked
from spacy_sts.api.loading import open_pipeline
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.model import regressors
from spacy_sts.support.arrays import Floats
from spacy_sts.support.storage import checksum
from spacy_sts.text.processing import TextAnalyser
from training.data.splits import Row


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    rows: Floats
    gold: Floats

    def columns(self, names: Sequence[str]) -> Floats:
        return self.rows[:, [self.names.index(name) for name in names]]


@cache
def _parts(features: str, remove_stop_words: bool) -> tuple[Language, FeatureExtractor]:
    settings = {"remove_stop_words": remove_stop_words}
    extractor = FeatureExtractor.create(features, preprocessing=settings)
    return open_pipeline(None, english=extractor.english), extractor


class FeatureCache:
    def __init__(self, folder: Path, source: Path = Path(spacy_sts.__file__).parent) -> None:
        # Rows computed by other code would give stale tables.
        code = b"".join(path.read_bytes() for path in sorted(source.rglob("*.py")))
        self._folder = folder / checksum(code)[:20]
        self._folder.mkdir(parents=True, exist_ok=True)

    def table(
        self, rows: list[Row], features: str = "paper", *, remove_stop_words: bool = False
    ) -> Table:
        nlp, extractor = _parts(features, remove_stop_words)
        key = checksum(repr((rows, extractor.fingerprint, nlp.meta.get("performance"))).encode())
        path = self._folder / f"{key[:20]}.npy"
        if not path.exists():
            analyse = TextAnalyser(nlp, extractor.analyser)
            parts = [
                extractor.compute(extractor.compare(analyse_pairs(analyse, b)), as_given=True)
                for b in batches(checked(rows))
            ]
            np.save(path, np.vstack(parts))
        return Table(extractor.names, np.load(path), np.array([row[2] for row in rows]))


def fit_and_predict(regressor: str, rows: Floats, gold: Floats, test: Floats, seed: int) -> Floats:
    estimator = regressors.fit(regressor, rows, gold, seed)
    return np.asarray(estimator.predict(test).clip(0, 5))
