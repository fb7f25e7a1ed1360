"""The claims of a text, as the judge reads them: each with its lead-in, or with its question."""

import re
from collections.abc import Sequence

from spacy_sts.text.statements.statement import Form, Statement, Wording
from spacy_sts.verify.idle import is_pleasantry

_FEW_WORDS = 7
"""A lead-in of no more is read with all that it leads, and so is any with so short an item."""
_REPLY_WORDS = 4
_YES_OR_NO = re.compile(r"(yes|no)(?! problem| worries)([ ,.!]|$)", re.IGNORECASE)
_POLITE_REPLY = re.compile(
    r"sure|certainly|absolutely|of course|correct|you can|not at all|unfortunately not",
    re.IGNORECASE,
)


def _length(statement: Statement) -> int:
    return len(statement.wording.text.split())


def lead_of(statements: Sequence[Statement], own: Statement) -> int | None:
    """The position of the heading or lead-in that the statement is read with."""
    if not own.above or own.form is Form.HEADING:
        return None
    is_fragment = own.form in (Form.ITEM, Form.STEP) and _length(own) <= _FEW_WORDS
    return (
        own.above[-1] if is_fragment or _length(statements[own.above[-1]]) <= _FEW_WORDS else None
    )


def claimed(statements: Sequence[Statement], own: Statement) -> Wording:
    lead = lead_of(statements, own)
    opening = "" if lead is None else statements[lead].wording.closed(":").text
    label = f"{own.label}:" if own.label else ""
    return Wording.joined([Wording.added(opening), Wording.added(label), own.wording.closed()])


def _is_title(own: Statement) -> bool:
    return own.form is Form.HEADER or (own.form is Form.HEADING and _length(own) <= _FEW_WORDS)


def replies(statements: Sequence[Statement], question: str) -> list[bool]:
    """Whether each one is read with the question. "Sure!" is, if nothing is added to it."""
    if not question.strip():
        return [False] * len(statements)
    is_bare = all(is_pleasantry(each.wording.text) for each in statements)

    def is_reply(own: Statement) -> bool:
        if _YES_OR_NO.match(own.wording.text):
            return True
        answers = is_bare and _POLITE_REPLY.match(own.wording.text)
        return _length(own) <= _REPLY_WORDS and bool(answers or not is_pleasantry(own.wording.text))

    return [not each.above and is_reply(each) for each in statements]


def read_claims(statements: Sequence[Statement], question: str = "") -> list[Wording | None]:
    """``None`` for a title, and for a lead-in that is checked with what it leads."""
    leads = {lead_of(statements, each) for each in statements}
    claims = [
        None if i in leads or _is_title(each) else claimed(statements, each)
        for i, each in enumerate(statements)
    ]
    asked = Wording.added(" ".join(question.split())).closed("?")
    return [
        Wording.joined([asked, claim]) if claim and is_reply else claim
        for claim, is_reply in zip(claims, replies(statements, question), strict=True)
    ]
