"""Train the judge, and write its graph and vocabulary. An interrupted run goes on."""

from pathlib import Path

import numpy as np
import torch

from spacy_sts.judge.network import GRAPH_FILE, VOCABULARY_FILE, Judge
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.support.arrays import LEARNED, read_arrays
from training.judge.calibration import calibrate
from training.judge.export import largest_activations, to_onnx
from training.judge.fitting import Trainer, batches
from training.judge.network import STUDENT, pretrained
from training.judge.rounds import ROUNDS, round_examples
from training.judge.vocabulary import compact_vocabulary
from training.options import parse_options


def train(data: Path, work: Path, *, until: int = ROUNDS) -> None:
    """Leaves the vocabulary, and the graph after each round, in the work folder."""
    torch.manual_seed(0)
    network, vectors = pretrained(STUDENT)
    path = work / "judge.npz"
    if not path.exists():
        np.savez(path, allow_pickle=False, **compact_vocabulary(STUDENT, vectors.numpy()))
    vocabulary = Vocabulary(read_arrays(path.read_bytes()))
    trainer = Trainer(network, vocabulary, work / "judge.pt")
    while trainer.round < until:
        examples = round_examples(data, work, trainer.round)
        trainer.run_round(examples, ROUNDS)
        sample = [batch.inputs(vocabulary) for batch in batches(examples[::100], vocabulary)]
        graph = to_onnx(network, largest_activations(network, sample))
        (work / f"judge-{trainer.round}.onnx").write_bytes(graph)


def ship(data: Path, work: Path, *, after: int = ROUNDS, folder: Path = LEARNED) -> None:
    files = {GRAPH_FILE: work / f"judge-{after}.onnx", VOCABULARY_FILE: work / "judge.npz"}
    content = {name: path.read_bytes() for name, path in files.items()}
    arrays = read_arrays(content[VOCABULARY_FILE])
    calibration = calibrate(Judge(content), data)
    (folder / GRAPH_FILE).write_bytes(content[GRAPH_FILE])
    np.savez(folder / VOCABULARY_FILE, allow_pickle=False, calibration=calibration, **arrays)


def main() -> None:
    options = parse_options(__doc__)
    train(options.data, options.work)
    ship(options.data, options.work)


if __name__ == "__main__":
    main()
