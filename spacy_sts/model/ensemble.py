"""The regressor as it is stored and run: a weighted sum of ONNX models."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from spacy_sts.support.arrays import Floats
from spacy_sts.support.runtime import OnnxModel

# An SVR's kernel matrix for this many rows still fits the processor's cache.
_BLOCK_ROWS = 128


class Part(NamedTuple):
    weight: float
    columns: Sequence[int]
    """The positions of the features that it reads."""
    onnx: bytes


class Ensemble:
    """A blend has several parts, and adapting a model adds some."""

    def __init__(self, parts: Sequence[Part] = (), offset: float = 0.0) -> None:
        self._parts = parts
        self._offset = offset
        self._models = [OnnxModel(part.onnx, threaded=True) for part in parts]

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "Ensemble":
        parts = [Part(p["weight"], p["columns"], files[p["file"]]) for p in settings["parts"]]
        return cls(parts, settings["offset"])

    def export(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        named = {f"regressor-{number}.onnx": part for number, part in enumerate(self._parts, 1)}
        parts = [
            {"file": name, "weight": part.weight, "columns": list(part.columns)}
            for name, part in named.items()
        ]
        files = {name: part.onnx for name, part in named.items()}
        return {"offset": self._offset, "parts": parts}, files

    def extended(self, slope: float, offset: float, added: Sequence[Part]) -> "Ensemble":
        """``slope`` times this one, plus ``offset``, plus the added parts."""
        scaled = [part._replace(weight=slope * part.weight) for part in self._parts]
        return Ensemble([*scaled, *added], slope * self._offset + offset)

    def predict(self, rows: Floats) -> Floats:
        blocks = np.array_split(rows.astype(np.float32), len(rows) // _BLOCK_ROWS + 1)
        return np.concatenate([self._predict(block) for block in blocks])

    def _predict(self, inputs: Floats) -> Floats:
        total = np.full(len(inputs), self._offset)
        for part, model in zip(self._parts, self._models, strict=True):
            predicted = model.run({"features": inputs.take(part.columns, axis=1)})
            total += part.weight * predicted.ravel().astype(float)
        return total
