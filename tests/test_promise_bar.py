from math import inf

from spacy_sts.index.cascade import Outcome
from spacy_sts.index.promise_bar import PromiseBar


def joined(rows, promise, leader=None):
    return [(row, Outcome(leader or -row, promise, 0.9, True, None)) for row in rows]


def test_it_rises_where_only_near_copies_merge_and_falls_again():
    bar = PromiseBar(0.13)
    bar.learn(joined(range(1, 99), 0.7) + joined([99], 0.2))
    assert {bar.of(row) for row in range(100)} == {0.13}
    bar.learn(joined([100], 0.6))
    assert [bar.of(row) for row in (30, 31, 32)] == [0.6, -inf, 0.6]
    # Rows that met the bar cannot show what lies below it.
    bar.learn(joined(range(311, 341), 0.9) * 5)
    assert bar.of(1) == 0.6
    bar.learn(joined([341, 372], 0.1))
    assert bar.of(1) == 0.1


def test_many_copies_of_one_text_do_not_raise_it():
    bar = PromiseBar(0.13)
    bar.learn(joined(range(2, 500), 0.9, leader=1))
    assert bar.of(1) == 0.13
