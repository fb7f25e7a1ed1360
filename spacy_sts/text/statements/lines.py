"""From the lines of a text to its statements: headings, items, turns, rows and sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from more_itertools import split_when

from spacy_sts.lexicon.word_lists import word_set
from spacy_sts.text.annotation import Range
from spacy_sts.text.statements.prose import masked, sentences
from spacy_sts.text.statements.records import read_table
from spacy_sts.text.statements.statement import HIDDEN, Form, Statement, Wording
from spacy_sts.values.line import any_of
from spacy_sts.values.numerals import NUMBER_WORDS
from spacy_sts.values.units import UNITS

_LINE = re.compile(r"[^\r\n]+")
# "2.5 GB" starts with a value, and "2.5 Fees" with a clause's number.
_MEASURE = rf"(?![AI] )(?i:{any_of([*UNITS, *NUMBER_WORDS])})\b"
_MARKER = re.compile(
    rf"([ \t>]*){HIDDEN}*(?:(#{{1,6}})|([-*+•])|"
    rf"(\d{{1,3}}[.)]|\d{{1,2}}(?:\.\d{{1,2}})+(?:\.|(?!\s+{_MEASURE}))(?=\s+[A-Z])"
    r"|\(?[A-Za-z]\)|[A-Z]\.(?= [A-Z][a-z]+ [a-z])|\((?:\d{1,2}|[ivx]{2,4})\)))[ \t]+(?=\S)"
)
_UNDERLINE = re.compile(r"\s*(?:={3,}|-{3,})\s*")
_KEY = re.compile(
    rf"[ \t]*{HIDDEN}*(?:\[[\d:. ]{{4,12}}\] ?)?"
    rf"(\w[\w.'’ ()-]{{0,30}}){HIDDEN}*:{HIDDEN}*\s+(?=\S)"
)
_SPOKEN = re.compile(r"""[.!?…]["”]?\s*$|\b(?:I|[Yy]ou|[Ww]e)\b""")
_STOPPED = re.compile(r"""[.!?…;]["”’)]*(?!\S)|:$""")
_ROLES = word_set("user assistant agent customer system human bot q a")
_UNFINISHED = word_set("a an the of in on at to by for from with and or as that is are was were")
# Where a paragraph shows no other sign of being wrapped, a line this short was not broken for room.
_SHORT_LINE = 50
_LONGEST_HEADING = 200
_MOST_HEADING_WORDS, _MOST_STEP_WORDS = 8, 12
# Markdown has six levels of heading. Below them come a bare title, a lead-in, and then items.
TITLE_DEPTH, LEAD_IN_DEPTH, ITEM_DEPTH = 7, 8, 9


def _shown(text: str, line: Range) -> str:
    return text[slice(*line)].replace(HIDDEN, "").strip()


def _runs_on(above: str, below: str, is_prose: bool) -> bool:
    unfinished = above.endswith((",", "-")) or above.rpartition(" ")[2] in _UNFINISHED
    goes_on = below[:1].islower() if is_prose else below.partition(" ")[0] in _UNFINISHED
    return not above.endswith((".", ":", "?", "!")) and (unfinished or goes_on)


def _blocks(text: str, lines: Sequence[Range]) -> Iterator[Range]:
    """Each run of a paragraph's lines that were broken only for want of room."""
    shown = {line: _shown(text, line) for line in lines}
    width = max(map(len, shown.values()), default=0)
    # Short lines without a stop or a bullet, such as an address, were broken on purpose.
    is_prose = width >= _SHORT_LINE or any(
        _STOPPED.search(shown[line]) or _MARKER.match(text, *line) for line in lines
    )
    wrapped = is_prose and any(_runs_on(*both, is_prose) for both in pairwise(shown.values()))

    def is_break(above: Range, below: Range) -> bool:
        first, second, marker = shown[above], shown[below], _MARKER.match(text, *below)
        runs_on = _runs_on(first, second, is_prose)
        if first.startswith("#") or (
            marker and not (runs_on and marker[4] and len(first) > _SHORT_LINE)
        ):
            return True
        if wrapped:
            has_room = len(first) + len(second.partition(" ")[0]) < width * 0.9
        else:
            has_room = len(first) < _SHORT_LINE or bool(_MARKER.match(text, *above))
        keyed = _KEY.match(text, *below) and not (
            wrapped and second[0].islower() and len(first) > _SHORT_LINE
        )
        return bool(keyed) or (not runs_on and (has_room or first.endswith(":")))

    return ((run[0][0], run[-1][1]) for run in split_when(lines, is_break))


def _speakers(text: str, lines: Sequence[Range]) -> set[str]:
    """The keys that start lines, if they are those of a conversation and not of a form."""
    keyed = [(key[1], _shown(text, line)) for line in lines if (key := _KEY.match(text, *line))]
    names = Counter(name for name, _ in keyed if len(name.split()) <= 3)
    spoken = sum(bool(_SPOKEN.search(line)) for _, line in keyed)
    takes_turns = len(names) > 1 and names.total() > len(names) and 2 * spoken > len(keyed)
    roles = sum(name.lower() in _ROLES for name in names)
    return set(names) if takes_turns or roles > 1 else set()


def _read_block(text: str, block: Range, speakers: set[str]) -> Iterator[Statement]:
    (first, end), form, depth, label = block, Form.SENTENCE, 0, ""
    start = first
    if marker := _MARKER.match(text, *block):
        start, form, depth = marker.end(), Form.ITEM, ITEM_DEPTH + len(marker[1])
        if marker[2]:
            form, depth = Form.HEADING, len(marker[2])
        elif marker[4] and len(text[start:end].split()) <= _MOST_STEP_WORDS:
            form = Form.STEP
    elif (key := _KEY.match(text, *block)) and key[1] in speakers:
        start, form, label = key.end(), Form.TURN, key[1]
    is_whole = form is Form.HEADING and end - start < _LONGEST_HEADING
    for own, stop in [(start, end)] if is_whole else sentences(text, start, end):
        if (wording := Wording.of(text, own, stop)).text:
            if stop == end and wording.text.endswith(":") and form not in (Form.TURN, Form.HEADING):
                form, depth = Form.HEADING, depth or LEAD_IN_DEPTH
            yield Statement(first if own == start else own, wording, form, depth, label=label)


def _is_bare(block: Sequence[Statement]) -> bool:
    """A few words on a line of their own, with no stop."""
    if len(block) != 1 or block[0].form is not Form.SENTENCE:
        return False
    text = block[0].wording.text
    return (
        len(text.split()) <= _MOST_HEADING_WORDS and text[-1] not in '.!?,;"”' and ": " not in text
    )


def _is_numbered_title(blocks: list[list[Statement]], i: int) -> bool:
    """Such as "4. FEES", in a paragraph of its own between two of prose."""
    own, after = blocks[i][0], blocks[i + 1][0] if i + 1 < len(blocks) else None
    if own.form is not Form.STEP or not after or (i and blocks[i - 1][0].form is Form.STEP):
        return False
    is_alone = len(blocks[i]) == 1 and own.opens_paragraph and after.opens_paragraph
    is_title = not any(word.islower() and len(word) > 4 for word in own.wording.text.split())
    return is_alone and is_title and after.form is Form.SENTENCE


def _titled(blocks: list[list[Statement]]) -> Iterator[Statement]:
    """A bare line is an item among other bare lines or after a lead-in, and else a title."""
    bare, listing = [*map(_is_bare, blocks), True], False
    for i, block in enumerate(blocks):
        first = block[0]
        if bare[i]:
            led = i > 0 and blocks[i - 1][-1].wording.text.endswith(":")
            listing = led or bare[i + 1] or (listing and not first.opens_paragraph)
            form, depth = (Form.ITEM, ITEM_DEPTH) if listing else (Form.HEADING, TITLE_DEPTH)
            first = first._replace(form=form, depth=depth)
        else:
            listing = False
            if _is_numbered_title(blocks, i):
                first = first._replace(form=Form.HEADING, depth=TITLE_DEPTH)
        yield from (first, *block[1:])


def _read_paragraph(
    text: str, lines: Sequence[Range], speakers: set[str]
) -> Iterator[list[Statement]]:
    """Its tables, and the blocks between those and its rules."""

    def prose(run: Sequence[Range]) -> Iterator[list[Statement]]:
        return (list(_read_block(text, block, speakers)) for block in _blocks(text, run))

    first = at = 0
    while at < len(lines):
        table, size = read_table(text, lines, at)
        if table or _UNDERLINE.fullmatch(text, *lines[at]):
            yield from (*prose(lines[first:at]), table)
            first = at + (size or 1)
        at += size or 1
    yield from prose(lines[first:])


def read_lines(written: str) -> Iterator[Statement]:
    """The statements of any text but JSON, as yet without their context."""
    text = masked(written)
    lines = [line.span() for line in _LINE.finditer(text) if _shown(text, line.span())]
    speakers, blocks = _speakers(text, lines), list[list[Statement]]()
    for paragraph in split_when(lines, lambda a, b: text.count("\n", a[1], b[0]) > 1):
        if own := list(filter(None, _read_paragraph(text, paragraph, speakers))):
            own[0][0] = own[0][0]._replace(opens_paragraph=True)
            blocks += own
    return _titled(blocks)
