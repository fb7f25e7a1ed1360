"""Running a measured child process."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any

# Thinc imports PyTorch wherever it is installed; users of spacy_sts need not have it.
WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; "


@dataclass(frozen=True)
class Outcome:
    seconds: float
    megabytes: float
    """The peak resident memory."""
    output: str

    @property
    def figures(self) -> Any:
        return json.loads(self.output.splitlines()[-1])


def run_python(*arguments: object, cores: int = 2) -> Outcome:
    """Run Python on the first ``cores`` of this process's cores. Linux only."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(cores))
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | threads | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    ) as child:
        output = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"This failed: {child.args!r}")
    return Outcome(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def run_command(*arguments: object, cores: int = 2) -> Outcome:
    """Run ``spacy-sts``."""
    script = "sys.argv[0] = 'spacy-sts'; from spacy_sts.cli import main; sys.exit(main())"
    return run_python("-c", WITHOUT_TORCH + script, *arguments, cores=cores)
