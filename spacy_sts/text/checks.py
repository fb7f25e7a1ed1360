"""What a text must be before it is analysed."""

import re

from spacy.tokens import Doc, Span

from spacy_sts.errors import InputError, InputTypeError, PipelineError
from spacy_sts.text.annotation import Annotation

Text = str | Doc | Span

MAX_CHARACTERS = 200_000
MAX_MARKS_IN_A_RUN = 1_000
"""spaCy's tokenizer takes quadratic time over marks that no white space separates."""

_CHARACTERS_A_TOKEN = 5
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_MARKS_IN_A_RUN},}}")
_MARK = re.compile(r"[^\w\u0e00-\u9fff\uff00-\uffef]|_")
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"A text has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Split it, and score the parts."
        )


def check_text(text: object) -> Text:
    """The text itself, once it is found fit to go through a pipeline."""
    if isinstance(text, Doc | Span):
        return text
    if not isinstance(text, str):
        raise InputTypeError(
            f"A text must be a str, Doc or Span, not {type(text).__name__} ({text!r:.40}). "
            "Convert it to a str, or leave it out if it is a missing value."
        )
    check_length(len(text))
    if _SURROGATE.search(text):
        raise InputError(
            f"The text {text[:40]!a} holds a lone surrogate, which is no character. "
            "Decode its source with the right encoding."
        )
    if any(len(_MARK.findall(run)) > MAX_MARKS_IN_A_RUN for run in _LONG_RUN.findall(text)):
        raise InputError(
            f"The text {text[:40]!r} has more than the limit of {MAX_MARKS_IN_A_RUN:,} marks and "
            "symbols without white space between them. Remove or break up that run."
        )
    return str(text)


def require_english(language: str) -> None:
    if language != "en":
        raise PipelineError(
            f"This model reads English, and the pipeline's language is {language!r}. Use the model "
            '"multilingual": nlp.add_pipe("sts", config={"model": "multilingual"}).'
        )


def require_tags(annotation: Annotation) -> None:
    if not annotation.tagged and any(map(str.isalnum, annotation.text)):
        raise PipelineError(
            "The Doc has no part-of-speech tags. Use spacy_sts.load(), or a pipeline that has a "
            'tagger before the "sts" components, such as spacy.load("en_core_web_sm").'
        )


def characters(text: Text) -> int:
    """Roughly, for a Doc or a Span, whose text is slow to join."""
    return len(text) if isinstance(text, str) else _CHARACTERS_A_TOKEN * len(text)
