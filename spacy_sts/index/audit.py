"""From the grouping to the ids that were kept and removed. The reasons are found when asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from more_itertools import chunked, map_reduce

from spacy_sts.compare.decision import SAME
from spacy_sts.errors import InputError
from spacy_sts.explain.results import to_conflicts
from spacy_sts.index.cascade import Bars, Cascade
from spacy_sts.index.clustering import Clustering
from spacy_sts.index.confidence import OF_DUPLICATES, chances_of
from spacy_sts.index.contents import Contents
from spacy_sts.index.entries import Entry, Id
from spacy_sts.index.grouping import Grouping
from spacy_sts.index.results import Deduplication, Duplicate, KeptApart
from spacy_sts.index.review import Doubt, is_doubtful, reason_for
from spacy_sts.index.store import Comparer
from spacy_sts.index.workers import Workers
from spacy_sts.model.model import decision_of
from spacy_sts.model.verdicts import TokenVerdict, verdicts_of
from spacy_sts.support.progress import progress_bar

_PAIRS_A_BATCH = 256

_Pairs = list[tuple[Id, Id]]


class Audit(ABC):
    """What was decided about each entry.

    Attributes:
        first_of: For each id that is removed, the one that is kept in its place.
        close_to: For each id that is kept though it came close to an earlier one, that one.
    """

    def __init__(
        self, contents: Contents, leaders: dict[Id, int], closest: dict[int, int], progress: bool
    ) -> None:
        self._contents, self._comparer = contents, Comparer(contents.store)
        self._progress = progress
        self._known: dict[tuple[int, int], TokenVerdict] = {}
        groups = map_reduce(leaders, leaders.__getitem__)
        self.groups = [group for group in groups.values() if len(group) > 1]
        self.first_of = {key: groups[n][0] for key, n in leaders.items() if groups[n][0] != key}
        self.close_to = {own[0]: groups[closest[n]][0] for n, own in groups.items() if n in closest}

    def _row(self, key: Id) -> int:
        return self._contents.store.rows[self._contents.entries[key].text]

    def _merged(self, a: Entry, b: Entry) -> bool:
        return self.first_of.get(a.id, a.id) == self.first_of.get(b.id, b.id)

    def _explained(self, pairs: _Pairs) -> Iterator[tuple[Id, Id, TokenVerdict, dict[str, Any]]]:
        with progress_bar("Explaining", "pairs", len(pairs), shown=self._progress) as advance:
            for batch in chunked(pairs, _PAIRS_A_BATCH):
                rows = [(self._row(a), self._row(b)) for a, b in batch]
                new = [pair for pair in dict.fromkeys(rows) if pair not in self._known]
                self._known.update(zip(new, self._comparer.ask(verdicts_of, new), strict=True))
                for (a, b), pair, more in zip(batch, rows, self._of_records(batch), strict=True):
                    yield a, b, self._known[pair], more | {"same": self._known[pair].same}
                advance(len(batch))

    def _of_records(self, pairs: _Pairs) -> list[dict[str, Any]]:
        return [{}] * len(pairs)

    def removed(self) -> list[Duplicate]:
        return [
            Duplicate(
                key, self._contents.entries[key].text, first, found.score, found.label, **more
            )
            for key, first, found, more in self._explained(list(self.first_of.items()))
        ]

    def kept_apart(self, ids: Iterable[Id] | None = None) -> list[KeptApart]:
        keys, listed = self.close_to if ids is None else filter(self.close_to.__contains__, ids), []
        for key, other, verdict, more in self._explained([(n, self.close_to[n]) for n in keys]):
            a, b = (self._contents.store.doc_at(self._row(each)) for each in (key, other))
            found = verdict.score, verdict.label, to_conflicts(a, b, verdict.check)
            reason, text = self._objection(verdict, more), self._contents.entries[key].text
            listed.append(KeptApart(key, text, other, *found, reason, **more))
        return listed

    def result(self) -> Deduplication:
        kept = [key for key in self._contents.entries if key not in self.first_of]
        return Deduplication.lazily(kept, self.groups, self.removed, self.kept_apart)

    @abstractmethod
    def _objection(self, verdict: TokenVerdict, more: dict[str, Any]) -> str: ...

    @abstractmethod
    def doubts(self) -> list[Doubt]: ...


class _OfTexts(Audit):
    def __init__(self, contents: Contents, bars: Bars, workers: Workers) -> None:
        store, self._cascade = contents.store, Cascade(contents.store, bars)
        grouping = Grouping(store, self._cascade, workers)
        grouping.run()
        rows = {key: store.rows[entry.text] for key, entry in contents.entries.items()}
        leaders = {key: grouping.leader_of[n] for key, n in rows.items() if n in grouping.leader_of}
        closest = {row: grouping.leader_of[each.row] for row, each in grouping.closest.items()}
        super().__init__(contents, leaders, closest, workers.progress)
        self._closest = grouping.closest
        self._known = {(n, own.row): own.verdict for n, own in self._closest.items() if own.verdict}
        self._cascade.warn_of_unchecked(self._known.values())

    def _objection(self, verdict: TokenVerdict, more: dict[str, Any]) -> str:
        return self._cascade.objection(verdict) or "group"

    def doubts(self) -> list[Doubt]:
        contents, least = self._contents, self._cascade.min_same or 0.5
        firsts = [contents.copies[text][0] for text in contents.store.texts]
        near = [
            (firsts[row], firsts[outcome.row], outcome.same)
            for row, outcome in self._closest.items()
            if outcome.same >= 0 and is_doubtful(outcome.same, least)
        ]
        findings = contents.catalogue().weigher().findings([(a.item, b.item) for a, b, _ in near])
        return [
            Doubt(
                a.id,
                b.id,
                a.text,
                b.text,
                self._merged(a, b),
                same,
                least,
                reason_for(found),
                SAME,
                None,
            )
            for (a, b, same), found in zip(near, findings, strict=True)
        ]


class _OfRecords(Audit):
    def __init__(self, contents: Contents, bars: Bars, workers: Workers) -> None:
        decision = decision_of(contents.store.model, OF_DUPLICATES)
        least = decision.threshold if bars.confidence is None else bars.confidence
        self._decision = replace(decision, threshold=least)
        filled = (entry for entry in contents.entries.values() if entry.text)
        copies = list(map_reduce(filled, lambda entry: entry.item.key).values())
        self._firsts = [first for first, *_ in copies]
        items = [entry.item for entry in self._firsts]
        self._clustering = Clustering(contents.catalogue(), items, self._decision)
        firsts = self._clustering.run(workers)
        of = {entry.id: first for own, first in zip(copies, firsts, strict=True) for entry in own}
        leaders = {key: of[key] for key in contents.entries if key in of}
        closest = {n: firsts[other] for n, (_, other) in self._clustering.closest.items()}
        super().__init__(contents, leaders, closest, workers.progress)

    def _of_records(self, pairs: _Pairs) -> list[dict[str, Any]]:
        items = [(self._contents.entries[a].item, self._contents.entries[b].item) for a, b in pairs]
        found = self._clustering.weigher.findings(items)
        return [
            {"confidence": chance, "agreed": each.agreed, "differed": each.differed}
            for each, chance in zip(found, chances_of(self._decision, found), strict=True)
        ]

    def _objection(self, verdict: TokenVerdict, more: dict[str, Any]) -> str:
        return "confidence" if more["confidence"] < self._decision.threshold else "group"

    def doubts(self) -> list[Doubt]:
        least, doubts = self._decision.threshold, []
        near = [
            (self._firsts[position], self._firsts[other], chance)
            for position, (chance, other) in self._clustering.closest.items()
            if is_doubtful(chance, least)
        ]
        findings = self._clustering.weigher.findings([(a.item, b.item) for a, b, _ in near])
        for (a, b, chance), found in zip(near, findings, strict=True):
            why = reason_for(found), OF_DUPLICATES, found.evidence
            doubts.append(
                Doubt(a.id, b.id, a.text, b.text, self._merged(a, b), chance, least, *why)
            )
        return doubts


def audit(contents: Contents, bars: Bars, workers: Workers) -> Audit:
    by_columns = contents.has_records and not bars.are_of_texts
    if bars.confidence is not None and contents.entries and not by_columns:
        raise InputError(
            "The least confidence is for records, and goes with no bar for texts (same, score, "
            "veto or strict)."
        )
    return (_OfRecords if by_columns else _OfTexts)(contents, bars, workers)
