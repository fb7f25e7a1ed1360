"""How an encoder's own configuration says that it reads a text and pools its pieces."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from spacy_sts.errors import ModelError
from spacy_sts.support.arrays import Floats

POOLING_FILE = "1_Pooling/config.json"
_USUAL_WINDOW = 256
# What Transformers writes as the limit of a tokenizer that has none is far above this.
_LONGEST_WINDOW = 10**7
# These number their positions from 2.
_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert", "mpnet")


def _weighted_mean(pieces: Floats, first: int) -> Floats:
    places = np.arange(1, pieces.shape[1] + 1, dtype=np.float32) + first
    return np.asarray(np.average(pieces, axis=1, weights=places))


# Each mode with its switch in older configurations, in the order in which those are joined.
_POOLINGS: Mapping[str, tuple[str, Callable[[Floats, int], Floats]]] = {
    "cls": ("cls_token", lambda pieces, _: pieces[:, 0]),
    "max": ("max_tokens", lambda pieces, _: pieces.max(1)),
    "mean": ("mean_tokens", lambda pieces, _: pieces.mean(1)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda pieces, _: pieces.mean(1) * pieces.shape[1] ** 0.5,
    ),
    "weightedmean": ("weightedmean_tokens", _weighted_mean),
    "lasttoken": ("lasttoken", lambda pieces, _: pieces[:, -1]),
}


@dataclass(frozen=True)
class Recipe:
    """A model records this, so that it keeps the vectors that it was trained on."""

    window: int = _USUAL_WINDOW
    """In pieces, with the prompt and the special ones."""
    prompt: str = ""
    lowercase: bool = False
    pooling: Sequence[str] = ("mean",)
    """The modes whose vectors are joined."""
    pools_prompt: bool = True
    dimensions: int | None = None
    """How many of the vector's first are kept."""

    def pool(self, pieces: Floats, prompt_length: int) -> Floats:
        first = 0 if self.pools_prompt else prompt_length
        return np.hstack([_POOLINGS[mode][1](pieces[:, first:], first) for mode in self.pooling])


def _read(path: Path, otherwise: Any) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else otherwise
    except ValueError as error:
        raise ModelError(f"The encoder's {path} is not JSON: {error}.") from None


def module_folders(folder: Path) -> dict[str, str]:
    """The folder of each module, by its class. Only the library's own lose their package."""
    return {
        kind.rpartition(".")[2] if kind.startswith("sentence_transformers.") else kind: each["path"]
        for each in _read(folder / "modules.json", [])
        for kind in [each["type"]]
    }


def _pooling(folder: Path) -> dict[str, Any]:
    own = module_folders(folder).get("Pooling")
    return dict(_read(folder / own / "config.json" if own else folder / POOLING_FILE, {}))


def _modes(pooling: Mapping[str, Any]) -> list[str]:
    switched = [mode for mode, (key, _) in _POOLINGS.items() if pooling.get(f"pooling_mode_{key}")]
    modes = pooling.get("pooling_mode") or switched or "mean"
    return [modes] if isinstance(modes, str) else list(modes)


def _window(folder: Path) -> int:
    """The longest input that the encoder states, where its layers cannot tell."""
    config = _read(folder / "config.json", {})
    positions = config.get("max_position_embeddings") or config.get("n_positions") or 0
    limits = [
        positions - 2 * (config.get("model_type") in _OFFSET_POSITIONS),
        _read(folder / "tokenizer_config.json", {}).get("model_max_length") or 0,
    ]
    if stated := [int(limit) for limit in limits if 0 < limit < _LONGEST_WINDOW]:
        return min(stated)
    truncation = _read(folder / "tokenizer.json", {}).get("truncation")
    return int(truncation["max_length"]) if truncation else _USUAL_WINDOW


def read_recipe(folder: Path) -> Recipe:
    """From the files of Sentence Transformers and Transformers, as far as the folder has them."""
    model = _read(folder / "config_sentence_transformers.json", {})
    reader = _read(folder / "sentence_bert_config.json", {})
    prompts, default = model.get("prompts") or {}, model.get("default_prompt_name")
    if default is not None and default not in prompts:
        raise ModelError(f"The encoder's default prompt, {default!r}, is not among its prompts.")
    pooling = _pooling(folder)
    return Recipe(
        window=reader.get("max_seq_length") or _window(folder),
        prompt=prompts.get(default) or "",
        lowercase=bool(reader.get("do_lower_case")),
        pooling=_modes(pooling),
        pools_prompt=pooling.get("include_prompt", True),
        dimensions=model.get("truncate_dim"),
    )


def beyond_recipe(folder: Path) -> list[str]:
    """The encoder's steps that only its own library can take."""
    plain = ("Transformer", "Pooling", "Normalize")
    modules = [f"a {name} module" for name in module_folders(folder) if name not in plain]
    modes = [f"{mode!r} pooling" for mode in _modes(_pooling(folder)) if mode not in _POOLINGS]
    reader = _read(folder / "sentence_bert_config.json", {})
    chat = ["a chat template"] if "message" in reader.get("modality_config", ()) else []
    return modules + modes + chat


def unrecorded_recipe(pooling_file: bytes) -> Recipe:
    """For an ONNX encoder whose model records none: the first piece, or else the mean."""
    pooling = json.loads(pooling_file)
    by_first = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"
    return Recipe(pooling=["cls" if by_first else "mean"])
