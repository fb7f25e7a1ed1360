"""Locks that a forked child does not inherit as held."""

import os
import sys
import threading
from functools import cached_property
from weakref import WeakSet

_LOCKS: "WeakSet[threading.Lock]" = WeakSet()


def new_lock() -> threading.Lock:
    """A forked child finds it free. What it guards may have been left half changed."""
    _LOCKS.add(lock := threading.Lock())
    return lock


def _renew() -> None:
    # Before Python 3.12, each cached property holds a lock while it is computed.
    modules = sys.modules.copy()
    ours = [vars(modules[name]) for name in modules if name.startswith("spacy_sts.")]
    classes = [vars(each) for module in ours for each in module.values() if isinstance(each, type)]
    cached = [each for kind in classes for each in kind.values() if type(each) is cached_property]
    for lock in (*_LOCKS, *(each.lock for each in cached if hasattr(each, "lock"))):
        lock._at_fork_reinit()  # type: ignore[union-attr]  # As the logging module does.


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew)
