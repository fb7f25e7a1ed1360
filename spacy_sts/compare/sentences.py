"""A text's statements as runs of its tokens, which the rules and the judge can read."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, count, pairwise
from typing import NamedTuple

from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import MAX_WORDS, Passage
from spacy_sts.text.sentences import has_inner_stop
from spacy_sts.text.statements import read_statements
from spacy_sts.text.statements.statement import Form, Statement, Wording
from spacy_sts.text.words import Word

_WHOLE = Statement(0, Wording.added(""))
CLAUSE = r"(?i:section|article|clause|chapter|part|step|§) ?"
_CLAUSE_NUMBER = re.compile(rf"{CLAUSE}[\d.]+")
_STOPS = (*".!?:。", '."', ".)", ".”")
_RULE = re.compile("-{3,}")
_BLANK_ASCII = bytes([*range(33), ord("-"), 127])


class Token(NamedTuple):
    place: Range
    """In the whole text. The tokens of a respelt value all have the place of the whole value."""
    text: str
    space: int


class Sentence(NamedTuple):
    position: int
    passage: Passage
    tokens: list[Token]
    """From after a bullet or a number, with the marks and emoji that follow it."""
    statement: Statement
    """Its ``above`` and ``before`` count sentences."""

    @property
    def key(self) -> tuple[str, str]:
        return self.statement.label, spell(self.tokens)

    @property
    def is_cut(self) -> bool:
        """Whether it is a part of a sentence that is too long, and goes on in the next."""
        return 3 * len(self.tokens) > MAX_WORDS and not spell(self.tokens[-2:]).endswith(_STOPS)


def spell(tokens: Sequence[Token]) -> str:
    return " ".join("".join([token.text + " " * token.space for token in tokens]).split())


def words_of(sentences: Iterable[Sentence]) -> list[Word]:
    return [word for each in sentences for word in each.passage.words.items]


def _tokens(text: Analysis, start: int, end: int | None) -> list[Token]:
    texts, spaces = text.annotation.texts[start:end], text.annotation.spaces[start:end]
    return list(map(Token, pairwise(count(start)), texts, spaces))


def _ink(text: str) -> int:
    """A length on which a text as written and its tokens agree, however either is normalised."""
    if text.isascii():
        return len(text.encode().translate(None, _BLANK_ASCII))
    letters = unicodedata.normalize("NFKD", text)
    return sum(unicodedata.category(c)[0] in "LNSP" and c not in "-‐" for c in letters)


def _token_positions(text: Analysis, places: Sequence[int]) -> list[int]:
    """Of the tokens that start at these characters, which are in order."""
    texts = text.annotation.texts
    before = [0, *accumulate(map(_ink, texts))]
    parts = (_ink(text.written[start:end]) for start, end in pairwise([0, *places]))
    positions = []
    for ink in accumulate(parts):
        end = bisect_left(before, ink)
        # A heading's underline, and the end of a paragraph, go with what stands before them.
        while end < len(texts) and (texts[end].isspace() or _RULE.fullmatch(texts[end])):
            end += 1
        positions.append(end)
    return positions


def _statements(text: Analysis) -> list[Statement]:
    """None for one sentence, even where its line breaks make a part look like a title."""
    is_one = text.whole and not has_inner_stop(text.annotation)
    may_be_several = not is_one or "\n" in text.written or text.text.startswith(("[", "{"))
    found = read_statements(text.written) if may_be_several else []
    is_laid_out = any(text.written[each.start : each.place[0]].strip() for each in found)
    is_laid_out |= any(each.form is Form.RECORD for each in found)
    return found if not text.whole or (len(found) > 1 and (is_laid_out or not is_one)) else []


def _stands_alone(statement: Statement, last: Statement) -> bool:
    """One word, such as "Paris.", means little without the sentence before it."""
    if _CLAUSE_NUMBER.fullmatch(last.wording.text) and last.wording.text.endswith("."):
        return False
    words = statement.wording.text.split()
    is_reply = len(words) == 1 and words[0].rstrip(".!?").isalpha() and " " in last.wording.text
    return statement.form is not Form.SENTENCE or last.form is not Form.SENTENCE or not is_reply


def _body(text: Analysis, start: int, statement: Statement) -> int:
    """The first token from there on that is no blank and no bullet, neither of which has ink."""
    texts, spaces = text.annotation.texts, text.annotation.spaces
    bulleted = statement.start < statement.place[0]
    while start < len(texts) and (
        texts[start].isspace() or (bulleted and texts[start] == "-" and spaces[start])
    ):
        start += 1
    return start


def _runs(text: Analysis) -> tuple[list[tuple[Statement, Range]], list[int]]:
    """The statements that stand alone, with their tokens; and which one holds each statement."""
    statements, size = _statements(text), len(text.annotation.texts)
    edges = [edge for s in statements for edge in (s.start, s.start if s.label else s.place[0])]
    positions = _token_positions(text, edges) if edges else []
    runs, holders = list[tuple[Statement, Range]](), []
    for i, own in enumerate(statements):
        start, body = positions[2 * i], _body(text, positions[2 * i + 1], own)
        if any(map(str.isalnum, own.wording.text)) and body < size:
            if not runs:
                runs.append((own, (0 if i or own.form is Form.SENTENCE else body, size)))
            elif start > (first := runs[-1][1][0]) and _stands_alone(own, statements[i - 1]):
                runs[-1:] = [(runs[-1][0], (first, start)), (own, (body, size))]
        holders.append(max(len(runs) - 1, 0))
    return runs or [(_WHOLE, (0, size))], holders


def sentences_of(analyser: Analyser, text: Analysis) -> list[Sentence]:
    """At least one. Every token but a bullet or a list's number is in one."""
    runs, holders = _runs(text)
    if text.whole and len(runs) == 1:
        return [Sentence(0, text.whole, _tokens(text, 0, None), _WHOLE)]
    passages = analyser.passages_at(text, [extent for _, extent in runs])
    firsts, sentences = [0, *accumulate(map(len, passages))], list[Sentence]()
    for (own, (start, end)), parts in zip(runs, passages, strict=True):
        above, before = (
            tuple(firsts[holders[i]] for i in each) for each in (own.above, own.before)
        )
        statement = own._replace(above=above, before=before)
        extents = pairwise([start, *(part.start for part in parts[1:]), end])
        for passage, extent in zip(parts, extents, strict=True):
            sentences.append(Sentence(len(sentences), passage, _tokens(text, *extent), statement))
    return sentences
