"""Training a model on users' own pairs, or adapting one to them."""

import json
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from spacy_sts.api.anchors import HIGHEST_SCORE, anchor_pairs
from spacy_sts.api.batches import CheckedPair, Pairs, analyse_pairs, batches, checked, gold_scores
from spacy_sts.errors import InputError, StsWarning
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.features.sets import FEATURE_SETS, feature_names
from spacy_sts.model.fitting import Examples, Learner
from spacy_sts.model.model import (
    DEFAULT_MODEL,
    Model,
    assemble,
    ensemble_of,
    extractor_of,
    fixed_score,
    open_model,
)
from spacy_sts.model.regressors import check_regressor
from spacy_sts.pipeline.components import AnalysingComponent, last_component
from spacy_sts.support.progress import progress_bar
from spacy_sts.support.storage import PathLike, checksum
from spacy_sts.tables.pairs import FIVE_POINT
from spacy_sts.text.analysis import canonical
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.processing import TextAnalyser

FEWEST_PAIRS = 10


def train(
    nlp: Language,
    pairs: Pairs,
    *,
    features: str | Sequence[str] | None = None,
    regressor: str = "blend",
    seed: int = 0,
    base: str | PathLike | Model | None = None,
    groups: Iterable[Hashable] | None = None,
    scale: Sequence[float] = FIVE_POINT,
    encoder: str | PathLike | None = None,
    preprocessing: Preprocessing | Mapping[str, bool] | None = None,
    progress: bool = False,
) -> Model:
    """Validate a regressor on held-out pairs, then fit it to them all.

    Args:
        nlp: The pipeline that parses the texts. It is not changed.
        pairs: ``(a, b, gold)``. Those without a gold score are skipped, and counted.
        features: A feature set's name, or feature names. By default those of the pipeline's
            model, or ``core``; with an ``encoder``, ``base`` in English and else ``multilingual``.
        regressor: ``blend`` (the mean of ``boosting``, ``svr`` and any matcher's score),
            ``boosting``, ``random_forest``, ``bagging``, ``svr``, ``linear`` or ``tree``.
        seed: For the validation split and the regressor.
        base: A model to adapt. It settles ``features``, ``encoder`` and ``preprocessing``.
        groups: A key for each pair; pairs with one key stay on one side of the split.
        scale: The lowest and the highest label, such as ``(0, 1)``.
        encoder: A registered name, a folder or a hub repository.
        preprocessing: Settings that differ from the defaults.
        progress: Whether to show a progress bar on standard error.
    """
    check_regressor(regressor)
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**31:
        raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
    listed = list(checked(pairs))
    labels = gold_scores(listed, scale)
    kept = [position for position, label in enumerate(labels) if label is not None]
    gold = np.array([labels[position] for position in kept], dtype=float)
    _check_labels(gold)
    keys = None if groups is None else list(groups)
    if keys is not None and len(keys) != len(listed):
        raise InputError(f"There are {len(listed)} pairs but {len(keys)} groups; give one a pair.")

    component = last_component(nlp, AnalysingComponent)
    start = None if base is None else open_model(base, component.device if component else None)
    extractor = _extractor(nlp, start, features, str(encoder) if encoder else None, preprocessing)
    chosen = [listed[position] for position in kept]
    examples, texts = _examples(
        nlp, extractor, chosen, gold, keys and [keys[i] for i in kept], progress
    )
    _check_texts(examples)
    learner = Learner(regressor, extractor.names, int(seed), None)
    if start:
        ensemble, made = ensemble_of(start), anchor_pairs(chosen, int(seed))
        rows = _examples(nlp, extractor, made, np.zeros(len(made)), None, False)[0].rows
        anchors = rows[ensemble.predict(rows) < HIGHEST_SCORE]
        learner = replace(learner, base=ensemble, anchors=anchors)
    validation = learner.validate(examples, skipped=len(listed) - len(kept))
    record = {
        "pairs": len(gold),
        "checksum": checksum(json.dumps([texts, gold.tolist()]).encode()),
        "regressor": regressor,
        "seed": int(seed),
        "base": start and start.fingerprint,
        "pipeline": f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}",
    }
    return assemble(extractor, learner.fit(examples.rows, gold), validation, record)


def _check_labels(gold: np.ndarray) -> None:
    if len(gold) < FEWEST_PAIRS:
        raise InputError(
            f"Too few pairs to train on: {len(gold)} have a gold score, and at least "
            f"{FEWEST_PAIRS} are needed."
        )
    if not np.ptp(gold):
        raise InputError(
            "Every pair has the same label, and constant labels teach nothing. Include both "
            "similar and different pairs."
        )
    if gold.max() <= 1:
        warnings.warn(
            "No label is above 1 of 5, so the model will find nothing similar. If 1 means the "
            "same, say so: scale=(0, 1), or --scale 0 1.",
            StsWarning,
            stacklevel=3,
        )


def _check_texts(examples: Examples) -> None:
    if not np.isnan(examples.fixed).any():
        raise InputError(
            "There is nothing to learn: in every pair a text is empty or both are the same, which "
            "always scores 0 or 5. Check that the right columns hold the texts."
        )


def _extractor(
    nlp: Language,
    base: Model | None,
    features: str | Sequence[str] | None,
    encoder: str | None,
    preprocessing: Preprocessing | Mapping[str, bool] | None,
) -> FeatureExtractor:
    component = last_component(nlp, AnalysingComponent)
    unspecified = features is None and encoder is None and preprocessing is None
    if base is not None:
        extractor = extractor_of(base)
        # A shipped model may have outgrown the set of its name, as base has to base+judge.
        grown = [names for name, names in FEATURE_SETS.items() if name.startswith(f"{features}+")]
        same_features = features is None or extractor.names in [feature_names(features), *grown]
        if not same_features or encoder is not None or preprocessing is not None:
            raise InputError(
                "An adapted model keeps its base's features, encoder and preprocessing. Leave "
                "those options out, or train without a base."
            )
        return extractor
    if component is not None and unspecified:
        return component.extractor
    if features is None and encoder is not None:
        features = "base" if nlp.lang == "en" else "multilingual"
    return FeatureExtractor.create(
        (component.extractor.names if component else DEFAULT_MODEL)
        if features is None
        else features,
        preprocessing=preprocessing,
        encoder=encoder,
        device=component.extractor.device if component else None,
    )


def _examples(
    nlp: Language,
    extractor: FeatureExtractor,
    pairs: list[CheckedPair],
    gold: np.ndarray,
    groups: list[Hashable] | None,
    progress: bool,
) -> tuple[Examples, list[tuple[str, str]]]:
    analyse = TextAnalyser(nlp, extractor.analyser)
    rows, texts = [], []
    fixed: list[float] = []
    with progress_bar("Features", "pairs", len(pairs), shown=progress) as advance:
        for batch in batches(pairs):
            analyses = [canonical(pair) for pair in analyse_pairs(analyse, batch)]
            rows.append(extractor.compute(extractor.compare(analyses)))
            fixed += map(fixed_score, analyses)
            texts += [(a.identity, b.identity) for a, b in analyses]
            advance(len(batch))
    # Without groups, a pair that is given twice still stays on one side of the split.
    numbers: dict[Hashable, int] = {}
    keys = [numbers.setdefault(key, len(numbers)) for key in groups or map(frozenset, texts)]
    return Examples(np.vstack(rows), gold, np.array(fixed), np.array(keys)), texts
