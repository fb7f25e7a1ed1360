"""Locks that a forked child does not inherit as held."""

import os
import threading
from weakref import WeakSet

_LOCKS: "WeakSet[threading.Lock]" = WeakSet()


def new_lock() -> threading.Lock:
    """A forked child finds it free. What it guards may have been left half changed."""
    _LOCKS.add(lock := threading.Lock())
    return lock


def _renew() -> None:
    for lock in _LOCKS:
        lock._at_fork_reinit()  # type: ignore[attr-defined]  # As the logging module does.


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew)
