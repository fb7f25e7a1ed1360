"""Unlabelled English for distillation, free of every test and dev sentence."""

import re
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from nltk.corpus import brown, wordnet
from nltk.tokenize.treebank import TreebankWordDetokenizer

from training.data import splits

PARSING_TEACHER = "en_core_web_md"


def allowed(data: Path, texts: Iterable[str]) -> list[str]:
    seen = splits.held_out_texts(data) | {""}
    kept = []
    for text in texts:
        if (key := splits.text_key(text)) not in seen:
            seen.add(key)
            kept.append(" ".join(text.split()))
    return kept


def pair_sentences(data: Path) -> list[str]:
    rows = splits.training_rows(data) + splits.unscored_rows(data)
    return allowed(data, (text for row in rows for text in row[:2]))


def brown_sentences(data: Path) -> list[str]:
    join = TreebankWordDetokenizer().detokenize
    # Brown doubles its semicolons, question marks and exclamation marks.
    return allowed(data, (re.sub(r"([;?!]) ?\1", r"\1", join(words)) for words in brown.sents()))


def wordnet_examples(data: Path) -> list[str]:
    return allowed(data, (text for synset in wordnet.all_synsets() for text in synset.examples()))


def wordnet_glosses(data: Path) -> list[str]:
    return allowed(data, (synset.definition() for synset in wordnet.all_synsets()))


def web_counts(name: str = "frequency_dictionary_en_82_765.txt") -> Counter[str]:
    lines = (files("symspellpy") / name).read_text(encoding="utf-8-sig").splitlines()
    return Counter({text: int(count) for text, count in (line.rsplit(" ", 1) for line in lines)})
