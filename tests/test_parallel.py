import gc
import multiprocessing
import os
import signal
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from multiprocessing.connection import Connection

import numpy as np
import psutil
import pytest

import spacy_sts
from spacy_sts.support.parallel import map_batches, workers_for
from spacy_sts.support.runtime import usable_cores, usable_threads

PAIRS = [
    ("A man plays a guitar.", "A person plays the guitar."),
    ("It rains.", "The market fell."),
    ("", "Nothing."),
]
TWO_BATCHES = PAIRS * 340


def slow_first(batch):
    time.sleep(0.2 if batch == [0] else 0)
    return batch[0], os.getpid()


def die_on_three(batch):
    if batch[0] == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return batch


def die_while_answering(batch):
    send = Connection._send

    def send_half(connection, content):
        send(connection, content[:100_000])
        if len(content) > 100_000:
            os.kill(os.getpid(), signal.SIGKILL)

    Connection._send = send_half
    return bytes(1_000_000)


def warn_then_fail_on_three(batch):
    warnings.warn("Something is missing.", spacy_sts.StsWarning, stacklevel=1)
    if batch[0] == 3:
        raise spacy_sts.InputError("Three is wrong.")
    return batch


def siblings(batch):
    return len(psutil.Process().parent().children()), usable_threads()


def process_ids(batch):
    return os.getpid()


def test_results_keep_their_order_across_processes():
    numbers, pids = zip(*map_batches(slow_first, ([i] for i in range(9)), n_process=2), strict=True)
    assert numbers == tuple(range(9))
    assert len(set(pids) - {os.getpid()}) == 2


@pytest.mark.parametrize("n_process", [-1, 64])
def test_no_more_processes_start_than_there_are_cores(n_process):
    before = len(psutil.Process().children())
    found = list(map_batches(siblings, [[0]] * 64, n_process=n_process))
    assert max(found) == (before + min(usable_cores(), 64), 1)


def test_a_containers_cpu_limit_bounds_the_threads_and_processes(monkeypatch):
    """joblib takes the least of this variable, the affinity and the control group's quota."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert usable_threads() == 1
    assert set(map_batches(process_ids, [[0], [1]], n_process=2)) == {os.getpid()}


def test_an_endless_input_is_read_only_a_little_ahead_and_closing_ends_the_workers():
    numbers = count()
    before = set(multiprocessing.active_children())
    results = map_batches(sum, ([i] for i in numbers), n_process=2)
    assert list(islice(results, 20)) == list(range(20))
    results.close()
    assert next(numbers) <= 26
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_worker_is_an_error_even_with_large_batches_waiting():
    batches = ([i, "x" * 1_000_000] for i in range(20))
    with pytest.raises(spacy_sts.StsError, match="worker process died"):
        list(map_batches(die_on_three, batches, n_process=2))


@pytest.mark.skipif(os.name != "posix", reason="Windows has another kind of pipe")
def test_a_worker_that_dies_while_it_sends_its_result_is_an_error():
    with pytest.raises(spacy_sts.StsError, match="worker process died"):
        list(map_batches(die_while_answering, [[1], [2]], n_process=2))


def test_errors_and_warnings_of_workers_reach_the_caller():
    with (
        pytest.warns(spacy_sts.StsWarning) as caught,
        pytest.raises(spacy_sts.InputError, match="Three is wrong"),
    ):
        list(map_batches(warn_then_fail_on_three, ([i] for i in range(6)), n_process=2))
    assert [entry.category for entry in caught].count(spacy_sts.StsWarning) == 1


def test_docs_stay_in_this_process(lite):
    doc = lite("It rains.")
    batches = [[("a", "b")], [(doc, "b")], [doc[:1]]]
    pids = list(map_batches(process_ids, batches, n_process=2))
    assert [pid == os.getpid() for pid in pids] == [False, True, True]


def test_processes_and_threads_give_the_same_scores(lite):
    expected = np.tile(spacy_sts.score_pairs(lite, PAIRS), 340)
    assert spacy_sts.score_pairs(lite, TWO_BATCHES, n_process=2) == pytest.approx(expected)
    with ThreadPoolExecutor(2) as executor:
        scores = spacy_sts.score_pairs(lite, TWO_BATCHES, executor=executor)
    assert scores == pytest.approx(expected)


class CountingPool(ProcessPoolExecutor):
    deliveries = 0

    def submit(self, function, *arguments):
        self.deliveries += any(isinstance(argument, bytes) for argument in arguments)
        return super().submit(function, *arguments)


def test_the_function_is_sent_once_to_a_running_worker():
    with CountingPool(1) as executor:
        executor.submit(int).result()
        results = map_batches(partial(sum, start=1), ([i] for i in range(30)), executor=executor)
        assert list(results) == list(range(1, 31))
    assert executor.deliveries == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_process": 0}, "1 or more"),
        ({"n_process": "2"}, "1 or more"),
        ({"executor": "dask"}, "get_executor"),
        ({"executor": ThreadPoolExecutor(1), "n_process": 2}, "not both"),
    ],
)
def test_bad_options_are_refused(lite, options, message):
    with pytest.raises(spacy_sts.InputError, match=message):
        spacy_sts.score_pairs(lite, [], **options)


def test_the_collector_runs_again_after_a_batch_even_one_that_fails():
    def fail(batch):
        raise ValueError(gc.isenabled())

    with pytest.raises(ValueError, match="False"):
        list(map_batches(fail, [[1]]))
    assert gc.isenabled()


def test_a_collector_that_the_program_stopped_stays_so():
    gc.disable()
    try:
        assert (list(map_batches(sum, [[1, 2]])), gc.isenabled()) == ([3], False)
    finally:
        gc.enable()


def test_one_set_of_processes_serves_many_rounds():
    with workers_for(lambda batch: os.getpid(), 2) as run:
        alone = list(run([[1]]))
        first, second = (set(run([[n] for n in range(8)])) for _ in range(2))
    assert alone == [os.getpid()] and os.getpid() not in first and len(first | second) <= 2
