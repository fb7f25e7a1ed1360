"""The texts on which the DSSM and CDSSM learn to imitate their teachers."""

import random
import re
from pathlib import Path

from transformers import AutoTokenizer

from training.data import corpus
from training.data.teachers import SENTENCE_TEACHERS


def common_words() -> list[str]:
    """Today's words and names, many of which Brown and WordNet lack."""
    pieces = sorted(AutoTokenizer.from_pretrained(SENTENCE_TEACHERS[0]).get_vocab())
    words = [word for word, _ in corpus.web_counts().most_common(40_000)] + pieces
    return [word for word in dict.fromkeys(words) if re.fullmatch("[a-z0-9]+", word)]


def distillation_texts(data: Path) -> list[str]:
    rng = random.Random(0)
    sentences, words = corpus.pair_sentences(data), common_words()
    brown = [text for text in corpus.brown_sentences(data) if 20 < len(text) < 110]
    glosses = [text for text in corpus.wordnet_glosses(data) if len(text) < 90]
    short = [text.split() for text in sentences if 4 < len(text.split()) < 13]
    varied = []
    # A word's weight is only learned in company, so each common word joins a sentence.
    for first, second in zip(words, rng.sample(words, len(words)), strict=True):
        sentence = list(rng.choice(short))
        for word in (first, second):
            sentence[rng.randrange(len(sentence))] = word
        varied.append(" ".join(sentence))
    long = [text.split() for text in sentences if len(text.split()) > 8]
    for sentence in rng.choices(long, k=25_000):
        start = rng.randrange(len(sentence) - 3)
        varied.append(" ".join(sentence[start : start + rng.randint(3, 8)]))
    bigrams = corpus.web_counts("frequency_bigramdictionary_en_243_342.txt")
    phrases = [text for text, _ in bigrams.most_common(20_000)]
    prose = corpus.wordnet_examples(data) + rng.sample(glosses, 50_000) + brown
    return corpus.allowed(data, sentences + words + varied + prose + phrases)
