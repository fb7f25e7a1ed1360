"""What only a real process shows: imports, pipes, terminals and signals."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")

COMMAND = [sys.executable, "-m", "spacy_sts"]
ROW = "A man plays a guitar.,A person plays the guitar.\n"
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture(autouse=True)
def children_heed_ctrl_c():
    """A job in a shell's background ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def test_scoring_two_texts_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "score", "Hi.", "hi."]
    result = subprocess.run(command, check=True, **PIPES)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert float(result.stdout) == 5
    assert "spacy" in imported
    assert not imported & {"sklearn", "lightgbm", "onnx", "usearch", "openpyxl", "distributed"}


def test_ctrl_c_during_start_up_is_quiet():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "score", "--input", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, **PIPES) as process:
        next(line for line in process.stderr if "numpy" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (-signal.SIGINT, 130)


def test_a_closed_pipe_is_quiet_and_a_terminal_gets_a_progress_bar(tmp_path):
    import pty

    (tmp_path / "in.csv").write_text("a,b\n" + ROW * 3000)
    screen, terminal = pty.openpty()
    command = [*COMMAND, "score", "--input", tmp_path / "in.csv", "--jobs", "2"]
    environment = os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment)
    assert process.stdout.readline() == b"a,b,sts_score\n"
    process.stdout.close()
    assert process.wait() == 141
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "Scoring" in shown
    assert "\n" not in shown


# A terminal sends Ctrl-C to the workers too, while kill reaches only the parent.
@pytest.mark.parametrize(("send", "name"), [("killpg", "SIGINT"), ("kill", "SIGTERM")])
def test_a_stopped_job_leaves_no_output_and_no_workers(tmp_path, send, name):
    (tmp_path / "in.csv").write_text("a,b\n" + ROW * 200_000)
    (tmp_path / "out.csv").write_text("earlier")
    command = [*COMMAND, "score", "--input", "in.csv", "--output", "out.csv", "--jobs", "2"]
    process = subprocess.Popen(command, cwd=tmp_path, start_new_session=True, **PIPES)
    wait_until(lambda: any(path.stat().st_size for path in tmp_path.glob(".out.csv.*")))
    children = psutil.Process(process.pid).children()
    workers = [child for child in children if "resource_tracker" not in str(child.cmdline())]
    getattr(os, send)(process.pid, signal.Signals[name])
    assert process.communicate() == ("", "")
    assert process.returncode == 128 + signal.Signals[name]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert [worker.is_running() for worker in workers] == [False, False]
