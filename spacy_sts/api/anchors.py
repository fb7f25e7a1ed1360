"""Pairs that keep an adapted model's low end in place, since users' labels seldom show it."""

from collections.abc import Sequence
from itertools import cycle
from random import Random

from spacy_sts.api.batches import CheckedPair

HIGHEST_SCORE = 1.5
"""A pair that the base scores higher may be related after all, and is no anchor."""

_FEWEST, _MOST = 60, 300
_NON_ANSWERS = (
    "I have no idea.", "not sure", "Sorry, I cannot answer that.", "I don't remember", "n/a",
    "We did not cover this in class.", "No comment.", "I do not understand the question.",
    "pass", "It just is.", "because", "Who knows?", "I forgot what it was", "qwerty asdf", "ok",
    "My favourite food is pizza.", "The answer is in the book, and I think that it is important.",
    "dunno", "This is too hard for me, so I will skip it.", "I don't know the answer",
)  # fmt: skip


def anchor_pairs(pairs: Sequence[CheckedPair], seed: int) -> list[CheckedPair]:
    """The user's texts, half with a non-answer and half with a text of another pair."""
    rng, count = Random(seed), min(max(len(pairs) // 2, _FEWEST), _MOST) // 2
    anchors = []
    for _, non_answer in zip(range(count), cycle(_NON_ANSWERS)):
        one, other = rng.sample(pairs, 2)
        anchors.append(CheckedPair(rng.choice(one[:2]), non_answer))
        if not {str(one.a), str(one.b)} & {str(other.a), str(other.b)}:
            anchors.append(CheckedPair(one.a, other.b))
    return anchors
