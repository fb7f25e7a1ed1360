"""The regressor as it is stored and run: a weighted sum of ONNX models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from spacy_sts.arrays import Floats
from spacy_sts.runtime import OnnxModel


class Ensemble:
    """A blend has several parts, and adapting a model adds some."""

    def __init__(self, parts: Sequence[tuple[float, bytes]] = (), offset: float = 0.0) -> None:
        self.parts = parts
        self.offset = offset
        self._models = [(weight, OnnxModel(content)) for weight, content in parts]

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "Ensemble":
        parts = [(weight, files[name]) for name, weight in settings["weights"]]
        return cls(parts, settings["offset"])

    def export(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        named = {f"regressor-{number}.onnx": part for number, part in enumerate(self.parts, 1)}
        weights = [[name, weight] for name, (weight, _) in named.items()]
        files = {name: content for name, (_, content) in named.items()}
        return {"offset": self.offset, "weights": weights}, files

    def extended(self, slope: float, offset: float, added: Sequence[bytes]) -> "Ensemble":
        """``slope`` times this one, plus ``offset``, plus the mean of the added models."""
        parts = [(slope * weight, content) for weight, content in self.parts]
        parts += [(1 / len(added), content) for content in added]
        return Ensemble(parts, slope * self.offset + offset)

    def predict(self, rows: Floats) -> Floats:
        inputs = {"features": rows.astype(np.float32)}
        total = np.full(len(rows), self.offset)
        for weight, model in self._models:
            total += weight * model.run(inputs).ravel().astype(float)
        return total
