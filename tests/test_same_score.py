"""The same tokens and annotation get the same score, however they reach the model.

Tests that start a process leave out ``lite``, all of whose code ``core`` runs too.
"""

import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from samples import PAIRS, extension_scores, run_script, texts_of
from spacy.tokens import Doc, DocBin

import spacy_sts
from spacy_sts.api.loading import open_pipeline
from spacy_sts.cli import main
from training.data import splits


@pytest.fixture(scope="module")
def expected(nlp):
    return pytest.approx(spacy_sts.score_pairs(nlp, PAIRS).tolist(), abs=1e-4)


@pytest.fixture(scope="module")
def name(nlp):
    return nlp.get_pipe_config("sts")["model"]


def test_alone_reversed_and_through_the_extension(nlp, expected):
    assert [spacy_sts.score_pairs(nlp, [pair])[0] for pair in PAIRS] == expected
    assert spacy_sts.score_pairs(nlp, (pair[::-1] for pair in PAIRS)).tolist() == expected
    assert extension_scores(map(nlp, texts_of())) == expected


def test_real_pairs_in_any_batch(nlp, shared_data):
    pairs = splits.dev_rows(shared_data)[::16]
    docs = list(nlp.pipe(texts_of(pairs)))
    together = spacy_sts.score_pairs(nlp, zip(docs[::2], docs[1::2], strict=True))
    alone = extension_scores(doc.copy() for doc in reversed(docs))[::-1]
    assert np.abs(together - alone).max() < 1e-4


def test_texts_with_the_same_words_in_any_batch(nlp, shared_data):
    texts = [row[0].rstrip(".") for row in splits.dev_rows(shared_data)[:40]]
    pairs = [(text + ".", other) for text in texts for other in (text + "!", f"{text}. {text}.")]
    docs = list(nlp.pipe(texts_of(pairs)))
    together = spacy_sts.score_pairs(nlp, zip(docs[::2], docs[1::2], strict=True))
    alone = extension_scores(doc.copy() for doc in reversed(docs))[::-1]
    assert np.abs(together - alone).max() < 1e-4


def test_a_vector_does_not_depend_on_its_place_in_the_batch(lite):
    texts = texts_of()
    together = [doc._.sts_vector.tolist() for doc in lite.pipe(texts)]
    assert together == [lite(text)._.sts_vector.tolist() for text in texts]


def test_the_command_line(nlp, name, capsys):
    main(["score", *PAIRS[0], "--model", name])
    printed = float(capsys.readouterr().out)
    assert printed == pytest.approx(spacy_sts.score_pairs(nlp, PAIRS[:1])[0], abs=1e-4)


@pytest.mark.parametrize(
    ("nlp", "method"), [("core", "fork"), ("core", "spawn"), ("base", "fork")], indirect=["nlp"]
)
def test_worker_processes_after_the_parent_has_scored(name, expected, method, tmp_path):
    code = """
import multiprocessing, spacy_sts
from samples import PAIRS, extension_scores, texts_of
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[2])
    nlp = spacy_sts.load(sys.argv[1])
    spacy_sts.score_pairs(nlp, PAIRS)
    print(json.dumps(extension_scores(nlp.pipe(texts_of(), n_process=2, batch_size=3))))
"""
    assert run_script(tmp_path, code, name, method) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_collect_a_pipeline_that_its_parent_dropped(base, tmp_path):
    code = """
import gc, os, signal, spacy_sts
gc.disable()
spacy_sts.score_pairs(spacy_sts.load("base"), [("It rains.", "It pours.")])
if os.fork() == 0:
    signal.alarm(20)
    gc.collect()
    sys.exit(0)
print(os.wait()[1])
"""
    assert run_script(tmp_path, code) == 0


@pytest.mark.parametrize("nlp", ["core", "base"], indirect=True)
def test_eight_threads_on_a_cold_start_with_no_network_and_no_home(name, expected, tmp_path):
    code = """
import socket, spacy, spacy_sts
from concurrent.futures import ThreadPoolExecutor
from samples import extension_scores, texts_of
from spacy_sts.support.arrays import DATA
attempts = []
sys.addaudithook(lambda event, _: event.startswith("socket.") and event != "socket.__new__"
                 and event != "socket.bind" and attempts.append(event))
nlp = spacy.load(DATA / "parser")
nlp.add_pipe("sts", config={"model": sys.argv[1]})
with ThreadPoolExecutor(8) as pool:
    scores = list(pool.map(lambda _: extension_scores(map(nlp, texts_of())), range(8)))
heavy = {"sklearn", "lightgbm", "nltk", "sentence_transformers"} & sys.modules.keys()
print(json.dumps([scores, attempts, sorted(heavy)]))
"""
    from huggingface_hub.constants import HF_HUB_CACHE

    # Not even root can write below a plain file.
    (tmp_path / "file").touch()
    env = {"HOME": str(tmp_path / "file" / "home"), "HF_HUB_CACHE": HF_HUB_CACHE}
    assert run_script(tmp_path, code, name, env=env) == [[expected] * 8, [], []]


def test_threads_on_shared_docs(nlp, expected):
    docs = [doc.copy() for doc in nlp.pipe(texts_of())]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(extension_scores, [docs] * 8)) == [expected] * 8


def test_pickled_pipeline_and_docs(nlp, expected):
    copy = pickle.loads(pickle.dumps(nlp))
    assert spacy_sts.score_pairs(copy, PAIRS).tolist() == expected
    assert extension_scores(pickle.loads(pickle.dumps(list(copy.pipe(texts_of()))))) == expected


def test_inside_and_after_a_memory_zone(name, expected):
    nlp = spacy_sts.load(name)
    for _ in range(2):
        with nlp.memory_zone():
            assert extension_scores(nlp.pipe(texts_of())) == expected
    assert extension_scores(nlp.pipe(texts_of())) == expected


def test_spans_as_doc_and_from_docs(nlp, expected):
    docs = list(nlp.pipe(texts_of()))
    joined = Doc.from_docs(docs, ensure_whitespace=False)
    ends = np.cumsum([len(doc) for doc in docs])
    spans = [joined[end - len(doc) : end] for doc, end in zip(docs, ends, strict=True)]
    assert extension_scores(spans) == expected
    assert extension_scores(span.as_doc() for span in spans) == expected
    assert extension_scores(Doc.from_docs([doc]) for doc in docs) == expected
    part = docs[1][3:8]
    assert part._.similarity_sts(docs[0]) == part.as_doc()._.similarity_sts(docs[0])
    assert docs[0][2:2]._.similarity_sts(docs[0]) == 0


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    """A saved pipeline, whose config names a model folder that is gone."""
    folder = tmp_path_factory.mktemp("saved")
    nlp.get_pipe("sts").sts_model.to_disk(folder / "model")
    host = open_pipeline(None, english=True)
    host.add_pipe("sts", config={"model": str(folder / "model")})
    host.to_disk(folder / "pipeline")
    (folder / "bytes").write_bytes(host.to_bytes())
    shutil.rmtree(folder / "model")
    return folder


def test_from_bytes_and_source(saved, expected):
    loaded = spacy.load(saved / "pipeline")
    rebuilt = spacy.util.load_model_from_config(loaded.config)
    rebuilt.from_bytes((saved / "bytes").read_bytes())
    assert spacy_sts.score_pairs(rebuilt, PAIRS).tolist() == expected
    host = open_pipeline(None, english=True)
    host.add_pipe("sts", source=loaded)
    assert extension_scores(doc[:].as_doc() for doc in host.pipe(texts_of())) == expected


@pytest.mark.parametrize("nlp", ["core"], indirect=True)
def test_a_packaged_pipeline_and_a_docbin_in_a_new_process(nlp, saved, expected, tmp_path):
    docs = list(nlp.pipe(texts_of()))
    docs[0]._.sts_align(docs[1])
    DocBin(docs=docs).to_disk(tmp_path / "docs.spacy")
    spacy.cli.package(saved / "pipeline", tmp_path, name="packed", create_sdist=False, silent=True)
    [project] = tmp_path.glob("en_packed-*")
    assert "spacy_sts" in (project / "meta.json").read_text().replace("spacy-sts", "spacy_sts")
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--target"]
    subprocess.run([sys.executable, "-m", "pip", *install, tmp_path / "site", project], check=True)
    code = """
import spacy
from spacy.tokens import DocBin
sys.path.append(sys.argv[1] + "/site")
nlp = spacy.load("en_packed")
docs = list(DocBin().from_disk(sys.argv[1] + "/docs.spacy").get_docs(nlp.vocab))
stored = [[span.text for span in doc.spans["sts_alignment"]] for doc in docs[:2]]
from samples import extension_scores, texts_of
print(json.dumps([extension_scores(docs), extension_scores(nlp.pipe(texts_of())), stored]))
"""
    stored = [["A red boat", "the pier"], ["a crimson vessel", "The dock"]]
    assert run_script(tmp_path, code, tmp_path) == [expected, expected, stored]
