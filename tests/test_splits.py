"""No test pair or sentence reaches training."""

import pytest

from training.data import splits


@pytest.fixture(scope="module")
def rows(shared_data):
    return splits.training_rows(shared_data)


def test_training_pairs_are_distinct_and_not_held_out(shared_data, rows):
    splits.require_no_leak(shared_data, rows)
    assert len({splits.pair_key(row) for row in rows}) == len(rows) > 10_000


def test_a_test_pair_is_caught_reversed_and_retyped(shared_data, rows):
    a, b, gold = splits.semeval(shared_data, "2016/headlines.*")[0]
    with pytest.raises(ValueError, match="1 training pairs are held out"):
        splits.require_no_leak(shared_data, [*rows, (b.upper(), f" {a} !", gold)])
