"""What the judge makes of two whole texts, and how alike they are as paragraphs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from more_itertools import flatten
from numpy.typing import ArrayLike

from spacy_sts.compare.assessment import Assessment, Referee, assess
from spacy_sts.compare.comparison import Comparison, Part, read_parts
from spacy_sts.compare.evidence import evidence_of_words
from spacy_sts.compare.sentences import Sentence, words_of
from spacy_sts.judge.network import EQUAL, Reading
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


def _paragraph_share(comparison: Comparison) -> float:
    longer = max(sum(len(part.words) for part in text.passages) for text in comparison.texts)
    return min(max((longer - _LONGEST_SENTENCE) / (MAX_WORDS - _LONGEST_SENTENCE), 0), 1)


def _whole(comparison: Comparison) -> Part | None:
    """None where the texts are equal, or so long that its reading would have no weight."""
    if not comparison.pairing.pairs or _paragraph_share(comparison) == 1:
        return None
    return comparison.parts[0] if comparison.is_simple else Part(*comparison.sentences, trim=False)


def _mean_sentence_score(comparison: Comparison, readings: Sequence[Reading]) -> float:
    """By words. A shared sentence scores 5."""
    lost = sum(
        (5 - reading.score) * len(words_of([pair.a] * pair.for_a + [pair.b] * pair.for_b))
        for pair, reading in zip(comparison.pairing.pairs, readings, strict=False)
    )
    return 5 - lost / max(len(words_of(flatten(comparison.sentences))), 1)


def _cosine(comparison: Comparison) -> float:
    """Of the sums of the sentences' vectors, which say what each whole is about."""

    def whole(sentences: Sequence[Sentence], name: str) -> Floats:
        vectors = np.array([each.passage.embeddings[name].sentence for each in sentences], float)
        return unit(np.array([len(each.passage.words) for each in sentences]) @ vectors)

    a, b = comparison.sentences
    names = [name for name in (DSSM, ENCODER) if name in a[0].passage.embeddings]
    return float(np.mean([whole(a, name) @ whole(b, name) for name in names]))


def _rare_words(sentences: Sequence[Sentence]) -> dict[str, float]:
    words = [word for word in words_of(sentences) if word.kind != Kind.FUNCTION]
    counts = Counter(word.lemma for word in words)
    return {word.lemma: word.importance * counts[word.lemma] ** 0.5 for word in words}


def _overlap(comparison: Comparison) -> float:
    """The cosine of the content words' lemmas, weighted by rarity."""
    a, b = map(_rare_words, comparison.sentences)
    lengths = np.linalg.norm(list(a.values())) * np.linalg.norm(list(b.values()))
    return float(sum(a[lemma] * b.get(lemma, 0) for lemma in a) / (lengths or 1))


def _row(comparison: Comparison, assessed: Assessment, whole: Reading) -> list[float]:
    share, weighed = _paragraph_share(comparison), assessed.overall
    by_sentence = share and _mean_sentence_score(comparison, assessed.readings)
    return [
        (1 - share) * whole.score + share * by_sentence,
        weighed.same,
        weighed.agreement,
        *sorted([weighed.forth, weighed.back]),
        weighed.contradiction,
        share,
    ]


def with_judge_features(
    referee: Referee,
    comparisons: Iterable[Comparison],
    others: Callable[[list[Comparison]], Floats],
) -> Floats:
    """The columns that ``others`` gives, and then those of ``JUDGE_NAMES``."""
    listed, wholes, early = list[Comparison](), list[Part | None](), list[ArrayLike]()

    def parts() -> Iterator[Part]:
        for each in comparisons:
            listed.append(each)
            wholes.append(_whole(each))
            yield from filter(None, (wholes[-1], *each.parts))
        # The judge is still at work, so now is the time for all that needs no reading.
        early.extend([others(listed), [(_cosine(each), _overlap(each)) for each in listed]])
        evidence_of_words(listed)

    read_parts(referee.judge, parts())
    readings = (whole.readings[referee.judge] if whole else EQUAL for whole in wholes)
    rows, (first, alike) = list(map(_row, listed, assess(referee, listed), readings)), early
    return np.hstack([first, np.hstack([rows, alike]).round(9)])
