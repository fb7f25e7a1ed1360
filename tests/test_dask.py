import csv
import os
import signal
import socket

import numpy as np
import pytest

import spacy_sts
from spacy_sts.cli import main

distributed = pytest.importorskip("distributed", reason="needs the dask extra")

PAIRS = [("A man plays a guitar.", "A person plays the guitar."), ("It rains.", "Stocks fell.")]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_scores_survive_a_killed_worker(client, lite, monkeypatch):
    monkeypatch.setattr("spacy_sts.api.batches._MOST_PAIRS", 100)
    victim = min(client.run(os.getpid).values())

    def pairs():
        for number in range(1200):
            # This is read only once the first results are in, and later ones are under way.
            if number == 1000:
                os.kill(victim, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            yield from PAIRS

    scores = spacy_sts.score_pairs(lite, pairs(), executor=client.get_executor())
    assert scores == pytest.approx(np.tile(spacy_sts.score_pairs(lite, PAIRS), 1200))
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_commands_score_and_index_on_a_cluster(client, lite, tmp_path, capsys):
    table = tmp_path / "pairs.csv"
    table.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in PAIRS))
    cluster = ["--input", str(table), "--scheduler", client.scheduler.address, "--model", "lite"]
    assert main(["score", *cluster]) == 0
    scores = [
        float(row["sts_score"]) for row in csv.DictReader(capsys.readouterr().out.split("\n"))
    ]
    assert scores == pytest.approx(spacy_sts.score_pairs(lite, PAIRS), abs=1e-4)
    assert main(["search", "stocks fell.", "--columns", "b", "--top-k", "1", *cluster]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("2,Stocks fell.,5.0,,,1.0,same,1.0,")
    (tmp_path / "left.txt").write_text("stocks fell.\n")
    link = ["link", str(tmp_path / "left.txt"), str(table), "--right-columns", "b", *cluster[2:]]
    assert main(link) == 0
    assert capsys.readouterr().out.splitlines()[1].count(",Stocks fell.,1.0,5.0,same,,")


def test_an_absent_scheduler_is_one_line(tmp_path, capsys):
    import dask

    (tmp_path / "texts.txt").write_text("Hello.")
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        silent.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*silent.getsockname())
        assert main(["dedup", str(tmp_path / "texts.txt"), "--scheduler", address]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert f"Cannot reach a Dask scheduler at {address}" in line
