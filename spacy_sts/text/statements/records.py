"""The rows of tables and the fields of JSON, each worded with its header or its key."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_sts.text.annotation import Range
from spacy_sts.text.statements.prose import sentences
from spacy_sts.text.statements.statement import HIDDEN, Form, Statement, Wording

_RULE = re.compile(r"[\s|:+=-]+")
_CELLS = {
    mark: re.compile(rf'(?:^|{re.escape(mark)}) *(?:"((?:[^"]|"")*)"|([^{mark}]*))')
    for mark in "|\t;,"
}
_LONGEST_COLUMN_NAME = 4

_JSON_PART = re.compile(r'"(?:[^"\\]|\\.)*"|[{}\[\]]|[^\s,:{}\[\]"]+')
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\.")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])(?!Fi)|_")
_LITERALS = {"true": "yes", "false": "no", "null": "unknown"}


def _key_words(key: str) -> str:
    return " ".join(_HUMP.sub(" ", key).lower().split())


def _cells(text: str, line: Range, mark: str) -> list[Wording]:
    start, written = line[0], text[slice(*line)].rstrip()
    spans = (cell.span(cell.lastindex or 0) for cell in _CELLS[mark].finditer(written))
    cells = [Wording.of(text, start + i, start + j) for i, j in spans]
    if mark == "|":
        return cells[written.lstrip().startswith("|") : len(cells) - written.endswith("|")]
    return cells


def _is_header(names: Sequence[Wording], mark: str) -> bool:
    """Commas are in prose too, but not between names alone."""
    plain = all(
        len(name.text.split()) <= _LONGEST_COLUMN_NAME
        and re.fullmatch(r"(?!\d+$)[^.!?:]+", name.text)
        for name in names
    )
    return len(names) > 1 and (plain or mark in "|\t")


def read_table(text: str, lines: Sequence[Range], first: int) -> tuple[list[Statement], int]:
    """The header and rows of a table that starts at that line, and how many lines it has."""
    for mark in _CELLS:
        if mark not in text[slice(*lines[first])]:
            continue
        if not _is_header(names := _cells(text, lines[first], mark), mark):
            continue
        rows, end = [], first + 1
        while end < len(lines) and text.count("\n", lines[end - 1][1], lines[end][0]) == 1:
            if not _RULE.fullmatch(text, *lines[end]):
                if len(cells := _cells(text, lines[end], mark)) != len(names):
                    break
                parts = (
                    Wording.joined([Wording.added(_key_words(name.text)), cell], ": ")
                    for name, cell in zip(names, cells, strict=True)
                    if cell.text
                )
                rows.append(Statement(lines[end][0], Wording.joined(parts, ", "), Form.RECORD))
            end += 1
        if len(rows) > (mark in ",;" and len(names) == 2):
            header = Statement(lines[first][0], Wording.joined(names, ", "), Form.HEADER)
            return [header, *rows], end - first
    return [], 0


def _unescaped(escape: re.Match[str]) -> str:
    meant: str = json.loads(f'"{escape[0]}"')
    return meant.encode(errors="replace").decode().rjust(len(escape[0]), HIDDEN)


def _is_json(text: str) -> bool:
    try:
        return text.lstrip()[:1] in "[{" and '"' in text and bool(json.loads(text))
    except (ValueError, RecursionError):
        return False


@dataclass
class _Level:
    """An object or an array that is being read."""

    is_object: bool = False
    path: str = ""
    above: tuple[int, ...] = ()
    unnamed: bool = False
    """A record goes by its first fields, up to the first that holds words."""
    key: str | None = None


def _field(text: str, value: re.Match[str], start: int, key: str) -> Iterator[Statement]:
    quoted = value[0].startswith('"')
    for own, end in sentences(text, value.start() + quoted, value.end() - quoted):
        wording = Wording.of(text, own, end)
        if meaning := _LITERALS.get(value[0]):
            wording = Wording(meaning, [own] + [end - 1] * (len(meaning) - 1))
        first = own == value.start() + quoted
        yield Statement(start if first else own, wording, Form.RECORD, label=key)


def read_json(text: str) -> list[Statement]:
    """Nothing, if the text is not JSON. ``json`` itself tells no positions."""
    if not _is_json(text):
        return []
    plain, found = _ESCAPE.sub(_unescaped, text), list[Statement]()
    levels, start = [_Level()], 0
    for part in _JSON_PART.finditer(text):
        level = levels[-1]
        if part[0] in "]}":
            levels.pop()
        elif level.is_object and level.key is None:
            written = Wording.of(plain, part.start() + 1, part.end() - 1)
            level.key, start = _key_words(written.text), part.start()
        else:
            key, level.key = level.key, None
            if part[0] in "[{":
                is_record = part[0] == "{" and not level.is_object
                path = "" if is_record else key or level.path
                levels.append(_Level(part[0] == "{", path, level.above, is_record))
                continue
            label = f"{level.path} {key or ''}".strip()
            own = _field(plain, part, start if level.is_object else part.start(), label)
            first = len(found)
            found += [each._replace(above=level.above) for each in own if each.wording.text]
            if level.unnamed and len(found) == first + 1:
                level.above += (first,)
                level.unnamed = not part[0].startswith('"') and len(level.above) < 2
    return found
