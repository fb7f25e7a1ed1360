"""What a long-running program does: threads, forks, and words without end."""

import functools
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.support.locks import new_lock
from spacy_sts.tables.source import Source

AFTER_THE_MAIN_THREAD = """
import threading
import spacy_sts
from spacy_sts.judge import passes

def score():
    threading.main_thread().join()
    passes.usable_threads = lambda real=passes.usable_threads: real() + 1  # Even on one core.
    print(spacy_sts.score_pairs(spacy_sts.load(), [("It rains.", "It pours.")]).tolist())

threading.Thread(target=score).start()
"""


def test_the_first_score_may_come_after_the_main_thread_has_ended(core):
    command, root = (
        [sys.executable, "-c", AFTER_THE_MAIN_THREAD],
        Path(spacy_sts.__file__).parents[1],
    )
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=240)
    assert done.stdout, done.stderr
    expected = spacy_sts.score_pairs(core, [("It rains.", "It pours.")]).tolist()
    assert json.loads(done.stdout) == pytest.approx(expected)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded")
def test_a_forked_child_finds_free_what_another_thread_held():
    assert isinstance(Source._text, functools.cached_property)
    locks = new_lock(), getattr(Source._text, "lock", new_lock())
    held, forked = threading.Event(), threading.Event()

    def hold():
        with locks[0], locks[1]:
            held.set()
            forked.wait()

    threading.Thread(target=hold).start()
    held.wait()
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(not all(lock.acquire(blocking=False) for lock in locks))
    still_held = locks[0].locked()
    forked.set()
    assert (os.waitpid(child, 0)[1], still_held) == (0, True)
