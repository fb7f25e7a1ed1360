"""The chance that a stored text or record is a query's partner, allowing that there may be none."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce, split_into

from spacy_sts.compare.decision import Decision, as_evidence
from spacy_sts.index import postings
from spacy_sts.index.cells import Cells, Item, is_missing
from spacy_sts.index.evidence import Finding, Weigher, add_rivalry
from spacy_sts.index.postings import Postings
from spacy_sts.support.arrays import Mask

DECISIONS = OF_TEXTS, OF_RECORDS, OF_DUPLICATES = (
    "confidence",
    "confidence-records",
    "confidence-duplicates",
)
"""Within one table a record may have many partners, so the last weighs no rivals."""

_SHORTLIST = 8


class Candidate(NamedTuple):
    row: int
    item: Item
    decision: str
    finding: Finding


@dataclass
class Catalogue:
    """A table of distinct texts, as ``confidence`` sees it."""

    texts: Sequence[str]
    trigrams: Postings
    words: Postings
    allowed: Mask
    items_of: Callable[[str], Iterable[Item]]
    """Two records may join into one text."""
    rows: dict[str, int]

    @classmethod
    def of(cls, stored: Iterable[str | Cells]) -> "Catalogue":
        items = map_reduce(map(Item.of, stored), lambda item: item.text)
        sparse = Postings(postings.trigrams(items)), Postings(postings.words(items))
        rows = {text: row for row, text in enumerate(items)}
        return cls(list(items), *sparse, np.ones(len(items), dtype=bool), items.__getitem__, rows)

    def weigher(self) -> Weigher:
        return Weigher(self.trigrams, self.words, len(self.texts))

    def shortlists(self, queries: Sequence[Item]) -> list[list[int]]:
        texts = ["" if is_missing(query.text) else query.text for query in queries]
        found = list(self.trigrams.nearest(postings.trigrams(texts), _SHORTLIST, self.allowed))
        for text, rows in zip(texts, found, strict=True):
            if (equal := self.rows.get(text)) is not None and self.allowed[equal]:
                rows.insert(0, equal)
        return [[n for n in dict.fromkeys(rows) if not is_missing(self.texts[n])] for rows in found]

    def candidates(
        self, queries: Sequence[Item], also: Sequence[Iterable[int]] | None = None
    ) -> list[list[Candidate]]:
        """Each query's nearest in spelling, and the rows that are asked for besides."""
        weigher, at, listed = self.weigher(), cache(self._at), []
        for rows, more in zip(self.shortlists(queries), also or [()] * len(queries), strict=True):
            own = [(row, item) for row in dict.fromkeys(chain(rows, more)) for item in at(row)]
            listed.append((own, sum(row in rows for row, _ in own)))
        pairs = [(q, item) for q, (own, _) in zip(queries, listed, strict=True) for _, item in own]
        parts = split_into(weigher.findings(pairs), [len(own) for own, _ in listed])
        found = []
        for query, (own, near), findings in zip(queries, listed, parts, strict=True):
            add_rivalry(findings, [weigher.read(item.text).wording for _, item in own], near)
            found.append(
                [
                    Candidate(
                        row, item, OF_RECORDS if query.cells and item.cells else OF_TEXTS, each
                    )
                    for (row, item), each in zip(own, findings, strict=True)
                ]
            )
        return found

    def _at(self, row: int) -> list[Item]:
        return list({item.key: item for item in self.items_of(self.texts[row])}.values())


def chances_of(decision: Decision, findings: Sequence[Finding]) -> list[float]:
    evidence = [finding.evidence for finding in findings]
    chances = decision.chances(as_evidence(evidence)).tolist() if evidence else []
    return [1.0 if each.equal else chance for each, chance in zip(findings, chances, strict=True)]
