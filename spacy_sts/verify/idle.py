"""Whether a statement's wording claims nothing, as a greeting's or a refusal's does.

The judge takes whatever is off the source's topic for idle, so both must agree. This reads the
statement alone: a logistic regression on its words and pairs of words.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.support.arrays import LEARNED

WEIGHTS_FILE = LEARNED / "idle.json"
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|[?!:,]")


def cues(text: str) -> set[str]:
    """Its words, and its pairs both as written and with a blank for each content word."""
    words = ["^", *_WORD.findall(text.lower().replace("’", "'")), "$"]
    words = ["0" if word.isdigit() else word for word in words]
    frame = [w if w in STOP_WORDS or not w.isalpha() else "_" for w in words]
    pairs = (" ".join(pair) for own in (words, frame) for pair in pairwise(own))
    return {*words, *pairs, f"{min(frame.count('_'), 9)} content words"}


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def _speak_for_idle(found: Iterable[str]) -> bool:
    return sum(_weights().get(cue, 0) for cue in sorted(found)) > 0


def sounds_idle(text: str) -> bool:
    return _speak_for_idle(cues(text))


def is_pleasantry(text: str) -> bool:
    """Its words must sound idle too, since an exclamation mark makes even "Paris!" do so."""
    found = cues(text)
    return _speak_for_idle(found) and _speak_for_idle(filter(str.isalpha, found))
