"""Train the judge, and write its graph and vocabulary. An interrupted run goes on."""

from pathlib import Path

import numpy as np
import torch

from spacy_sts.judge.network import GRAPH_FILE, JUDGE_FILES, VOCABULARY_FILE, Judge
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.support.arrays import LEARNED, read_arrays
from training.data import splits
from training.judge.calibration import calibrate
from training.judge.examples import Example
from training.judge.export import largest_activations, to_onnx
from training.judge.fitting import Trainer, batches
from training.judge.network import STUDENT, pretrained
from training.judge.rounds import ROUNDS, round_examples
from training.judge.vocabulary import compact_vocabulary
from training.judge.written import rated_rows
from training.options import parse_options


def train(data: Path, work: Path, until: int) -> None:
    """Leaves the vocabulary, and the graph in the work folder."""
    torch.manual_seed(0)
    network, vectors = pretrained(STUDENT)
    path = work / VOCABULARY_FILE
    if not path.exists():
        np.savez(path, allow_pickle=False, **compact_vocabulary(STUDENT, vectors.numpy()))
    vocabulary = Vocabulary(read_arrays(path.read_bytes()))
    trainer = Trainer(network, vocabulary, work / "judge.pt")
    while trainer.round < until:
        trainer.run_round(round_examples(data, work, trainer.round), ROUNDS)
    rows = splits.training_rows(data)[::100] + rated_rows(data)[::100]
    sample = batches([Example("sample", a, b) for a, b, _ in rows], vocabulary)
    activations = largest_activations(network, [batch.inputs(vocabulary) for batch in sample])
    (work / GRAPH_FILE).write_bytes(to_onnx(network, activations))


def ship(data: Path, work: Path) -> None:
    content = {name: (work / name).read_bytes() for name in JUDGE_FILES}
    arrays = read_arrays(content[VOCABULARY_FILE])
    calibration = calibrate(Judge(content), data)
    (LEARNED / GRAPH_FILE).write_bytes(content[GRAPH_FILE])
    np.savez(LEARNED / VOCABULARY_FILE, allow_pickle=False, calibration=calibration, **arrays)


def main() -> None:
    stops = [str(number) for number in range(ROUNDS + 1, 0, -1)]
    options = parse_options(__doc__, choices={"--until-round": stops})
    train(options.data, options.work, int(options.until_round))
    ship(options.data, options.work)


if __name__ == "__main__":
    main()
