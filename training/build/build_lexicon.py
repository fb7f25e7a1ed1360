"""Build the WordNet and frequency arrays from NLTK's corpora and symspellpy's word list."""

from collections import Counter
from typing import Any

import numpy as np
from nltk.corpus import brown, wordnet

from spacy_sts.lexicon.wordnet import PARTS_OF_SPEECH
from spacy_sts.support.arrays import pack_strings
from training.data.corpus import web_counts
from training.options import SHIPPED

FOLDER = SHIPPED / "lexicon"
# Verbs have many roots, about as specific as a noun three levels down.
VERB_ROOT_DEPTH = 3
# Adjectives and adverbs have no hierarchy, so they get the depth of a middling noun.
MODIFIER_DEPTH = 6


def depth(synset: Any) -> int:
    if synset.pos() in "nv":
        return int(synset.max_depth()) + (VERB_ROOT_DEPTH if synset.pos() == "v" else 0)
    return MODIFIER_DEPTH


def parents(synset: Any) -> list[Any]:
    if synset.pos() == "s":
        return list(synset.similar_tos())
    return [*synset.hypernyms(), *synset.instance_hypernyms()]


def ancestry(senses: list[Any]) -> dict[Any, int]:
    distances: dict[Any, int] = {}
    level, distance = set(senses), 0
    while level:
        distances.update(dict.fromkeys(level, distance))
        level = {parent for synset in level for parent in parents(synset)} - distances.keys()
        distance += 1
    return distances


def build_wordnet() -> None:
    numbers = {synset: number for number, synset in enumerate(wordnet.all_synsets())}
    depths = np.array([depth(synset) for synset in numbers], dtype=np.uint8)
    arrays: dict[str, Any] = {"depths": depths}
    starts, rows = [0], []
    for pos in PARTS_OF_SPEECH:
        lemmas = sorted(wordnet.all_lemma_names(pos))
        arrays[f"lemmas_{pos}"] = pack_strings(lemmas)
        irregular = sorted(wordnet._exception_map[pos].items())
        arrays[f"irregular_{pos}"] = pack_strings(" ".join([a, *b]) for a, b in irregular)
        for lemma in lemmas:
            found = ancestry([entry.synset() for entry in wordnet.lemmas(lemma, pos)])
            # The root of the nouns has depth 0, and so adds nothing.
            rows += sorted((numbers[s], d) for s, d in found.items() if depths[numbers[s]])
            starts.append(len(rows))
    arrays["ancestor_starts"] = np.array(starts, dtype=np.int32)
    arrays["ancestors"] = np.array([number for number, _ in rows], dtype=np.int32)
    arrays["distances"] = np.array([distance for _, distance in rows], dtype=np.uint8)
    np.savez_compressed(FOLDER / "wordnet.npz", **arrays)


def build_frequencies() -> None:
    counts = Counter(word.lower() for word in brown.words() if any(map(str.isalnum, word)))
    web = web_counts()
    web_total, brown_total = web.total(), counts.total()
    # Words that only Brown has are numbers, or dated: rarer today than their count says.
    shares = {word: count / brown_total / 10 for word, count in counts.items() if count > 1}
    shares |= {word: count / web_total for word, count in web.items()}
    shares["'s"] = sum(n for word, n in counts.items() if word.endswith("'s")) / brown_total
    words = sorted(shares.keys() | counts.keys(), key=lambda word: (-shares.get(word, 0), word))
    np.savez_compressed(
        FOLDER / "frequencies.npz",
        words=pack_strings(words),
        brown=np.array([counts[word] for word in words], dtype=np.int32),
        shares=np.array([shares.get(word, 0) for word in words], dtype=np.float32),
    )


if __name__ == "__main__":
    build_wordnet()
    build_frequencies()
