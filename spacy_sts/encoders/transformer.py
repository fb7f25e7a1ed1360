"""Transformer encoders, through ONNX Runtime or Sentence Transformers."""

import json
import multiprocessing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import chunked, map_reduce

from spacy_sts.encoders.protocol import ContextualEncoder, Encoder, Pieces
from spacy_sts.errors import ModelError, missing_extra
from spacy_sts.support.arrays import Floats, Ints
from spacy_sts.support.runtime import OnnxModel

POOLING_FILE = "1_Pooling/config.json"
_ONNX_WINDOW = 256
_BATCH_PIECES = 512

Network = Callable[[Ints], tuple[Floats, Floats]]
"""From rows of piece ids to a vector for each row and for each piece."""


class TransformerEncoder:
    """Reads a text of any length in windows, and batches only windows of equal length.

    Without padding, a text's vectors do not depend on its neighbours in the batch.
    """

    def __init__(self, tokenizer_json: str, network: Network, window: int, batch_pieces: int):
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        sample = self._tokenizer.encode("a")
        text_positions = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening: list[int] = sample.ids[: text_positions[0]]
        self._closing: list[int] = sample.ids[text_positions[-1] + 1 :]
        self._step = window - len(self._opening) - len(self._closing)
        self._network = network
        self._batch_pieces = batch_pieces

    def encode_pieces(self, texts: list[str], /) -> list[Pieces]:
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        windows = [list(map(tuple, chunked(each.ids, self._step))) or [()] for each in encodings]
        vectors = self._run({window for parts in windows for window in parts})
        return [
            Pieces(
                np.sum([vectors[part][0] * (len(part) or 1) for part in parts], axis=0),
                np.concatenate([vectors[part][1] for part in parts]),
                encoding.offsets,
            )
            for parts, encoding in zip(windows, encodings, strict=True)
        ]

    def _run(self, windows: set[tuple[int, ...]]) -> dict[tuple[int, ...], tuple[Floats, Floats]]:
        results = {}
        for length, group in map_reduce(windows, len).items():
            for batch in chunked(group, max(self._batch_pieces // (length + 2), 1)):
                ids = np.array([[*self._opening, *row, *self._closing] for row in batch], np.int64)
                for window, vector, pieces in zip(batch, *self._network(ids), strict=True):
                    results[window] = vector, pieces[len(self._opening) :][:length]
        return results


def open_onnx(files: dict[str, Path], device: str | None) -> ContextualEncoder:
    content = next(path for name, path in files.items() if name.endswith(".onnx")).read_bytes()
    model = OnnxModel(content, threaded=True, device=device)
    pooling = json.loads(files[POOLING_FILE].read_bytes()) if POOLING_FILE in files else {}
    by_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"

    def network(ids: Ints) -> tuple[Floats, Floats]:
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        names = model.input_names
        pieces = model.run({name: known[name] for name in names}) if known.keys() >= {*names} else 0
        if not isinstance(pieces, np.ndarray) or pieces.ndim != 3:
            raise ModelError(
                f"An ONNX encoder must take only {', '.join(known)} and first give a vector for "
                "each piece. Register any other kind with spacy.registry.sts_encoders."
            )
        return pieces[:, 0] if by_first else pieces.mean(1), pieces

    # An 8-bit model scales its activations by the whole batch, so it gets one text a call.
    batch_pieces = 0 if b"DynamicQuantize" in content else _BATCH_PIECES
    tokenizer = files["tokenizer.json"].read_text(encoding="utf-8")
    return TransformerEncoder(tokenizer, network, _ONNX_WINDOW, batch_pieces)


def import_sentence_transformers() -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        raise missing_extra("A Sentence Transformers encoder", "transformers") from error
    return sentence_transformers


def open_sentence_transformer(
    files: dict[str, Path], device: str | None
) -> Encoder | ContextualEncoder:
    library = import_sentence_transformers()
    import torch

    for module in json.loads(files["modules.json"].read_bytes()):
        if not module["type"].startswith("sentence_transformers."):
            raise ModelError(f"The encoder would run code of its own, {module['type']}.")
    try:
        model = library.SentenceTransformer(
            str(files["modules.json"].parent), device=device or "cpu", local_files_only=True
        ).eval()
    except (RuntimeError, AssertionError) as error:
        raise ModelError(f"The encoder does not load on the device {device!r}: {error}") from error
    tokenizer = getattr(model.tokenizer, "backend_tokenizer", None)
    if tokenizer is None:
        static: Encoder = model
        return static

    def network(ids: Ints) -> tuple[Floats, Floats]:
        if multiprocessing.parent_process() is not None:
            # OpenMP hangs in a forked child unless it keeps to one thread.
            torch.set_num_threads(1)
        tensor = torch.from_numpy(ids).to(model.device)
        with torch.inference_mode():
            output = model({"input_ids": tensor, "attention_mask": torch.ones_like(tensor)})
        vectors, pieces = output["sentence_embedding"], output["token_embeddings"]
        return vectors.float().cpu().numpy(), pieces.float().cpu().numpy()

    return TransformerEncoder(tokenizer.to_str(), network, model.max_seq_length, _BATCH_PIECES)
