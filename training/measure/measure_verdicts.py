"""Measure a model's verdicts, vetoes and paragraph scores, and print the figures of the docs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
from sklearn.metrics import roc_auc_score
from spacy.language import Language

import spacy_sts
from spacy_sts.model.metrics import pearson
from training.data import splits
from training.judge import texts
from training.judge.examples import FIRST_HELD_OUT
from training.judge.noise import typo
from training.judge.written import written_rows
from training.markdown import markdown_table
from training.options import parse_options

Rows = Iterator[list[str]]
Probe = dict[str, str]

_HERE = Path(__file__).parent


def _share(outcomes: Sequence[bool]) -> str:
    return f"{np.mean(outcomes):.1%} of {len(outcomes):,}"


def _verdicts(nlp: Language, probes: Sequence[Probe], other: str) -> list[spacy_sts.Verdict]:
    return spacy_sts.judge_pairs(nlp, [(probe["text"], probe[other]) for probe in probes])


def _probed(nlp: Language, title: str, probes: Sequence[Probe]) -> Rows:
    foils, paraphrases = (_verdicts(nlp, probes, other) for other in ("foil", "paraphrase"))
    yield [f"{title}: foils not `same`", _share([each.label != "same" for each in foils])]
    yield [f"{title}: paraphrases `same`", _share([each.label == "same" for each in paraphrases])]


def aside(nlp: Language, data: Path) -> Rows:
    """No test set: the written rows on which settings are chosen."""
    rows = written_rows(data, "triples", aside=True)
    yield from _probed(nlp, "Kept aside", rows)
    chosen = [row for row in rows if row["kind"].startswith(FIRST_HELD_OUT)]
    yield from _probed(nlp, "Kept aside, the kinds that the first round lacks", chosen)
    yield from _probed(nlp, "Kept aside, slight edits", written_rows(data, "slight", aside=True))


def edits(nlp: Language, data: Path) -> Rows:
    yield from _probed(nlp, "Fresh rows", splits.probes(_HERE / "fresh_edits.tsv"))
    if (data / "edits.tsv").exists():
        yield from _probed(nlp, "edits.tsv", splits.probes(data / "edits.tsv"))


def values(nlp: Language, data: Path) -> Rows:
    rows = splits.probes(_HERE / "fresh_values.tsv")
    for label in ("different", "equal"):
        found = spacy_sts.judge_pairs(nlp, [(r["a"], r["b"]) for r in rows if r["label"] == label])
        kinds = [{conflict.kind for conflict in each.conflicts} for each in found]
        yield [f"Values, {label}: any conflict", _share(list(map(bool, kinds)))]
        yield [f"Values, {label}: one by rule", _share([bool(k - {"meaning"}) for k in kinds])]
        yield [f"Values, {label}: `same`", _share([each.label == "same" for each in found])]


def paws(nlp: Language, data: Path) -> Rows:
    rows, scores, same, merged = texts.paws(data, "test"), [], [], []
    for start in range(0, len(rows), 500):
        docs = list(nlp.pipe(text for row in rows[start : start + 500] for text in row[:2]))
        pairs = list(zip(docs[::2], docs[1::2], strict=True))
        verdicts = spacy_sts.judge_pairs(nlp, pairs)
        scores += [each.score for each in verdicts]
        same += [each.same for each in verdicts]
        merged += [bool(spacy_sts.Index(nlp, pair).duplicates()) for pair in pairs]
    labels, chances = np.array([bool(row[2]) for row in rows]), np.array(same)
    yield ["PAWS test: AUC of the score", f"{roc_auc_score(labels, scores):.3f}"]
    yield ["PAWS test: AUC of `same`", f"{roc_auc_score(labels, chances):.3f}"]
    bins = np.minimum(chances * 10, 9).astype(int)
    error = np.abs(np.bincount(bins, chances - labels)).sum() / len(rows)
    yield ["PAWS test: calibration error of `same`, in ten bins", f"{error:.3f}"]
    yield ["`duplicates`: others kept apart", _share((~np.array(merged)[~labels]).tolist())]
    yield ["`duplicates`: paraphrases merged", _share(np.array(merged)[labels].tolist())]


def typos(nlp: Language, data: Path) -> Rows:
    rng = Random(0)
    slipped = [(row, typo(row[0], rng)) for row in splits.dev_rows(data)]
    chosen = rng.sample([(row, text) for row, text in slipped if text != row[0]], 300)
    gold = np.array([row[2] for row, _ in chosen])
    clean = pearson(spacy_sts.score_pairs(nlp, [row for row, _ in chosen]), gold)
    typed = pearson(spacy_sts.score_pairs(nlp, [(text, row[1]) for row, text in chosen]), gold)
    yield ["300 dev pairs: Pearson, clean and with a typo in each", f"{clean:.3f}, {typed:.3f}"]


def planted(nlp: Language, data: Path) -> Rows:
    """Each probe among unrelated sentences, which both texts have or only the second does."""
    rng, probes = Random(0), splits.probes(data / "probes.tsv")
    fillers = [text for text in texts.sources(data)["web"] if text.endswith(".")]

    def among(text: str, others: list[str], place: int) -> str:
        closed = text if text[-1] in ".?!" else f"{text}."
        return " ".join([*others[:place], closed, *others[place:]])

    for count in (2, 4, 16):
        frames = [(rng.sample(fillers, count), rng.randint(0, count)) for _ in probes]
        framed = [
            {name: among(text, *frame) for name, text in probe.items()}
            for probe, frame in zip(probes, frames, strict=True)
        ]
        lone = [own | {"text": probe["text"]} for own, probe in zip(framed, probes, strict=True)]
        for title, rows in (("in both texts", framed), ("in one", lone)):
            found = [bool(each.conflicts) for each in _verdicts(nlp, rows, "foil")]
            clean = [not each.conflicts for each in _verdicts(nlp, rows, "paraphrase")]
            yield [f"Among {count}, {title}: found, clean", f"{_share(found)}, {_share(clean)}"]


def lee(nlp: Language, data: Path) -> Rows:
    docs = list(nlp.pipe((data / "lee/lee.cor").read_text("latin-1").strip().split("\n")))
    first, second = np.triu_indices(len(docs), 1)
    gold = np.loadtxt(data / "lee/similarities0-1.txt")[first, second]
    pairs = [(docs[i], docs[j]) for i, j in zip(first, second, strict=True)]
    yield ["Lee: Pearson", f"{pearson(spacy_sts.score_pairs(nlp, pairs), gold):.3f}"]


def main() -> None:
    parts = {part.__name__: part for part in (aside, edits, values, paws, typos, planted, lee)}
    models = ["core", "lite", "base"]
    options = parse_options(__doc__, choices={"model": models, "part": list(parts)})
    rows = parts[options.part](spacy_sts.load(options.model), options.data)
    print(markdown_table(["Measure", options.model], rows))


if __name__ == "__main__":
    main()
