"""Span groups that outlast ``Doc.retokenize``, which leaves spaCy's own at the old positions."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from spacy_sts.text.annotation import OURS

# How spaCy saves a span: its id, KB id and label, then its range in tokens and in characters.
_SAVED_SPAN = struct.Struct(">QQQllll")


class FollowingGroup(SpanGroup):
    """When the tokens have changed, each span becomes those that hold its characters."""

    def __init__(self, doc: Doc, **arguments: Any) -> None:
        super().__init__(doc, **arguments)
        self._starts = doc.to_array("IDX")

    def __getitem__(self, index: int) -> Span:
        # Comparing every token for every item would take quadratic time.
        if len(self.doc) != len(self._starts):
            self._follow()
        return super().__getitem__(index)

    def __iter__(self) -> Iterator[Span]:
        self._follow()
        return super().__iter__()

    def to_bytes(self) -> bytes:
        self._follow()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        plain = super().copy(doc)
        return FollowingGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=plain)

    def _follow(self) -> None:
        starts = self.doc.to_array("IDX")
        if starts.tobytes() != self._starts.tobytes():
            # A span past the Doc's new end can be read in no other way.
            saved = srsly.msgpack_loads(super().to_bytes())
            saved["spans"] = list(map(self._moved, saved["spans"]))
            self.from_bytes(srsly.msgpack_dumps(saved))
            self._starts = starts

    def _moved(self, saved: bytes) -> bytes:
        *names, _, _, start, end = _SAVED_SPAN.unpack(saved)
        span = self.doc.char_span(start, end, alignment_mode="expand") or self.doc[:0]
        return _SAVED_SPAN.pack(*names, span.start, span.end, span.start_char, span.end_char)


def write_group(doc: Doc, key: str, spans: Sequence[Span], **attrs: object) -> None:
    """Store spans under ``key``, marked as ours."""
    doc.spans[key] = FollowingGroup(doc, name=key, attrs={OURS: True, **attrs}, spans=spans)
