"""An index that threads share."""

import multiprocessing
import os
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_sts import Index
from spacy_sts.index import inputs

THINGS = ["boat", "guitar", "horse", "table", "window", "garden"]
FIXED = {f"fixed-{thing}": f"Where is the {thing}?" for thing in THINGS}
THREADS, STEPS = 8, 12


def text_of(key):
    """Some texts are shared between threads, whose rows must outlast each other's removals."""
    return FIXED.get(key) or f"The {THINGS[int(key.split('-')[1]) % 6]} is {key[0] < '4'}."


def work(nlp, index, folder, thread):
    """Checks each answer, and returns those that must not depend on the other threads."""
    rng, own, answers = random.Random(thread), [], []
    for step in range(STEPS):
        action = rng.choice(["add", "add", "search", "remove", "save"]) if own else "add"
        if action == "add":
            own.append(f"{thread}-{step}")
            index.add([text_of(own[-1])], ids=own[-1:], data=[{"thread": thread}])
        elif action == "remove":
            index.remove(own.pop(rng.randrange(len(own))))
        elif action == "save":
            index.to_disk(folder / "shared")
            index.to_disk(folder / str(thread))
            saved = Index.from_disk(nlp, folder / str(thread))
            answers.append([f"{thread}-{n}" in saved for n in range(STEPS)])
        else:
            key = rng.choice(list(FIXED))
            [match] = index.search(FIXED[key], top_k=1, rank="relevance")
            assert (match.id, match.text, match.score) == (key, FIXED[key], 5)
            found = index.search(text_of(own[0]), top_k=99, where={"thread": thread})
            assert {m.id: m.text for m in found} == {each: text_of(each) for each in own}
            answers.append([(m.id, round(m.score, 3)) for m in found])
    return answers


def state(index):
    found = index.search("Is the boat true?", top_k=999)
    return {m.id: (m.text, m.data, round(m.score, 3), round(m.relevance, 3)) for m in found}


def test_eight_threads_end_as_a_serial_run_does(lite, tmp_path):
    serial, shared = (Index(lite, FIXED.values(), ids=FIXED) for _ in range(2))
    expected = [work(lite, serial, tmp_path / "serial", thread) for thread in range(THREADS)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(THREADS) as pool:
            jobs = [pool.submit(work, lite, shared, tmp_path, n) for n in range(THREADS)]
            assert [job.result() for job in jobs] == expected
    finally:
        sys.setswitchinterval(interval)
    assert len(shared) == len(serial) > len(FIXED)
    assert state(shared) == state(serial)
    assert "fixed-boat" in Index.from_disk(lite, tmp_path / "shared")


def test_a_search_sees_the_index_as_it_was_when_it_began(lite):
    index = Index(lite, FIXED.values(), ids=FIXED)

    def remove_meanwhile(data):
        if "fixed-boat" in index:
            index.remove(["fixed-boat", "fixed-horse"])
        return True

    [match] = index.search(FIXED["fixed-horse"], top_k=1, where=remove_meanwhile)
    assert (match.id, match.score, len(index)) == ("fixed-horse", 5, 4)


def test_default_ids_are_never_given_twice(lite):
    index = Index(lite)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: index.add([f"Text {n}", "Shared"]), range(8)))
    assert len(index) == 16 and all(key in index for key in range(16))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_during_another_threads_add_can_add(lite, monkeypatch):
    index, inside, forked = Index(lite, ["Hello."]), threading.Event(), threading.Event()
    real = inputs.check_unused

    def wait_with_the_lock(*arguments):
        if not inside.is_set():
            inside.set()
            forked.wait()
        real(*arguments)

    monkeypatch.setattr(inputs, "check_unused", wait_with_the_lock)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(index.add, ["From the thread."])
        inside.wait()
        child = multiprocessing.get_context("fork").Process(target=index.add, args=(["Child."],))
        child.start()
        forked.set()
    child.join(30)
    child.kill()
    assert (child.exitcode, len(index)) == (0, 2)
