"""Draw docs/explanation.png: an explanation's page, as Chromium shows it."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import spacy_sts
from training.options import ROOT

TEXTS = (
    "Visitors must wear a helmet on the building site.",
    "Visitors may wear a helmet on the construction site.",
)
_WIDTH = 860
_FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
)  # fmt: skip


def run_chromium(page: Path, *flags: str) -> str:
    """Open a local file in the ``chromium`` on PATH, and return what it prints."""
    program = shutil.which("chromium")
    if program is None:
        raise FileNotFoundError("Install Chromium, and put it on PATH as chromium.")
    # Chromium does not start as root with its sandbox.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, *_FLAGS, *as_root, f"--user-data-dir={profile}", *flags, page.as_uri()]
        done = subprocess.run(command, capture_output=True, check=True, timeout=120)
    return done.stdout.decode()


def measure_page(html: str, width: int, expression: str, folder: Path) -> str:
    """A JavaScript expression's value in a frame that shows the page at this width."""
    (folder / "page.html").write_text(html, encoding="utf-8")
    # Our pages forbid scripts, so the one that measures runs in a page around them.
    script = f"const page = this.contentDocument; result.textContent = {expression}"
    frame = folder / "frame.html"
    frame.write_text(
        f'<meta charset="utf-8"><pre id="result"></pre>'
        f'<iframe src="page.html" width="{width}" height="1" onload="{script}"></iframe>',
        encoding="utf-8",
    )
    printed = run_chromium(frame, "--allow-file-access-from-files", "--dump-dom")
    return str(re.findall(r'<pre id="result">(.*?)</pre>', printed, re.S)[0])


def screenshot(html: str, picture: Path, width: int = _WIDTH) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        height = measure_page(html, width, "page.documentElement.scrollHeight", folder)
        size = f"--window-size={width},{height}", "--force-device-scale-factor=2"
        run_chromium(folder / "page.html", *size, f"--screenshot={picture}")


def main() -> None:
    [explanation] = spacy_sts.explain_pairs(spacy_sts.load(), [TEXTS])
    screenshot(explanation.to_html(), ROOT / "docs" / "explanation.png")
    print(explanation)


if __name__ == "__main__":
    main()
