"""Running a measured child process."""

import io
import json
import os
import platform
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from training.options import ROOT

# Thinc imports PyTorch wherever it is installed; users of spacy_sts need not have it.
WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; "
_AVX2_ONLY = "avx2_only"


@dataclass(frozen=True)
class Outcome:
    seconds: float
    megabytes: float
    """The peak resident memory."""
    output: str

    @property
    def figures(self) -> Any:
        return json.loads(self.output.splitlines()[-1])


def cpu_name() -> str:
    described = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    name = re.findall(r"model name\s*: (.*)", described) or [platform.machine()]
    if _AVX2_ONLY in os.environ.get("LD_PRELOAD", ""):
        return f"{name[0]}, kept to AVX2"
    return f"{name[0]}, {'with' if 'vnni' in described else 'without'} VNNI"


def keep_to_avx2(folder: Path) -> None:
    """For every process that is started from now on."""
    library, source = folder / f"{_AVX2_ONLY}.so", Path(__file__).with_name(f"{_AVX2_ONLY}.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
    os.environ["LD_PRELOAD"] = str(library)


def check_out(revision: str, folder: Path) -> Path:
    """A folder that holds the package as it was at that git revision."""
    archive = subprocess.check_output(
        ["git", "archive", "--format=zip", revision, "spacy_sts"], cwd=ROOT
    )
    ZipFile(io.BytesIO(archive)).extractall(folder)
    return folder


def run_python(*arguments: object, cores: int = 2, package: Path = ROOT) -> Outcome:
    """Run Python on the first ``cores`` of this process's cores. Linux only.

    ``package`` is the folder that spacy_sts is imported from.
    """
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(cores))
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | threads | {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "PYTHONPATH": str(ROOT)},
        cwd=package,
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
