"""Texts that are analysed once, to be searched, linked and grouped."""

import threading
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
from more_itertools import split_into
from spacy.language import Language

from spacy_sts.compare.conflict import KINDS
from spacy_sts.errors import InputError, StsWarning
from spacy_sts.index import inputs
from spacy_sts.index.audit import audit, groups_of
from spacy_sts.index.contents import Contents
from spacy_sts.index.entries import Entry, Id, Where, by_text
from spacy_sts.index.folder import SavedIndex, origin_of, read_index, write_index
from spacy_sts.index.grouping import Grouping
from spacy_sts.index.linking import choose_links
from spacy_sts.index.records import make_records
from spacy_sts.index.results import Deduplication, Match
from spacy_sts.index.search import QUERIES_A_BATCH, Hit, Search
from spacy_sts.index.store import Store
from spacy_sts.index.veto import DuplicateTest, check_veto
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.support.progress import progress_bar
from spacy_sts.support.storage import PathLike
from spacy_sts.text.checks import Text, check_text

DEFAULT_TOP_K = 5
DEFAULT_DUPLICATE_SCORE = 4.0
DEFAULT_LINK_RELEVANCE = 0.55

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class _Workers(NamedTuple):
    n_process: int
    executor: Executor | None
    progress: bool

    def run(
        self,
        task: str,
        work: Callable[[Sequence[_Item]], _Result],
        batches: Iterable[Sequence[_Item]],
    ) -> list[_Result]:
        listed, found = list(batches), []
        results = map_batches(work, listed, n_process=self.n_process, executor=self.executor)
        bar = progress_bar(task, "texts", sum(map(len, listed)), shown=self.progress)
        with closing(results), bar as advance:
            for result, batch in zip(results, listed, strict=True):
                found.append(result)
                advance(len(batch))
        return found


class Index:
    """Texts with unique ids. The options are those of ``add``.

    Any number of threads may call any method. Changes take turns, and everything else works on the
    index as it was when the call began, without waiting.
    """

    def __init__(
        self,
        nlp: Language,
        texts: Iterable[Text] = (),
        *,
        ids: Iterable[Id] | None = None,
        data: Iterable[Mapping[str, Any] | None] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        self._nlp = nlp
        self._contents = Contents.of(Store(sts_of(nlp).sts_model), [], 0)
        self._origin = origin_of(nlp)
        self._changing, self._saving = threading.Lock(), threading.Lock()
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
        texts: Iterable[Text],
        *,
        ids: Iterable[Id] | None = None,
        data: Iterable[Mapping[str, Any] | None] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        """Add all the texts or, on an error, none. It copies the index's arrays once.

        Args:
            texts: Strings, Docs or Spans. No Doc is kept.
            ids: A ``str`` or an ``int`` each. By default positions, which count every text ever
                added, so that one is never used again.
            data: A JSON object or ``None`` each, which matches give back and ``where`` tests.
            n_process: The number of local processes, or -1 for one a core.
            executor: A ``concurrent.futures`` executor to use instead, such as Dask's.
            progress: Whether to show a progress bar on standard error.
        """
        listed = inputs.check_texts(texts)
        strings = list(map(inputs.as_string, listed))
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
            new: dict[str, Text] = {}
            for string, text in zip(strings, listed, strict=True):
                if string not in before.store.rows:
                    new.setdefault(string, text)
            work = partial(make_records, self._nlp), inputs.text_batches(new.values())
            records = _Workers(n_process, executor, progress).run("Indexing", *work)
            entries = list(map(Entry, positions, keys, strings, objects))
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
        query: Text,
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
        return search.matches([check_text(query)])[0]

    def search_many(
        self,
        queries: Iterable[Text],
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
        batches = inputs.text_batches(inputs.check_texts(queries), QUERIES_A_BATCH)
        found = _Workers(n_process, executor, progress).run("Searching", search.matches, batches)
        return [matches for batch in found for matches in batch]

    def link(
        self,
        texts: Iterable[Text],
        *,
        one_to_one: bool = True,
        min_relevance: float = DEFAULT_LINK_RELEVANCE,
        where: Where | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> list[Match | None]:
        """For each text its most relevant match, or ``None``.

        With ``one_to_one``, an id goes to the text that it is most relevant to, and the others
        take their next choice. The other options are those of ``search_many``.
        """
        search = self._search(1, inputs.BY_RELEVANCE, 0, min_relevance, where)
        listed, workers = inputs.check_texts(texts), _Workers(n_process, executor, progress)
        batches = list(inputs.text_batches(listed, QUERIES_A_BATCH))

        def find(positions: Sequence[int], only_best: bool) -> list[list[Hit]]:
            asked = inputs.text_batches([listed[i] for i in positions], QUERIES_A_BATCH)
            found = workers.run("Linking", partial(search.candidates, only_best=only_best), asked)
            return [hits for batch in found for hits in batch]

        links = choose_links(
            len(listed),
            find,
            lambda row: search.copies[search.store.texts[row]],
            one_to_one=one_to_one,
        )
        parts = split_into(range(len(listed)), map(len, batches))
        chosen = ([(listed[i], *links[i]) for i in part if i in links] for part in parts)
        described = workers.run("Explaining", search.describe, chosen)
        matches = (match for batch in described for match in batch)
        return [next(matches) if i in links else None for i in range(len(listed))]

    def _search(
        self, top_k: int, rank: str, min_score: float, min_relevance: float, where: Where | None
    ) -> Search:
        order = inputs.check_top_k(top_k), inputs.check_rank(rank)
        bars = inputs.check_min_score(min_score), inputs.check_min_relevance(min_relevance)
        store, entries, copies, _ = self._contents
        if passes := inputs.check_where(where):
            copies = by_text(entry for entry in entries.values() if passes(entry.data))
        return Search(self._nlp, store, copies, *order, *bars)

    def duplicates(
        self,
        *,
        min_score: float = DEFAULT_DUPLICATE_SCORE,
        veto: Iterable[str] = KINDS,
        strict: bool = False,
        progress: bool = False,
    ) -> list[list[Id]]:
        """Disjoint groups of two or more ids, all in the order they were added.

        Args:
            min_score: What each member must reach against its group's first.
            veto: The kinds of conflict that keep two texts apart whatever their score.
            strict: Whether the verdict must also be ``same``, so that no detail is lost.
            progress: Whether to show a progress bar on standard error.
        """
        contents, grouping, _ = self._group(min_score, veto, strict, progress)
        return groups_of(contents, grouping)

    def deduplicate(
        self,
        *,
        min_score: float = DEFAULT_DUPLICATE_SCORE,
        veto: Iterable[str] = KINDS,
        strict: bool = False,
        progress: bool = False,
    ) -> Deduplication:
        """The groups of ``duplicates``, with the reasons for them. The index is not changed."""
        grouped = self._group(min_score, veto, strict, progress)
        return audit(self._nlp.vocab, *grouped, progress=progress)

    def _group(
        self, min_score: float, veto: Iterable[str], strict: bool, progress: bool
    ) -> tuple[Contents, Grouping, DuplicateTest]:
        contents = self._contents
        store = contents.store
        test = DuplicateTest(store, inputs.check_min_score(min_score), check_veto(veto), strict)
        grouping = Grouping(store, test)
        with progress_bar("Grouping", "texts", len(store), shown=progress) as advance:
            grouping.run(advance)
        test.warn_of_unchecked()
        return contents, grouping, test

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
            store = Store.from_files(self._contents.store.model, texts, saved.cache)
        self._contents = Contents.of(store, saved.entries, saved.added)
        return self


def _restore(nlp: Language, saved: SavedIndex, source: str) -> Index:
    return Index(nlp)._fill(saved, source)
