"""Where an encoder comes from: the hub, the model's own folder, or spaCy's registry."""

import hashlib
import importlib.util
import inspect
import json
import mmap
import os
import tempfile
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

import catalogue

from spacy_sts.encoders.multilingual import open_multilingual
from spacy_sts.encoders.onnx_encoder import Files, open_onnx
from spacy_sts.encoders.protocol import ContextualEncoder, Encoder
from spacy_sts.encoders.recipe import Recipe
from spacy_sts.encoders.torch_encoder import import_sentence_transformers, open_sentence_transformer
from spacy_sts.errors import ModelError
from spacy_sts.support.arrays import DATA
from spacy_sts.support.runtime import is_cpu

FOLDER_VARIABLE = "SPACY_STS_ENCODER_DIR"
ONNX, SENTENCE_TRANSFORMERS, REGISTERED = "onnx", "sentence-transformers", "registered"

registry = catalogue.create("spacy", "sts_encoders", entry_points=True)


@dataclass(frozen=True)
class EncoderSource:
    """What a model records of its encoder."""

    kind: str
    name: str
    revision: str | None = None
    """The hub's commit. Without one, the model holds its own copy of the files."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each file."""
    recipe: Mapping[str, Any] | None = None
    """The fields of a ``Recipe``. A model without them was trained with no prompt."""

    def to_dict(self) -> dict[str, Any]:
        """An absent recipe is left out, since saved Docs hold fingerprints of this."""
        return {key: value for key, value in asdict(self).items() if key != "recipe" or value}

    def own_files(self) -> list[str]:
        return [] if self.revision else [own_name(name) for name in self.files]

    def open(self, content: Mapping[str, bytes], device: str | None) -> Encoder | ContextualEncoder:
        if self.kind == REGISTERED:
            return self._make_registered(device)
        recipe = Recipe(**self.recipe) if self.recipe else None
        if self.kind == ONNX:
            return open_onnx(self._read(content), recipe, device)
        if self.files == shipped_encoder("multilingual").files and not prefers_torch(device):
            return open_multilingual(self._read(content), device)
        import_sentence_transformers()
        if self.revision:
            paths = {name: self._fetch(name) for name in self.files}
            return open_sentence_transformer(paths["modules.json"].parent, recipe, device)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name in self.files:
                path = Path(folder, name)
                if not path.resolve().is_relative_to(Path(folder).resolve()):
                    raise ModelError(f"The encoder's file {name} lies outside its folder.")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content[own_name(name)])
            return open_sentence_transformer(Path(folder), recipe, device)

    def _make_registered(self, device: str | None) -> Encoder:
        if self.name not in registry:
            raise ModelError(
                f"The encoder {self.name!r} is not registered. Import the code that calls "
                f"spacy.registry.sts_encoders({self.name!r}) first."
            )
        make, options = registry.get(self.name), {"device": device} if device else {}
        try:
            inspect.signature(make).bind_partial(**options)
        except TypeError:
            raise ModelError(
                f"The encoder {self.name!r} cannot use the device {device!r}: its function takes "
                "no argument named device."
            ) from None
        encoder: Encoder = make(**options)
        return encoder

    def _read(self, content: Mapping[str, bytes]) -> Files:
        if not self.revision:
            return {name: content[own_name(name)] for name in self.files}
        return {name: _mapped(self._fetch(name)) for name in self.files}

    def _fetch(self, name: str) -> Path:
        folder = os.environ.get(FOLDER_VARIABLE)
        path = Path(folder, name) if folder else self._download(name)
        if not path.is_file() or file_checksum(path) != self.files[name]:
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


def own_name(name: str) -> str:
    return "encoder." + quote(name, safe="")


def file_checksum(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def shipped_encoder(model: str) -> EncoderSource:
    return EncoderSource(**json.loads((DATA / "encoders.json").read_bytes())[model])


def prefers_torch(device: str | None) -> bool:
    """PyTorch's usual build reaches a GPU, and ONNX Runtime's does not."""
    return not is_cpu(device) and importlib.util.find_spec("sentence_transformers") is not None
