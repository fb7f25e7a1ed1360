"""Floors under the shipped models' STS-B figures. Raise them when a model gets better."""

import pytest

import spacy_sts

# Pearson, Spearman and mean absolute error on every fifth test pair, each with about 0.01 to spare.
LIMITS = {
    "lite": (0.825, 0.805, 0.66),
    "core": (0.868, 0.857, 0.56),
    "base": (0.874, 0.864, 0.545),
    "multilingual": (0.835, 0.825, 0.625),
}


@pytest.mark.parametrize("model", LIMITS)
def test_the_sts_benchmark(model, shared_data, request):
    pairs = spacy_sts.read_pairs(shared_data / "stsb/sts-test.csv")[::5]
    result = spacy_sts.evaluate(request.getfixturevalue(model), pairs)
    pearson, spearman, mae = LIMITS[model]
    assert result.pearson >= pearson
    assert result.spearman >= spearman
    assert result.mae <= mae
