"""Writing that leaves the old file or folder intact on failure, and reading that checks it."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy_sts.errors import StorageError
from spacy_sts.support.scratch import recover, scratch_beside

PathLike = str | os.PathLike[str]
META = "meta.json"

# What file managers leave in any folder that they show.
_LITTER = re.compile(r"\.DS_Store|\._.*|\.directory|Thumbs\.db|desktop\.ini", re.IGNORECASE)


def has_folder(folder: PathLike) -> bool:
    """Whether it exists, once one that a killed write had moved aside is back."""
    if not Path(folder).exists():
        recover(Path(folder).resolve())
    return Path(folder).is_dir()


def check_writable(path: PathLike) -> None:
    holder = next(parent for parent in Path(path).resolve().parents if parent.exists())
    if not holder.is_dir() or not os.access(holder, os.W_OK):
        raise StorageError(f"Cannot write {path}: {holder} is not a writable folder.")


@contextmanager
def replacing_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, which takes the name ``path`` once the block has succeeded."""
    target = Path(path).resolve()
    if target.is_dir():
        raise StorageError(f"{path} is a folder; give the name of a file.")
    if not target.parent.is_dir():
        raise StorageError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    check_writable(path)
    with scratch_beside(target) as scratch:
        yield scratch.partial
        if target.exists():
            shutil.copymode(target, scratch.partial)
        scratch.partial.replace(target)


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _meta_checksum(meta: Mapping[str, Any]) -> str:
    fields = {key: value for key, value in meta.items() if key != "checksum"}
    return checksum(json.dumps(fields, sort_keys=True).encode())


class FolderFormat:
    """A kind of folder: a ``meta.json`` that names it and checksums itself and every file."""

    def __init__(self, kind: str, version: int) -> None:
        self.kind = kind
        self.version = version
        self._marker = f"spacy_sts.{kind}"

    def seal(self, fields: Mapping[str, Any], files: Mapping[str, bytes]) -> dict[str, bytes]:
        """The folder's whole content, by file name."""
        meta = {"kind": self._marker, "format": self.version, **fields}
        meta["files"] = {name: checksum(content) for name, content in sorted(files.items())}
        meta["checksum"] = _meta_checksum(meta)
        return {META: json.dumps(meta, indent=2).encode() + b"\n", **files}

    def verify(self, content: Mapping[str, bytes], source: str) -> dict[str, Any]:
        """The fields of ``meta.json``, once every file is found unaltered."""
        meta = self._meta(content.get(META), source)
        for name, expected in meta["files"].items():
            if name not in content:
                raise self._damaged(source, f"{name} is missing")
            if checksum(content[name]) != expected:
                raise self._damaged(source, f"{name} is truncated or altered")
        return meta

    def read(self, folder: PathLike, *, shared: Sequence[Path] = ()) -> dict[str, bytes]:
        """A folder's content, for ``verify``. Files that it lacks may lie in ``shared``."""
        path = Path(folder)
        if not has_folder(path):
            raise StorageError(f"There is no {self.kind} folder at {folder}.")
        entries = [entry for holder in (*shared, path) for entry in holder.iterdir()]
        present = {entry.name: entry for entry in entries if entry.is_file()}
        meta = self._meta(present[META].read_bytes() if META in present else None, str(folder))
        names = [META, *meta["files"]]
        return {name: present[name].read_bytes() for name in names if name in present}

    def check_replaceable(self, folder: PathLike) -> None:
        """Refuse a destination that holds anything but an earlier folder of this kind."""
        path = Path(folder)
        if not path.exists():
            return
        foreign = {entry.name for entry in path.iterdir()} if path.is_dir() else {path.name}
        if META in foreign:
            try:
                meta = json.loads((path / META).read_bytes())
            except ValueError:
                meta = None
            if isinstance(meta, dict) and meta.get("kind") == self._marker:
                foreign -= {META, *meta.get("files", ())}
        if foreign := {name for name in foreign if path.is_file() or not _LITTER.fullmatch(name)}:
            raise StorageError(
                f"Will not replace {folder}: {min(foreign)} is not part of a spacy_sts "
                f"{self.kind}. Choose a new or empty folder."
            )

    def write(self, folder: PathLike, content: Mapping[str, bytes]) -> None:
        self.check_replaceable(folder)
        target = Path(folder).resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_beside(target) as scratch:
            scratch.partial.mkdir()
            for name, data in content.items():
                (scratch.partial / name).write_bytes(data)
            if target.exists():
                target.rename(scratch.previous)
            scratch.partial.rename(target)

    def _meta(self, raw: bytes | None, source: str) -> dict[str, Any]:
        if raw is None:
            raise StorageError(f"{source} is not a spacy_sts {self.kind}: it has no {META}.")
        try:
            meta = json.loads(raw)
        except ValueError:
            raise self._damaged(source, f"{META} is truncated or altered") from None
        if not isinstance(meta, dict) or meta.get("kind") != self._marker:
            raise StorageError(f"{source} is not a spacy_sts {self.kind}, going by its {META}.")
        if isinstance(meta.get("format"), int) and meta["format"] > self.version:
            raise StorageError(
                f"The {self.kind} {source} has format {meta['format']}, and this release reads "
                f"formats up to {self.version}. Upgrade spacy_sts."
            )
        if meta.get("checksum") != _meta_checksum(meta):
            raise self._damaged(source, f"{META} is altered")
        return meta

    def _damaged(self, source: str, cause: str) -> StorageError:
        return StorageError(f"The {self.kind} {source} is damaged: {cause}. Restore or rebuild it.")
