"""Values with the marks and words that belong to their notation: "No. 5", "3 to 5", "3x2 cm"."""

import re
from collections.abc import Iterator, Sequence

from spacy_sts.values.forms import Value
from spacy_sts.values.line import Line

NUMBER_SIGN, EVERY, AT = "number", "every", "at"
_LEAD = re.compile(
    rf"(?:(?P<{NUMBER_SIGN}>#|\b(?:no\.|nr\.?|number))|(?P<tolerance>±|\+/?-|\bplus or minus)"
    rf"|\b(?P<{EVERY}>(?:once )?every|once(?= $))) ?$"
)
_JOINT = re.compile(
    r" ?(?:(?P<to>[-–—]|to|through|until|till)|(?P<by>[x×*]|by)|(?P<over>/|over|out of)) ?"
)
_DATE_AND_TIME = re.compile(rf"(?P<{AT}>,? ?(?:at|on|[-–@])? ?)")
_LONGEST_LEAD = 16


def expressions(line: Line, values: Sequence[Value]) -> Iterator[tuple[int, int, list[Value]]]:
    """The characters of each run of joined values, and its values with their ``lead`` set."""
    start, run = 0, list[Value]()
    for value in values:
        is_instant = run and {run[-1].kind, value.kind} == {"date", "clock"}
        pattern = _DATE_AND_TIME if is_instant else _JOINT
        if run and (joint := pattern.fullmatch(line.lower, run[-1].end, value.start)):
            run.append(value._replace(lead=joint.lastgroup or ""))
            continue
        if run:
            yield start, run[-1].end, run
        lead = _LEAD.search(line.lower, max(value.start - _LONGEST_LEAD, 0), value.start)
        start = lead.start() if lead else value.start
        run = [value._replace(lead=lead.lastgroup or "") if lead else value]
    if run:
        yield start, run[-1].end, run
