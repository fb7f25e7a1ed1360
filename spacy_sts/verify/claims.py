"""The claims of a text, as the judge reads them: each with its lead-in, or with its question."""

from collections.abc import Sequence

from spacy_sts.text.statements.statement import Form, Statement, Wording

_FEW_WORDS = 7
"""A lead-in of no more is read with all that it leads, and so is any with so short an item."""
_REPLY_WORDS = 4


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


def read_claims(statements: Sequence[Statement], question: str = "") -> list[Wording | None]:
    """``None`` for a title, and for a lead-in that is checked with what it leads."""
    leads = {lead_of(statements, each) for each in statements}
    claims = [
        None if i in leads or _is_title(each) else claimed(statements, each)
        for i, each in enumerate(statements)
    ]
    asked = Wording.added(" ".join(question.split())).closed("?")
    for i, (own, claim) in enumerate(zip(statements, claims, strict=True)):
        opens = own.wording.text.split()[0].rstrip(",.!").lower() in ("yes", "no")
        if claim and not own.above and (opens or _length(own) <= _REPLY_WORDS):
            claims[i] = Wording.joined([asked, claim])
    return claims
