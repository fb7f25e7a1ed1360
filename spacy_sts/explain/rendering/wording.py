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

# A model without the judge can score a near copy high, and the words must not belie the verdict.
_HIGHEST_MEANING = {"a_says_more": 4, "b_says_more": 4, "contradicts": 3, "different": 3}


def meaning(score: float, verdict: str) -> str:
    return _MEANINGS[min(int(score + 0.5), _HIGHEST_MEANING.get(verdict, 5))]


def in_words(relation: str) -> str:
    return relation.replace("_", " ")
