"""From what a user calls an encoder to the source that a model records."""

from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

from spacy_sts.encoders import onnx_encoder
from spacy_sts.encoders.recipe import beyond_recipe, module_folders, read_recipe
from spacy_sts.encoders.sources import (
    ONNX,
    REGISTERED,
    SENTENCE_TRANSFORMERS,
    EncoderSource,
    file_checksum,
    own_name,
    prefers_torch,
    registry,
)
from spacy_sts.errors import ModelError

_NETWORKS = ["model.onnx", "onnx/model.onnx"]
# Weights come only as safetensors: the other formats are pickles.
_TRANSFORMER_FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", ".*"]


class _Place:
    """A folder, or a repository whose files are downloaded as they are asked for."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.folder = Path(name)
        self.revision: str | None = None
        self._local = self.folder.is_dir()

    def files(self, wanted: list[str], unwanted: list[str] | None = None) -> list[str]:
        if not self._local:
            self.folder = self._download(wanted, unwanted)
            self.revision = self.folder.name
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return [
            name
            for name in sorted(path.relative_to(self.folder).as_posix() for path in paths)
            if any(fnmatch(name, pattern) for pattern in wanted)
            and not any(fnmatch(name, pattern) for pattern in unwanted or ())
        ]

    def _download(self, wanted: list[str], unwanted: list[str] | None) -> Path:
        from huggingface_hub import snapshot_download

        # The client warns when no file matches.
        wanted = [*wanted, "tokenizer.json"]
        try:
            folder = snapshot_download(
                self.name, revision=self.revision, allow_patterns=wanted, ignore_patterns=unwanted
            )
        except Exception as error:  # Each release of the hub's HTTP client has errors of its own.
            raise ModelError(
                f"The encoder {self.name!r} is not registered, not a folder, and cannot be had "
                f"from the hub ({type(error).__name__})."
            ) from error
        return Path(folder)


def _onnx_files(place: _Place, *, any_name: bool = False) -> list[str]:
    """None if the place holds no ONNX encoder; an error if it holds one that we cannot follow."""
    if "tokenizer.json" not in place.files(["*.json"], _OTHER_RUNTIMES):
        return []
    # A repository often holds many 8-bit variants, none of which is the one meant.
    networks = place.files(["*.onnx"] if any_name and not place.revision else _NETWORKS)
    if not networks:
        return []
    if len(networks) > 1:
        raise ModelError(f"{place.name} holds several ONNX models; keep one of {networks}.")
    [name] = networks
    model = onnx_encoder.parse((place.folder / name).read_bytes(), name)
    if causes := beyond_recipe(place.folder) + onnx_encoder.beyond_runtime(model):
        raise onnx_encoder.refusal(causes)
    weights = onnx_encoder.weight_files(model, name)
    if missing := set(weights) - set(place.files(weights) if weights else ()):
        raise ModelError(f"{name} keeps its weights in {min(missing)}, which {place.name} lacks.")
    return [name, *weights, "tokenizer.json"]


def _transformer_files(place: _Place) -> list[str]:
    names = place.files(_TRANSFORMER_FILES, _OTHER_RUNTIMES)
    modules = list(module_folders(place.folder).values())
    # A later module's weights, such as a Dense one's, do not make an ONNX model a PyTorch one.
    later = tuple(f"{folder}/" for folder in modules[1:])
    weighted = any(name.endswith(".safetensors") and not name.startswith(later) for name in names)
    return names if modules and weighted else []


def _choose(place: _Place, device: str | None) -> tuple[str, list[str]]:
    """The first format that can be followed, or else the first reason why one cannot."""
    ways = [(ONNX, _onnx_files), (SENTENCE_TRANSFORMERS, _transformer_files)]
    failures = []
    for kind, find in [
        *(reversed(ways) if prefers_torch(device) else ways),
        (ONNX, lambda place: _onnx_files(place, any_name=True)),
    ]:
        try:
            if names := find(place):
                return kind, names
        except ModelError as error:
            failures.append(error)
    if failures:
        raise failures[0]
    raise ModelError(
        f"{place.name} holds no encoder: expected modules.json with .safetensors weights, or "
        "tokenizer.json with model.onnx."
    )


def find_encoder(name: str, device: str | None = None) -> tuple[EncoderSource, dict[str, bytes]]:
    """A registered name, a folder or a hub repository; and the files that a model must copy."""
    if name in registry:
        return EncoderSource(REGISTERED, name), {}
    place = _Place(name)
    kind, names = _choose(place, device)
    files = {file: file_checksum(place.folder / file) for file in names}
    recipe = asdict(read_recipe(place.folder))
    if place.revision:
        return EncoderSource(kind, name, place.revision, files, recipe), {}
    copies = {own_name(file): (place.folder / file).read_bytes() for file in files}
    return EncoderSource(kind, place.folder.resolve().name, None, files, recipe), copies
