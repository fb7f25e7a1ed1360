import pytest

from training.data.ists import (
    TEST_SETS,
    Aligned,
    Example,
    Sentence,
    alignment_f1,
    read_examples,
    training_examples,
)
from training.data.splits import pair_key


def test_the_f1_of_a_worked_example():
    a, b = Sentence(("red", "boat", "sank", "."), ()), Sentence(("ship", "sank", "."), ())
    gold = Aligned((0, 1), (0,), "SPE1"), Aligned((2, 3), (1, 2), "EQUI_FACT")
    system = [Aligned((1,), (0,), "SIMI"), Aligned((2,), (1,), "EQUI")]
    # Precision is 2 / 2 and recall 1.5 / 2; with types, both are 0.5 / 2.
    assert alignment_f1([Example("", a, b, gold)], [system]) == pytest.approx((6 / 7, 0.25))


def test_the_aligner_learns_from_no_test_pair(shared_data):
    def keys(examples):
        return {pair_key((example.a.text, example.b.text, None)) for example in examples}

    learned = keys(training_examples(shared_data))
    assert len(learned) > 1500
    for name in TEST_SETS:
        assert learned.isdisjoint(keys(read_examples(shared_data, "test", name)))
