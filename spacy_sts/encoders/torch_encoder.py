"""An encoder that Sentence Transformers runs, in PyTorch."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from spacy_sts.encoders.protocol import ContextualEncoder, Encoder
from spacy_sts.encoders.recipe import Recipe
from spacy_sts.encoders.transformer import TransformerEncoder
from spacy_sts.errors import ModelError, missing_extra
from spacy_sts.support.arrays import Floats, Ints, unit
from spacy_sts.support.runtime import usable_threads

_SAMPLE = "A man sings."
# Half precision moves a cosine by less than this leaves.
_LEAST_AGREEMENT = 0.999


def import_sentence_transformers() -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        raise missing_extra("A Sentence Transformers encoder", "transformers") from error
    return sentence_transformers


def _load(folder: Path, device: str | None) -> Any:
    library = import_sentence_transformers()
    for module in json.loads((folder / "modules.json").read_bytes()):
        if not module["type"].startswith("sentence_transformers."):
            raise ModelError(f"The encoder would run code of its own, {module['type']}.")
    try:
        model = library.SentenceTransformer(
            str(folder), device=device or "cpu", local_files_only=True
        )
    except (RuntimeError, AssertionError, ValueError, OSError) as error:
        raise ModelError(
            f"The encoder does not load on the device {device or 'cpu'!r}: {error}"
        ) from error
    return model.eval()


def open_sentence_transformer(
    folder: Path, recipe: Recipe | None, device: str | None
) -> Encoder | ContextualEncoder:
    model = _load(folder, device)
    import torch

    tokenizer = getattr(model.tokenizer, "backend_tokenizer", None)
    if tokenizer is None:
        static: Encoder = model
        return static

    def network(ids: Ints, prompt_length: int) -> tuple[Floats, Floats]:
        # PyTorch knows no container's limit, and hangs in a forked child with more than one thread.
        threads = torch.get_num_threads()
        torch.set_num_threads(min(threads, usable_threads()))
        tensor = torch.from_numpy(ids).to(model.device)
        inputs = {"input_ids": tensor, "attention_mask": torch.ones_like(tensor)}
        try:
            with torch.inference_mode():
                output = model(inputs | ({"prompt_length": prompt_length} if prompt_length else {}))
        finally:
            torch.set_num_threads(threads)
        vectors, pieces = output["sentence_embedding"], output["token_embeddings"]
        return vectors.float().cpu().numpy(), pieces.float().cpu().numpy()

    # The library has settled the window and the case, and its modules pool.
    followed = replace(recipe or Recipe(), window=model.max_seq_length, lowercase=False)
    encoder = TransformerEncoder(tokenizer.to_str(), network, followed)
    if recipe is not None:
        _require_agreement(encoder, model)
    return encoder


def _require_agreement(encoder: TransformerEncoder, model: Any) -> None:
    ours = unit(encoder.encode_pieces([_SAMPLE])[0].vector)
    theirs = unit(np.asarray(model.encode(_SAMPLE, show_progress_bar=False), dtype=np.float32))
    if ours.shape != theirs.shape or ours @ theirs < _LEAST_AGREEMENT:
        raise ModelError(
            "The encoder prepares its texts with more than a prompt, such as a chat template. "
            "Register a function that returns it with spacy.registry.sts_encoders."
        )
