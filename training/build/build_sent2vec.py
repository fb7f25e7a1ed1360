"""Distil the DSSM and the CDSSM from two sentence encoders."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import spacy
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_sts.encoders.sent2vec import LONGEST_WORD, input_names
from spacy_sts.model.metrics import pearson
from spacy_sts.support.arrays import pack_strings, quantise, unit
from spacy_sts.text.annotation import read_annotation
from spacy_sts.text.preprocessing import Preprocessing
from spacy_sts.text.words import read_words
from training.data import splits
from training.data.distillation_texts import distillation_texts
from training.data.teachers import SENTENCE_TEACHERS, Teacher
from training.options import SHIPPED, parse_options

WIDTH = 320
WHOLE_WORDS = 54_000
TRIGRAMS = 11_000
NARROW, FILTERS = 128, 448
BATCH = 512


def words_of(texts: Sequence[str]) -> list[list[str]]:
    docs = spacy.blank("en").pipe(texts)
    found = (read_words(read_annotation(doc), Preprocessing()) for doc in docs)
    return [[word.lower[:LONGEST_WORD] for word in words.items] for words in found]


def teacher_vectors(texts: list[str], work: Path) -> Tensor:
    """Both teachers side by side, centred and cut to their main components."""
    parts = [unit(Teacher(name, work).label(texts)) for name in SENTENCE_TEACHERS]
    vectors = torch.from_numpy(np.hstack(parts))
    vectors -= vectors.mean(0)
    components = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :WIDTH]
    return functional.normalize(vectors @ components)


class Texts:
    """Texts as padded rows of word numbers, with 0 for no word."""

    def __init__(self, texts: list[list[str]], numbers: dict[str, int]) -> None:
        self.lengths = np.array([min(len(text), 64) for text in texts])
        self.rows = np.zeros((len(texts), 64), dtype=np.int64)
        for row, text in zip(self.rows, texts, strict=True):
            row[: len(text)] = [numbers.setdefault(word, len(numbers)) for word in text[:64]]

    def __getitem__(self, which: np.ndarray) -> Tensor:
        return torch.from_numpy(self.rows[which, : max(self.lengths[which].max(), 1)])

    def batches(self, which: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        """Shuffled batches of texts of about one length."""
        order = which[np.argsort(self.lengths[which] + rng.normal(0, 1.5, len(which)))]
        for start in rng.permutation(np.arange(0, len(order), BATCH)):
            yield order[start : start + BATCH]


class Dssm(nn.Module):
    def __init__(self, words: list[str], inputs: list[str]) -> None:
        super().__init__()
        numbers = {name: number for number, name in enumerate(inputs, 1)}
        rows = np.zeros((len(words), 24), dtype=np.int64)
        for row, word in zip(rows[1:], words[1:], strict=True):
            found = [numbers.get(name, 0) for name in input_names(word)][:24]
            row[: len(found)] = found
        self.inputs = torch.from_numpy(rows)
        self.table = torch.randn(len(inputs) + 1, WIDTH) * 0.01
        self.moments = torch.zeros(len(inputs) + 1)
        self.hidden = nn.Linear(WIDTH, WIDTH, bias=False)
        self.output = nn.Linear(WIDTH, WIDTH, bias=False)
        nn.init.zeros_(self.output.weight)
        self.word_dropout = 0.0
        self._pending: list[tuple[Tensor, Tensor]] = []

    def word_vectors(self, words: Tensor) -> Tensor:
        inputs = self.inputs[words]
        if self.training:
            # Trigrams alone must sometimes carry a word, as they do for unknown ones.
            inputs[:, 0] *= torch.rand(len(words)) > self.word_dropout
        present = inputs > 0
        used, positions = inputs[present].unique(return_inverse=True)
        rows = self.table[used].requires_grad_(self.training)
        if self.training:
            self._pending.append((used, rows))
        counts = present.sum(1)
        return functional.embedding_bag(positions, rows, counts.cumsum(0) - counts, mode="sum")

    def forward(self, texts: Tensor) -> Tensor:
        words, positions = texts.unique(return_inverse=True)
        total = functional.embedding_bag(positions, self.word_vectors(words), mode="sum")
        pooled = functional.normalize(total)
        return functional.normalize(pooled + self.output(self.hidden(pooled).relu()))

    @torch.no_grad()
    def step_table(self, rate: float) -> None:
        """Adagrad with one moment a row, on the rows in use: a full update would be far slower."""
        for used, rows in self._pending:
            gradient = torch.as_tensor(rows.grad)
            self.moments[used] += gradient.square().mean(1)
            self.table[used] = rows - gradient * (rate / (self.moments[used, None] + 1e-14).sqrt())
        self._pending.clear()


class Cdssm(nn.Module):
    def __init__(self, word_vectors: Tensor) -> None:
        super().__init__()
        self.scale = 4 / float(word_vectors.norm(dim=1).median())
        self.word_vectors = (word_vectors * self.scale).bfloat16()
        self.narrow = nn.Linear(WIDTH, NARROW, bias=False)
        self.convolution = nn.Linear(3 * NARROW, FILTERS, bias=False)
        self.output = nn.Linear(FILTERS, WIDTH)

    def forward(self, texts: Tensor) -> Tensor:
        words, positions = texts.unique(return_inverse=True)
        with torch.autocast("cpu"):
            narrow = functional.embedding(positions, self.narrow(self.word_vectors[words]))
            padded = functional.pad(narrow, (0, 0, 1, 1))
            local = self.convolution(torch.cat([padded[:, :-2], narrow, padded[:, 2:]], 2))
            pooled = local.masked_fill(texts[:, :, None] == 0, -1e4).max(1).values
        return functional.normalize(self.output(pooled.float().tanh()))


def fit(
    network: Dssm | Cdssm,
    texts: Texts,
    targets: Tensor,
    epochs: int,
    report: Callable[[nn.Module], float],
) -> None:
    rng = np.random.default_rng(0)
    usable = np.flatnonzero(texts.lengths)
    steps = epochs * -(-len(usable) // BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), 2e-3, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
    for epoch in range(epochs):
        network.train()
        if isinstance(network, Dssm):
            # Trigrams learn first, so that a whole word's row holds only what they miss.
            network.word_dropout = 0.1 if epoch else 1.0
        for batch in texts.batches(usable, rng):
            loss = 1 - (network(texts[batch]) * targets[batch]).sum(1).mean()
            optimiser.zero_grad()
            loss.backward()
            if isinstance(network, Dssm):
                network.step_table(0.03 * float(schedule.get_last_lr()[0]) / 2e-3)
            optimiser.step()
            schedule.step()
        network.eval()
        print(
            f"{type(network).__name__} epoch {epoch}: dev Pearson {report(network):.4f}", flush=True
        )


def save(dssm: Dssm, cdssm: Cdssm, inputs: list[str], path: Path) -> None:
    def matrix(layer: nn.Linear, scale: float = 1) -> np.ndarray:
        return (layer.weight.detach().T * scale).contiguous().half().numpy()

    table = dssm.table[1:].numpy()
    np.savez(
        path,
        inputs=pack_strings(inputs),
        table=quantise(table),
        scales=np.abs(table).max(1) / 127,
        dssm_hidden=matrix(dssm.hidden),
        dssm_output=matrix(dssm.output),
        cdssm_narrow=matrix(cdssm.narrow, cdssm.scale),
        cdssm_convolution=matrix(cdssm.convolution),
        cdssm_output=matrix(cdssm.output),
        cdssm_bias=cdssm.output.bias.detach().numpy(),
    )


def choose_inputs(texts: list[list[str]]) -> list[str]:
    counts = Counter(word for text in texts for word in text)
    trigrams = Counter(name for word in counts for name in input_names(word)[1:])
    whole = [input_names(word)[0] for word, _ in counts.most_common(WHOLE_WORDS)]
    return whole + [name for name, _ in trigrams.most_common(TRIGRAMS)]


def main() -> None:
    options = parse_options(__doc__)
    torch.manual_seed(0)
    sentences, dev = distillation_texts(options.data), splits.dev_rows(options.data)
    targets, words = teacher_vectors(sentences, options.work), words_of(sentences)
    numbers = {"": 0}
    texts = Texts(words, numbers)
    first, second = (Texts(words_of([str(row[side]) for row in dev]), numbers) for side in (0, 1))

    @torch.no_grad()
    def dev_pearson(network: nn.Module) -> float:
        every = np.arange(len(dev))
        cosines = (network(first[every]) * network(second[every])).sum(1)
        return pearson(cosines.numpy(), np.array([row[2] for row in dev]))

    inputs = choose_inputs(words)
    dssm = Dssm(list(numbers), inputs)
    fit(dssm, texts, targets, 6, dev_pearson)
    cdssm = Cdssm(dssm.word_vectors(torch.arange(len(numbers))))
    fit(cdssm, texts, targets, 3, dev_pearson)
    save(dssm, cdssm, inputs, SHIPPED / "learned/sent2vec.npz")


if __name__ == "__main__":
    main()
