"""A model's features in scikit-learn, which is too slow for ``import spacy_sts`` to import."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from spacy_sts.api.batches import Pairs, analyse_pairs, batches, checked
from spacy_sts.api.loading import load
from spacy_sts.model.model import DEFAULT_MODEL, Model
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.storage import PathLike
from spacy_sts.text.processing import TextAnalyser

__all__ = ["PairFeatures"]


class PairFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From pairs of texts to the features that a model scores them by, the same either way round.

    The arguments are those of ``spacy_sts.load``. ``fit`` learns nothing: it loads the pipeline
    as ``nlp_``, so that a pickled transformer keeps its features in later releases.
    """

    def __init__(
        self,
        model: str | PathLike | Model = DEFAULT_MODEL,
        *,
        pipeline: str | PathLike | None = None,
        device: str | None = None,
    ) -> None:
        self.model = model
        self.pipeline = pipeline
        self.device = device

    def fit(self, X: Pairs, y: object = None) -> "PairFeatures":
        self.nlp_ = load(self.model, pipeline=self.pipeline, device=self.device)
        return self

    def transform(self, X: Pairs) -> NDArray[np.float64]:
        """A row for each pair of a list, an array or a data frame."""
        check_is_fitted(self)
        extractor = sts_of(self.nlp_).extractor
        analyse = TextAnalyser(self.nlp_, extractor.analyser)
        rows = [
            extractor.compute(extractor.compare(analyse_pairs(analyse, batch)))
            for batch in batches(checked(X))
        ]
        return np.vstack([np.zeros((0, len(extractor.names))), *rows])

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(sts_of(self.nlp_).extractor.names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags
