"""The arrays against a plain version on NLTK's corpora."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.similarity import word_similarities
from spacy_sts.lexicon.spelling import correct
from spacy_sts.lexicon.wordnet import wordnet


def ours(pairs):
    rows = [wordnet().entries(word) for words in zip(*pairs, strict=True) for word in words]
    return word_similarities(np.array([[row + [-1] * (8 - len(row))] for row in rows])).ravel()


def subsumers(synset):
    if synset.pos() == "s":
        return {(synset, 0), *((head, 1) for head in synset.similar_tos())}
    return synset.hypernym_distances()


def reference(nltk_wordnet, first, second):
    best = 0.0
    theirs = {found for synset in nltk_wordnet.synsets(second) for found in subsumers(synset)}
    for subsumer, up in {found for s in nltk_wordnet.synsets(first) for found in subsumers(s)}:
        for down in [distance for other, distance in theirs if other == subsumer]:
            depth = {"n": subsumer.max_depth(), "v": subsumer.max_depth() + 3}.get(
                subsumer.pos(), 6
            )
            best = max(best, math.exp(-0.2 * (up + down)) * math.tanh(0.45 * depth))
    return best


def test_word_similarity_equals_nltks(nltk_corpora):
    rng = random.Random(0)
    words = [word.lower() for word in nltk_corpora.brown.words()[:20_000] if len(word) > 3]
    pairs = [(rng.choice(words), rng.choice(words)) for _ in range(600)]
    for word in rng.sample(words, 500):
        if senses := nltk_corpora.wordnet.synsets(word):
            sense = rng.choice(senses)
            relative = rng.choice([sense, *sense.hyponyms(), *sense.similar_tos()])
            pairs.append((word, rng.choice(relative.lemma_names()).lower()))
    expected = [reference(nltk_corpora.wordnet, *pair) for pair in pairs]
    assert sum(value > 0.8 for value in expected) > 200
    assert ours(pairs) == pytest.approx(expected)


def test_information_content_is_browns(nltk_corpora):
    tagged = Counter(nltk_corpora.brown.raw().lower().split())
    counts = Counter()
    for token, count in tagged.items():
        word = token.rpartition("/")[0]
        counts[word] += count * any(map(str.isalnum, word))
    for word in ("the", "dog", "kitten", "smartphone"):
        expected = 1 - math.log(counts[word] + 1) / math.log(counts.total() + 1)
        assert frequencies().information_content(word) == pytest.approx(expected)


def test_worked_similarities():
    # Both are one link below "carnivore", which is eleven below the root.
    assert ours([("canid", "felid"), ("the", "dog")]) == pytest.approx(
        [math.exp(-0.4) * math.tanh(0.45 * 11), 0]
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("recieve", "receive"), ("teh", "the"), ("guitarr", "guitar"), ("definately", "definitely")],
)
def test_slips_are_corrected(typed, meant):
    assert correct(typed) == meant


@pytest.mark.parametrize("word", ["Recieve", "x86_64", "a320", "wifi", "json", "1998", "tabby"])
def test_names_codes_numbers_and_rare_words_are_kept(word):
    assert correct(word) == word
