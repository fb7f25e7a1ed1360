"""ONNX models, run safely under threads and forks."""

import ctypes
import multiprocessing
import os
from collections.abc import Mapping
from typing import Any
from weakref import WeakSet

from numpy.typing import NDArray

from spacy_sts.errors import ModelError

# The runtime reads this when it loads. Its telemetry would write a device id under the user's home,
# upload events, and hang a forked child at its exit.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_SESSIONS: WeakSet[Any] = WeakSet()


def _abandon_sessions() -> None:
    """A parent's session has no threads in a forked child, so freeing it would wait for ever.

    A reference that nothing owns outlasts both the garbage collector and the child's exit.
    """
    for session in _SESSIONS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_threads() -> int:
    """One in a worker process, whose siblings have the other cores; else the cores we may use."""
    return min(usable_cores(), 8) if multiprocessing.parent_process() is None else 1


def _providers(device: str | None) -> list[Any]:
    import onnxruntime

    kind, _, number = (device or "cpu").partition(":")
    if kind == "cpu":
        return ["CPUExecutionProvider"]
    name = {"cuda": "CUDAExecutionProvider", "mps": "CoreMLExecutionProvider"}.get(kind, kind)
    available = onnxruntime.get_available_providers()
    if name not in available:
        raise ModelError(
            f"ONNX Runtime cannot use the device {device!r}; it has {', '.join(available)}. "
            "For CUDA, install onnxruntime-gpu in place of onnxruntime."
        )
    return [(name, {"device_id": number} if number else {}), "CPUExecutionProvider"]


class OnnxModel:
    """Opens its session on first use, and again in a forked child."""

    def __init__(self, model: bytes | str, *, threaded: bool = False, device: str | None = None):
        self._model = model
        self._threaded = threaded
        self._device = device
        self._sessions: dict[int, Any] = {}

    @property
    def input_names(self) -> list[str]:
        return [entry.name for entry in self._session().get_inputs()]

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
        """The model's first output."""
        output: NDArray[Any] = self._session().run(None, inputs)[0]
        return output

    def _session(self) -> Any:
        process = os.getpid()
        if process not in self._sessions:
            self._sessions.setdefault(process, self._open())
        return self._sessions[process]

    def _open(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_threads() if self._threaded else 1
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        session = onnxruntime.InferenceSession(self._model, options, _providers(self._device))
        _SESSIONS.add(session)
        return session
