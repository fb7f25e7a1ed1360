"""The papers' preprocessing settings, and the expansion of contractions."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from spacy_sts.errors import InputError
from spacy_sts.lexicon.word_lists import BEFORE_NOT, CONTRACTED, GLUED
from spacy_sts.text.annotation import Annotation

_ENDINGS = frozenset({*CONTRACTED, *(second for _, second in GLUED), "'d", "'s"})


@dataclass(frozen=True, kw_only=True)
class Preprocessing:
    """How tokens become the words that features compare. The Doc itself is never altered."""

    contractions: bool = True
    lowercase: bool = True
    spelling: bool = True
    remove_stop_words: bool = False

    @classmethod
    def of(cls, settings: "Preprocessing | Mapping[str, bool]") -> "Preprocessing":
        if isinstance(settings, Preprocessing):
            return settings
        names = [field.name for field in fields(cls)]
        for name, value in settings.items():
            if name not in names or not isinstance(value, bool):
                raise InputError(
                    f"Preprocessing takes true or false for {', '.join(names)}; "
                    f"got {name}={value!r}."
                )
        return cls(**settings)


def _next_verb_tag(annotation: Annotation, position: int) -> str:
    following = annotation.tags[position + 1 : position + 4]
    return next((tag for tag in following if tag != "RB"), "")


def expand_contractions(annotation: Annotation) -> list[str]:
    """Each token's text, or its full form if it is part of a contraction."""
    texts = list(annotation.texts)
    lowers = [text.lower().replace("’", "'") for text in texts]
    for i, lower in enumerate(lowers):
        if lower not in _ENDINGS:
            continue
        previous = lowers[i - 1] if i else ""
        glued = i > 0 and not annotation.spaces[i - 1]
        if glued and (previous, lower) in GLUED:
            texts[i - 1 : i + 1] = GLUED[previous, lower]
        elif lower in CONTRACTED and (glued or "'" in lower):
            texts[i] = CONTRACTED[lower]
            if texts[i] == "not" and previous in BEFORE_NOT:
                texts[i - 1] = BEFORE_NOT[previous]
        elif lower == "'d":
            texts[i] = "had" if _next_verb_tag(annotation, i) == "VBN" else "would"
        elif lower == "'s" and annotation.tags[i].startswith("VB"):
            texts[i] = "has" if lowers[i + 1 : i + 2] in (["been"], ["got"]) else "is"
        elif lower == "'s":
            texts[i] = lower
    return texts
