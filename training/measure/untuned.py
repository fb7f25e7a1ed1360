"""The checkpoint that the judge starts from, as a rival."""

from collections.abc import Sequence
from functools import cache

import torch

from spacy_sts.judge.learning.export import to_onnx
from spacy_sts.judge.passes import passes
from spacy_sts.judge.pieces import FORTH, Inputs, Splitter, join
from spacy_sts.support.arrays import Floats
from spacy_sts.support.runtime import OnnxModel
from training.build.build_judge import CHECKPOINT
from training.judge.checkpoint import hub_pieces, pretrained
from training.judge.claims import read_source

_SAMPLE = 40


class _Untuned:
    def __init__(self) -> None:
        self._network, vectors = pretrained(CHECKPOINT)
        self._vectors, self.split = vectors.numpy(), Splitter(*hub_pieces(CHECKPOINT))
        self._model: OnnxModel | None = None

    def quantise(self, sample: Sequence[Inputs]) -> None:
        if self._model is None:
            own = [
                map(torch.from_numpy, (self._vectors[ids][None], marks[None]))
                for ids, marks in sample
            ]
            self._model = OnnxModel(to_onnx(self._network, [(v, m, m >= 0) for v, m in own]))

    def logits(self, stack: Inputs) -> Floats:
        assert self._model
        return self._model.run({"vectors": self._vectors[stack.ids], "marks": stack.marks})


_untuned = cache(_Untuned)


def untuned_nli(cases: Sequence[tuple[str, Sequence[str]]]) -> list[float]:
    """Its chance of entailment for each claim, in 8 bits, given the evidence that we find."""
    model = _untuned()
    premises = (read_source(tuple(source)).retrieve(claim).premise for claim, source in cases)
    inputs = [
        join(model.split(a), model.split(b)) for a, (b, _) in zip(premises, cases, strict=True)
    ]
    model.quantise(inputs[:: len(inputs) // _SAMPLE + 1])
    return [float(torch.tensor(own[FORTH]).softmax(0)[1]) for own in passes(model.logits, inputs)]
