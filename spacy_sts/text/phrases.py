"""Phrase entities: an optional determiner, any adjectives, and a noun."""

import re
from itertools import pairwise

from spacy_sts.text.annotation import Annotation, Range

_LETTERS = {
    "DT": "D", "PRP$": "D", "JJ": "A", "JJR": "A", "JJS": "A", "AFX": "A", "CD": "A", "NN": "N",
    "NNS": "N", "NNP": "N", "NNPS": "N", "PRP": "P", "HYPH": "-", "VBG": "V", "VBN": "V",
}  # fmt: skip

# A participle is an adjective after a determiner, an adjective or a hyphen. A run of nouns is one
# compound or name, and a personal pronoun stands for a whole phrase.
_PHRASE = re.compile(r"(?:DV?)?(?:AV?-?|N-[AV]){0,12}N(?:-?N)*|P")


def find_phrases(annotation: Annotation) -> tuple[Range, ...]:
    """The token ranges of the phrase entities: the user's own, if there are any."""
    if annotation.own_phrases is not None:
        return annotation.own_phrases
    letters = "".join([_LETTERS.get(tag, " ") for tag in annotation.tags])
    edges = [0, *annotation.sentence_starts, len(letters)]
    return tuple(
        match.span()
        for start, end in pairwise(edges)
        for match in _PHRASE.finditer(letters, start, end)
    )
