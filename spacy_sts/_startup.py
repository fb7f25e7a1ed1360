"""Imported first, to prepare the command line while spaCy is still loading.

That takes a second or more, all before ``cli.main`` runs. Ctrl-C then ends it quietly, and the
garbage collector leaves the modules alone. Other programs are left as they are.
"""

import atexit
import gc
import signal
import sys
import threading
from pathlib import Path


def _is_our_command() -> bool:
    arguments = getattr(sys, "argv", None) or [""]
    if arguments[0] == "-m":  # Python is still looking for the module that it was told to run.
        return sys.orig_argv[-len(arguments) :][:1] == ["spacy_sts"]
    return Path(arguments[0]).stem == "spacy-sts"


_PAUSED = _is_our_command() and gc.isenabled()
if _PAUSED:
    gc.disable()


def finish() -> None:
    """Searching the modules for garbage, now and at the exit, is a sixth of a short command."""
    if _PAUSED:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)


if (
    _is_our_command()
    and threading.current_thread() is threading.main_thread()
    and signal.getsignal(signal.SIGINT) is signal.default_int_handler
):
    signal.signal(signal.SIGINT, signal.SIG_DFL)
