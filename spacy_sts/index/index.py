"""Texts that are analysed once, to be searched and grouped."""

import warnings
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.conflicts.conflict import KINDS, ConflictCheck
from spacy_sts.errors import InputError, StsWarning
from spacy_sts.explain.results import Conflict, to_conflicts
from spacy_sts.index import inputs
from spacy_sts.index.folder import Id, SavedIndex, origin_of, read_index, write_index
from spacy_sts.index.grouping import Grouping
from spacy_sts.index.neighbours import nearest
from spacy_sts.index.records import doc_of, identity_key, make_records
from spacy_sts.index.store import Store
from spacy_sts.index.veto import DuplicateTest, check_veto
from spacy_sts.model.model import score_analyses
from spacy_sts.model.verdicts import judge_analyses
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.support.progress import progress_bar
from spacy_sts.support.results import Result
from spacy_sts.support.storage import PathLike
from spacy_sts.text.analysis import Analysis, direction
from spacy_sts.text.checks import Text
from spacy_sts.text.processing import to_docs

DEFAULT_TOP_K = 5
DEFAULT_DUPLICATE_SCORE = 4.0

_SHORTLIST = 30
_SHORTLIST_A_MATCH = 2


@dataclass(frozen=True)
class Match(Result):
    """A stored text that a search found.

    Attributes:
        conflicts: Where the query (``a``) and the text (``b``) disagree.
        unchecked: The kinds of conflict that could not be looked for.
    """

    id: Id
    text: str
    score: float
    conflicts: list[Conflict]
    unchecked: list[str]


class Index:
    """Texts with unique ids. The options are those of ``add``.

    Any number of threads may search at once, while none adds or removes.
    """

    def __init__(
        self,
        nlp: Language,
        texts: Iterable[Text] = (),
        *,
        ids: Iterable[Id] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        self._nlp = nlp
        self._model = sts_of(nlp).sts_model
        self._analyser = sts_of(nlp).extractor.analyser
        self._origin = origin_of(nlp)
        self._store = Store(self._analyser)
        self._entries: dict[Id, str] = {}
        self._copies: dict[str, list[tuple[int, Id]]] = {}
        """The position and the id of each entry that has this text."""
        self._added = 0
        self.add(texts, ids=ids, n_process=n_process, executor=executor, progress=progress)

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} texts, model {self._model.fingerprint}>"

    def add(
        self,
        texts: Iterable[Text],
        *,
        ids: Iterable[Id] | None = None,
        n_process: int = 1,
        executor: Executor | None = None,
        progress: bool = False,
    ) -> None:
        """Add all the texts or, on an error, none.

        Args:
            texts: Strings, Docs or Spans. No Doc is kept.
            ids: A ``str`` or an ``int`` each. By default positions, which count every text ever
                added, so that one is never used again.
            n_process: The number of local processes, or -1 for one a core.
            executor: A ``concurrent.futures`` executor to use instead, such as Dask's.
            progress: Whether to show a progress bar on standard error.
        """
        listed = inputs.check_texts(texts)
        positions = range(self._added, self._added + len(listed))
        keys = inputs.check_ids(positions if ids is None else ids)
        if len(keys) != len(listed):
            raise InputError(f"There are {len(listed)} texts but {len(keys)} ids; give one a text.")
        inputs.check_unused(keys, self._entries)
        strings = list(map(inputs.as_string, listed))
        new: dict[str, Text] = {}
        for string, text in zip(strings, listed, strict=True):
            if string not in self._store.rows:
                new.setdefault(string, text)
        work, records = partial(make_records, self._nlp), []
        batches = inputs.text_batches(new.values())
        with (
            closing(map_batches(work, batches, n_process=n_process, executor=executor)) as results,
            progress_bar("Indexing", "texts", len(new), shown=progress) as advance,
        ):
            for batch in results:
                records.append(batch)
                advance(len(batch.packed))
        self._store.extend(list(new), records)
        self._enter(dict(zip(keys, strings, strict=True)))
        self._added += len(listed)

    def _enter(self, entries: Mapping[Id, str]) -> None:
        for position, (key, text) in enumerate(entries.items(), len(self._entries)):
            self._copies.setdefault(text, []).append((position, key))
        self._entries.update(entries)

    def remove(self, ids: Id | Iterable[Id]) -> None:
        """Remove one id or several; if any is unknown, none. It takes one pass over the index."""
        keys = inputs.check_ids([ids] if isinstance(ids, str | int | np.integer) else ids)
        if unknown := [key for key in keys if key not in self._entries]:
            raise InputError(f"The index has no id {unknown[0]!r}.")
        gone = set(keys)
        kept = {key: text for key, text in self._entries.items() if key not in gone}
        self._store.keep(kept.values())
        self._entries, self._copies = {}, {}
        self._enter(kept)

    def search(
        self, query: Text, *, top_k: int = DEFAULT_TOP_K, min_score: float = 0
    ) -> list[Match]:
        """At most ``top_k`` matches that reach ``min_score``: best first, and then oldest."""
        top_k, min_score = inputs.check_top_k(top_k), inputs.check_min_score(min_score)
        [doc] = to_docs(self._nlp, [query])
        [analysis] = self._analyser.analyse([doc])
        ranked = [
            (-score, position, key, row)
            for row, score in self._scores(analysis, self._shortlist(analysis, top_k)).items()
            if score >= min_score
            for position, key in self._copies[self._store.texts[row]][:top_k]
        ]
        best = nsmallest(top_k, ranked)
        checks = self._checks(analysis, {row for *_, row in best})
        return [self._match(doc, key, -minus, checks[row]) for minus, _, key, row in best]

    def _shortlist(self, query: Analysis, top_k: int) -> list[int]:
        """A blank text matches nothing."""
        if not self._entries or not query.identity:
            return []
        count = _SHORTLIST + _SHORTLIST_A_MATCH * top_k
        identities = self._store.identities
        equal = np.flatnonzero(identities == np.uint64(identity_key(query)))[:top_k]
        near = nearest(self._store.vectors, direction(query.vector, query.passages), count)
        rows = {*near, *equal.tolist()}
        return sorted(row for row in rows if identities[row])

    def _compared(self, rows: Iterable[int]) -> Iterable[tuple[list[int], list[Analysis]]]:
        for portion in self._store.portions((row,) for row in rows):
            chosen = [row for (row,) in portion]
            yield chosen, self._store.analyses(chosen)

    def _scores(self, query: Analysis, rows: Iterable[int]) -> dict[int, float]:
        scores: dict[int, float] = {}
        for chosen, stored in self._compared(rows):
            found = score_analyses(self._model, [(query, each) for each in stored])
            scores.update(zip(chosen, found.tolist(), strict=True))
        return scores

    def _checks(self, query: Analysis, rows: Iterable[int]) -> dict[int, ConflictCheck]:
        checks: dict[int, ConflictCheck] = {}
        for chosen, stored in self._compared(rows):
            found = [v.check for v in judge_analyses(self._model, [(query, s) for s in stored])]
            checks.update(zip(chosen, found, strict=True))
        return checks

    def _match(self, query: Doc | Span, key: Id, score: float, check: ConflictCheck) -> Match:
        text, conflicts = self._entries[key], []
        if check.conflicts:
            doc = doc_of(self._nlp.vocab, self._store.records[self._store.rows[text]])
            conflicts = to_conflicts(query, doc, check)
        return Match(key, text, score, conflicts, list(check.unchecked))

    def duplicates(
        self,
        *,
        min_score: float = DEFAULT_DUPLICATE_SCORE,
        veto: Iterable[str] = KINDS,
        progress: bool = False,
    ) -> list[list[Id]]:
        """Disjoint groups of two or more ids, all in the order they were added.

        Args:
            min_score: What each member must reach against its group's first.
            veto: The kinds of conflict that keep two texts apart whatever their score.
            progress: Whether to show a progress bar on standard error.
        """
        min_score, store = inputs.check_min_score(min_score), self._store
        decide = DuplicateTest(self._model, store, min_score, check_veto(veto))
        with progress_bar("Grouping", "texts", len(store), shown=progress) as advance:
            leaders = Grouping(store, decide, min_score).run(advance)
        decide.warn_of_unchecked()
        groups: dict[int, list[Id]] = {}
        for key, text in self._entries.items():
            if (row := store.rows[text]) in leaders:
                groups.setdefault(leaders[row], []).append(key)
        return [group for group in groups.values() if len(group) > 1]

    def to_disk(self, folder: PathLike) -> None:
        """Write a folder that is new or empty, or replace an earlier index."""
        cache = self._store.files()
        write_index(folder, SavedIndex(self._entries, self._added, self._origin, cache))

    @classmethod
    def from_disk(cls, nlp: Language, folder: PathLike) -> "Index":
        """Under another model or pipeline, the texts are analysed again, with a warning."""
        index, saved = cls(nlp), read_index(folder)
        changed = [name for name, value in index._origin.items() if saved.origin[name] != value]
        if changed:
            name = changed[0]
            warnings.warn(
                f"The index {folder} was built with another {name} ({saved.origin[name]}, not "
                f"{index._origin[name]}), so its texts are analysed again. To avoid that, open it "
                "with what it was built with (--model, --pipeline), or save it again.",
                StsWarning,
                stacklevel=2,
            )
            index.add(saved.entries.values(), ids=saved.entries)
        else:
            index._store.read_files(saved.entries.values(), saved.cache)
            index._enter(saved.entries)
        index._added = saved.added
        return index
