"""A model: features, a regressor, and the folder that holds them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import Any

import numpy as np

from spacy_sts.compare.assessment import Referee
from spacy_sts.compare.comparison import Comparison, once
from spacy_sts.compare.decision import SAME, Decision, decision_file, shipped_decision
from spacy_sts.errors import InputError, InputTypeError, ModelError, StorageError
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.judge.network import JUDGE_FILES, Judge, shipped_judge
from spacy_sts.model.ensemble import Ensemble
from spacy_sts.model.metrics import Validation, read_validation
from spacy_sts.support.arrays import DATA, LEARNED, Floats
from spacy_sts.support.results import without_nan
from spacy_sts.support.storage import FolderFormat, PathLike, checksum, has_folder
from spacy_sts.text.analysis import AnalysisPair, are_equal

MODEL_FORMAT = FolderFormat("model", version=1)
SHIPPED_MODELS = ("core", "lite", "base", "multilingual")
DEFAULT_MODEL = "core"
SHARED_FOLDERS = LEARNED, DATA / "models" / "lite"
"""The wheel holds once what shipped models share: the learned files, and lite's regressor."""


def fixed_score(pair: AnalysisPair) -> float:
    """The score of a pair that needs no regressor, or else NaN."""
    a, b = pair
    if are_equal(pair):
        return 5.0
    return np.nan if a.has_content and b.has_content else 0.0


def final_scores(predicted: Floats, fixed: Floats) -> Floats:
    return np.where(np.isnan(fixed), predicted.clip(0, 5), fixed)


class Model:
    """Get one from ``spacy_sts.train`` or ``Model.from_disk``.

    Attributes:
        features: The feature names, in the regressor's order.
        fingerprint: A hash of all that decides the scores.
        validation: The figures measured in training.
    """

    def __init__(self, content: Mapping[str, bytes], source: str, device: str | None) -> None:
        meta = MODEL_FORMAT.verify(content, source)
        try:
            self._extractor = FeatureExtractor(meta, content, device=device)
        except InputError as error:
            raise StorageError(f"The model {source} cannot be used. {error}") from None
        self._ensemble = Ensemble.restore(meta["regressor"], content)
        self._content = content
        deciding = {key: meta[key] for key in (*self._extractor.settings, "regressor", "files")}
        self.fingerprint = checksum(json.dumps(deciding, sort_keys=True).encode())[:16]
        self.features = self._extractor.names
        self.validation = read_validation(meta["validation"])

    @cached_property
    def _own_judge(self) -> Judge:
        referee = self._extractor.referee
        return referee.judge if referee else Judge(self._content)

    @cached_property
    def _referee(self) -> Referee | None:
        if self._extractor.referee and decision_file(SAME) in self._content:
            return self._extractor.referee
        english = self._extractor.english
        return Referee(judge_of(self, SAME), decision_of(self, SAME)) if english else None

    @classmethod
    def from_disk(cls, folder: PathLike, *, device: str | None = None) -> "Model":
        return cls(MODEL_FORMAT.read(folder), str(folder), device)

    def to_disk(self, folder: PathLike) -> None:
        """Write a folder that is new or empty, or replace an earlier model."""
        MODEL_FORMAT.write(folder, self._content)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._content, "in a pickle", self._extractor.device)

    def __repr__(self) -> str:
        return f"<Model {self.fingerprint}, {len(self.features)} features>"


def extractor_of(model: Model) -> FeatureExtractor:
    return model._extractor


def ensemble_of(model: Model) -> Ensemble:
    return model._ensemble


def content_of(model: Model) -> Mapping[str, bytes]:
    return model._content


def decision_of(model: Model, name: str) -> Decision:
    """The model's own, or else this release's."""
    own = model._content.get(decision_file(name))
    return Decision.from_bytes(own) if own else shipped_decision(name)


def judge_of(model: Model, decision: str) -> Judge:
    """The one that the decision was fitted with: never the model's with this release's decision."""
    return model._own_judge if decision_file(decision) in model._content else shipped_judge()


def referee_of(model: Model) -> Referee | None:
    """Who gives the model's verdicts. A model that is not English has none."""
    return model._referee


def compare(model: Model, pairs: Iterable[AnalysisPair]) -> list[Comparison]:
    return model._extractor.compare(pairs)


def _predict(model: Model, comparisons: Iterable[Comparison], quick: Ensemble | None) -> Floats:
    first, comparisons, again = tee(comparisons, 3)
    if next(first, None) is None:
        return np.zeros(0)
    rows = model._extractor.compute(comparisons, with_judge=quick is None)
    fixed = np.array([fixed_score(each.texts) for each in again])
    return final_scores((quick or model._ensemble).predict(rows), fixed)


def score_analyses(model: Model, pairs: Iterable[AnalysisPair]) -> Floats:
    """For scores alone. The judge starts on the first pairs while the later ones are still made."""
    return _predict(model, (compare(model, [pair])[0] for pair in pairs), None)


def scores_of(model: Model, comparisons: Sequence[Comparison]) -> Floats:
    return np.array(once(comparisons, model, lambda new: _predict(model, new, None)))


def estimates_of(model: Model, comparisons: Sequence[Comparison]) -> Floats:
    """Scores without the judge's cost, where the model has a regressor that does without it."""
    if (quick := model._ensemble.inner) is None:
        return scores_of(model, comparisons)
    return np.array(once(comparisons, quick, lambda new: _predict(model, new, quick)))


def assemble(
    extractor: FeatureExtractor,
    ensemble: Ensemble,
    validation: Validation,
    training: Mapping[str, Any],
    taught: Mapping[str, bytes] = {},
) -> Model:
    files: dict[str, bytes] = {}
    regressor = ensemble.export(files)
    fields = {"regressor": regressor, "training": training, "validation": without_nan(validation)}
    content = MODEL_FORMAT.seal(extractor.settings | fields, extractor.files | files | {**taught})
    return Model(content, "just trained", extractor.device)


def taught_files(model: Model) -> dict[str, bytes]:
    """Its decisions, and their judge."""
    names = (name for name in model._content if name in JUDGE_FILES or name.startswith("decision-"))
    return {name: model._content[name] for name in names}


def revised(
    model: Model,
    files: Mapping[str, bytes],
    validation: Validation | None = None,
    training: Mapping[str, Any] = {},
) -> Model:
    """With these decisions, or this judge, in place of its own."""
    taught = {**taught_files(model), **files}
    return assemble(
        model._extractor, model._ensemble, validation or model.validation, training, taught
    )


def open_model(model: str | PathLike | Model, device: str | None = None) -> Model:
    """A model from a shipped one's name or a folder, or the given one on the given device."""
    if isinstance(model, Model):
        moved = device not in (None, model._extractor.device)
        return Model(model._content, repr(model), device) if moved else model
    if model in SHIPPED_MODELS:
        content = MODEL_FORMAT.read(DATA / "models" / str(model), shared=SHARED_FOLDERS)
        return Model(content, str(model), device)
    if not isinstance(model, str | Path):
        raise InputTypeError(f"A model is a name, a folder or a Model, not {type(model).__name__}.")
    if not has_folder(model):
        raise ModelError(
            f"There is no model {str(model)!r}: give {', '.join(SHIPPED_MODELS)} or a folder."
        )
    if (Path(model) / "config.cfg").is_file():
        raise StorageError(
            f"{model} is a spaCy pipeline, not a spacy_sts model. Open it with spacy.load, or "
            f"give its model's folder, such as {Path(model) / 'sts'}."
        )
    return Model.from_disk(model, device=device)
