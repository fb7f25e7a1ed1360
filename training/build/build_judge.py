"""Train the judge, and write its graph and vocabulary. An interrupted run goes on."""

from copy import deepcopy
from pathlib import Path
from random import Random

import numpy as np
import torch

from spacy_sts.judge.network import GRAPH_FILE, JUDGE_FILES, VOCABULARY_FILE, Judge
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.support.arrays import LEARNED, read_arrays
from training.judge.calibration import calibrate
from training.judge.export import to_onnx
from training.judge.fitting import Trainer, batches
from training.judge.network import STUDENT, pretrained
from training.judge.rounds import (
    ALL_ROUNDS,
    GRADED_ROUND,
    ROUNDS,
    SLIGHT,
    SLIGHT_ROUND,
    round_examples,
)
from training.judge.vocabulary import compact_vocabulary
from training.options import parse_options

_SAMPLE = 900
"""The pairs that set the ranges of the graph's whole numbers."""
_KEPT_SHARES = {GRADED_ROUND: 0.5, SLIGHT_ROUND: 0.5}
"""Of a round's change to the weights. Half brings most of the gain, and costs little on dev."""


def train(data: Path, work: Path, until: int) -> None:
    """Leaves the vocabulary, and the graph in the work folder."""
    torch.manual_seed(0)
    network, vectors = pretrained(STUDENT)
    path = work / VOCABULARY_FILE
    if not path.exists():
        np.savez(path, allow_pickle=False, **compact_vocabulary(STUDENT, vectors.numpy()))
    vocabulary = Vocabulary(read_arrays(path.read_bytes()))
    trainer = Trainer(network, vocabulary, work / "judge.pt")
    earlier = deepcopy(network)
    while (number := trainer.round) < until:
        start = work / f"judge-before-round-{number}.pt"
        if not start.exists():
            torch.save(network.state_dict(), start)
        earlier.load_state_dict(before := torch.load(start))
        hold = (earlier, SLIGHT) if number == SLIGHT_ROUND else None
        trainer.run_round(round_examples(data, work, number), ROUNDS, hold)
        share, after = _KEPT_SHARES.get(number, 1), network.state_dict()
        network.load_state_dict({key: before[key].lerp(after[key], share) for key in before})
        trainer.save()
    sample = batches(Random(0).sample(round_examples(data, work, until - 1), _SAMPLE), vocabulary)
    (work / GRAPH_FILE).write_bytes(to_onnx(network, (each.inputs(vocabulary) for each in sample)))


def ship(data: Path, work: Path) -> None:
    content = {name: (work / name).read_bytes() for name in JUDGE_FILES}
    arrays = read_arrays(content[VOCABULARY_FILE])
    calibration = calibrate(Judge(content), data)
    (LEARNED / GRAPH_FILE).write_bytes(content[GRAPH_FILE])
    np.savez(LEARNED / VOCABULARY_FILE, allow_pickle=False, calibration=calibration, **arrays)


def main() -> None:
    stops = [str(number) for number in range(ALL_ROUNDS, 0, -1)]
    options = parse_options(__doc__, choices={"--until-round": stops})
    train(options.data, options.work, int(options.until_round))
    ship(options.data, options.work)


if __name__ == "__main__":
    main()
