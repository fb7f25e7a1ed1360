import csv
import os
import signal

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


def test_scores_survive_a_killed_worker(client, lite):
    victim = min(client.run(os.getpid).values())

    def pairs():
        for number in range(4000):
            # This is read only once the first results are in, and later ones are under way.
            if number == 3500:
                os.kill(victim, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
            yield from PAIRS

    scores = spacy_sts.score_pairs(lite, pairs(), executor=client.get_executor())
    assert scores == pytest.approx(np.tile(spacy_sts.score_pairs(lite, PAIRS), 4000))
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()


def test_commands_score_and_index_on_a_cluster(client, lite, tmp_path, capsys):
    table = tmp_path / "pairs.csv"
    table.write_text("a,b\n" + "".join(f"{a},{b}\n" for a, b in PAIRS))
    cluster = ["--input", str(table), "--scheduler", client.scheduler.address]
    assert main(["score", *cluster]) == 0
    scores = [
        float(row["sts_score"]) for row in csv.DictReader(capsys.readouterr().out.split("\n"))
    ]
    assert scores == pytest.approx(spacy_sts.score_pairs(lite, PAIRS), abs=1e-4)
    assert main(["search", "stocks fell.", "--columns", "b", "--top-k", "1", *cluster]) == 0
    assert capsys.readouterr().out.splitlines()[1] == "2,Stocks fell.,5.0,,"
