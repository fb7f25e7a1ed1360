"""The options and folders that the training scripts share."""

import argparse
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = ROOT / "spacy_sts" / "data"


def parse_options(
    description: str | None,
    *,
    flags: Mapping[str, str] = {},
    choices: Mapping[str, list[str]] = {},
    numbers: Mapping[str, str] = {},
    texts: Mapping[str, str] = {},
) -> argparse.Namespace:
    """Read ``--data`` and ``--work``, plus a script's own switches, choices and values."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the public data sets")
    parser.add_argument("--work", type=Path, default=ROOT / ".work", help="caches and checkpoints")
    for flag, meaning in flags.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    for name, values in choices.items():
        parser.add_argument(name, choices=values, default=values[0])
    for name, meaning in numbers.items():
        parser.add_argument(name, type=int, metavar="N", help=meaning)
    for name, meaning in texts.items():
        parser.add_argument(name, help=meaning)
    options = parser.parse_args()
    options.data, options.work = options.data.resolve(), options.work.resolve()
    options.work.mkdir(parents=True, exist_ok=True)
    return options
