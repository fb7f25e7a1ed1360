"""What the decision ``same`` weighs. No model's score is among it, so it serves every model."""

from collections.abc import Sequence
from math import log, nan
from typing import NamedTuple

import numpy as np
from more_itertools import flatten
from rapidfuzz.distance import OSA, Indel

from spacy_sts.compare.comparison import Comparison, Part, apply_rules, once
from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.decision import FALLING, RISING
from spacy_sts.compare.sentences import Sentence
from spacy_sts.judge.network import Reading, log_odds
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.support.arrays import Floats, ratio, unit
from spacy_sts.text.passage import DSSM
from spacy_sts.text.words import Kind, Word

SAME_SIGNS = {
    **dict.fromkeys(("judge_same", "judge_score", "entails_least", "cosine"), RISING),
    **dict.fromkeys(("covered_least", "covered_most"), RISING),
    **dict.fromkeys(("contradiction", "conflict", "gap_least", "gap_most"), FALLING),
    **dict.fromkeys(("lone_names_least", "lone_names_most"), FALLING),
}
_BY_VECTORS = "cosine", "covered_least", "covered_most", "gap_least", "gap_most"


class _Side(NamedTuple):
    words: list[Word]
    importance: Floats

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "_Side":
        words = [word for each in sentences for word in each.passage.words.items]
        return cls(words, np.array([word.importance for word in words]))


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


def _by_vectors(part: Part, a: _Side, b: _Side) -> list[float]:
    if DSSM not in part.a[0].passage.embeddings or not (a.words and b.words):
        return [nan] * len(_BY_VECTORS)
    found = [[each.passage.embeddings[DSSM] for each in own] for own in (part.a, part.b)]
    x, y = (unit(np.concatenate([each.words for each in own]).astype(float)) for own in found)
    wholes = [unit(np.sum([each.sentence for each in own], 0, float)) for own in found]
    same_lemma = np.equal.outer(*([hash(word.lemma) for word in own.words] for own in (a, b)))
    near = np.maximum(x @ y.T, same_lemma)
    sides = (a.importance, near.max(1)), (b.importance, near.max(0))
    covered = sorted(float(ratio(weights @ best, weights.sum())) for weights, best in sides)
    gaps = sorted(float((weights * (1 - best)).max()) for weights, best in sides)
    return [float(wholes[0] @ wholes[1]), *covered, *gaps]


def evidence_of_reading(reading: Reading) -> dict[str, float]:
    return {
        "judge_same": log_odds(reading.same),
        "judge_score": reading.score,
        "entails_least": log_odds(min(reading.forth, reading.back)),
        "entails_most": log_odds(max(reading.forth, reading.back)),
        "contradiction": log_odds(reading.contradiction),
    }


def _of_words(part: Part, by_rule: Sequence[TokenConflict]) -> dict[str, float]:
    a, b = _Side.of(part.a), _Side.of(part.b)
    names = sorted([_lone_names(a.words, b.words), _lone_names(b.words, a.words)])
    lemmas = [[word.lemma for word in own.words] for own in (a, b)]
    return {
        "conflict": max((conflict.strength for conflict in by_rule), default=0),
        "lone_names_least": min(names[0], 2),
        "lone_names_most": min(names[1], 2),
        "length": log(1 + min(len(a.words), len(b.words))),
        # What a likeness of wording tells depends on the field, so only teaching weighs it.
        "wording": Indel.normalized_similarity(*lemmas),
        "opening": float(lemmas[0][:1] == lemmas[1][:1]),
        **dict(zip(_BY_VECTORS, np.round(_by_vectors(part, a, b), 6).tolist(), strict=True)),
    }


def evidence_of_words(comparisons: Sequence[Comparison]) -> list[list[dict[str, float]]]:
    """For each one's parts, all that can be found while the judge is still reading."""

    def of_parts(each: Comparison) -> list[dict[str, float]]:
        in_groups = [[*flatten(each.by_rule[i] for i in group.pairs)] for group in each.together]
        return list(map(_of_words, each.parts, each.by_rule + in_groups))

    apply_rules(comparisons)
    return once(comparisons, _of_words, lambda new: map(of_parts, new))
