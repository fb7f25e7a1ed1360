"""The words and signs that the page and the terminal share."""

# After the guidelines by which people scored the SemEval pairs.
_MEANINGS = (
    "Unrelated",
    "On the same topic, but not the same",
    "Not the same, but some details are shared",
    "Roughly the same, but something important differs",
    "Mostly the same; minor details differ",
    "The same meaning",
)

SIGNS = {
    "equivalent": "=",
    "opposite": "×",
    "more_specific": ">",
    "more_general": "<",
    "similar": "≈",
    "related": "~",
}


def meaning(score: float) -> str:
    return _MEANINGS[int(score + 0.5)]


def in_words(relation: str) -> str:
    return relation.replace("_", " ")
