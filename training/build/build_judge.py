"""Prepare the judge's rows, fit it from the public checkpoint, and export it.

An interrupted run goes on from its checkpoint.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch

from spacy_sts.judge.learning.examples import Example, Inference
from spacy_sts.judge.learning.export import to_onnx
from spacy_sts.judge.learning.fitting import Trainer, batches
from spacy_sts.judge.learning.transformer import Network
from spacy_sts.judge.network import GRAPH_FILE, VOCABULARY_FILE
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.support.arrays import LEARNED, read_arrays
from training.judge.checkpoint import compact_vocabulary, pretrained
from training.judge.rows import EPOCHS, epoch_rows, require_no_leak
from training.options import parse_options

CHECKPOINT = "cross-encoder/nli-deberta-v3-xsmall"
_SAMPLE = 700
"""The rows that set the ranges of the graph's whole numbers."""


def prepare(data: Path, work: Path, epoch: int) -> list[Example]:
    """They are kept on disk, so that a run that goes on meets the same ones."""
    path = work / f"judge-rows-{epoch}.json"
    if not path.exists():
        path.write_text(json.dumps(epoch_rows(data, epoch)))
    stored = (Example(*row) for row in json.loads(path.read_text()))
    rows = [e._replace(forth=Inference(*e.forth), back=Inference(*e.back)) for e in stored]
    require_no_leak(data, rows)
    return rows


def fit(
    network: Network, vocabulary: Vocabulary, rows: Callable[[int], Sequence[Example]], work: Path
) -> None:
    trainer = Trainer(network, vocabulary, EPOCHS, work / "judge.pt")
    while trainer.epoch < EPOCHS:
        trainer.run_epoch(rows(trainer.epoch), progress=True)


def export(network: Network, vocabulary: Vocabulary, rows: Sequence[Example]) -> bytes:
    sample = batches(Random(0).sample(rows, min(_SAMPLE, len(rows))), vocabulary)
    return to_onnx(network, (batch.inputs(vocabulary) for batch in sample))


def main() -> None:
    options = parse_options(__doc__)
    torch.manual_seed(0)
    network, vectors = pretrained(CHECKPOINT)
    path = options.work / VOCABULARY_FILE
    if not path.exists():
        np.savez(path, allow_pickle=False, **compact_vocabulary(CHECKPOINT, vectors.numpy()))
    vocabulary = Vocabulary(read_arrays(path.read_bytes()))
    rows = partial(prepare, options.data, options.work)
    fit(network, vocabulary, rows, options.work)
    (LEARNED / GRAPH_FILE).write_bytes(export(network, vocabulary, rows(EPOCHS - 1)))
    (LEARNED / VOCABULARY_FILE).write_bytes(path.read_bytes())


if __name__ == "__main__":
    main()
