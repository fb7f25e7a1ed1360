import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public data sets that training/fetch_data.py downloads."""
    beside_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("STS_DATA") or beside_checkout)
    if not folder.is_dir():
        pytest.skip(f"no data sets in {folder}: run training/fetch_data.py and set STS_DATA")
    return folder
