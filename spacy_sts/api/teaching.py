"""A model whose decision follows a user's labels."""

import json
import warnings
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language

from spacy_sts.api.labels import FEWEST_PAIRS, LINK, Labels
from spacy_sts.api.weighing import SIGNS, Weighed, weigh
from spacy_sts.compare.decision import FAITHFUL, SAME, SUPPORT, Decision, decision_file
from spacy_sts.errors import InputError, ModelError, StsWarning
from spacy_sts.judge.network import JUDGE_FILES, LIKELY
from spacy_sts.model.cases import Case, chances_of, chances_of_parts
from spacy_sts.model.fitting import split
from spacy_sts.model.metrics import measure_decision, outcome_for
from spacy_sts.model.model import Model, content_of, decision_of, extractor_of, revised
from spacy_sts.model.teaching import FIRM, Folds, at_even_odds, is_gain, refitted, teach
from spacy_sts.support.arrays import LEARNED, Floats
from spacy_sts.support.storage import checksum
from spacy_sts.verify.support import evidence_of_faithful

_FEWEST_TO_TUNE_ON = 100
_WIDE_REACH = 180
"""In tokens, about as many as fill the judge's window."""


class Lesson(NamedTuple):
    """What came of teaching, and the labels on which it was validated."""

    files: dict[str, bytes]
    decision: Decision
    held_out: Floats
    chosen: list[int]


def _warn(message: str) -> None:
    warnings.warn(message, StsWarning, stacklevel=4)


def files_of_judge(model: Model) -> dict[str, bytes]:
    """Once a model holds one of a judge's decisions, it holds that judge and all of them."""
    content, names = content_of(model), [decision_file(each) for each in (SAME, SUPPORT, FAITHFUL)]
    if not extractor_of(model).english:
        raise ModelError(
            'Only an English model has this decision. Teach "core", or adapt this model\'s score.'
        )
    if extractor_of(model).judged and names[0] not in content:
        raise ModelError(
            "This model holds the judge of release 1.1, which cannot be taught. Teach a shipped "
            "model, or train this one again."
        )
    return {n: content.get(n) or (LEARNED / n).read_bytes() for n in (*JUDGE_FILES, *names)}


def _faithful(model: Model, support: Decision, cases: list[Case], labels: Floats) -> Decision:
    answers = [
        Case([evidence_of_faithful(own)] if own else [], case.most)
        for case, own in zip(cases, chances_of_parts(support, cases), strict=True)
    ]
    return refitted(decision_of(model, FAITHFUL), answers, labels, SIGNS, FIRM)


def learn(model: Model, weighed: Weighed, labels: Floats, folds: Folds) -> Lesson:
    (name, cases), everything = weighed, list(range(len(labels)))
    start = decision_of(model, name)
    # The shipped threshold of support allows for long answers. A user's labels do that themselves.
    even = at_even_odds(start) if name == SUPPORT else start
    if not (taught := teach(even, cases, labels, SIGNS, folds)):
        return Lesson({}, start, chances_of(start, cases), everything)
    decisions = {name: taught.decision}
    if name == SUPPORT:
        decisions[FAITHFUL] = _faithful(model, taught.decision, cases, labels)
    files = {decision_file(own): decision.to_bytes() for own, decision in decisions.items()}
    return Lesson(files, *taught, everything)


def _by_gist(
    nlp: Language, model: Model, labels: Labels, cases: list[Case], folds: Folds, lesson: Lesson
) -> Lesson:
    """Longer texts are judged sentence by sentence, unless the labels go by their gist."""
    apart = [i for i, case in enumerate(cases) if case.is_divided]
    if len(apart) < FEWEST_PAIRS:
        return lesson
    wide = replace(decision_of(model, SAME), reach=_WIDE_REACH)
    model = revised(model, files_of_judge(model) | {decision_file(SAME): wide.to_bytes()})
    again = dict(zip(apart, weigh(nlp, model, SAME, labels.only(apart).rows).cases, strict=True))
    cases = [again.get(i, case) for i, case in enumerate(cases)]
    own = learn(model, Weighed(SAME, cases), labels.values, folds)
    if not is_gain(own.held_out[apart], lesson.held_out[apart], labels.values[apart], LIKELY):
        return lesson
    return own._replace(files={decision_file(SAME): own.decision.to_bytes()})


def _seem_turned(chances: Floats, labels: Floats) -> bool:
    """A decision's order of the rows is seldom far worse than a coin's."""
    from scipy.stats import mannwhitneyu

    found = mannwhitneyu(chances[labels > 0], chances[labels == 0], alternative="less")
    return bool(found.pvalue < 0.001)


def teach_model(
    nlp: Language,
    model: Model,
    task: str,
    labels: Labels,
    *,
    seed: int,
    progress: bool,
    precision: float | None = None,
    tune_on: str | None = None,
) -> Model:
    """``tune_on`` is the device on which to fine-tune the judge, if that is wanted."""
    labels = labels.to_learn_from(task)
    judge, groups = {} if task == LINK else files_of_judge(model), labels.groups(task)
    folds = split(groups, seed)
    if tune_on:
        from spacy_sts.api.fine_tuning import Tuner

        if task == LINK:
            raise InputError("Links are decided without the judge, so there is none to fine-tune.")
        if len(labels.rows) < _FEWEST_TO_TUNE_ON:
            raise InputError(f"Fine-tuning takes at least {_FEWEST_TO_TUNE_ON} labels.")
        tuner = Tuner(nlp, revised(model, judge), tune_on, seed, progress)
        seen, unseen = (own.tolist() for own in folds[0])
        last_folds = split([groups[i] for i in unseen], seed)
    weighed = weigh(nlp, model, task, labels.rows, progress=progress)
    name, start = weighed.decision, decision_of(model, weighed.decision)
    before = chances_of(start, weighed.cases)
    if _seem_turned(before, labels.values):
        _warn(
            "The labels run against the model: the rows that it finds likely are mostly labelled "
            "no. Check that yes, or 1, means the same, a partner or supported."
        )
    lesson = learn(model, weighed, labels.values, folds)
    if task == SAME:
        lesson = _by_gist(nlp, model, labels, weighed.cases, folds, lesson)
    if tune_on:
        # A decision is fitted on rows that its judge has not seen.
        tuned = tuner.tuned(task, labels.only(seen), [weighed.cases[i] for i in seen])
        rest = labels.only(unseen)
        own = learn(tuned, weigh(nlp, tuned, task, rest.rows), rest.values, last_folds)
        if is_gain(own.held_out, lesson.held_out[unseen], rest.values, LIKELY):
            lesson = own._replace(files=files_of_judge(tuned) | own.files, chosen=unseen)
        else:
            _warn("Fine-tuning did no better on held-out rows, so the judge stays as it was.")
    files, decision, held_out, chosen = lesson
    if not files:
        _warn(
            f"Cross-validation found no gain from these {len(labels.rows)} labels, so the "
            f"decision {name!r} stays as it was. More labels may change that."
        )
    gold = labels.values[chosen]
    if reached := outcome_for(precision, held_out, gold):
        decision = replace(decision, threshold=reached.threshold)
        files |= {decision_file(name): decision.to_bytes()}
    elif precision:
        _warn(
            f"No threshold reaches a precision of {precision:g} on held-out rows, so none is set."
        )
    validation = replace(
        measure_decision(task, held_out, gold, decision.threshold, labels.skipped),
        base=measure_decision(task, before[chosen], gold, start.threshold, labels.skipped),
        for_precision=reached,
    )
    taught_on = json.dumps([[row.texts for row in labels.rows], labels.values.tolist()]).encode()
    record = {"task": task, "pairs": len(labels.rows), "checksum": checksum(taught_on)}
    record |= {"seed": seed, "base": model.fingerprint}
    return revised(model, files and judge | files, validation, record)
