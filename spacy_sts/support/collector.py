"""Keeping the garbage collector out of one batch, all of whose objects die at its end anyway."""

import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_PAUSES: set[ExitStack] = set()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Only the thread that paused it resumes it, so overlapping batches cannot keep it off."""
    with ExitStack() as pause:
        if gc.isenabled():
            _PAUSES.add(pause)
            pause.callback(_PAUSES.discard, pause)
            pause.callback(gc.enable)
            gc.disable()
        yield


def _resume() -> None:
    """A forked child lacks the thread that would."""
    for pause in list(_PAUSES):
        pause.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_resume)
