"""A plain copy of all that scoring reads from a Doc, the same however the text is spaced."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import lru_cache
from sys import intern

import numpy as np
import srsly
from spacy.attrs import DEP, HEAD, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import NAMES as POS_NAMES
from spacy.tokens import Doc

from spacy_sts.text.spacing import Piece, is_tidy, read_pieces

PHRASES_KEY = "sts_phrases"
WRITTEN_KEY = "sts_written"
"""A copy of the phrases that we wrote: ``Doc.from_json`` and ``Doc.from_docs`` drop ``attrs``."""
OURS = "spacy_sts"
"""The key in a span group's ``attrs`` that marks it as written by this package."""

Range = tuple[int, int]

_COLUMNS = [ORTH, SPACY, TAG, POS, HEAD, DEP, SENT_START]
_PENN_TAG = re.compile(
    r"CC|CD|DT|EX|FW|IN|JJ[RS]?|LS|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|SYM|TO|UH|VB[DGNPZ]?|WDT"
    r"|WP\$?|WRB|ADD|AFX|HYPH|NFP|XX|_SP|-[LR]RB-|[.,:$]|``|''"
)
_PENN_OF_UNIVERSAL = {
    "ADJ": "JJ", "ADP": "IN", "ADV": "RB", "AUX": "VB", "CCONJ": "CC", "DET": "DT", "INTJ": "UH",
    "NOUN": "NN", "NUM": "CD", "PART": "RP", "PRON": "PRP", "PROPN": "NNP", "PUNCT": ".",
    "SCONJ": "IN", "SPACE": "_SP", "SYM": "SYM", "VERB": "VB", "X": "XX",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Annotation:
    """One item for each of the ``ReadTokens``, ``visible`` and in NFC.

    It holds no part of the Vocab, so it outlives a memory zone.
    """

    texts: tuple[str, ...]
    spaces: tuple[int, ...]
    tags: tuple[str, ...]
    """Penn Treebank tags, or empty strings where the host sets none."""
    heads: tuple[int, ...]
    """The position of each token's head; a root is its own head."""
    deps: tuple[str, ...]
    sentence_starts: tuple[int, ...]
    """The positions that the host marks as starting a sentence, after the first."""
    own_phrases: tuple[Range, ...] | None
    """The user's own phrase entities, if there are any."""

    @property
    def text(self) -> str:
        return "".join([t + " " if s else t for t, s in zip(self.texts, self.spaces, strict=True)])

    @property
    def tagged(self) -> bool:
        return any(self.tags)

    @property
    def parsed(self) -> bool:
        return any(self.deps)

    def slice(self, start: int, end: int) -> "Annotation":
        """These tokens alone; one whose head lies outside becomes a root."""
        heads = enumerate(self.heads[start:end])
        own = self.own_phrases
        return Annotation(
            self.texts[start:end],
            self.spaces[start:end],
            self.tags[start:end],
            tuple(head - start if start <= head < end else i for i, head in heads),
            self.deps[start:end],
            (),
            own and tuple((i - start, min(j, end) - start) for i, j in own if start <= i < end),
        )


def own_phrases(doc: Doc) -> tuple[Range, ...] | None:
    group = doc.spans.get(PHRASES_KEY)
    if group is None or group.attrs.get(OURS):
        return None
    if (written := doc.spans.get(WRITTEN_KEY)) is not None and not written.attrs:
        # After a merge of tokens, such spans can be read only as they are saved.
        ours, found = (srsly.msgpack_loads(each.to_bytes())["spans"] for each in (written, group))
        if ours == found:
            return None
    return tuple((span.start, span.end) for span in group)


def signature(doc: Doc) -> int:
    """Changes whenever ``read_annotation`` would give another result."""
    return hash((doc.to_array(_COLUMNS).tobytes(), own_phrases(doc)))


@lru_cache(maxsize=1000)
def _penn_tag(tag: str, pos: int) -> str:
    if _PENN_TAG.fullmatch(tag):
        return tag
    return _PENN_OF_UNIVERSAL.get(tag) or _PENN_OF_UNIVERSAL.get(POS_NAMES[pos], "")


def _keep(whole: Annotation, pieces: list[Piece]) -> Annotation:
    """Those tokens alone. A dropped one passes its dependants to its head."""
    places = [piece.start for piece in pieces]
    positions = {place: position for position, place in enumerate(places)}

    def head(place: int) -> int:
        found = whole.heads[place]
        while found not in positions and whole.heads[found] != found:
            found = whole.heads[found]
        return positions.get(found, positions[place])

    starts = {bisect_left(places, start) for start in whole.sentence_starts} - {0, len(places)}
    own = whole.own_phrases
    moved = [(bisect_left(places, start), bisect_left(places, end)) for start, end in own or ()]
    return Annotation(
        tuple([unicodedata.normalize("NFC", piece.text) for piece in pieces]),
        tuple([piece.space for piece in pieces]),
        tuple([whole.tags[i] for i in places]),
        tuple(map(head, places)),
        tuple([whole.deps[i] for i in places]),
        tuple(sorted(starts)),
        own and tuple([(start, end) for start, end in moved if start < end]),
    )


def tidied(annotation: Annotation) -> Annotation:
    """With only the tokens that are read, as they are read."""
    if not is_tidy(annotation.texts):
        annotation = _keep(annotation, read_pieces(annotation.texts, annotation.spaces))
    # Some encoders read a closing space as a piece.
    if annotation.spaces and annotation.spaces[-1]:
        return replace(annotation, spaces=(*annotation.spaces[:-1], 0))
    return annotation


def read_annotation(doc: Doc) -> Annotation:
    table = doc.to_array(_COLUMNS).T
    orths, spaces, tags, universal, _, deps, _ = table.tolist()
    _, _, _, _, offsets, _, starts = table.view(np.int64).tolist()
    strings = doc.vocab.strings
    every_token = Annotation(
        tuple([unicodedata.normalize("NFC", strings[orth]) for orth in orths]),
        tuple(spaces),
        tuple([_penn_tag(strings[tag], pos) for tag, pos in zip(tags, universal, strict=True)]),
        tuple([i + offset for i, offset in enumerate(offsets)]),
        tuple([intern(strings[dep]) for dep in deps]),
        tuple([i for i, start in enumerate(starts) if i and start == 1]),
        own_phrases(doc),
    )
    return tidied(every_token)


def overlap(first: Range, second: Range) -> bool:
    return first[0] < second[1] and second[0] < first[1]
