"""Print how well claims are checked on WiCE, beside three simple rivals."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

import spacy_sts
from spacy_sts.support.arrays import unit
from spacy_sts.verify.support import SUPPORTED
from training.data.teachers import SENTENCE_TEACHERS, Teacher
from training.judge.claims import LabelledClaim, wice
from training.judge.labelling import EntailmentTeacher
from training.markdown import markdown_table
from training.options import parse_options

UNTUNED = "cross-encoder/nli-deberta-v3-xsmall"
_LONGEST_PREMISE = 130
_RESAMPLES = 1000

Rival = Callable[[Sequence[LabelledClaim], Path], list[float]]


def word_overlap(examples: Sequence[LabelledClaim], work: Path) -> list[float]:
    """The share of the claim's words that the source has."""
    shares = []
    for claim, source, *_ in examples:
        known = set(re.findall(r"\w+", " ".join(source).lower()))
        shares.append(float(np.mean([word in known for word in re.findall(r"\w+", claim.lower())])))
    return shares


def best_sentence(examples: Sequence[LabelledClaim], work: Path) -> list[float]:
    texts = list(dict.fromkeys(text for each in examples for text in (each.claim, *each.source)))
    vectors = dict(zip(texts, unit(Teacher(SENTENCE_TEACHERS[0], work).label(texts)), strict=True))
    return [max(float(vectors[each.claim] @ vectors[s]) for s in each.source) for each in examples]


def _premises(example: LabelledClaim) -> list[str]:
    """The nearest sentence by character TF-IDF, and the nearest three."""
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5))
    rows = vectorizer.fit_transform([example.claim, *example.source])
    nearest = np.argsort(-(rows[1:] @ rows[0].T).toarray().ravel(), kind="stable")
    joined = (" ".join(example.source[i] for i in sorted(nearest[:count])) for count in (1, 3))
    return [" ".join(premise.split()[:_LONGEST_PREMISE]) for premise in joined]


def untuned_judge(examples: Sequence[LabelledClaim], work: Path) -> list[float]:
    """The larger entailment from the two premises."""
    pairs = [[(premise, each.claim) for premise in _premises(each)] for each in examples]
    teacher = EntailmentTeacher([own[0] for own in pairs[::12]], UNTUNED)
    return [max(teacher.chances(*pair)[1] for pair in own) for own in tqdm(pairs)]


RIVALS: dict[str, Rival] = {
    "Word overlap": word_overlap,
    "all-MiniLM-L6-v2's best sentence": best_sentence,
    "nli-deberta-v3-xsmall, untuned": untuned_judge,
}


def rival_scores(data: Path, work: Path, split: str, rival: Rival) -> list[float]:
    path = work / f"wice-{split}-{rival.__name__}.json"
    if not path.exists():
        path.write_text(json.dumps(rival(wice(data, split), work)))
    scores: list[float] = json.loads(path.read_text())
    return scores


def _auc(right: Sequence[bool], scores: Sequence[float]) -> list[str]:
    truth, values = np.array(right), np.array(scores)
    samples = np.random.default_rng(0).integers(len(truth), size=(_RESAMPLES, len(truth)))
    low, high = np.percentile([roc_auc_score(truth[s], values[s]) for s in samples], [2.5, 97.5])
    return [f"{roc_auc_score(truth, values):.3f}", f"{low:.3f} to {high:.3f}"]


def main() -> None:
    options = parse_options(__doc__, choices={"--split": ["dev", "test"]})
    examples = wice(options.data, options.split)
    right = np.array([each.label == SUPPORTED for each in examples])
    results = spacy_sts.verify_pairs(spacy_sts.load(), (each[:2] for each in tqdm(examples)))
    scores = {"`support`": [result.support for result in results]}
    for name, rival in RIVALS.items():
        scores[name] = rival_scores(options.data, options.work, options.split, rival)
    rows = [[name, *_auc(right.tolist(), own)] for name, own in scores.items()]
    print(markdown_table(["System", "AUC", "95% interval"], rows), end="\n\n")

    passed = np.array([{claim.label for claim in each.claims} == {SUPPORTED} for each in results])
    found = np.array(
        [
            any(example.gold.intersection(claim.passages) for claim in result.claims)
            for example, result in zip(examples, results, strict=True)
        ]
    )
    shares = {
        "Supported claims whose evidence has a gold sentence": found[right],
        "Supported claims labelled `supported`": passed[right],
        "Other claims labelled `supported`": passed[~right],
    }
    rows = [[name, f"{own.mean():.1%} of {len(own)}"] for name, own in shares.items()]
    print(markdown_table(["Claims", "Share"], rows))


if __name__ == "__main__":
    main()
