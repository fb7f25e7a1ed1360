"""Where an encoder comes from: the hub, the model's own folder, or spaCy's registry."""

import hashlib
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from urllib.parse import quote

import catalogue

from spacy_sts.encoders import transformer
from spacy_sts.encoders.protocol import ContextualEncoder, Encoder
from spacy_sts.errors import ModelError

FOLDER_VARIABLE = "SPACY_STS_ENCODER_DIR"
ONNX, SENTENCE_TRANSFORMERS, REGISTERED = "onnx", "sentence-transformers", "registered"

registry = catalogue.create("spacy", "sts_encoders", entry_points=True)

# Weights come only as safetensors: the other formats are pickles.
_TRANSFORMER_FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", ".*"]
_ONNX_FILES = ["model.onnx", "onnx/model.onnx", "tokenizer.json", transformer.POOLING_FILE]


@dataclass(frozen=True)
class EncoderSource:
    """What a model records of its encoder."""

    kind: str
    name: str
    revision: str | None = None
    """The hub's commit. Without one, the model holds its own copy of the files."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each file."""

    def own_files(self) -> list[str]:
        return [] if self.revision else [_own_name(name) for name in self.files]

    def open(self, content: Mapping[str, bytes], device: str | None) -> Encoder | ContextualEncoder:
        if self.kind == REGISTERED:
            if self.name not in registry:
                raise ModelError(
                    f"The encoder {self.name!r} is not registered. Import the code that calls "
                    f"spacy.registry.sts_encoders({self.name!r}) first."
                )
            encoder: Encoder = registry.get(self.name)(**({"device": device} if device else {}))
            return encoder
        if self.kind == SENTENCE_TRANSFORMERS:
            transformer.import_sentence_transformers()
        opener = (
            transformer.open_onnx if self.kind == ONNX else transformer.open_sentence_transformer
        )
        if self.revision:
            return opener({name: self._fetch(name) for name in self.files}, device)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            paths = {name: Path(folder, name) for name in self.files}
            for name, path in paths.items():
                if not path.resolve().is_relative_to(Path(folder).resolve()):
                    raise ModelError(f"The encoder's file {name} lies outside its folder.")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content[_own_name(name)])
            return opener(paths, device)

    def _fetch(self, name: str) -> Path:
        folder = os.environ.get(FOLDER_VARIABLE)
        path = Path(folder, name) if folder else self._download(name)
        if not path.is_file() or _checksum(path) != self.files[name]:
            raise ModelError(
                f"{path} is missing or is not the file of {self.name} that the model was trained "
                f"with. {self._remedy()}"
            )
        return path

    def _download(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if isinstance(
            cached := try_to_load_from_cache(self.name, name, revision=self.revision), str
        ):
            return Path(cached)
        try:
            return Path(hf_hub_download(self.name, name, revision=self.revision))
        except Exception as error:  # Each release of the hub's HTTP client has errors of its own.
            raise ModelError(
                f"The encoder {self.name} is not cached, and downloading it failed "
                f"({type(error).__name__}). {self._remedy()}"
            ) from error

    def _remedy(self) -> str:
        return (
            f"With a network, run: hf download {self.name} {' '.join(self.files)} --revision "
            f"{self.revision} --local-dir DIR; then set {FOLDER_VARIABLE}=DIR."
        )


def _own_name(name: str) -> str:
    return "encoder." + quote(name, safe="")


def _checksum(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _snapshot(name: str, kind: str) -> Path:
    from huggingface_hub import snapshot_download

    wanted, unwanted = (_ONNX_FILES, []) if kind == ONNX else (_TRANSFORMER_FILES, _OTHER_RUNTIMES)
    try:
        return Path(snapshot_download(name, allow_patterns=wanted, ignore_patterns=unwanted))
    except Exception as error:
        raise ModelError(
            f"The encoder {name!r} is not registered, not a folder, and cannot be had from the "
            f"hub ({type(error).__name__})."
        ) from error


def _files(folder: Path, kind: str) -> list[str]:
    """The files that an encoder of this kind reads, or none if the folder holds no such encoder."""
    names = sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())
    if kind == ONNX:
        networks = [name for name in names if name.endswith(".onnx")]
        network = [name for name in networks if name in _ONNX_FILES] or networks
        usable = len(network) == 1 and "tokenizer.json" in names
        return network + [name for name in _ONNX_FILES[2:] if name in names] if usable else []
    usable = "modules.json" in names and any(name.endswith(".safetensors") for name in names)
    return [
        name
        for name in names
        if usable
        and any(fnmatch(name, pattern) for pattern in _TRANSFORMER_FILES)
        and not any(fnmatch(name, pattern) for pattern in _OTHER_RUNTIMES)
    ]


def find_encoder(name: str) -> tuple[EncoderSource, dict[str, bytes]]:
    """A registered name, a folder or a hub repository; and the files that a model must copy."""
    if name in registry:
        return EncoderSource(REGISTERED, name), {}
    local = Path(name).is_dir()
    for kind in (SENTENCE_TRANSFORMERS, ONNX):
        folder = Path(name) if local else _snapshot(name, kind)
        if files := {file: _checksum(folder / file) for file in _files(folder, kind)}:
            if not local:
                return EncoderSource(kind, name, folder.name, files), {}
            copies = {_own_name(file): (folder / file).read_bytes() for file in files}
            return EncoderSource(kind, folder.resolve().name, None, files), copies
    raise ModelError(
        f"{name} holds no encoder: expected modules.json with .safetensors weights, or "
        "tokenizer.json with model.onnx."
    )
