"""``train`` and ``evaluate``."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import fields
from functools import partial
from statistics import fmean
from typing import Any

from more_itertools import flatten
from spacy.language import Language

from spacy_sts.api.labels import TASKS, Rows, read_rows, task_of_review
from spacy_sts.api.loading import open_pipeline
from spacy_sts.api.report import decision_report, evaluation_report
from spacy_sts.api.scoring import against_gold, evaluate
from spacy_sts.api.training import train
from spacy_sts.cli import figures, output
from spacy_sts.cli import options as shared
from spacy_sts.errors import InputError
from spacy_sts.features.sets import ENGLISH, FEATURE_SETS, families_of, feature_names
from spacy_sts.model.metrics import FIGURES, DecisionEvaluation
from spacy_sts.model.model import (
    DEFAULT_MODEL,
    MODEL_FORMAT,
    SHIPPED_MODELS,
    Model,
    extractor_of,
    open_model,
)
from spacy_sts.model.regressors import REGRESSORS
from spacy_sts.pipeline.components import sts_of
from spacy_sts.tables.pairs import FIVE_POINT, Pair, grouped_pairs
from spacy_sts.tables.rows import is_blank
from spacy_sts.text.preprocessing import Preprocessing

_PREPROCESSING = [field.name for field in fields(Preprocessing)]


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    """An option that is left out keeps the default that it has in Python."""
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _read(path: str, options: Namespace, group: str | None = None) -> tuple[list[Pair], list[str]]:
    """A file's pairs and, if a column is named, the group of each."""
    rows = list(grouped_pairs(path, group, options.scale, **shared.table_options(options)))
    pairs = [pair for pair, _ in rows]
    if all(pair.gold is None for pair in pairs):
        raise InputError(
            f"No pair in {path} has a gold score. If there is a column of them, name it: "
            f"--columns {shared.PAIR_COLUMNS}."
        )
    if empty := sum(gold is not None and any(map(is_blank, (a, b))) for a, b, gold in pairs):
        found = output.counted(empty, "labelled pair")
        output.say(f"warning: {path} has {found} with an empty text, which always scores 0.")
    return pairs, [key for _, key in rows]


def _say_skipped(skipped: int, options: Namespace) -> None:
    if skipped:
        lacking = "label" if options.task else "gold score"
        output.say(f"skipped {output.counted(skipped, 'pair')} without a {lacking}.")


def _add_files(parser: ArgumentParser, task: str, precision: str) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="tables of labelled pairs")
    parser.add_argument("--task", choices=TASKS, help=f"{task}, by labels of yes and no")
    parser.add_argument("--precision", type=float, metavar="SHARE", help=precision)


def _find_task(options: Namespace) -> None:
    options.task = options.task or task_of_review(options.files[0], **shared.table_options(options))


def _read_labels(path: str, options: Namespace, group: str | None = None) -> Rows:
    return read_rows(path, options.task, group, **shared.table_options(options))


def declare_train(parser: ArgumentParser) -> None:
    _add_files(parser, "teach this decision", "set its threshold for this precision")
    parser.add_argument("--fine-tune", action="store_true", help="with --task, train the judge too")
    parser.add_argument("--output", required=True, metavar="DIR", help="the new model's folder")
    parser.add_argument("--base", metavar="NAME", help=f"adapt this model: {shared.MODEL_CHOICES}")
    parser.add_argument(
        "--features",
        metavar="NAME",
        help=f"{', '.join(FEATURE_SETS)}, or feature names with commas between (default: core)",
    )
    parser.add_argument("--regressor", choices=REGRESSORS, help="(default: blend)")
    parser.add_argument("--seed", type=int, metavar="N", help="(default: 0)")
    parser.add_argument(
        "--groups",
        metavar="COLUMN",
        help="keep pairs that share its value on one side of the split",
    )
    parser.add_argument(
        "--encoder", metavar="NAME", help="a registered name, a folder or a hub repository"
    )
    group = parser.add_argument_group("preprocessing")
    for field in fields(Preprocessing):
        group.add_argument(
            f"--{field.name.replace('_', '-')}",
            action=BooleanOptionalAction,
            help=f"(default: {'on' if field.default else 'off'})",
        )
    shared.add_table(parser, shared.PAIR_COLUMNS, labels=True)
    shared.add_model(parser, "train from nothing, but with this model's features and encoder")
    parser.set_defaults(run=_train)


def _training_pipeline(
    options: Namespace, base: Model | None, features: str | list[str]
) -> Language:
    like = base or (None if options.model is None else open_model(options.model, options.device))
    families = families_of(feature_names(features or (like.features if like else DEFAULT_MODEL)))
    english = any(ENGLISH in family.needs for family in families)
    nlp = open_pipeline(options.pipeline, english=english)
    if base is None and (like or options.device):
        # Training takes its defaults and its device from the pipeline's last model.
        config = {"model": options.model or DEFAULT_MODEL, "device": options.device}
        nlp.add_pipe("sts", name="sts_defaults", config=config)
    return nlp


def _train(options: Namespace) -> None:
    if options.base is not None and options.model is not None:
        options.misuse("give --base to adapt a model or --model to take its features, not both")
    output.check_destination(MODEL_FORMAT, options.output)
    _find_task(options)
    settings = _given(options, "task", "seed", "precision", "fine_tune")
    settings["progress"] = output.shows_progress()
    model = (_teach if options.task else _train_score)(options, **settings)
    model.to_disk(options.output)
    validation = model.validation
    before = {f"{options.base}, held out": validation.base} if validation.base else {}
    results = {**before, "new model, held out": validation}
    if isinstance(validation, DecisionEvaluation):
        figures.print_decisions(results)
        figures.print_precision(validation, options.precision)
    else:
        figures.print_scores(results)
    _say_skipped(validation.skipped, options)
    # A bare "lite" would mean the shipped model.
    folder = f"./{options.output}" if options.output in SHIPPED_MODELS else options.output
    output.say(f"saved the model {model.fingerprint}. To use it: --model {folder}")


def _teach(options: Namespace, **settings: Any) -> Model:
    for name in _given(options, "features", "regressor", "encoder", *_PREPROCESSING):
        options.misuse(f"--{name.replace('_', '-')} is for a score, and cannot go with --task")
    rows = Rows(flatten(_read_labels(path, options, options.groups) for path in options.files))
    options.base = options.base or options.model or DEFAULT_MODEL
    base = open_model(options.base, None if options.fine_tune else options.device)
    nlp = open_pipeline(options.pipeline, english=extractor_of(base).english)
    tuning_device = options.device if options.fine_tune else None
    return train(nlp, rows, base=base, scale=options.scale, device=tuning_device, **settings)


def _train_score(options: Namespace, **settings: Any) -> Model:
    files = [_read(path, options, options.groups) for path in options.files]
    features = options.features
    if features and ("," in features or families_of([features])):
        features = [name.strip() for name in features.split(",") if name.strip()]
    base = None if options.base is None else open_model(options.base, options.device)
    return train(
        _training_pipeline(options, base, features),
        [pair for pairs, _ in files for pair in pairs],
        features=features,
        base=base,
        groups=None if options.groups is None else [key for _, keys in files for key in keys],
        preprocessing=_given(options, *_PREPROCESSING) or None,
        **_given(options, "regressor", "encoder"),
        **settings,
    )


def declare_evaluate(parser: ArgumentParser) -> None:
    _add_files(parser, "measure this decision", "find the threshold for this precision")
    parser.add_argument("--base", metavar="NAME", help="with --task, a model to compare with")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--report", metavar="FILE", help="also write a page with the worst errors explained"
    )
    shared.add_table(parser, shared.PAIR_COLUMNS, labels=True)
    shared.add_model(parser)
    shared.add_workers(parser)
    parser.set_defaults(run=_evaluate)


def _evaluate(options: Namespace) -> None:
    _find_task(options)
    asked, paths = _given(options, "base", "precision"), dict.fromkeys(options.files)
    if asked and not options.task:
        options.misuse(f"--{min(asked)} is for a decision, and needs --task")
    sets = {p: _read_labels(p, options) if options.task else _read(p, options)[0] for p in paths}
    with output.page_writer(options.report) as write_page:
        nlp = shared.load_pipeline(options)
        with shared.open_cluster(options.scheduler) as executor:
            asked.update(
                n_process=options.jobs, executor=executor, progress=output.shows_progress()
            )
            if options.task:
                asked.update(task=options.task, scale=options.scale)
                results = {path: evaluate(nlp, sets[path], **asked) for path in paths}
                page = partial(decision_report, nlp, results, options.precision)
            else:
                scored = {
                    path: against_gold(nlp, sets[path], FIVE_POINT, **asked) for path in paths
                }
                results = {path: each.evaluation for path, each in scored.items()}
                page = partial(evaluation_report, nlp, scored)
        if write_page:
            write_page(page())
    mean = {name: fmean(vars(each)[name] for each in results.values()) for name in FIGURES}
    if options.json:
        listed = [{"name": name, **result.to_dict()} for name, result in results.items()]
        output.print_json({"model": sts_of(nlp).fingerprint, "results": listed, "mean": mean})
    elif options.task:
        for name, result in results.items():
            figures.print_evaluation(name, result, options.base or DEFAULT_MODEL, options.precision)
    else:
        figures.print_scores(results, mean if len(results) > 1 else None)
    _say_skipped(sum(result.skipped for result in results.values()), options)
