"""A text's tokens, with merged ones split, and each tied to its word."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from zlib import crc32

from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.text.annotation import Annotation, Range
from spacy_sts.text.preprocessing import expand_contractions
from spacy_sts.text.structure.word_lists import CLAUSE_OPENERS, NEGATORS, PERSONS
from spacy_sts.text.words import Words

LONGEST_TERM = 48
_FINITE = frozenset({"VBD", "VBZ", "VBP", "MD"})
_NOT_CONTENT = STOP_WORDS | NEGATORS | CLAUSE_OPENERS


@dataclass(frozen=True)
class Terms:
    """One item a term. Unlike words, terms always include stop words and punctuation."""

    texts: tuple[str, ...]
    spaces: tuple[int, ...]
    lowers: tuple[str, ...]
    keys: tuple[str, ...]
    """The lemma, or one form for all cases of a pronoun."""
    tags: tuple[str, ...]
    deps: tuple[str, ...]
    heads: tuple[int, ...]
    tokens: tuple[int, ...]
    words: tuple[int, ...]
    """The position in ``Words``, or -1."""
    content: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.texts)

    def lower(self, position: int) -> str:
        """An empty string beyond either end."""
        return self.lowers[position] if 0 <= position < len(self.lowers) else ""

    def token_range(self, start: int, end: int) -> Range:
        return self.tokens[start], self.tokens[end - 1] + 1

    def next_content(self, position: int, step: int = 1, reach: int = 6) -> int:
        """The nearest content term after (or, with a step of -1, before) this one, or -1."""
        for i in range(position + step, position + step * (reach + 1), step):
            if not 0 <= i < len(self.content) or self.lowers[i] in CLAUSE_OPENERS:
                break
            if self.content[i]:
                return i
        return -1

    @cached_property
    def clauses(self) -> tuple[int, ...]:
        """Numbered by surface signs, which hold up better than a small parser's."""
        numbers, number, has_verb = [], 0, False
        for lower, tag in zip(self.lowers, self.tags, strict=True):
            finite = tag in _FINITE
            if lower in CLAUSE_OPENERS or (has_verb and (finite or lower in (",", "and"))):
                number, has_verb = number + 1, False
            has_verb = has_verb or finite
            numbers.append(number)
        return tuple(numbers)


def _split_merged(annotation: Annotation, texts: list[str]) -> tuple[Annotation, list[int]]:
    """One token a piece, with the last piece as head; and the token that each piece came from."""
    pieces = [text.split() or [""] for text in texts]
    tokens = [token for token, parts in enumerate(pieces) for _ in parts]
    last = {token: position for position, token in enumerate(tokens)}
    inner = "compound" if annotation.parsed else ""
    split = Annotation(
        tuple([part for parts in pieces for part in parts]),
        (),
        tuple([annotation.tags[token] for token in tokens]),
        tuple([last[annotation.heads[t] if last[t] == i else t] for i, t in enumerate(tokens)]),
        tuple([annotation.deps[t] if last[t] == i else inner for i, t in enumerate(tokens)]),
        (),
        None,
    )
    return split, tokens


def _word_positions(lowers: list[str], tokens: list[int], words: Words) -> list[int]:
    """Pair the pieces of each token with its words, some of which may have been removed."""
    positions, word = [], 0
    for lower, token in zip(lowers, tokens, strict=True):
        while word < len(words) and words.tokens[word] < token:
            word += 1
        found = word < len(words) and words.tokens[word] == token and any(map(str.isalnum, lower))
        found = found and (lower not in STOP_WORDS or words.items[word].lower == lower)
        positions.append(word if found else -1)
        word += found
    return positions


def _shortened(text: str) -> str:
    """A long code keeps a checksum, so that two which differ only near the end stay apart."""
    if not any(map(str.isdigit, text)):
        return text[:LONGEST_TERM]
    return f"{text[: LONGEST_TERM - 8]}{crc32(text.casefold().encode()):08x}"


def read_terms(annotation: Annotation, words: Words, *, english: bool) -> Terms:
    texts = expand_contractions(annotation) if english else list(annotation.texts)
    tokens = list(range(len(texts)))
    spaces = annotation.spaces
    if merged := " " in "".join(texts):
        annotation, tokens = _split_merged(annotation, texts)
        texts = list(annotation.texts)
        spaces = tuple([spaces[t] or t == u for t, u in pairwise([*tokens, -1])])
    texts = [text if len(text) <= LONGEST_TERM else _shortened(text) for text in texts]
    lowers = [text.casefold() for text in texts]
    if merged:
        positions = _word_positions(lowers, tokens, words)
    else:
        positions = [-1] * len(texts)
        for word, token in enumerate(words.tokens):
            positions[token] = word
    items = words.items
    content = [
        word >= 0 and (lower not in _NOT_CONTENT or text == "US")
        for word, lower, text in zip(positions, lowers, texts, strict=True)
    ]
    keys = [
        items[word].lemma if is_content else PERSONS.get(lower, lower)
        for word, lower, is_content in zip(positions, lowers, content, strict=True)
    ]
    return Terms(
        tuple(texts),
        spaces,
        tuple(lowers),
        tuple(keys),
        annotation.tags,
        annotation.deps,
        annotation.heads,
        tuple(tokens),
        tuple(positions),
        tuple(content),
    )
