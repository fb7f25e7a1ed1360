"""What the judge makes of two whole texts, and how alike they are as paragraphs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import tee

import numpy as np
from more_itertools import flatten

from spacy_sts.compare.assessment import Referee, assess
from spacy_sts.compare.comparison import Comparison, Part, reading
from spacy_sts.compare.evidence import evidence_of_words
from spacy_sts.compare.sentences import Sentence
from spacy_sts.judge.network import EQUAL, UNRELATED, Question, Reading
from spacy_sts.support.arrays import Floats, unit
from spacy_sts.text.passage import DSSM, ENCODER, MAX_WORDS
from spacy_sts.text.words import Kind

JUDGE_SCORE = "judge_score"
JUDGE_NAMES = (
    JUDGE_SCORE, "judge_same", "judge_agreement", "judge_entails_min", "judge_entails_max",
    "judge_contradiction", "paragraph_share", "paragraph_cosine", "paragraph_overlap",
)  # fmt: skip

# Between so many words and the most that a passage has, a text turns into a paragraph.
_LONGEST_SENTENCE = 40


def _words(sentences: Sequence[Sentence]) -> int:
    return sum(len(each.passage.words) for each in sentences)


def _paragraph_share(comparison: Comparison) -> float:
    longer = max(sum(len(part.words) for part in text.passages) for text in comparison.texts)
    return min(max((longer - _LONGEST_SENTENCE) / (MAX_WORDS - _LONGEST_SENTENCE), 0), 1)


def _question_of_whole(comparison: Comparison) -> Question:
    if not comparison.pairing.pairs:
        return EQUAL
    if comparison.is_simple:
        return comparison.parts[0].question
    if _paragraph_share(comparison) == 1:
        return UNRELATED  # It has no weight.
    return Part(*comparison.sentences).question


def _mean_sentence_score(comparison: Comparison, readings: Sequence[Reading]) -> float:
    """By words. A shared sentence scores 5."""
    lost = sum(
        (5 - reading.score) * _words([pair.a] * pair.for_a + [pair.b] * pair.for_b)
        for pair, reading in zip(comparison.pairing.pairs, readings, strict=False)
    )
    return 5 - lost / max(_words([*flatten(comparison.sentences)]), 1)


def _cosine(comparison: Comparison) -> float:
    """Of the sums of the sentences' vectors, which say what each whole is about."""

    def whole(sentences: Sequence[Sentence], name: str) -> Floats:
        vectors = np.array([each.passage.embeddings[name].sentence for each in sentences], float)
        return unit(np.array([len(each.passage.words) for each in sentences]) @ vectors)

    a, b = comparison.sentences
    names = [name for name in (DSSM, ENCODER) if name in a[0].passage.embeddings]
    return float(np.mean([whole(a, name) @ whole(b, name) for name in names]))


def _rare_words(sentences: Sequence[Sentence]) -> dict[str, float]:
    words = [w for each in sentences for w in each.passage.words.items if w.kind != Kind.FUNCTION]
    counts = Counter(word.lemma for word in words)
    return {word.lemma: word.importance * counts[word.lemma] ** 0.5 for word in words}


def _overlap(comparison: Comparison) -> float:
    """The cosine of the content words' lemmas, weighted by rarity."""
    a, b = map(_rare_words, comparison.sentences)
    lengths = np.linalg.norm(list(a.values())) * np.linalg.norm(list(b.values()))
    return float(sum(a[lemma] * b.get(lemma, 0) for lemma in a) / (lengths or 1))


def _row(
    comparison: Comparison, parts: Sequence[Reading], whole: Reading, weighed: Reading
) -> list[float]:
    share = _paragraph_share(comparison)
    return [
        (1 - share) * whole.score + share * _mean_sentence_score(comparison, parts),
        weighed.same,
        weighed.agreement,
        *sorted([weighed.forth, weighed.back]),
        weighed.contradiction,
        share,
    ]


@contextmanager
def judge_features(
    referee: Referee, comparisons: Iterable[Comparison]
) -> Iterator[Callable[[], Floats]]:
    """Sets the judge reading, and yields the function that waits for the rows."""
    comparisons, again = tee(comparisons)

    def rows() -> Floats:
        # All that needs no reading comes first, since the judge is still at work.
        evidence_of_words(listed := list(again))
        alike = [(_cosine(each), _overlap(each)) for each in listed]
        found = zip(listed, finish(), assess(referee, listed), strict=True)
        read = [_row(each, *own, judged.overall) for each, own, judged in found]
        return np.hstack([read, alike]).round(9)

    with reading(referee.judge, comparisons, _question_of_whole) as finish:
        yield rows
