"""What the decision ``same`` weighs. No model's score is among it, so it serves every model."""

from collections.abc import Sequence
from math import log, nan

import numpy as np
from rapidfuzz.distance import OSA, Indel

from spacy_sts.compare.comparison import Comparison, Part, apply_rules, once
from spacy_sts.compare.decision import FALLING, RISING
from spacy_sts.compare.sentences import words_of
from spacy_sts.judge.network import Reading, log_odds
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.support.arrays import unit
from spacy_sts.text.passage import DSSM
from spacy_sts.text.words import Kind, Word

SAME_SIGNS = {
    **dict.fromkeys(("judge_same", "judge_score", "entails_least", "cosine"), RISING),
    **dict.fromkeys(("covered_least", "covered_most"), RISING),
    **dict.fromkeys(("contradiction", "conflict", "gap_least", "gap_most"), FALLING),
    **dict.fromkeys(("lone_names_least", "lone_names_most"), FALLING),
}
_BY_VECTORS = "cosine", "covered_least", "covered_most", "gap_least", "gap_most"


def _is_misspelt(word: str, others: Sequence[Word]) -> bool:
    """A typing error is seldom in the dictionary, as both "Eric" and "Erica" are."""
    return any(
        OSA.distance(word, other.lower, score_cutoff=1) == 1
        and not (word in frequencies() and other.lower in frequencies())
        for other in others
    )


def _lone_names(ours: Sequence[Word], theirs: Sequence[Word]) -> int:
    """The names and numbers that the other side has in no spelling."""
    spelt = "".join(word.lower for word in theirs)
    lemmas = {word.lemma for word in theirs}
    return sum(
        not (
            word.lemma in lemmas
            or (len(word.lower) > 2 and word.lower in spelt)
            or _is_misspelt(word.lower, theirs)
        )
        for word in ours
        if word.kind == Kind.PROPER
    )


def _by_vectors(part: Part, a: Sequence[Word], b: Sequence[Word]) -> list[float]:
    if DSSM not in part.a[0].passage.embeddings or not (a and b):
        return [nan] * len(_BY_VECTORS)
    found = [[each.passage.embeddings[DSSM] for each in own] for own in (part.a, part.b)]
    vectors = unit(np.concatenate([each.words for own in found for each in own], dtype=float))
    wholes = unit(np.array([np.sum([each.sentence for each in own], 0, float) for own in found]))
    same_lemma = np.equal.outer(*([hash(word.lemma) for word in own] for own in (a, b)))
    near = np.maximum(vectors[: len(a)] @ vectors[len(a) :].T, same_lemma)
    covered, gaps = [], []
    for words, best in ((a, near.max(1)), (b, near.max(0))):
        weights = np.array([word.importance for word in words])
        covered.append(weights @ best / (weights.sum() or 1))
        gaps.append((weights * (1 - best)).max())
    return [wholes[0] @ wholes[1], *sorted(covered), *sorted(gaps)]


def evidence_of_reading(reading: Reading) -> dict[str, float]:
    return {
        "judge_same": log_odds(reading.same),
        "judge_score": reading.score,
        "entails_least": log_odds(min(reading.forth, reading.back)),
        "entails_most": log_odds(max(reading.forth, reading.back)),
        "contradiction": log_odds(reading.contradiction),
    }


def _of_words(comparison: Comparison, part: Part) -> dict[str, float]:
    a, b = words_of(part.a), words_of(part.b)
    names = sorted([_lone_names(a, b), _lone_names(b, a)])
    lemmas = [[word.lemma for word in own] for own in (a, b)]
    return {
        "conflict": max((c.strength for i in part.pairs for c in comparison.by_rule[i]), default=0),
        "lone_names_least": min(names[0], 2),
        "lone_names_most": min(names[1], 2),
        "length": log(1 + min(len(a), len(b))),
        # What a likeness of wording tells depends on the field, so only teaching weighs it.
        "wording": Indel.normalized_similarity(*lemmas),
        "opening": float(lemmas[0][:1] == lemmas[1][:1]),
        **dict(zip(_BY_VECTORS, np.round(_by_vectors(part, a, b), 6).tolist(), strict=True)),
    }


def evidence_of_words(comparisons: Sequence[Comparison]) -> list[list[dict[str, float]]]:
    """For each one's parts, all that can be found while the judge is still reading."""
    apply_rules(comparisons)
    return once(
        comparisons, _of_words, lambda new: ([_of_words(c, part) for part in c.parts] for c in new)
    )
