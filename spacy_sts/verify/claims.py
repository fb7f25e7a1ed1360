"""Which statements claim something. In doubt one does, since the others go unchecked."""

import re
from collections.abc import Sequence

from spacy_sts.text.analysis import Analysis
from spacy_sts.verify.cutting import Statement

_NAME = r"(?-i:(?:,? [A-Z][\w.]*){0,3})"
_COURTESY = re.compile(
    "|".join(
        [
            rf"(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: there| all)?{_NAME}",
            r"(?:(?:best|kind|warm) )?(?:regards|wishes)|best|cheers|sincerely",
            rf"(?:many )?(?:thanks|thank you)(?: very much)?(?: for(?: [a-z]+){{1,5}})?{_NAME}",
            r"yes|no|ok(?:ay)?|sure|certainly|of course|absolutely|(?:good|great) question",
            r"(?:i )?hope (?:this|that|it) helps|(?:i(?:'m| am|'d be) )?(?:happy|glad) to help",
            r"(?:please )?(?:let (?:me|us) know if|feel free to ask)(?: [a-z']+){0,12}",
            r"(?:\w+, )?(?:here|below)(?:'s| is| are)(?: [\w']+){1,12}:",
        ]
    ),
    re.IGNORECASE,
)
_HEADING = re.compile(r"\s*#+\s")
_LONGEST_HEADING = 8


def _is_label(statement: Statement, analysis: Analysis) -> bool:
    """A few words on a line of their own, with no verb, digit or stop."""
    text = statement.text
    if not statement.line or statement.is_list_item or len(text.split()) > _LONGEST_HEADING:
        return False
    has_verb = any(tag in ("VBD", "VBP", "VBZ", "MD") for tag in analysis.annotation.tags)
    return not (has_verb or text.endswith((".", "!")) or re.search(r"\d|:.", text))


def are_claims(statements: Sequence[Statement], analyses: Sequence[Analysis]) -> list[bool]:
    """False for courtesies, questions, headings and signatures."""
    labels = list(map(_is_label, statements, analyses))
    found: list[bool] = []
    for i, own in enumerate(statements):
        text = " ".join(own.text.replace("’", "'").split())
        above = statements[i - 1] if i and statements[i - 1].origin == own.origin else None
        followed = i + 1 < len(statements) and statements[i + 1].origin == own.origin
        # Among other labels, or after a colon, a label is an item of a list.
        listed = above is not None and (above.text.endswith(":") or (labels[i - 1] and found[-1]))
        titles = labels[i] and followed and (text.endswith(":") or not (listed or labels[i + 1]))
        signs = labels[i] and above is not None and above.text.endswith(",") and not found[-1]
        idle = text.endswith("?") or _COURTESY.fullmatch(text.rstrip(".,! "))
        found.append(not (idle or titles or signs or _HEADING.match(own.line)))
    return found
