"""Fit the weights of a claim's support, and its labels' thresholds. Run it after build_judge."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve, roc_auc_score
from tqdm import tqdm

import spacy_sts
from spacy_sts.pipeline.components import sts_of
from spacy_sts.verify.support import (
    CONTRADICTED,
    LABELS,
    LEAST_THRESHOLD,
    SCALE_FILE,
    SUPPORTED,
    Scale,
    Signals,
)
from spacy_sts.verify.verifier import Verifier
from training.judge.claims import LabelledClaim, wice, written_claims, written_edits
from training.markdown import markdown_table
from training.options import parse_options

Rows = list[tuple[list[Signals], str]]
"""The signals of each sentence of a claim, and its label."""

# A wrong label costs more than a missed one, so precision counts twice as much as recall.
_BETA = 0.5
_SET_WEIGHT = 250


def examine(verify: Verifier, examples: Sequence[LabelledClaim]) -> Rows:
    found = [(verify((each.claim, *each.source)).found, each.label) for each in tqdm(examples)]
    return [([claim.signals for claim in own.claims], label) for own, label in found]


def _threshold(right: Sequence[bool], values: Sequence[float], weights: Sequence[float]) -> float:
    precision, recall, cuts = precision_recall_curve(right, values, sample_weight=weights)
    merit = (precision * recall / (_BETA**2 * precision + recall + 1e-9))[:-1]
    # The best cut alone would follow a few claims.
    return round(float(np.median(cuts[merit >= 0.99 * merit.max()])), 2)


def _cases(sets: Iterable[Rows]) -> tuple[list[Signals], list[str], list[float]]:
    """The claims of one sentence, weighted so that each set counts the same."""
    cases = [
        (own[0], label, _SET_WEIGHT / len(rows))
        for rows in sets
        for own, label in rows
        if len(own) == 1 and not own[0].verbatim
    ]
    signals, labels, weights = map(list, zip(*cases, strict=True))
    return signals, labels, weights


def fit(natural: Rows, written: Sequence[Rows]) -> Scale:
    signals, labels, weights = _cases([natural, *written])
    supported, real = [label == SUPPORTED for label in labels], len(_cases([natural])[0])
    names = list(signals[0].weighed)
    inputs = np.array([list(each.weighed.values()) for each in signals])
    # The written rows were made so that shared words mislead. Real texts are not like that.
    for column in map(names.index, ("words_in_evidence", "pairs_in_source")):
        inputs[real:, column] = inputs[:real, column].mean()
    fitted = LogisticRegression(C=10, fit_intercept=False, max_iter=1000)
    coefficients = fitted.fit(inputs, supported, weights).coef_[0].round(3).tolist()
    scale = Scale(dict(zip(names, coefficients, strict=True)), 0, 0)
    least = _threshold(supported, list(map(scale.support, signals)), weights)
    # WiCE does not tell contradicted claims from other unsupported ones.
    denied = [label == CONTRADICTED for label in labels[real:]]
    contradicted = _threshold(denied, [each.denial for each in signals[real:]], weights[real:])
    return Scale(scale.weights, max(least, LEAST_THRESHOLD), contradicted)


def report(scale: Scale, sets: Mapping[str, Rows]) -> str:
    lines = []
    for name, rows in sets.items():
        supports = [np.mean(list(map(scale.support, own)) or [0]) for own, _ in rows]
        auc = roc_auc_score([label == SUPPORTED for _, label in rows], supports)
        counts = Counter(
            (label, scale.label(min(own, key=scale.support))) for own, label in rows if own
        )
        for label in LABELS:
            if sum(given := [counts[label, other] for other in LABELS]):
                lines.append([name, f"{auc:.3f}", label, *map(str, given)])
    return markdown_table(["Set", "AUC", "Truth", *LABELS], lines)


def main() -> None:
    data, nlp = parse_options(__doc__).data, spacy_sts.load("lite")
    verify = Verifier(nlp, sts_of(nlp).extractor, both=False)
    sets = {
        "WiCE dev": examine(verify, wice(data, "dev")),
        "Passages": examine(verify, written_claims(data)),
        "Edits": examine(verify, written_edits(data)),
    }
    natural, *written = sets.values()
    scale = fit(natural, written)
    SCALE_FILE.write_text(json.dumps(scale._asdict(), indent=2) + "\n", encoding="utf-8")
    print(scale, report(scale, sets), sep="\n\n")


if __name__ == "__main__":
    main()
