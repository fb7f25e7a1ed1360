"""An index on disk. Its ids and texts are the truth, and the rest is a cache."""

import json
from collections.abc import Collection, Mapping
from typing import NamedTuple

from spacy.language import Language

from spacy_sts.index.entries import Entry
from spacy_sts.pipeline.components import Component, sts_of
from spacy_sts.support.storage import FolderFormat, PathLike

INDEX_FORMAT = FolderFormat("index", version=3)

Origin = dict[str, str | int]

_ENTRIES = "entries.jsonl"
_CACHE_LAYOUT = 4
"""Raise it whenever the records or the arrays change; older caches are then rebuilt."""


class SavedIndex(NamedTuple):
    entries: Collection[Entry]
    added: int
    origin: Origin
    cache: Mapping[str, bytes]


def origin_of(nlp: Language) -> Origin:
    """All that a cache depends on."""
    parts = ",".join(name for name, part in nlp.pipeline if not isinstance(part, Component))
    return {
        "model": sts_of(nlp).fingerprint,
        "pipeline": f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']} [{parts}]",
        "cache": _CACHE_LAYOUT,
    }


def _line(entry: Entry) -> str:
    data = {"data": entry.data} if entry.data else {}
    record = {} if entry.cells is None else {"record": entry.cells}
    return json.dumps({"id": entry.id, "text": entry.text, **data, **record}) + "\n"


def write_index(folder: PathLike, saved: SavedIndex) -> None:
    files = {_ENTRIES: "".join(map(_line, saved.entries)).encode(), **saved.cache}
    INDEX_FORMAT.write(folder, INDEX_FORMAT.seal({"added": saved.added, **saved.origin}, files))


def read_index(folder: PathLike) -> SavedIndex:
    content = INDEX_FORMAT.read(folder)
    meta = INDEX_FORMAT.verify(content, str(folder))
    entries = [
        Entry(position, line["id"], line["text"], line.get("data", {}), line.get("record"))
        for position, line in enumerate(map(json.loads, content[_ENTRIES].splitlines()))
    ]
    origin = {key: meta[key] for key in ("model", "pipeline", "cache")}
    return SavedIndex(entries, meta["added"], origin, content)
