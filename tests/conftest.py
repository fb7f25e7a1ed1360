import os
from pathlib import Path

import pytest

import spacy_sts
from spacy_sts.model import metrics


@pytest.fixture(scope="session", autouse=True)
def child_processes_without_torch(tmp_path_factory):
    """They must work without it, and Thinc would spend seconds importing it in each."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "torch.py").write_text("raise ModuleNotFoundError('hidden from this process')")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        # Where the installer left no bytecode, each child would compile spaCy anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def few_resamples():
    """Intervals take longer than a small model's fit. Yields their true number of resamples."""
    with pytest.MonkeyPatch.context() as patch:
        real = metrics._RESAMPLES
        patch.setattr(metrics, "_RESAMPLES", 20)
        yield real


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets that training.data.fetch_data downloads."""
    beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("STS_DATA") or beside_checkout)
    if not folder.is_dir():
        pytest.skip(f"no data sets in {folder}: run training.data.fetch_data and set STS_DATA")
    return folder


@pytest.fixture(scope="session")
def lite():
    return spacy_sts.load("lite")


@pytest.fixture(scope="session")
def core():
    return spacy_sts.load()


@pytest.fixture(scope="session")
def base():
    try:
        nlp = spacy_sts.load("base")
        nlp("The encoder opens on first use.")
    except spacy_sts.ModelError as error:
        pytest.skip(f"needs the hub's encoder: {error}")
    return nlp


@pytest.fixture(scope="session")
def multilingual():
    try:
        nlp = spacy_sts.load("multilingual")
        nlp("The encoder opens on first use.")
    except spacy_sts.ModelError as error:
        pytest.skip(f"needs the hub's encoder: {error}")
    return nlp


@pytest.fixture(scope="session", params=["lite", "core", "base"])
def nlp(request):
    """Each English model in turn."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def web_sm():
    """A fresh en_core_web_sm, for the test to add components to."""
    return pytest.importorskip("en_core_web_sm", reason="needs en_core_web_sm").load()


@pytest.fixture(scope="session")
def nltk_corpora():
    corpora = pytest.importorskip("nltk.corpus", reason="needs NLTK")
    try:
        corpora.wordnet.ensure_loaded()
        corpora.brown.ensure_loaded()
    except LookupError:
        pytest.skip("needs NLTK's corpora: python -m nltk.downloader wordnet brown")
    return corpora


def pytest_sessionfinish(session):
    """CI provides all that the tests need, so a skip there is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("STS_FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
