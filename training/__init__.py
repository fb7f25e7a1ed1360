"""How each shipped file is built, and the papers' experiments."""

from pathlib import Path

# A script runs as ``python -m training.NAME``, whichever of these folders holds it.
__path__ += [str(Path(__file__).with_name(folder)) for folder in ("data", "build", "measure")]
