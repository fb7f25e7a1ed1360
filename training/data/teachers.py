"""Hub models as teachers, exported to 8-bit ONNX, which labels text several times faster."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from tqdm import tqdm
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

SENTENCE_TEACHERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)
PAIR_TEACHER = "cross-encoder/stsb-distilroberta-base"
LARGE_PAIR_TEACHER = "cross-encoder/stsb-roberta-large"
CHECKPOINT_ROWS = 10_000
BATCH_TOKENS = 512


class _FirstOutput(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        output: torch.Tensor = self.model(input_ids=ids)[0]
        return output


def _export(name: str, path: Path) -> None:
    kind = AutoModel if name in SENTENCE_TEACHERS else AutoModelForSequenceClassification
    model = _FirstOutput(kind.from_pretrained(name, attn_implementation="eager")).eval()
    floats = path.with_suffix(".float.onnx")
    torch.onnx.export(
        model,
        (torch.full((2, 8), 5),),
        floats,
        input_names=["ids"],
        dynamic_axes={"ids": {0: "texts", 1: "tokens"}},
        dynamo=False,
    )
    optimize_model(str(floats), opt_level=0).save_model_to_file(str(floats))
    quantize_dynamic(
        floats,
        path,
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,  # Without VNNI, products of 8-bit weights can saturate.
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": 1},
    )
    floats.unlink()


class Teacher:
    """Gives a sentence teacher's mean vectors for texts, or the pair teacher's logits for pairs."""

    def __init__(self, name: str, work: Path) -> None:
        self._folder = work / "teachers" / name.split("/")[1]
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / "model.onnx"
        if not path.exists():
            _export(name, path)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        self._session = onnxruntime.InferenceSession(path, options)
        self._tokenizer = AutoTokenizer.from_pretrained(name)

    def label(self, items: Sequence[str] | Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """One row an item. Finished blocks are kept, so an interrupted run goes on."""
        blocks = []
        for start in tqdm(range(0, len(items), CHECKPOINT_ROWS), desc=self._folder.name):
            block = list(items[start : start + CHECKPOINT_ROWS])
            path = self._folder / f"{hashlib.sha256(repr(block).encode()).hexdigest()[:16]}.npy"
            if not path.exists():
                np.save(path, self._run(self._tokenizer(block, truncation=True)["input_ids"]))
            blocks.append(np.load(path))
        return np.concatenate(blocks).astype(np.float32)

    def _run(self, ids: list[list[int]]) -> NDArray[np.float16]:
        lengths = np.array([len(row) for row in ids])
        results: dict[int, NDArray[np.float32]] = {}
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, -(-len(rows) * length // BATCH_TOKENS)):
                output = self._session.run(None, {"ids": np.array([ids[row] for row in batch])})[0]
                pooled = output.mean(1) if output.ndim == 3 else output
                results.update(zip(batch, pooled, strict=True))
        return np.array([results[row] for row in range(len(ids))], dtype=np.float16)
