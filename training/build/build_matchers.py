"""Train the learned alignment layer of lite or base."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import Tensor

from spacy_sts.api.batches import analyse_pairs, checked
from spacy_sts.api.loading import open_pipeline
from spacy_sts.compare.grid import Grid
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.features.matcher import matcher_inputs
from spacy_sts.model.metrics import pearson
from spacy_sts.support.arrays import LEARNED
from spacy_sts.text.passage import DSSM, ENCODER
from spacy_sts.text.processing import TextAnalyser
from training.build.matcher_network import Matcher
from training.data import splits
from training.data.generated import generated_rows, written_rows
from training.data.silver import silver_rows
from training.options import parse_options

BATCH = 64
EPOCHS = 6
MATCHERS = {"lite": DSSM, "base": ENCODER}

Batch = tuple[dict[str, Tensor], Tensor]


def make_batches(analyse: TextAnalyser, rows: Sequence[splits.Row], embedding: str) -> list[Batch]:
    pairs = analyse_pairs(analyse, list(checked(rows)))
    examples = [
        (a.whole, b.whole, row[2])
        for (a, b), row in zip(pairs, rows, strict=True)
        if a.whole and b.whole
    ]
    Random(0).shuffle(examples)
    examples.sort(key=lambda example: max(len(passage.words) for passage in example[:2]))
    batches = []
    for start in range(0, len(examples), BATCH):
        chosen = examples[start : start + BATCH]
        inputs = matcher_inputs(Grid([example[:2] for example in chosen]), embedding)
        tensors = {name: torch.from_numpy(values).half() for name, values in inputs.items()}
        batches.append((tensors, torch.tensor([example[2] for example in chosen])))
    return batches


def _floats(inputs: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name: values.float() for name, values in inputs.items()}


@torch.no_grad()
def dev_pearson(network: Matcher, dev: list[Batch]) -> float:
    scores = torch.cat([network(**_floats(inputs)) for inputs, _ in dev])
    return pearson(scores.numpy(), torch.cat([gold for _, gold in dev]).numpy())


def fit(batches: list[Batch], dev: list[Batch]) -> Matcher:
    torch.manual_seed(0)
    first = batches[0][0]
    widths = [first[name].shape[-1] for name in ("vectors_a", "words_a", "cosines", "conflicts")]
    network = Matcher(*widths)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 3e-3, EPOCHS * len(batches), pct_start=0.1, anneal_strategy="linear"
    )
    for epoch in range(EPOCHS):
        network.train()
        for number in np.random.default_rng(epoch).permutation(len(batches)):
            inputs, gold = batches[number]
            optimiser.zero_grad()
            (network(**_floats(inputs)) - gold).square().mean().backward()
            optimiser.step()
            schedule.step()
        print(f"Epoch {epoch}: dev Pearson {dev_pearson(network.eval(), dev):.4f}", flush=True)
    return network


def export(network: Matcher, example: Batch, path: Path) -> None:
    inputs = _floats(example[0])
    axes = {name: {0: "pairs"} for name in inputs}
    for name in inputs:
        if name.startswith(("vectors", "scales", "words", "mask")):
            axes[name][1] = f"length_{name[-1]}"
    axes["similarity"] |= {1: "length_a", 2: "length_b"}
    arguments = tuple(inputs.values())
    torch.onnx.export(
        network, arguments, path, input_names=list(inputs), output_names=["score"],
        dynamic_axes=axes | {"score": {0: "pairs"}}, opset_version=15, dynamo=False,
    )  # fmt: skip
    model = onnx.load(path)
    model.ir_version = 8
    onnx.save(model, path)


def main() -> None:
    options = parse_options(__doc__, choices={"model": list(MATCHERS)})
    data, work, embedding = options.data, options.work, MATCHERS[options.model]
    rows = splits.training_rows(data) + silver_rows(data, work) + generated_rows(data, work)
    rows += written_rows(data) * 3
    splits.require_no_leak(data, rows)
    extractor = FeatureExtractor.create([DSSM, embedding])
    analyse = TextAnalyser(open_pipeline(None, english=True), extractor.analyser)
    dev = make_batches(analyse, splits.dev_rows(data), embedding)
    network = fit(make_batches(analyse, rows, embedding), dev)
    export(network, dev[0], LEARNED / f"matcher_{options.model}.onnx")


if __name__ == "__main__":
    main()
