"""Texts that are parsed once at most, to be searched, linked and grouped."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from more_itertools import flatten, split_into
from spacy.language import Language

from spacy_sts.errors import InputError, StsWarning
from spacy_sts.index import inputs
from spacy_sts.index.audit import Audit, audit
from spacy_sts.index.cascade import Bars
from spacy_sts.index.contents import Contents
from spacy_sts.index.entries import Entry, Id, Where, by_text
from spacy_sts.index.folder import SavedIndex, origin_of, read_index, write_index
from spacy_sts.index.inputs import Given, check_least
from spacy_sts.index.linking import by_relevance, doubts_of, settle
from spacy_sts.index.records import make_records, needs_parse
from spacy_sts.index.results import Deduplication, Match
from spacy_sts.index.review import Doubt
from spacy_sts.index.search import QUERIES_A_BATCH, Search
from spacy_sts.index.store import Store
from spacy_sts.index.workers import Workers
from spacy_sts.model.model import extractor_of
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.locks import new_lock
from spacy_sts.support.storage import PathLike
from spacy_sts.text.checks import Text

DEFAULT_TOP_K = 5

_Result = TypeVar("_Result")


class Index:
    """Texts or records with unique ids. The options are those of ``add``.

    Any number of threads may call any method. Changes take turns, and everything else works on the
    index as it was when the call began, without waiting.
    """

    def __init__(
        self,
        nlp: Language,
        texts: Iterable[Given] = (),
        *,
        ids: Iterable[Id] | None = None,
        data: Iterable[Mapping[str, Any] | None] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        self._nlp = nlp
        self._contents = Contents.of(Store(nlp, sts_of(nlp).sts_model), [], 0)
        self._origin = origin_of(nlp)
        self._changing, self._saving = new_lock(), new_lock()
        self.add(
            texts, ids=ids, data=data, n_process=n_process, executor=executor, progress=progress
        )

    def __len__(self) -> int:
        return len(self._contents.entries)

    def __contains__(self, key: object) -> bool:
        return key in self._contents.entries

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, model {self._contents.store.model.fingerprint}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._nlp, self._saved(), "in a pickle")

    def add(
        self,
        texts: Iterable[Given],
        *,
        ids: Iterable[Id] | None = None,
        data: Iterable[Mapping[str, Any] | None] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        """Add all the texts or, on an error, none. It copies the index's arrays once.

        Args:
            texts: Strings, Docs or Spans, of which no Doc is kept; or records: dicts, or a frame.
            ids: A ``str`` or an ``int`` each. By default positions, which count every text ever
                added, so that one is never used again.
            data: A JSON object or ``None`` each, which matches give back and ``where`` tests.
            n_process: The number of local processes, or -1 for one a core.
            executor: A ``concurrent.futures`` executor to use instead, such as Dask's.
            progress: Whether to show a progress bar on standard error.
        """
        listed = inputs.check_texts(texts)
        items = list(map(inputs.item_of, listed))
        strings, cells = [item.text for item in items], [item.cells for item in items]
        given = None if ids is None else inputs.check_ids(ids)
        objects = [{}] * len(listed) if data is None else inputs.check_data(data)
        for name, values in (("ids", given), ("items of data", objects)):
            if values is not None and len(values) != len(listed):
                counts = f"{len(listed)} texts but {len(values)} {name}"
                raise InputError(f"There are {counts}; give one a text.")
        with self._changing:
            before = self._contents
            positions = range(before.added, before.added + len(listed))
            keys = positions if given is None else given
            inputs.check_unused(keys, before.entries)
            kinds = {each is None for each in cells} | ({not before.has_records} if self else set())
            if len(kinds) > 1:
                raise InputError("An index holds either texts or records, not both.")
            new: dict[str, Text] = {}
            for string, text in zip(strings, listed, strict=True):
                if string not in before.store.rows:
                    new.setdefault(string, inputs.text_of(text))
            work = partial(make_records, self._nlp), inputs.text_batches(new.values())
            workers = Workers(n_process, executor, progress)
            if not needs_parse(extractor_of(before.store.model).analyser):
                workers = workers.here()
            records = workers.run("Indexing", *work)
            entries = list(map(Entry, positions, keys, strings, objects, cells))
            self._contents = before.extended(before.store.extended(list(new), records), entries)

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Remove one id or several; if any is unknown, none. It takes one pass over the index."""
        keys = inputs.check_ids([ids] if isinstance(ids, str | int | np.integer) else ids)
        with self._changing:
            if unknown := [key for key in keys if key not in self]:
                raise InputError(f"The index has no id {unknown[0]!r}.")
            self._contents = self._contents.without(set(keys))

    def search(
        self,
        query: Given,
        *,
        top_k: int = DEFAULT_TOP_K,
        min_score: float = 0,
        rank: str = inputs.BY_SCORE,
        min_relevance: float = 0,
        where: Where | None = None,
    ) -> list[Match]:
        """At most ``top_k`` matches that reach both bars: best first, and then oldest.

        Args:
            rank: ``score``, or ``relevance``, which is better at finding a question or a record.
            where: The values that a text's ``data`` must have, or a function that tests it.
        """
        search = self._search(top_k, rank, min_score, min_relevance, where)
        return search.matches(self._checked([inputs.check_given(query)]))[0]

    def search_many(
        self,
        queries: Iterable[Given],
        *,
        top_k: int = DEFAULT_TOP_K,
        min_score: float = 0,
        rank: str = inputs.BY_SCORE,
        min_relevance: float = 0,
        where: Where | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> list[list[Match]]:
        """What ``search`` gives for each query, got in batches. The workers are as for ``add``."""
        search = self._search(top_k, rank, min_score, min_relevance, where)
        batches = inputs.text_batches(self._checked(queries), QUERIES_A_BATCH)
        found = Workers(n_process, executor, progress).run("Searching", search.matches, batches)
        return [matches for batch in found for matches in batch]

    def link(
        self,
        texts: Iterable[Given],
        *,
        one_to_one: bool = True,
        min_confidence: float | None = None,
        min_relevance: float | None = None,
        where: Where | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> list[Match | None]:
        """For each text or record its partner, or ``None``.

        Args:
            one_to_one: Whether an id goes to its surest text alone. The others then take their
                next choice.
            min_confidence: By default the model's own threshold.
            min_relevance: Given alone, it links by relevance, which follows the meaning.
        """
        bars, workers = (min_confidence, min_relevance), Workers(n_process, executor, progress)
        return link_with_doubts(self, texts, one_to_one, bars, where, workers)[0]

    def _checked(self, queries: Iterable[Given]) -> list[Given]:
        listed = inputs.check_texts(queries)
        inputs.check_columns(listed, (entry.cells for entry in self._contents.entries.values()))
        return listed

    def _search(
        self, top_k: int, rank: str, min_score: float, min_relevance: float, where: Where | None
    ) -> Search:
        order = inputs.check_top_k(top_k), inputs.check_rank(rank)
        bars = check_least("score", min_score, 5), check_least("relevance", min_relevance, 1)
        store, entries, copies, _ = self._contents
        if passes := inputs.check_where(where):
            copies = by_text(entry for entry in entries.values() if passes(entry.data))
        return Search(store, copies, *order, *bars)

    def duplicates(
        self,
        *,
        min_same: float | None = None,
        min_confidence: float | None = None,
        min_score: float | None = None,
        veto: Iterable[str] | None = None,
        strict: bool = False,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> list[list[Id]]:
        """Disjoint groups of two or more ids, all in the order they were added.

        Args:
            min_same: The chance of ``same`` that each text must reach against its group's first.
            min_confidence: The bar for records. Under any other, they are compared as texts.
            min_score: Given without ``min_same``, the score decides in its place.
            veto: The kinds of conflict that keep two texts apart; by default all. With fewer, the
                score decides.
            strict: Whether the verdict must also be ``same``, so that no detail is lost.
            n_process, executor, progress: As for ``add``.
        """
        bars = Bars.checked(min_same, min_score, veto, strict, min_confidence)
        return audit_of(self, bars, Workers(n_process, executor, progress)).groups

    def deduplicate(
        self,
        *,
        min_same: float | None = None,
        min_confidence: float | None = None,
        min_score: float | None = None,
        veto: Iterable[str] | None = None,
        strict: bool = False,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> Deduplication:
        """The groups of ``duplicates``, with the reasons for them. The index is not changed."""
        bars = Bars.checked(min_same, min_score, veto, strict, min_confidence)
        return audit_of(self, bars, Workers(n_process, executor, progress)).result()

    def _saved(self) -> SavedIndex:
        store, entries, _, added = self._contents
        return SavedIndex(list(entries.values()), added, self._origin, store.files())

    def to_disk(self, folder: PathLike) -> None:
        """Write a folder that is new or empty, or replace an earlier index."""
        with self._saving:
            write_index(folder, self._saved())

    @classmethod
    def from_disk(cls, nlp: Language, folder: PathLike) -> "Index":
        """Under another model or pipeline, the texts are analysed again, with a warning."""
        return cls(nlp)._fill(read_index(folder), str(folder))

    def _fill(self, saved: SavedIndex, source: str) -> "Index":
        texts = [entry.text for entry in saved.entries]
        if changed := [name for name, value in self._origin.items() if saved.origin[name] != value]:
            name = changed[0]
            warnings.warn(
                f"The index {source} was built with another {name} ({saved.origin[name]}, not "
                f"{self._origin[name]}), so its texts are analysed again. To avoid that, open it "
                "with what it was built with (--model, --pipeline), or save it again.",
                StsWarning,
                stacklevel=3,
            )
            self.add(texts)
            store = self._contents.store
        else:
            store = Store.from_files(self._nlp, self._contents.store.model, texts, saved.cache)
        self._contents = Contents.of(store, saved.entries, saved.added)
        return self


def columns_of(index: Index) -> list[str]:
    """Those of its first record, if it holds records."""
    first = next(iter(index._contents.entries.values()), None)
    return list((first and first.cells) or ())


def audit_of(index: Index, bars: Bars, workers: Workers) -> Audit:
    return audit(index._contents, bars, workers)


def link_with_doubts(
    index: Index,
    texts: Iterable[Given],
    one_to_one: bool,
    bars: tuple[float | None, float | None],
    where: Where | None,
    workers: Workers,
) -> tuple[list[Match | None], list[Doubt]]:
    """The bars are the least confidence and relevance. A doubt knows its query by position."""
    least = None if bars[0] is None else check_least("confidence", bars[0], 1)
    search = index._search(1, inputs.BY_RELEVANCE, 0, 0 if bars[1] is None else bars[1], where)
    listed = index._checked(texts)

    def for_each(
        work: Callable[[Sequence[Given]], list[_Result]], own: list[Given]
    ) -> list[_Result]:
        return list(
            flatten(workers.run("Linking", work, inputs.text_batches(own, QUERIES_A_BATCH)))
        )

    def find(positions: Sequence[int], top_k: int) -> list[list[Match]]:
        return for_each(replace(search, top_k=top_k).matches, [listed[i] for i in positions])

    if least is None and bars[1] is not None:
        return by_relevance(len(listed), find, search.copies, one_to_one), []
    choices = for_each(partial(search.choices, least=least), listed)
    links = settle(choices, search.copies, one_to_one)
    parts = split_into(range(len(listed)), map(len, inputs.text_batches(listed, QUERIES_A_BATCH)))
    chosen = ([(listed[i], *links[i]) for i in part if i in links] for part in parts)
    described = flatten(
        workers.run("Explaining", replace(search, min_relevance=0).describe, chosen)
    )
    found = dict(zip(sorted(links), described, strict=True))
    links = {i: link for i, link in links.items() if found[i].relevance >= search.min_relevance}
    strings = [inputs.item_of(each).text for each in listed]
    matches = [found[i] if i in links else None for i in range(len(listed))]
    return matches, doubts_of(strings, choices, links, search.copies)


def _restore(nlp: Language, saved: SavedIndex, source: str) -> Index:
    return Index(nlp)._fill(saved, source)
