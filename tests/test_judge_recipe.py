"""The judge's three steps, on a tiny network."""

import io
import json
import string

import numpy as np
import pytest

from spacy_sts.judge.learning.examples import CONTRADICTS, ENTAILS, Example
from spacy_sts.judge.network import Judge
from spacy_sts.judge.pieces import Vocabulary
from spacy_sts.support.arrays import pack_strings
from training.judge import pairs, rows, sourced, texts
from training.judge.claims import claim_examples

torch = pytest.importorskip("torch", reason="needs PyTorch")

from spacy_sts.judge.learning import fitting  # noqa: E402
from spacy_sts.judge.learning.transformer import Network  # noqa: E402
from training.build import build_judge  # noqa: E402

WIDTH = 64
WORDS = ["red", "tan", "wet", "old", "big", "shy", "dim", "odd"]
SOURCE = "It is red. Fog hid."


def tiny():
    torch.manual_seed(0)
    rng, pieces = np.random.default_rng(0), [*"\0\1\2\3▁", *string.printable[:94]]
    pieces += [f"▁{word}" for word in [*WORDS, "It", "is"]]
    arrays = {
        "pieces": pack_strings(pieces),
        "scores": np.full(len(pieces), -1.0),
        "codes": rng.integers(256, size=(len(pieces), WIDTH // 2), dtype=np.uint8),
        "codebook": rng.normal(size=(256, 2)).astype(np.float32),
        "centre": np.zeros(WIDTH, np.float32),
    }
    return Network(WIDTH, 4), arrays


def lessons(data, epoch):
    alike = [Example("same", f"It is {w}", f"It is {w} .", 5, same=1) for w in WORDS]
    others = [Example("other", f"It is {w}", "It is so .", 1, same=0) for w in WORDS]
    claims = [
        sourced.Sourced("claim", f"It is {w}", (SOURCE,), CONTRADICTS, [(6, 9)] * (w != "red"))
        for w in WORDS[1:] + WORDS[:1] * 7
    ]
    return (alike + others + claim_examples(claims)) * 30


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    monkeypatch.setattr(build_judge, "epoch_rows", lessons)
    monkeypatch.setattr(build_judge, "require_no_leak", lambda data, rows: None)
    return lambda epoch: build_judge.prepare(tmp_path, tmp_path, epoch)


def test_rows_are_prepared_fitted_and_exported(prepared, tmp_path, monkeypatch):
    # An untrained network needs more than a nudge.
    monkeypatch.setattr(fitting, "_RATES", {"marks": 3e-2, "sightings": 3e-2, "support": 3e-2})
    monkeypatch.setattr(fitting, "_NEW_RATE", 3e-3)
    network, arrays = tiny()
    vocabulary, stored = Vocabulary(arrays), io.BytesIO()
    build_judge.fit(network, vocabulary, prepared, tmp_path)
    np.savez(stored, **arrays)
    graph = build_judge.export(network, vocabulary, prepared(1))
    judge = Judge({"judge.onnx": graph, "judge.npz": stored.getvalue()})
    alike, other = judge.read([("It is tan", "It is tan ."), ("It is tan", "It is so .")])
    assert alike.same > 0.5 > other.same and alike.score > other.score + 1
    asked = [("It is red.", f"It is {word}.") for word in ("red", "wet")]
    right, wrong = judge.read_claims(asked, judge.split.sightings(SOURCE))
    assert right.support > 0.5 > wrong.support and np.argmax(wrong.doubts) == 2


def test_an_interrupted_run_ends_as_a_whole_one_does(prepared, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "_STEPS_A_CHECKPOINT", 2)
    vocabulary, steps, loss = Vocabulary(tiny()[1]), iter(range(100)), fitting.loss

    def fitted(folder):
        network, _ = tiny()
        (tmp_path / folder).mkdir(exist_ok=True)
        build_judge.fit(network, vocabulary, lambda epoch: prepared(epoch)[:120], tmp_path / folder)
        return network.marks

    whole = fitted("whole")
    monkeypatch.setattr(fitting, "loss", lambda *given: loss(*given) if next(steps) != 8 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fitted("broken")
    assert torch.equal(fitted("broken"), whole) and whole.any()


@pytest.mark.parametrize("kind", ["title", pairs.SCORED])
def test_the_build_fails_on_a_test_sentence(shared_data, tmp_path, kind):
    a, b = texts.titles(shared_data)[5], "Anything else."
    if kind == pairs.SCORED:
        a, b, _ = rows.splits.stsb(shared_data, "test")[0]
    leaked = Example(kind, b, a.upper(), forth=ENTAILS)
    (tmp_path / "judge-rows-0.json").write_text(json.dumps([leaked]))
    with pytest.raises(ValueError, match=r"held out|a test sentence"):
        build_judge.prepare(shared_data, tmp_path, 0)
