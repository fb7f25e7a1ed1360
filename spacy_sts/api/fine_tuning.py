"""Training the judge itself on a user's labels, while it is held to its answers on general rows."""

import json
from collections.abc import Iterator, Sequence
from random import Random

from spacy.language import Language

from spacy_sts.api.labels import SAME, VERIFY, Labels, Row
from spacy_sts.api.weighing import SIGNS, weigh
from spacy_sts.compare.decision import SUPPORT, decision_file
from spacy_sts.errors import ModelError, missing_extra
from spacy_sts.judge.learning.examples import Example, Inference
from spacy_sts.judge.network import GRAPH_FILE, LIKELY, VOCABULARY_FILE, Judge
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.model.cases import Case, chances_of, weakest_parts
from spacy_sts.model.model import Model, content_of, decision_of, judge_of, revised
from spacy_sts.model.teaching import MODERATE, refitted
from spacy_sts.support.arrays import LEARNED, read_arrays

GENERAL_ROWS = LEARNED / "general-rows.json"
_EPOCHS = 2
_ASIDE_ONE_IN = 4
_LEAST_GENERAL_SHARE, _OWN_ROWS_FOR_ALL = 0.2, 2500
_SAMPLE = 500
"""The rows that set the ranges of the graph's whole numbers."""


def _inference(entails: float, contradicts: float) -> Inference:
    return Inference(entails, min(contradicts / max(1 - entails, 1e-6), 1))


def _as_it_reads(judge: Judge, task: str, rows: list[Row], cases: list[Case]) -> Iterator[Example]:
    for row, case in zip(rows, cases, strict=True):
        if task == SAME:
            for pair, read in zip(case.read, judge.read(case.read), strict=True):
                forth, back = map(_inference, read[2:4], read[4:])
                yield Example(task, *pair, read.score, 1, read.same, forth, back)
            continue
        readings = judge.read_claims(case.read, judge.split.sightings(row.b))
        for pair, claim in zip(case.read, readings, strict=True):
            forth = _inference((claim.support + claim.follows) / 2, claim.contradicted)
            wrong = tuple(i for i, doubt in enumerate(claim.doubts) if doubt >= LIKELY)
            yield Example(task, *pair, forth=forth, source=row.b, wrong=wrong, idle=claim.idle)


class Tuner:
    """Making one finds out, before any work, whether it can run. The model holds its judge."""

    def __init__(self, nlp: Language, model: Model, device: str, seed: int, progress: bool) -> None:
        try:
            import torch

            from spacy_sts.judge.learning.export import from_onnx
        except ImportError as error:
            raise missing_extra("Fine-tuning", "finetune") from error
        if (network := from_onnx(content_of(model)[GRAPH_FILE])) is None:
            raise ModelError("This model's judge was saved without all that fine-tuning needs.")
        try:
            self._network = network.to(torch.device(device))
        except (RuntimeError, AssertionError, ImportError) as error:
            raise ModelError(f"PyTorch cannot use the device {device!r}: {error}") from error
        self._nlp, self._model, self._rng, self._progress = nlp, model, Random(seed), progress
        stored = json.loads(GENERAL_ROWS.read_bytes())
        self._general = {task: [Row(*pair) for pair in stored[task]] for task in (SAME, VERIFY)}

    def _own(self, task: str, labels: Labels, cases: Sequence[Case]) -> Iterator[Example]:
        decision = decision_of(self._model, SUPPORT if task == VERIFY else SAME)
        for row, label, case in zip(labels.rows, labels.values.tolist(), cases, strict=True):
            for pair in (case.read[i] for i in weakest_parts(decision, [case] * case.is_open)):
                claim = Example(task, *pair, forth=Inference(label), source=row.texts[1])
                yield claim if task == VERIFY else Example(task, *pair, same=label)

    def _reminders(self, own: int) -> Iterator[Example]:
        share = min(max(own / _OWN_ROWS_FOR_ALL, _LEAST_GENERAL_SHARE), 1)
        for task, general in self._general.items():
            rest = general[len(general) // _ASIDE_ONE_IN :]
            rows = self._rng.sample(rest, round(share * len(rest)))
            cases = weigh(self._nlp, self._model, task, rows).cases
            yield from _as_it_reads(judge_of(self._model, SAME), task, rows, cases)

    def _graph(self, examples: list[Example]) -> bytes:
        from spacy_sts.judge.learning.export import to_onnx
        from spacy_sts.judge.learning.fitting import Trainer, batches

        vocabulary = Vocabulary(read_arrays(content_of(self._model)[VOCABULARY_FILE]))
        trainer = Trainer(self._network, vocabulary, _EPOCHS)
        for _ in range(_EPOCHS):
            trainer.run_epoch(examples, progress=self._progress)
            examples = [each if each.source is not None else each.flipped() for each in examples]
        sample = batches(self._rng.sample(examples, min(_SAMPLE, len(examples))), vocabulary)
        return to_onnx(self._network.cpu(), (batch.inputs(vocabulary) for batch in sample))

    def tuned(self, task: str, labels: Labels, cases: Sequence[Case]) -> Model:
        """The other task's decision is fitted again, to give the chances that it gave before."""
        own = list(self._own(task, labels, cases))
        model = revised(self._model, {GRAPH_FILE: self._graph([*own, *self._reminders(len(own))])})
        other = VERIFY if task == SAME else SAME
        aside = self._general[other][: len(self._general[other]) // _ASIDE_ONE_IN]
        (name, before), (_, after) = (
            weigh(self._nlp, each, other, aside) for each in (self._model, model)
        )
        start = decision_of(model, name)
        kept = refitted(start, after, chances_of(start, before), SIGNS, MODERATE)
        return revised(model, {decision_file(name): kept.to_bytes()})
