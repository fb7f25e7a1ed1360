"""All that an index holds at one moment."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import Catalogue
from spacy_sts.index.entries import Copies, Entry, Id, by_text
from spacy_sts.index.store import Store
from spacy_sts.support.arrays import Mask


def catalogue_of(store: Store, copies: Copies, allowed: Mask) -> Catalogue:
    def items_of(text: str) -> list[Item]:
        return [entry.item for entry in copies[text]]

    return Catalogue(store.texts, store.trigrams, store.words, allowed, items_of, store.rows)


class Contents(NamedTuple):
    """Never changed: adding and removing make new contents, so that readers need no lock."""

    store: Store
    entries: dict[Id, Entry]
    copies: Copies
    added: int
    """The number of texts that were ever added."""

    @classmethod
    def of(cls, store: Store, entries: Collection[Entry], added: int) -> "Contents":
        return cls(store, {entry.id: entry for entry in entries}, by_text(entries), added)

    @property
    def has_records(self) -> bool:
        return any(entry.cells is not None for entry in islice(self.entries.values(), 1))

    def catalogue(self) -> Catalogue:
        return catalogue_of(self.store, self.copies, self.store.identities != 0)

    def extended(self, store: Store, entries: Sequence[Entry]) -> "Contents":
        copies = {t: [*self.copies.get(t, ()), *new] for t, new in by_text(entries).items()}
        listed = self.entries | {entry.id: entry for entry in entries}
        return Contents(store, listed, {**self.copies, **copies}, self.added + len(entries))

    def without(self, ids: Collection[Id]) -> "Contents":
        kept = [entry for key, entry in self.entries.items() if key not in ids]
        return self.of(self.store.kept(entry.text for entry in kept), kept, self.added)
