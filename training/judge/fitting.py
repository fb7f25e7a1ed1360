"""The judge's loss, and one round of training."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from spacy_sts.judge.pieces import SCORE_RANGE, Vocabulary, join
from training.judge.examples import Example
from training.judge.network import LONGEST, Network

_PAIRS, _PIECES = 28, 1300
_LEARNING_RATES = {"layers": 7e-5, "pooler": 7e-5, "classifier": 7e-5, "marks": 3e-3}
_NEW_HEAD_RATE = 6e-4
_WARM_UP = 0.04
_LATER_RATES, _LATER_WARM_UP = (0.35, 0.65, 0.5), 0.08
_STEPS_A_CHECKPOINT = 100


class Batch(NamedTuple):
    ids: Tensor
    marks: Tensor
    targets: Tensor
    kinds: list[str]

    def inputs(self, vocabulary: Vocabulary) -> tuple[Tensor, Tensor, Tensor]:
        return torch.from_numpy(vocabulary.vectors(self.ids.numpy())), self.marks, self.ids > 0


def batches(examples: Sequence[Example], vocabulary: Vocabulary) -> Iterator[Batch]:
    """Of pairs of like length."""
    split = vocabulary.split
    read = [(join(split(e.a), split(e.b)), e) for e in Random(0).sample(examples, len(examples))]
    read = sorted((x for x in read if len(x[0].ids) <= LONGEST), key=lambda x: len(x[0].ids))
    while read:
        count = min(_PAIRS, _PIECES // len(read[0][0].ids))
        chosen, read = read[:count], read[count:]
        ids, marks = ([torch.from_numpy(inputs[i]) for inputs, _ in chosen] for i in (0, 1))
        targets = [(e.score, e.weight, e.same, *e.forth, *e.back) for _, e in chosen]
        kinds = [example.kind for _, example in chosen]
        yield Batch(
            pad_sequence(ids, True), pad_sequence(marks, True), torch.tensor(targets), kinds
        )


def scores(logits: Tensor) -> Tensor:
    low, high = SCORE_RANGE
    return low + (high - low) * logits[:, 0].sigmoid()


def _cross_entropy(logits: Tensor, chances: Tensor) -> Tensor:
    smoothed = 0.01 + 0.98 * chances.nan_to_num()
    losses = functional.binary_cross_entropy_with_logits(logits, smoothed, reduction="none")
    return losses * ~chances.isnan()


def loss(logits: Tensor, targets: Tensor) -> Tensor:
    score, weight, same = targets[:, :3].T
    total = weight * ~score.isnan() * (scores(logits) - score.nan_to_num()).square()
    total = total + 0.6 * _cross_entropy(logits[:, 1], same)
    # A claim has no score, and all of its weight goes to the one direction.
    forth_weight = torch.where(score.isnan(), 1.0, 0.35)
    for share, classes, known in (
        (forth_weight, logits[:, 2:5], targets[:, 3:5]),
        (torch.tensor(0.35), logits[:, 5:], targets[:, 5:]),
    ):
        contradiction, entailment, neutral = classes.T
        entails = _cross_entropy(entailment - contradiction.logaddexp(neutral), known[:, 0])
        contradicts = _cross_entropy(contradiction - neutral, known[:, 1])
        total = total + share * (entails + 0.5 * (1 - known[:, 0].nan_to_num()) * contradicts)
    return torch.sum(total) / _PAIRS


def own_answers(logits: Tensor, targets: Tensor) -> Tensor:
    """Targets that hold the network to these outputs, wherever ``targets`` has one."""
    columns = [scores(logits), targets[:, 1], logits[:, 1].sigmoid()]
    for contradiction, entailment, neutral in (logits[:, 2:5].T, logits[:, 5:].T):
        columns.append((entailment - contradiction.logaddexp(neutral)).sigmoid())
        columns.append((contradiction - neutral).sigmoid())
    return torch.stack(columns, 1).where(~targets.isnan(), targets)


def _share_of_rate(number: int, done: float, main_rounds: int) -> float:
    """One rise and fall over the main rounds, and a lower one over each later round."""
    if number < main_rounds:
        overall = (number + done) / main_rounds
        return min(overall / _WARM_UP, (1 - overall) / (1 - _WARM_UP))
    peak = _LATER_RATES[number - main_rounds]
    return peak * min(done / _LATER_WARM_UP, (1 - done) / (1 - _LATER_WARM_UP))


class Trainer:
    """Goes on from its checkpoint, if there is one."""

    def __init__(self, network: Network, vocabulary: Vocabulary, checkpoint: Path) -> None:
        self._network, self._vocabulary, self._checkpoint = network, vocabulary, checkpoint
        groups: dict[float, list[Tensor]] = {}
        for name, values in network.named_parameters():
            if values.requires_grad:
                rate = _LEARNING_RATES.get(name.split(".")[0], _NEW_HEAD_RATE)
                groups.setdefault(rate, []).append(values)
        self._optimiser = torch.optim.AdamW(
            [{"params": group, "peak": rate} for rate, group in groups.items()],
            betas=(0.9, 0.99),
            fused=True,
        )
        self.round = self._step = 0
        if checkpoint.exists():
            state = torch.load(checkpoint)
            network.load_state_dict(state["network"])
            self._optimiser.load_state_dict(state["optimiser"])
            self.round, self._step = state["round"], state["step"]

    def save(self) -> None:
        state = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
        scratch = self._checkpoint.with_suffix(".partial")
        torch.save(state | {"round": self.round, "step": self._step}, scratch)
        scratch.replace(self._checkpoint)

    def _held(self, batch: Batch, earlier: Network, taught: str) -> Tensor:
        held, targets = (
            torch.tensor([kind != taught for kind in batch.kinds]),
            batch.targets.clone(),
        )
        if held.any():
            with torch.no_grad():
                logits = earlier(*(each[held] for each in batch.inputs(self._vocabulary)))
            targets[held] = own_answers(logits, targets[held])
        return targets

    def run_round(
        self, examples: Sequence[Example], main_rounds: int, hold: tuple[Network, str] | None = None
    ) -> None:
        """With ``hold``, only that kind has labels, and the rest keep that network's answers."""
        shuffled = list(batches(examples, self._vocabulary))
        Random(self.round).shuffle(shuffled)
        print(f"{len(examples):,} pairs, {sum(b.ids.numel() for b in shuffled):,} pieces")
        for batch in tqdm(shuffled[self._step :], desc=f"Round {self.round + 1}"):
            share = _share_of_rate(self.round, (self._step + 1) / len(shuffled), main_rounds)
            for group in self._optimiser.param_groups:
                group["lr"] = group["peak"] * share
            self._optimiser.zero_grad()
            targets = self._held(batch, *hold) if hold else batch.targets
            loss(self._network(*batch.inputs(self._vocabulary)), targets).backward()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 3.0)
            self._optimiser.step()
            self._step += 1
            if self._step % _STEPS_A_CHECKPOINT == 0:
                self.save()
        self.round, self._step = self.round + 1, 0
