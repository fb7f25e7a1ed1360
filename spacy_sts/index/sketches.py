"""What a text's bare words tell, at a thirtieth of the cost of analysing it."""

from collections.abc import Sequence

import numpy as np
from more_itertools import flatten
from rapidfuzz.distance import Indel

from spacy_sts.compare.decision import Evidence
from spacy_sts.encoders.products import one_blas_thread
from spacy_sts.encoders.sent2vec import Sent2Vec
from spacy_sts.index.postings import WORD
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.support.arrays import Floats, Vectors, quantise, unit
from spacy_sts.text.analysis import identity_of
from spacy_sts.text.visible import visible

PROMISE = "promise"
"""The decision whether a pair is worth analysing: the chance that ``same`` would merge it."""
PROMISE_NAMES = "cosine", "spelling", "lost_most", "lost_least"
_MOST_WORDS = 300


def _words(text: str) -> list[str]:
    return WORD.findall(identity_of(visible(text)))


def sketch_vectors(sent2vec: Sent2Vec, texts: Sequence[str]) -> Vectors:
    return quantise(sent2vec.sentence_vectors(list(map(_words, texts))))


def evidence_of_promise(sent2vec: Sent2Vec, asked: Sequence[tuple[str, Sequence[str]]]) -> Evidence:
    """For each text against each of its one or more others. More of anything speaks for a pair."""
    texts = list({text for ours, others in asked for text in (ours, *others)})
    worded = [_words(text)[:_MOST_WORDS] or [""] for text in texts]
    rows = {word: row for row, word in enumerate(set(flatten(worded)))}
    vectors = sent2vec.word_vectors(list(rows))
    directions, importance = unit(vectors), np.array(list(map(frequencies().importance, rows)))
    places = [np.array([rows[word] for word in words]) for words in worded]
    wholes = unit(np.array([vectors[own].sum(0) for own in places]))
    spellings, numbers = list(map(" ".join, worded)), {text: i for i, text in enumerate(texts)}

    def against(one: int, *others: int) -> Floats:
        ours, theirs = places[one], np.concatenate([places[i] for i in others])
        starts = np.cumsum([0, *(len(places[i]) for i in others[:-1])])
        near = np.maximum(directions[ours] @ directions[theirs].T, ours[:, None] == theirs)
        forth = importance[ours] @ (1 - np.maximum.reduceat(near, starts, 1)) ** 2
        back = np.add.reduceat(importance[theirs] * (1 - near.max(0)) ** 2, starts)
        spelt = [Indel.normalized_similarity(spellings[one], spellings[i]) for i in others]
        return np.vstack([wholes[[*others]] @ wholes[one], spelt, np.sort([-forth, -back], 0)])

    with one_blas_thread():
        found = [against(numbers[ours], *(numbers[t] for t in others)) for ours, others in asked]
    return dict(zip(PROMISE_NAMES, np.hstack(found).round(4), strict=True))
