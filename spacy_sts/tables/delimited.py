"""CSV and TSV: which separator a file uses, and whether its quotes are syntax or text."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.tables.columns import Clue, Layout, Wanted, best_layouts, find_layout
from spacy_sts.tables.delimited_writer import Form
from spacy_sts.tables.names import ID_NAMES, PAIR_NAMES, name_key
from spacy_sts.tables.rows import HEAD_ROWS, Row, as_number, as_text, line_error
from spacy_sts.tables.source import Source

_TAB = "\t"
_SEPARATORS = (",", ";", _TAB, "|")
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n" ])"?\s*', re.IGNORECASE)
_MAX_CELL_CHARACTERS = 50_000_000
_TITLE_LINES = 10
# With three decimals, the comma could separate thousands.
_DECIMAL_COMMA = re.compile(r"-?\d+,(\d{1,2}|\d{4,})")


def is_delimited(source: Source, wanted: Wanted) -> bool:
    """Whether a file whose name does not tell is a table of texts, rather than a text a line."""
    sample = [line.strip() for line in source.lines[:HEAD_ROWS] if line.strip()]
    if wanted.header or sum(_TAB in line for line in sample) > 0.9 * len(sample):
        return True
    if not sample or wanted.header is False:
        return False
    if _SEPARATOR_LINE.fullmatch(sample[0]):
        return True
    for line, separator in product(sample[:_TITLE_LINES], _SEPARATORS):
        cells = line.split(separator)
        keys = {name_key(cell[:80]) for cell in cells}
        # "Question, please" is a text: prose has a space after its commas.
        is_prose = any(cell.startswith(" ") for cell in cells) and keys.isdisjoint(ID_NAMES)
        if cells[1:] and not is_prose and any(map(keys.issuperset, wanted.usual_texts)):
            return True
        if not is_prose and any(map(keys.issuperset, PAIR_NAMES)):
            return True
    return False


def read_delimited(
    source: Source, wanted: Wanted, *, tabs_expected: bool
) -> tuple[Layout, Iterator[Row], Form]:
    """The layout, every row that is not empty, and the file's form."""
    # The limit is process-wide and its default refuses a long document, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    sample = source.lines[:HEAD_ROWS]
    stated = _SEPARATOR_LINE.fullmatch(sample[0]) if sample else None
    separator = stated[1] if stated else _separator(sample, wanted, source.name, tabs_expected)
    lines: Iterable[str] = source.lines
    quoted = True
    if separator == _TAB:
        reread = source.rereadable()
        quoted = _tsv_is_quoted(reread(), sample, source.name)
        lines = reread()
    padded = separator != _TAB and _is_padded(sample, separator)
    rows = _rows(lines, separator, source.name, quoted=quoted, padded=padded)
    if stated:
        next(rows)
    head = list(islice(rows, HEAD_ROWS))
    layout = find_layout(head, wanted, source.name)
    newline = sample[0][len(sample[0].rstrip("\r\n")) :] or "\n"
    cells = (as_text(cell) for row in head for cell in row.cells)
    decimal = "," if any(map(_DECIMAL_COMMA.fullmatch, cells)) and separator != "," else "."
    form = Form(separator, quoted, newline, source.encoding, source.has_bom, decimal)
    return layout, _checked(chain(head, rows), layout, separator, source.name), form


def _rows(
    lines: Iterable[str],
    separator: str,
    source: str,
    *,
    quoted: bool = True,
    padded: bool = False,
    strict: bool = True,
) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise line_error(
            source,
            line,
            f"this row cannot be read ({error}). A cell that opens with a quote must end with "
            'one, and a quote inside it is written twice ("").',
        ) from None


def _separator(sample: Sequence[str], wanted: Wanted, source: str, tabs_expected: bool) -> str:
    heads: dict[str, list[Row]] = {}
    for separator in _SEPARATORS:
        heads[separator] = []
        # A reading that fails here is either not chosen, or fails again with the whole file.
        with suppress(InputError):
            padded = separator != _TAB
            heads[separator] += _rows(sample, separator, source, padded=padded, strict=False)
    unquoted = list(_rows((x.replace("\0", "") for x in sample), _TAB, source, quoted=False))
    # Texts are full of commas, but hardly ever hold a tab each.
    if _split_share(unquoted[:1]) and max(_split_share(unquoted), _split_share(heads[_TAB])) > 0.9:
        return _TAB
    expected = _TAB if tabs_expected else ","
    order = sorted(heads, key=lambda each: (-_split_share(heads[each]), each != expected))
    layouts = best_layouts({each: heads[each] for each in order}, wanted, source)
    splitting = [each for each in layouts if _split_share(heads[each]) > 0.5]
    if not splitting and _split_share(heads[order[0]]) > 0.5:
        # Whole lines would pass for one column of texts, and hide why the table has no layout.
        find_layout(heads[order[0]], wanted, source)
    if any(layout.header for layout in layouts.values()):
        return max(layouts, key=lambda each: (layouts[each].width, each == expected))
    if len(splitting) > 1:
        # A decimal comma splits each row once, which is less than the true separator does.
        widest = max(layouts[each].width for each in splitting)
        if layouts[splitting[0]].clue == Clue.TEXTS_AND_NUMBERS:
            splitting = [each for each in splitting if layouts[each].width == widest]
    if len(splitting) > 1:
        cause = f"the separator could be {' or '.join(map(repr, splitting))}"
        raise line_error(source, 1, f"{cause}. Add a header, or a first line such as sep=;")
    return next(iter(splitting or layouts))


def _split_share(rows: Sequence[Row]) -> float:
    return sum(len(row.cells) > 1 for row in rows) / max(len(rows), 1)


def _is_padded(sample: Sequence[str], separator: str) -> bool:
    """Whether a space follows every separator outside quotes, as when people type a table."""
    outside_quotes = '"'.join("".join(sample).split('"')[::2])
    following = set(re.findall(f"{re.escape(separator)}(?=(.))", outside_quotes))
    return following - {separator, '"', "\r"} == {" "}


def _is_semeval(sample: Sequence[str]) -> bool:
    """A score, often left out, and two texts. Quotes in that format are always text."""
    rows = [line.split(_TAB) for line in sample if line.strip()]
    scores = [row[0] for row in rows]
    return (
        all(len(row) == 3 for row in rows)
        and "" in scores
        and all(as_number(score) is not None for score in scores if score)
    )


def _tsv_is_quoted(text: Iterable[str], sample: Sequence[str], source: str) -> bool:
    """Spreadsheets quote a TSV's cells and data sets do not; only the whole file tells which."""
    if _is_semeval(sample):
        return False
    tabs = next((line.count(_TAB) for line in sample if _TAB in line), 0)
    has_bare_quote = needs_quoting = has_doubled_quote = False
    joined_line = None
    try:
        for line, cells, record in _written_records(text):
            written = "".join(record)
            has_bare_quote |= any(
                '"' in cell and '"{}"'.format(cell.replace('"', '""')) not in written
                for cell in cells
            )
            has_doubled_quote |= any('"' in cell for cell in cells)
            if len(record) == 1 and not any(_TAB in cell for cell in cells):
                continue
            # If each line is a whole row anyway, two stray quotes may have joined cells or rows.
            counts = [each.count(_TAB) for each in record if each.strip()]
            if tabs and (counts == [tabs] if len(record) == 1 else min(counts) >= tabs):
                joined_line = joined_line or line
            else:
                needs_quoting = True
    except csv.Error:
        return needs_quoting and not has_bare_quote
    if needs_quoting or has_bare_quote:
        return needs_quoting
    if joined_line is None or has_doubled_quote:
        return True
    warnings.warn(
        f"{source}, line {joined_line}: quotes are read as text, though they could enclose a cell "
        "that holds a tab. If they do, save the file as CSV.",
        StsWarning,
        stacklevel=2,
    )
    return False


def _written_records(text: Iterable[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row of a quoted TSV: its first line's number, its cells, and its lines as written."""
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in text:
            record.append(line)
            yield line

    reader = csv.reader(recorded(), delimiter=_TAB, strict=True)
    for cells in reader:
        yield reader.line_num - len(record) + 1, cells, record.copy()
        record.clear()


def _checked(rows: Iterable[Row], layout: Layout, separator: str, source: str) -> Iterator[Row]:
    """Rows may be ragged, but not because a separator in a text or a score went unquoted."""
    first_line = layout.header.line + 1 if layout.header else 1
    width = layout.width
    warned = separator == _TAB and layout.header is None
    for row in rows:
        if row.line >= first_line and any(as_text(cell).strip() for cell in row.cells[width:]):
            surplus = f"this row has {len(row.cells)} cells, and the table {width} columns"
            if separator != _TAB and _has_split_cell(row, layout):
                cause = f"{surplus}. Put quotes around the cell that holds {separator!r}."
                row = row._replace(error=cause)
            elif not warned:
                warned = True
                message = f"{source}, line {row.line}: {surplus}; check its quoting."
                warnings.warn(message, StsWarning, stacklevel=2)
        yield row


def _has_split_cell(row: Row, layout: Layout) -> bool:
    """Prose goes on after a comma with a space, and a decimal comma with digits."""
    if any(as_text(cell).startswith(" ") for cell in row.cells[1 : max(layout.texts) + 2]):
        return True
    score = layout.extra
    return score is not None and all(as_text(row.cell(i)).isdigit() for i in (score, score + 1))
