"""The papers' experiments reuse feature rows only while the code is the same."""

import numpy as np

from training.papers.features import FeatureCache

ROWS = [("A man plays a guitar.", "A person is playing the guitar.", 4.5)]


def test_rows_are_reused_until_the_code_changes(tmp_path):
    module = tmp_path / "module.py"
    module.write_text("CUT_OFF = 0.2")
    computed = FeatureCache(tmp_path, source=tmp_path).table(ROWS).rows
    [stored] = tmp_path.rglob("*.npy")
    np.save(stored, computed + 1)
    assert np.allclose(FeatureCache(tmp_path, source=tmp_path).table(ROWS).rows, computed + 1)

    module.write_text("CUT_OFF = 0.4")
    assert np.allclose(FeatureCache(tmp_path, source=tmp_path).table(ROWS).rows, computed)
