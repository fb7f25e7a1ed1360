"""Run both papers' experiments, and print the results beside the published figures."""

import sys
from pathlib import Path

if not __package__:
    # Run as a file, Python looks for imports in training/ instead of the project's root.
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from training.options import parse_options
from training.papers import first, second
from training.papers.features import FeatureCache


def main() -> None:
    options = parse_options(__doc__)
    cache = FeatureCache(options.work / "papers")
    print(first.report(options.data, cache), flush=True)
    print(second.report(options.data, cache))


if __name__ == "__main__":
    main()
