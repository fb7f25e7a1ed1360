"""What each statement cannot be read without: what it stands under, and what it points back to."""

import re

from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.text.statements.lines import ITEM_DEPTH, LEAD_IN_DEPTH
from spacy_sts.text.statements.statement import Form, Statement

_PRONOUN = re.compile(
    r"(?:[\w'’]+,? ){0,3}?(?:[Hh]e|[Ss]he|[Ii]ts?|[Tt]hey|[Hh]is|[Hh]er|[Tt]heir|[Hh]im|[Tt]hem)\b"
    r"|Th(?:is|ese|at|ose)\b"
)
_EMPTY_IT = re.compile(
    r"\b[Ii]t(?: \w+|['’]s)?(?: not| \w+ly)? (?:(?:rain|snow)\w*|sunny|\w+ (?:to|that)\b)"
    r"|\b[Tt]his (?:year|month|week|morning|evening)"
)
_SEQUEL = re.compile(
    r"(?:then|next|later|after(?:wards?| that)|finally|so|therefore|otherwise|instead|however|but"
    r"|yes|no(?=[.,!]|$))\b",
    re.IGNORECASE,
)
_DEFINITE = re.compile(r"The [a-z]")
_SUBJECT = re.compile(r"(?:The )?([A-Z][\w-]+)( [A-Z0-9]| (?:is|was) an? )?")
_NAMES = re.compile(r"(?:The )?(?:[A-Z0-9][\w.-]* ?)+")


def _is_name(word: str) -> bool:
    return word.lower() not in STOP_WORDS and not wordnet().readings(word.lower())


def _opens_with_name(text: str) -> bool:
    subject = _SUBJECT.match(text)
    return bool(
        subject and ((subject[2] and subject[1].lower() not in STOP_WORDS) or _is_name(subject[1]))
    )


def _has_pronoun(text: str) -> bool:
    """Near its start, and before any name that it might stand for."""
    return bool(_PRONOUN.match(_EMPTY_IT.sub("", text))) and not _opens_with_name(text)


def _antecedents(text: str, last: Statement, position: int) -> tuple[int, ...]:
    """A run of pronouns goes back to what its first one stands for. ``position`` is the last's."""
    if last.before and _has_pronoun(last.wording.text) and text[:2] != "Th":
        return last.before
    return (position,) if last.leans else (*last.before[-1:], position)


def _close(headings: list[tuple[int, Statement]], own: Statement) -> None:
    """Drop the headings whose reach ends at this statement."""
    while headings:
        heading = headings[-1][1]
        if own.form is Form.HEADING or heading.depth >= ITEM_DEPTH:
            ends = own.depth <= heading.depth
        else:
            is_prose = own.form is Form.SENTENCE and own.opens_paragraph
            ends = heading.depth == LEAD_IN_DEPTH and is_prose
        if not ends:
            return
        headings.pop()


def with_context(statements: list[Statement]) -> list[Statement]:
    headings: list[tuple[int, Statement]] = []
    found: list[Statement] = []
    subject: tuple[int, ...] = ()
    for position, own in enumerate(statements):
        last, text = found[-1] if found else None, own.wording.text
        if last is None or last.form is not Form.HEADING or own.form is Form.HEADING:
            _close(headings, own)
        if last and last.form is Form.TURN and own.form is Form.SENTENCE:
            own = own._replace(form=Form.TURN, label=last.label)
        subject = () if own.opens_paragraph else subject
        before, leans = tuple[int, ...](), True
        follows = last is not None and last.form is not Form.HEADING
        if own.form in (Form.TURN, Form.STEP) or _SEQUEL.match(text):
            before = (position - 1,) * follows
        elif own.form is not Form.RECORD and _has_pronoun(text):
            before = _antecedents(text, last, position - 1) if last and follows else ()
        else:
            leans = False
            if _opens_with_name(text):
                subject = (position,) if own.form is Form.SENTENCE else subject
            elif _DEFINITE.match(text):
                before = subject
        above = tuple(place for place, _ in headings)
        found.append(own._replace(above=above, before=before, leans=leans))
        if own.form is Form.HEADING:
            headings.append((position, own))
    return found


def subject_of(statement: Statement) -> str:
    """The name that it opens with; or a heading's names, or the value that a record goes by."""
    text = statement.wording.text
    if statement.form is Form.RECORD:
        return text if statement.label else text.partition(": ")[2].partition(", ")[0]
    if statement.form is Form.HEADING:
        return " ".join(word for word in text.split() if not word.islower())
    names = _NAMES.match(text)
    return names[0] if names and _opens_with_name(text) else ""
