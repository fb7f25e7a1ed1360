"""What one pair of passages adds to an explanation: its links, checked against its conflicts."""

from collections.abc import Iterator

import numpy as np

from spacy_sts.compare.conflict import MEANING, TokenConflict
from spacy_sts.explain.outline import EQUIVALENT, MORE_GENERAL, OPPOSITE, SIMILAR, Link, converse
from spacy_sts.explain.word_matrices import WordMatrices, words_in
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range, overlap
from spacy_sts.text.passage import Passage
from spacy_sts.text.words import Kind

_REVERSING = ("antonym", "negation")


def importances(passage: Passage) -> Floats:
    return np.asarray(passage.words.table["importance"])


def disputes(comparison: WordMatrices) -> list[TokenConflict]:
    """The conflicts between words; in one of roles, only their places differ."""
    return [conflict for conflict in comparison.conflicts if conflict.kind != "role"]


def _checked_relation(link: Link, conflicts: list[TokenConflict]) -> str:
    relation = link.relation
    for conflict in conflicts:
        touched = overlap(link.a, conflict.a), overlap(link.b, conflict.b)
        if all(touched):
            if conflict.kind in _REVERSING:
                return OPPOSITE
            if conflict.kind != MEANING or relation == EQUIVALENT:
                relation = SIMILAR
        elif any(touched) and conflict.kind in _REVERSING and relation == EQUIVALENT:
            relation = SIMILAR
    return relation


def _verbs(passage: Passage, tokens: Range) -> set[tuple[str, bool]]:
    """The lemma of each verb, and whether it is negated."""
    own = words_in(passage, tokens)
    words = zip(passage.words.items[own], passage.structure.negated[own], strict=True)
    return {(word.lemma, negated) for word, negated in words if word.kind == Kind.VERB}


def _differs_in_polarity(comparison: WordMatrices, link: Link) -> bool:
    """Texts that are about different things have no conflict, yet "rose" is not "did not rise"."""
    in_a, in_b = _verbs(comparison.a, link.a), _verbs(comparison.b, link.b)
    return any((lemma, not negated) in in_b for lemma, negated in in_a - in_b)


def _undisputed(passage: Passage, disputed: list[Range]) -> Floats:
    mask = np.ones(len(passage.words))
    for tokens in disputed:
        mask[words_in(passage, tokens)] = 0
    return mask


def _covered(weights: Floats, best: Floats, relation: str) -> float:
    if relation == OPPOSITE:
        return 0.0
    return float(weights.sum() if relation in (EQUIVALENT, MORE_GENERAL) else weights @ best)


def weigh(comparison: WordMatrices, links: list[Link]) -> Iterator[Link]:
    a, b, conflicts = comparison.a, comparison.b, disputes(comparison)
    open_a = _undisputed(a, [conflict.a for conflict in conflicts])
    open_b = _undisputed(b, [conflict.b for conflict in conflicts])
    for link in links:
        rows, columns = words_in(a, link.a), words_in(b, link.b)
        block = comparison.similarity[rows, columns]
        best_a, best_b = block.max(1) * open_a[rows], block.max(0) * open_b[columns]
        weights_a, weights_b = importances(a)[rows], importances(b)[columns]
        score = (weights_a @ best_a + weights_b @ best_b) / (weights_a.sum() + weights_b.sum())
        relation = _checked_relation(link, conflicts)
        if relation == EQUIVALENT and _differs_in_polarity(comparison, link):
            relation = SIMILAR
        covered_a = _covered(weights_a, best_a, relation)
        covered_b = _covered(weights_b, best_b, converse(relation))
        yield Link(link.a, link.b, relation, round(float(score), 6), (covered_a, covered_b))
