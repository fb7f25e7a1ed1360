"""Writing that leaves the old file or folder intact on failure, and reading that checks it."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy_sts.errors import StorageError

PathLike = str | os.PathLike[str]
META = "meta.json"


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.{role}")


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
    scratch = _beside(target, "partial")
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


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
        if not path.is_dir():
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
        if foreign:
            raise StorageError(
                f"Will not replace {folder}: {min(foreign)} is not part of a spacy_sts "
                f"{self.kind}. Choose a new or empty folder."
            )

    def write(self, folder: PathLike, content: Mapping[str, bytes]) -> None:
        self.check_replaceable(folder)
        target = Path(folder).resolve()
        scratch, previous = _beside(target, "partial"), _beside(target, "previous")
        scratch.mkdir(parents=True)
        try:
            for name, data in content.items():
                (scratch / name).write_bytes(data)
            if target.exists():
                target.rename(previous)
            scratch.rename(target)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)
            for leftover in (scratch, previous):
                shutil.rmtree(leftover, ignore_errors=True)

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
