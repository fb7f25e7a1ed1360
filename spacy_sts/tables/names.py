"""What people call their columns, in lower case and without spaces or punctuation."""

import re
import unicodedata

_STEMS = ("sentence", "sent", "text", "question", "string", "phrase", "word", "doc", "s", "q")
_ENDINGS = (("1", "2"), ("a", "b"), ("one", "two"))

PAIR_NAMES = (
    *((stem + first, stem + second) for stem in _STEMS for first, second in _ENDINGS),
    ("a", "b"),
    ("firstsentence", "secondsentence"),
    ("firsttext", "secondtext"),
    ("premise", "hypothesis"),
    ("reference", "candidate"),
    ("reference", "hypothesis"),
    ("reference", "prediction"),
    ("source", "target"),
)
_CHECKED = ("text", "claim", "answer", "response", "summary", "candidate", "hypothesis")
_SOURCES = (
    "source", "sources", "context", "contexts", "retrievedcontexts", "passages", "evidence",
    "document", "article", "reference", "premise",
)  # fmt: skip
SOURCE_NAMES = tuple((text, source) for text in _CHECKED for source in _SOURCES)
QUESTION_NAMES = ("question", "query", "userinput")
GOLD_NAMES = (
    "score",
    "label",
    "gold",
    "goldscore",
    "similarity",
    "similarityscore",
    "relatedness",
    "relatednessscore",
    "isduplicate",
)
TEXT_NAMES = (("text",), ("sentence",), ("question",), ("document",), ("content",))
ID_NAMES = ("id",)


def name_key(name: str) -> str:
    """``Sentence 1`` and ``sentence_1`` are the same name."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\W_]+", "", folded) or folded.strip()
