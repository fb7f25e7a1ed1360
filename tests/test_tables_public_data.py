"""Every public pair file reads, as it is, to what the training scripts' plain readers give."""

import pytest

from spacy_sts.tables.pairs import read_pairs
from training.data import splits


def test_semeval_2012_to_2016(shared_data):
    paths = sorted((shared_data / "semeval").glob("*/*.tsv"))
    assert len(paths) == 25
    for path in paths:
        expected = splits.semeval(shared_data, f"{path.parent.name}/{path.name}")
        assert read_pairs(path) == expected, path


def test_semeval_2017_takes_its_gold_from_the_file_beside_it(shared_data):
    paths = sorted((shared_data / "semeval/2017").glob("STS.input.*"))
    assert len(paths) == 7
    for path in paths:
        track = path.stem.removeprefix("STS.input.")
        pairs = read_pairs(path)
        assert splits.scored(pairs) == splits.semeval_2017(shared_data, track), path
        assert len(pairs) == (500 if "tr-en" in track else 250)


@pytest.mark.parametrize("track", ["track1.ar-ar", "track2.ar-en"])
def test_semeval_2017_translations(shared_data, track):
    path = shared_data / f"semeval/2017/english-translations/STS.googleapi.{track}.txt"
    expected = splits.semeval_2017(shared_data, track, translated=True)
    assert read_pairs(path) == [(a, b, None) for a, b, _ in expected]


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_sts_benchmark(shared_data, split):
    assert read_pairs(shared_data / f"stsb/sts-{split}.csv") == splits.stsb(shared_data, split)


def test_translated_sts_benchmark(shared_data):
    paths = sorted((shared_data / "stsb-multi").glob("*.csv"))
    assert len(paths) == 33
    for path in paths:
        _, language, split = path.stem.split("-")
        assert read_pairs(path) == splits.stsb_translated(shared_data, language, split), path


@pytest.mark.parametrize("split", ["train", "trial", "test_annotated"])
def test_sick(shared_data, split):
    path = shared_data / f"sick/SICK_{split}.txt"
    expected = splits.sick(shared_data, split)
    assert read_pairs(path) == expected
    mapped = [pair.gold for pair in read_pairs(path, scale=(1, 5))]
    assert mapped == pytest.approx([(gold - 1) * 1.25 for *_, gold in expected])
