"""Measure a model's verdicts, vetoes and paragraph scores, and print the figures of the docs."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_auc_score
from spacy.language import Language

import spacy_sts
from spacy_sts.model.metrics import pearson
from training.data import splits
from training.judge import pairs as training_pairs
from training.judge import texts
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


def _decided(nlp: Language, title: str, rows: Sequence[splits.Row]) -> Rows:
    verdicts, truth = spacy_sts.judge_pairs(nlp, rows), np.array([bool(row[2]) for row in rows])
    same, said = [each.same for each in verdicts], np.array([v.label == "same" for v in verdicts])
    aucs = roc_auc_score(truth, same), roc_auc_score(truth, [each.score for each in verdicts])
    yield [f"{title}: AUC of `same`, and of the score", "{:.3f}, {:.3f}".format(*aucs)]
    figures = truth[said].mean(), said[truth].mean()
    yield [f"{title}: precision and recall of the label", "{:.3f}, {:.3f}".format(*figures)]
    precisions, recalls, _ = precision_recall_curve(truth, same)
    yield [f"{title}: precision at a recall of 0.5", f"{precisions[recalls >= 0.5][-1]:.3f}"]


def aside(nlp: Language, data: Path) -> Rows:
    """No test set: the rows on which settings are chosen."""
    yield from _decided(nlp, "Quora dev", splits.quora(data, "dev"))
    near = training_pairs.neighbours(data, aside=True)
    yield from _decided(nlp, "Near neighbours", [(each.a, each.b, each.same) for each in near])
    for name in ("triples", "slight", "reworded"):
        yield from _probed(nlp, f"Written {name}", written_rows(data, name, aside=True))


def quora(nlp: Language, data: Path) -> Rows:
    yield from _decided(nlp, "Quora test", splits.quora(data, "test"))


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
    yield from _decided(nlp, "PAWS test", texts.paws(data, "test"))


def cases(nlp: Language, data: Path) -> Rows:
    """These rows show kinds of fault and were read, so a figure on them flatters."""

    def outcome(job: str, a: str, b: Any) -> object:
        if job == "verdict":
            return "same" if nlp(a)._.sts_verdict(b).label == "same" else "not_same"
        labels = {claim.label for claim in nlp(a)._.sts_verify(b).claims}
        return "faithful" if labels <= {"supported"} else "unfaithful"

    rows = texts.json_lines(data / "cases.jsonl")
    for job in ("verdict", "verify"):
        own = [row for row in rows if row["job"] == job]
        yield [job, _share([outcome(job, row["a"], row["b"]) == row["expected"] for row in own])]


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
    fillers = [
        text
        for page in texts.json_lines(data / "wice/unsupported-tokens-train.jsonl")
        for text in page["evidence"]
        if re.fullmatch(r"[A-Z][\w ,'’$%-]{20,120}\.", text)
    ]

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
    parts = {
        part.__name__: part
        for part in (aside, quora, paws, edits, cases, values, typos, planted, lee)
    }
    models = ["core", "lite", "base"]
    options = parse_options(__doc__, choices={"model": models, "part": list(parts)})
    rows = parts[options.part](spacy_sts.load(options.model), options.data)
    print(markdown_table(["Measure", options.model], rows))


if __name__ == "__main__":
    main()
