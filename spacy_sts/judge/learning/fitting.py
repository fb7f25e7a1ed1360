"""The judge's loss, and its training."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import nan
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from spacy_sts.judge import pieces
from spacy_sts.judge.learning.examples import Example
from spacy_sts.judge.learning.transformer import LONGEST, Network
from spacy_sts.judge.pieces import SCORE_RANGE, Inputs, Vocabulary, join
from spacy_sts.support.progress import progress_bar

_PAIRS, _PIECES = 28, 1500
_PRETRAINED_RATE, _NEW_RATE, _MARK_RATE = 7e-5, 6e-4, 3e-3
_RATES = dict.fromkeys(("layers", "pooler", "classifier"), _PRETRAINED_RATE)
_RATES |= dict.fromkeys(("marks", "sightings", "support"), _MARK_RATE)
_WARM_UP = 0.06
_STEPS_A_CHECKPOINT = 100


class Batch(NamedTuple):
    ids: Tensor
    marks: Tensor
    targets: Tensor
    wrong: Tensor
    """For each piece, whether it is a wrong part of a claim, or NaN."""

    def inputs(self, vocabulary: Vocabulary) -> tuple[Tensor, Tensor, Tensor]:
        return torch.from_numpy(vocabulary.vectors(self.ids.numpy())), self.marks, self.ids > 0


def _wrong_pieces(example: Example, inputs: Inputs, vocabulary: Vocabulary) -> Tensor:
    labels = torch.full((len(inputs.ids),), nan)
    if example.wrong is not None:
        wrong = [float(word in example.wrong) for word in vocabulary.split.words(example.b)]
        labels[-1 - len(wrong) : -1] = torch.tensor(wrong)
    return labels


def batches(examples: Sequence[Example], vocabulary: Vocabulary) -> Iterator[Batch]:
    """Of pairs of like length. One that does not fit the window is left out."""
    split, sightings = vocabulary.split, lru_cache(64)(vocabulary.split.sightings)
    read = [
        (join(split(e.a), split(e.b), None if e.source is None else sightings(e.source)), e)
        for e in examples
    ]
    Random(0).shuffle(read)
    read = sorted((x for x in read if len(x[0].ids) <= LONGEST), key=lambda x: len(x[0].ids))
    start = 0
    while start < len(read):
        chosen = read[start : start + min(_PAIRS, _PIECES // len(read[start][0].ids))]
        start += len(chosen)
        ids, marks = ([torch.from_numpy(inputs[i]) for inputs, _ in chosen] for i in (0, 1))
        targets = [
            (e.score, e.weight, e.same, e.idle, e.source is not None, *e.forth, *e.back)
            for _, e in chosen
        ]
        wrong = [_wrong_pieces(example, inputs, vocabulary) for inputs, example in chosen]
        yield Batch(
            pad_sequence(ids, True),
            pad_sequence(marks, True),
            torch.tensor(targets, dtype=torch.float32),
            pad_sequence(wrong, True, nan),
        )


def scores(logits: Tensor) -> Tensor:
    low, high = SCORE_RANGE
    return low + (high - low) * logits[:, pieces.SCORE].sigmoid()


def _cross_entropy(logits: Tensor, chances: Tensor) -> Tensor:
    smoothed = 0.01 + 0.98 * chances.nan_to_num()
    losses = functional.binary_cross_entropy_with_logits(logits, smoothed, reduction="none")
    return losses * ~chances.isnan()


def _inference_loss(classes: Tensor, known: Tensor) -> Tensor:
    contradiction, entailment, neutral = classes.T
    entails = _cross_entropy(entailment - contradiction.logaddexp(neutral), known[:, 0])
    contradicts = _cross_entropy(contradiction - neutral, known[:, 1])
    return entails + 0.5 * (1 - known[:, 0].nan_to_num()) * contradicts


def loss(logits: Tensor, targets: Tensor, wrong: Tensor) -> Tensor:
    score, weight, same, idle, is_claim = targets[:, :5].T
    forth, back = targets[:, 5:7], targets[:, 7:]
    doubts = _cross_entropy(logits[:, pieces.DOUBTS :], wrong).sum(1)
    parts = [
        weight * ~score.isnan() * (scores(logits) - score.nan_to_num()).square(),
        0.7 * _cross_entropy(logits[:, pieces.SAME], same),
        (0.35 + 0.25 * is_claim) * _inference_loss(logits[:, pieces.FORTH], forth),
        0.35 * _inference_loss(logits[:, pieces.BACK], back),
        0.6 * _cross_entropy(logits[:, pieces.IDLE], idle),
        is_claim * _cross_entropy(logits[:, pieces.SUPPORT], forth[:, 0]),
        # By the root of their number, so that one wrong word in a long claim still counts.
        0.6 * doubts / (~wrong.isnan()).sum(1).clamp(min=1).sqrt(),
    ]
    return torch.stack(parts).sum() / _PAIRS


class Trainer:
    """The rate rises at the start of the first epoch, and falls to nothing over the last.

    It goes on from its checkpoint, if there is one.
    """

    def __init__(
        self, network: Network, vocabulary: Vocabulary, epochs: int, checkpoint: Path | None = None
    ) -> None:
        self._network, self._vocabulary = network, vocabulary
        self._epochs, self._checkpoint = epochs, checkpoint
        groups: dict[float, list[Tensor]] = {}
        for name, values in network.named_parameters():
            if values.requires_grad:
                groups.setdefault(_RATES.get(name.split(".")[0], _NEW_RATE), []).append(values)
        self._optimiser = torch.optim.AdamW(
            [{"params": group, "peak": rate} for rate, group in groups.items()],
            betas=(0.9, 0.99),
            fused=True,
        )
        self.epoch = self._step = 0
        if checkpoint and checkpoint.exists():
            state = torch.load(checkpoint)
            network.load_state_dict(state["network"])
            self._optimiser.load_state_dict(state["optimiser"])
            self.epoch, self._step = state["epoch"], state["step"]

    def _save(self) -> None:
        if self._checkpoint is None:
            return
        state = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
        scratch = self._checkpoint.with_suffix(".partial")
        torch.save(state | {"epoch": self.epoch, "step": self._step}, scratch)
        scratch.replace(self._checkpoint)

    def _share_of_rate(self, done: float) -> float:
        rising = done / _WARM_UP if self.epoch == 0 else 1
        return min(rising, 1 - done if self.epoch == self._epochs - 1 else 1, 1)

    def run_epoch(self, examples: Sequence[Example], *, progress: bool) -> None:
        shuffled = list(batches(examples, self._vocabulary))
        Random(self.epoch).shuffle(shuffled)
        device, left = self._network.marks.device, shuffled[self._step :]
        size = sum(batch.ids.numel() for batch in left)
        with progress_bar("Training", "pieces", size, shown=progress) as advance:
            for batch in left:
                share = self._share_of_rate((self._step + 0.5) / len(shuffled))
                for group in self._optimiser.param_groups:
                    group["lr"] = group["peak"] * share
                self._optimiser.zero_grad()
                logits = self._network(*(x.to(device) for x in batch.inputs(self._vocabulary)))
                loss(logits, batch.targets.to(device), batch.wrong.to(device)).backward()
                torch.nn.utils.clip_grad_norm_(self._network.parameters(), 3.0)
                self._optimiser.step()
                self._step += 1
                if self._step % _STEPS_A_CHECKPOINT == 0:
                    self._save()
                advance(batch.ids.numel())
        self.epoch, self._step = self.epoch + 1, 0
        self._save()
