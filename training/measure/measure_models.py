"""Measure a shipped model on the test sets, and print the figures of docs/models.md."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from spacy.language import Language

import spacy_sts
from spacy_sts.model.metrics import measure, pearson
from spacy_sts.model.model import SHIPPED_MODELS
from spacy_sts.support.arrays import Floats
from training.data import splits
from training.data.translated import LANGUAGES
from training.markdown import markdown_table
from training.options import parse_options
from training.papers.first import TRAINING_SETS

TRACKS = (
    "track1.ar-ar", "track2.ar-en", "track3.es-es", "track4a.es-en", "track4b.es-en",
    "track5.en-en", "track6.tr-en",
)  # fmt: skip

Scored = tuple[Floats, Floats]


def _scored(nlp: Language, rows: list[splits.Row]) -> Scored:
    rows = splits.scored(rows)
    return spacy_sts.score_pairs(nlp, rows), np.array([row[2] for row in rows])


def _cell(value: float, low: float, high: float) -> str:
    return f"{value:.3f} ({low:.3f} to {high:.3f})"


def _figure(scored: Scored, name: str = "pearson") -> str:
    result = measure(*scored)
    return _cell(getattr(result, name), *result.intervals[name])


def _mean_pearson(sets: list[Scored]) -> str:
    rng = np.random.default_rng(0)
    resampled = [
        [pearson(scores[i], gold[i]) for i in rng.integers(len(gold), size=(1000, len(gold)))]
        for scores, gold in sets
    ]
    low, high = np.percentile(np.mean(resampled, axis=0), [2.5, 97.5])
    return _cell(float(np.mean([pearson(*scored) for scored in sets])), low, high)


def _semeval_2016(nlp: Language, data: Path) -> list[Scored]:
    return [_scored(nlp, splits.semeval(data, f"2016/{name}.*")) for name in TRAINING_SETS]


def _sick(data: Path, split: str) -> list[splits.Row]:
    return [(a, b, (gold - 1) * 1.25) for a, b, gold in splits.sick(data, split) if gold]


def english(name: str, data: Path) -> Iterator[list[str]]:
    nlp = spacy_sts.load(name)
    sets, stsb = _semeval_2016(nlp, data), _scored(nlp, splits.stsb(data, "test"))
    yield ["SemEval-2016, mean", _mean_pearson(sets)]
    for title, scored in zip(TRAINING_SETS, sets, strict=True):
        yield [f"SemEval-2016, {title}", _figure(scored)]
    yield ["STS-B test", _figure(stsb)]
    yield ["STS-B test, Spearman", _figure(stsb, "spearman")]
    yield ["STS-B test, mean absolute error", _figure(stsb, "mae")]
    if (data / "probes.tsv").exists():
        probes = splits.probes(data / "probes.tsv")
        paraphrases, foils = (
            spacy_sts.score_pairs(nlp, [(probe["text"], probe[other]) for probe in probes])
            for other in ("paraphrase", "foil")
        )
        yield ["Paraphrase above foil", f"{(paraphrases > foils).sum()} of {len(probes)}"]


def hosts(name: str, data: Path) -> Iterator[list[str]]:
    names = ("en_core_web_sm", "en_core_web_md")
    pipelines = {host: spacy_sts.load(name, pipeline=host) for host in names}
    pipelines["bundled, without its parser"] = unparsed = spacy_sts.load(name)
    unparsed.remove_pipe("parser")
    warnings.simplefilter("ignore", spacy_sts.StsWarning)
    for host, nlp in pipelines.items():
        mean = np.mean([pearson(*scored) for scored in _semeval_2016(nlp, data)])
        stsb = pearson(*_scored(nlp, splits.stsb(data, "test")))
        yield [f"{host}: SemEval-2016, STS-B", f"{mean:.3f}, {stsb:.3f}"]


def adaptation(name: str, data: Path) -> Iterator[list[str]]:
    nlp, few = spacy_sts.load(name), Random(0).sample(_sick(data, "train"), 200)
    test = _sick(data, "test_annotated")
    docs = nlp.pipe(text for row in test for text in row[:2])
    parsed = [(next(docs), next(docs), row[2]) for row in test]
    for title, pipeline in {
        "as shipped": nlp,
        "from nothing, on 200 pairs": spacy_sts.load(spacy_sts.train(nlp, few)),
        "adapted, on 200 pairs": spacy_sts.load(spacy_sts.train(nlp, few, base=name)),
    }.items():
        result = spacy_sts.evaluate(pipeline, parsed)
        yield [f"SICK test, {title}: error, Pearson", f"{result.mae:.3f}, {result.pearson:.3f}"]


def languages(name: str, data: Path) -> Iterator[list[str]]:
    nlp = spacy_sts.load(name)
    for track in TRACKS:
        yield [f"SemEval-2017 {track}", _figure(_scored(nlp, splits.semeval_2017(data, track)))]


def translations(name: str, data: Path) -> Iterator[list[str]]:
    nlp = spacy_sts.load(name)
    for language in ("en", *LANGUAGES):
        rows = splits.stsb_translated(data, language, "test")
        yield [f"STS-B test, {language}", _figure(_scored(nlp, rows))]


def networks(name: str, data: Path) -> Iterator[list[str]]:
    nlp, rows = spacy_sts.load(name), splits.stsb(data, "test")
    features = [nlp(a)._.sts_features(b) for a, b, _ in rows]
    gold = np.array([row[2] for row in rows])
    for network in ("dssm", "cdssm"):
        cosines = np.array([row[network] for row in features])
        yield [f"STS-B test, {network} alone", _figure((cosines, gold))]


def main() -> None:
    parts = {
        part.__name__: part
        for part in (english, hosts, adaptation, languages, translations, networks)
    }
    options = parse_options(__doc__, choices={"model": list(SHIPPED_MODELS), "part": list(parts)})
    rows = parts[options.part](options.model, options.data)
    print(markdown_table(["Measure", options.model], rows))


if __name__ == "__main__":
    main()
