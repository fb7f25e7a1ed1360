"""What the judge makes of two whole texts, and how alike they are as paragraphs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import numpy as np

from spacy_sts.compare.differences import Difference, question
from spacy_sts.compare.excerpts import Excerpts, Sentence
from spacy_sts.compare.find import inquire
from spacy_sts.judge.network import EQUAL, UNRELATED, Judge, Question, Reading
from spacy_sts.support.arrays import Floats, unit
from spacy_sts.text.analysis import Analyser, AnalysisPair, canonical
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


def _paragraph_share(difference: Difference) -> float:
    longer = max(sum(len(part.words) for part in text.passages) for text in difference.texts)
    return min(max((longer - _LONGEST_SENTENCE) / (MAX_WORDS - _LONGEST_SENTENCE), 0), 1)


def _question_of_whole(difference: Difference) -> Question:
    if not difference.pairs:
        return EQUAL
    if difference.is_simple:
        return difference.questions[0]
    if _paragraph_share(difference) == 1:
        return UNRELATED  # It has no weight.
    return question(Excerpts.of(difference.a, difference.b))


def _mean_sentence_score(difference: Difference, readings: Sequence[Reading]) -> float:
    """By words. A shared sentence scores 5."""
    lost = sum(
        (5 - reading.score) * _words([pair.a] * pair.for_a + [pair.b] * pair.for_b)
        for pair, reading in zip(difference.pairs, readings, strict=True)
    )
    return 5 - lost / max(_words(difference.a + difference.b), 1)


def _cosine(difference: Difference) -> float:
    """Of the sums of the sentences' vectors, which say what each whole is about."""

    def whole(sentences: Sequence[Sentence], name: str) -> Floats:
        vectors = np.array([each.passage.embeddings[name].sentence for each in sentences], float)
        return unit(np.array([len(each.passage.words) for each in sentences]) @ vectors)

    names = [name for name in (DSSM, ENCODER) if name in difference.a[0].passage.embeddings]
    return float(np.mean([whole(difference.a, name) @ whole(difference.b, name) for name in names]))


def _rare_words(sentences: Sequence[Sentence]) -> dict[str, float]:
    words = [w for each in sentences for w in each.passage.words.items if w.kind != Kind.FUNCTION]
    counts = Counter(word.lemma for word in words)
    return {word.lemma: word.importance * counts[word.lemma] ** 0.5 for word in words}


def _overlap(difference: Difference) -> float:
    """The cosine of the content words' lemmas, weighted by rarity."""
    a, b = _rare_words(difference.a), _rare_words(difference.b)
    lengths = np.linalg.norm(list(a.values())) * np.linalg.norm(list(b.values()))
    return float(sum(a[lemma] * b.get(lemma, 0) for lemma in a) / (lengths or 1))


def _row(difference: Difference, read: Sequence[Reading], weighed: Reading | None) -> list[float]:
    assert weighed is not None
    share, (whole, *parts) = _paragraph_share(difference), read
    by_sentence = _mean_sentence_score(difference, parts[: len(difference.pairs)])
    return [
        (1 - share) * whole.score + share * by_sentence,
        weighed.same,
        weighed.agreement,
        *sorted([weighed.forth, weighed.back]),
        weighed.contradiction,
        share,
        _cosine(difference),
        _overlap(difference),
    ]


@contextmanager
def judge_features(
    analyser: Analyser, judge: Judge, pairs: Iterable[AnalysisPair]
) -> Iterator[Callable[[], Floats]]:
    """Sets the judge reading, and yields the function that waits for the rows."""
    differences: list[Difference] = []
    questions: list[list[Question]] = []

    def ask() -> Iterator[Question]:
        for pair in pairs:
            differences.append(difference := Difference(analyser, *canonical(pair)))
            questions.append([_question_of_whole(difference), *difference.all_questions])
            yield from questions[-1]

    def rows() -> Floats:
        answers = iter(finish())
        inquiries = inquire(judge, differences, pinpoint=False)
        return np.array(
            [
                _row(difference, list(islice(answers, len(own))), inquiry.reading)
                for difference, own, inquiry in zip(differences, questions, inquiries, strict=True)
            ]
        ).round(9)

    with judge.reading(ask()) as finish:
        yield rows
