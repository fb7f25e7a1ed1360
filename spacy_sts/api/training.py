"""Training a model on users' own pairs, or adapting one to them."""

import json
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from spacy_sts.api.anchors import HIGHEST_SCORE, anchor_pairs
from spacy_sts.api.batches import CheckedPair, Pairs, analyse_pairs, batches, checked, gold_scores
from spacy_sts.api.decision_scoring import check_precision
from spacy_sts.api.labels import FEWEST_PAIRS, SAME, Labels, Row, as_rows
from spacy_sts.api.teaching import teach_model
from spacy_sts.errors import InputError, ModelError, StsWarning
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
    taught_files,
)
from spacy_sts.model.regressors import check_regressor
from spacy_sts.model.thresholds import yes_or_no
from spacy_sts.pipeline.components import AnalysingComponent, StsComponent, last_component
from spacy_sts.support.progress import progress_bar
from spacy_sts.support.storage import PathLike, checksum
from spacy_sts.tables.pairs import FIVE_POINT
from spacy_sts.text.analysis import canonical
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.processing import TextAnalyser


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
    task: str | None = None,
    precision: float | None = None,
    fine_tune: bool = False,
    device: str | None = None,
) -> Model:
    """Validate a regressor or a task's decision on held-out pairs, then fit it to them all.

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
        task: ``same``, ``link`` or ``verify``, to teach that decision of ``base`` or of the
            pipeline's model. The labels are then yes or no, and ``pairs`` may be a file's path.
        precision: With a task, the share of its yeses that must be right. It sets the threshold.
        fine_tune: With a task, whether to train the judge too. It takes the ``finetune`` extra.
        device: Where to fine-tune, such as ``cuda:0``. By default the pipeline's.
    """
    check_regressor(regressor)
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**31:
        raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
    check_precision(precision, task)
    if fine_tune and task is None:
        raise InputError('Fine-tuning serves a decision. Name its task, such as "same".')
    if device is not None and not fine_tune:
        raise InputError("The device is for fine-tuning. An encoder follows the pipeline's.")
    component = last_component(nlp, AnalysingComponent)
    own_device = component.device if component else None
    start = None if base is None else open_model(base, own_device)
    if task is not None:
        if (features, encoder, preprocessing, regressor) != (None, None, None, "blend"):
            raise InputError(
                "A task teaches a decision, and keeps the model's features, encoder, preprocessing "
                "and regressor. Leave those options out."
            )
        scorer = last_component(nlp, StsComponent)
        return teach_model(
            nlp,
            start or (scorer.sts_model if scorer else open_model(DEFAULT_MODEL)),
            task,
            Labels.of(_grouped(as_rows(pairs, task), groups), scale),
            seed=int(seed),
            progress=progress,
            precision=precision,
            tune_on=(device or own_device or "cpu") if fine_tune else None,
        )
    listed = list(checked(pairs))
    kept, gold = gold_scores(listed, scale)
    _check_labels(gold)
    keys = _keys(groups, len(listed))
    started_from = start and start.fingerprint
    extractor = _extractor(nlp, start, features, str(encoder) if encoder else None, preprocessing)
    chosen = [listed[position] for position in kept]
    examples, texts = _examples(
        nlp, extractor, chosen, gold, keys and [keys[i] for i in kept], progress
    )
    _check_texts(examples)
    learner = Learner(regressor, extractor.names, int(seed), None)
    if start:
        made = anchor_pairs(chosen, int(seed))
        learner = _adapting(nlp, learner, start, made)
    validation = learner.validate(examples, skipped=len(listed) - len(kept))
    if start and extractor.english and (same := yes_or_no(gold)) is not None:
        rows = zip(chosen, same.tolist(), kept, examples.groups, strict=True)
        said = [Row(*pair[:2], yes, None, f"pair {i + 1}", key) for pair, yes, i, key in rows]
        start = _with_same(nlp, start, Labels.of(said), int(seed), progress)
        if extractor_of(start).fingerprint != extractor.fingerprint:
            # The judge's features follow the decision.
            extractor = extractor_of(start)
            examples = _examples(nlp, extractor, chosen, gold, None, progress)[0]
            learner = _adapting(nlp, learner, start, made)
    record = {
        "pairs": len(gold),
        "checksum": checksum(json.dumps([texts, gold.tolist()]).encode()),
        "regressor": regressor,
        "seed": int(seed),
        "base": started_from,
        "pipeline": f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}",
    }
    taught = taught_files(start) if start else {}
    return assemble(extractor, learner.fit(examples.rows, gold), validation, record, taught)


def _keys(groups: Iterable[Hashable] | None, pairs: int) -> list[Hashable] | None:
    keys = None if groups is None else list(groups)
    if keys is not None and len(keys) != pairs:
        raise InputError(f"There are {pairs} pairs but {len(keys)} groups; give one a pair.")
    return keys


def _grouped(rows: list[Row], groups: Iterable[Hashable] | None) -> list[Row]:
    keys = _keys(groups, len(rows)) or [row.group for row in rows]
    return [row._replace(group=key) for row, key in zip(rows, keys, strict=True)]


def _adapting(nlp: Language, learner: Learner, start: Model, made: list[CheckedPair]) -> Learner:
    ensemble = ensemble_of(start)
    rows = _examples(nlp, extractor_of(start), made, np.zeros(len(made)), None, False)[0].rows
    return replace(learner, base=ensemble, anchors=rows[ensemble.predict(rows) < HIGHEST_SCORE])


def _with_same(nlp: Language, start: Model, labels: Labels, seed: int, progress: bool) -> Model:
    """Labels that cannot teach the decision may still adapt the score."""
    try:
        return teach_model(nlp, start, SAME, labels, seed=seed, progress=progress)
    except (InputError, ModelError) as error:
        warnings.warn(f"Only the score is adapted. {error}", StsWarning, stacklevel=3)
        return start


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
    elif features is None:
        features = component.extractor.names if component else DEFAULT_MODEL
    device = component.extractor.device if component else None
    return FeatureExtractor.create(
        features, preprocessing=preprocessing, encoder=encoder, device=device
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
    keys = groups or list(map(frozenset, texts))
    return Examples(np.vstack(rows), gold, np.array(fixed), keys), texts
