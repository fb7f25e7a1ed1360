"""ONNX models, run safely under threads and forks."""

# Libraries that we import late need these, which cannot be imported once the main thread has ended.
import concurrent.futures.process
import concurrent.futures.thread  # noqa: F401
import ctypes
import multiprocessing
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from numpy.typing import NDArray

from spacy_sts.errors import ModelError
from spacy_sts.support.locks import new_lock

# The runtime reads this when it loads. Its telemetry would write a device id under the user's home,
# upload events, and hang a forked child at its exit.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_CPU = "CPUExecutionProvider"
_PROVIDERS = {"cpu": _CPU, "cuda": "CUDAExecutionProvider", "mps": "CoreMLExecutionProvider"}

_SESSIONS: WeakKeyDictionary[Any, list[Any]] = WeakKeyDictionary()
_OPENING = new_lock()


def _abandon_sessions() -> None:
    """A parent's session has no threads in a forked child, so freeing it would wait for ever.

    A reference that nothing owns outlasts both the garbage collector and the child's exit.
    """
    for session in _SESSIONS:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)


def usable_cores() -> int:
    """Within the process's affinity and its container's CPU limit."""
    from joblib import cpu_count

    return int(cpu_count())


def usable_threads() -> int:
    """One in a worker process, whose siblings have the other cores; else the cores we may use."""
    return min(usable_cores(), 8) if multiprocessing.parent_process() is None else 1


def _provider(device: str | None) -> tuple[str, dict[str, str]]:
    kind, _, number = (device or "cpu").partition(":")
    name = _PROVIDERS.get(kind, kind)
    return name, {"device_id": number} if number and name != _CPU else {}


def is_cpu(device: str | None) -> bool:
    return _provider(device)[0] == _CPU


def _unusable(device: str | None, cause: str) -> ModelError:
    return ModelError(
        f"ONNX Runtime cannot use the device {device!r}: {cause}. CUDA needs onnxruntime-gpu in "
        "place of onnxruntime, and the CUDA libraries that it was built for."
    )


def _session_on(device: str | None, model: bytes | str, options: Any) -> Any:
    """Left to itself, the runtime moves to the CPU whenever a device fails."""
    import onnxruntime

    name, settings = _provider(device)
    if name not in (available := onnxruntime.get_available_providers()):
        raise _unusable(device, f"it has only {', '.join(available)}")
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    try:
        session = onnxruntime.InferenceSession(
            model, options, [(name, settings), _CPU], enable_fallback=False
        )
    except Exception as error:  # The runtime's errors have no base class of their own.
        raise _unusable(device, str(error)) from error
    session.disable_fallback()
    used = session.get_providers()
    # Older runtimes tell only which providers started, and not which were given any work.
    if hasattr(session, "get_provider_graph_assignment_info"):
        used = [part.ep_name for part in session.get_provider_graph_assignment_info()]
    if name not in used:
        raise _unusable(device, "it would run the whole model on the CPU")
    return session


@dataclass(eq=False, repr=False)
class OnnxModel:
    """Opens its session on first use, and again in a forked child."""

    model: bytes | str
    threaded: bool = False
    device: str | None = None
    weights: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """By name, the initialisers that the model keeps outside its file."""
    _sessions: dict[int, Any] = field(default_factory=dict, init=False)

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
            # Or else each thread of a cold start would hold a session of its own for a while.
            with _OPENING:
                if process not in self._sessions:
                    self._sessions[process] = self._open()
        return self._sessions[process]

    def _open(self) -> Any:
        import onnxruntime

        if os.environ.get("ORT_DISABLE_TELEMETRY") != "0":
            onnxruntime.disable_telemetry_events()  # The host may have loaded it before us.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = usable_threads() if self.threaded else 1
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, self.weights.values()))
        if values:
            options.add_external_initializers(list(self.weights), values)
        if is_cpu(self.device):
            session = onnxruntime.InferenceSession(self.model, options, [_CPU])
        else:
            session = _session_on(self.device, self.model, options)
        # The session may go on reading the values, but does not keep them alive.
        _SESSIONS[session] = values
        return session
