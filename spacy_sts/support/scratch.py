"""The hidden names that a write goes through, and what a killed write leaves under them."""

import glob
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

# The second is what filelock raises on a file system without locks.
_NO_LOCK = (OSError, NotImplementedError)


class Scratch(NamedTuple):
    """The new content, the old folder while the two change places, and the writer's lock."""

    partial: Path
    previous: Path
    lock: Path


def _scratch(target: Path, token: str) -> Scratch:
    return Scratch(*(target.with_name(f".{target.name}.{token}.{x}") for x in Scratch._fields))


@contextmanager
def scratch_beside(target: Path) -> Iterator[Scratch]:
    """Names that are cleared afterwards. The lock, which a kill frees, shows them to be in use."""
    from filelock import FileLock

    recover(target)
    scratch = _scratch(target, uuid.uuid4().hex[:8])
    lock = FileLock(scratch.lock)
    try:
        with suppress(*_NO_LOCK):
            lock.acquire()
        yield scratch
    finally:
        try:
            _clear(scratch, target)
        finally:
            lock.release()
            scratch.lock.unlink(missing_ok=True)


def recover(target: Path) -> None:
    """Undo the writes to ``target`` that were killed, as far as permissions allow."""
    from filelock import FileLock

    ours = re.compile(rf"\.{re.escape(target.name)}\.([0-9a-f]{{8}})\.(partial|previous|lock)")
    names = (entry.name for entry in target.parent.glob(f".{glob.escape(target.name)}.*"))
    for token in {found[1] for found in map(ours.fullmatch, names) if found}:
        scratch = _scratch(target, token)
        with suppress(*_NO_LOCK):  # A lock that is held gives a TimeoutError, which is one.
            with FileLock(scratch.lock, timeout=0):
                _clear(scratch, target)
            scratch.lock.unlink(missing_ok=True)


def _clear(scratch: Scratch, target: Path) -> None:
    if scratch.previous.exists() and not target.exists():
        scratch.previous.rename(target)
    _remove(scratch.partial)
    if scratch.previous.exists():
        # Renamed before it is removed, so that what bears this name is always whole.
        scratch.previous.rename(scratch.partial)
        _remove(scratch.partial)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
