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
    inner: "Ensemble | None" = None
    """A regressor without the judge's features, whose score it reads before them."""


class Ensemble:
    """A blend has several parts, and adapting a model adds some."""

    def __init__(self, parts: Sequence[Part] = (), offset: float = 0.0) -> None:
        self._parts = parts
        self._offset = offset
        # On one thread: waking another takes longer than these models do.
        self._models = [OnnxModel(part.onnx) for part in parts]
        self._columns = [np.array(part.columns, dtype=np.intp) for part in parts]

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> "Ensemble":
        def restored(part: Mapping[str, Any]) -> Part:
            inner = cls.restore(part["inner"], files) if "inner" in part else None
            return Part(part["weight"], part["columns"], files[part["file"]], inner)

        return cls(list(map(restored, settings["parts"])), settings["offset"])

    def export(self, files: dict[str, bytes]) -> dict[str, Any]:
        """The settings. Each part's file is added to ``files``."""
        parts = []
        for part in self._parts:
            inner = {"inner": part.inner.export(files)} if part.inner else {}
            name = f"regressor-{len(files) + 1}.onnx"
            files[name] = part.onnx
            parts.append({"file": name, "weight": part.weight, "columns": [*part.columns], **inner})
        return {"offset": self._offset, "parts": parts}

    @property
    def inner(self) -> "Ensemble | None":
        return next((part.inner for part in self._parts if part.inner), None)

    def extended(self, slope: float, offset: float, added: Sequence[Part]) -> "Ensemble":
        """``slope`` times this one, plus ``offset``, plus the added parts."""
        scaled = [part._replace(weight=slope * part.weight) for part in self._parts]
        return Ensemble([*scaled, *added], slope * self._offset + offset)

    def predict(self, rows: Floats) -> Floats:
        rows, starts = rows.astype(np.float32), range(0, max(len(rows), 1), _BLOCK_ROWS)
        return np.concatenate([self._predict(rows[i : i + _BLOCK_ROWS]) for i in starts])

    def _predict(self, rows: Floats) -> Floats:
        total = np.full(len(rows), self._offset)
        for part, model, columns in zip(self._parts, self._models, self._columns, strict=True):
            inputs = rows.take(columns, axis=1)
            if part.inner:
                inputs = np.insert(inputs, 0, part.inner._predict(rows), axis=1)
            total += part.weight * model.run({"features": inputs}).ravel().astype(float)
        return total
