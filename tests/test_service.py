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
from spacy_sts.support.word_cache import word_cache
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

NEW_WORDS = """
import functools, gc, random, string, sys

real = functools.lru_cache
functools.lru_cache = lambda maxsize=128, typed=False: real(  # So that word caches fill at once.
    20 if maxsize == 10_000 else maxsize, typed
)
import spacy_sts

nlp, rng = spacy_sts.load("lite"), random.Random(0)

def blocks_after(requests):
    for _ in range(requests):
        words = ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(50)]
        with nlp.memory_zone():
            spacy_sts.score_pairs(nlp, [(" ".join(words[:25]).title(), " ".join(words[25:]))])
    gc.collect()
    return sys.getallocatedblocks()

before = blocks_after(20)
print(blocks_after(20) - before)
"""


def run_python(code):
    command, root = [sys.executable, "-c", code], Path(spacy_sts.__file__).parents[1]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=240)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_the_first_score_may_come_after_the_main_thread_has_ended(core):
    found = run_python(AFTER_THE_MAIN_THREAD)
    expected = spacy_sts.score_pairs(core, [("It rains.", "It pours.")]).tolist()
    assert found == pytest.approx(expected)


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


def test_a_word_cache_keeps_neither_old_words_nor_long_ones():
    asked = []
    look_up = word_cache(asked.append)
    for word in ["old", "old", *["x" * 100] * 2, *map(str, range(10_000)), "old"]:
        look_up(word)
    assert (asked.count("old"), asked.count("x" * 100), len(asked)) == (2, 2, 10_004)


def test_new_words_leave_nothing_behind_once_the_caches_are_full():
    assert run_python(NEW_WORDS) < 500  # A cache that kept the 1,000 words would add more.
