"""``python -m spacy_sts`` is ``spacy-sts``."""

import sys

from spacy_sts.cli import main

if __name__ == "__main__":
    sys.exit(main())
