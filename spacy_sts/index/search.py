"""From queries to matches, through ever fewer texts and ever dearer measures."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from typing import NamedTuple

import numpy as np
from more_itertools import split_into
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.explain.results import to_conflicts
from spacy_sts.index import postings
from spacy_sts.index.entries import Copies, Entry
from spacy_sts.index.inputs import BY_SCORE
from spacy_sts.index.neighbours import best_positions, cosines, nearest
from spacy_sts.index.records import doc_of, identity_key
from spacy_sts.index.relevance import Relevance, spelling
from spacy_sts.index.results import Match
from spacy_sts.index.store import Store
from spacy_sts.model.model import compare, estimates_of, extractor_of, score_analyses
from spacy_sts.model.verdicts import TokenVerdict, verdicts_of
from spacy_sts.support.arrays import Floats, Ints
from spacy_sts.text.analysis import Analysis, direction
from spacy_sts.text.checks import Text
from spacy_sts.text.processing import to_docs

QUERIES_A_BATCH = 32

# How many distinct texts each step takes, besides one or two for each match that is asked for.
_BY_VECTOR, _BY_SPELLING, _WORDS_MATCHED, _SCORED = 30, 10, 15, 5
_MOST_RELEVANT = 2
"""When ranking by score, these are scored whatever their estimates."""


class Hit(NamedTuple):
    row: int
    score: float
    relevance: float


class _Shortlist(NamedTuple):
    query: Analysis
    rows: Ints
    spelt: Floats
    cosine: Floats


_Finalists = dict[Analysis, list[tuple[int, float]]]
"""Each query's rows with their relevance at a score of 0, the most promising first."""


@dataclass
class Search:
    """Answers batch after batch, in any thread or process."""

    nlp: Language
    store: Store
    copies: Copies
    """The entries that pass the filter."""
    top_k: int
    rank: str
    min_score: float = 0
    min_relevance: float = 0

    def __post_init__(self) -> None:
        # A blank text matches nothing.
        self._allowed = self.store.identities != 0
        if len(self.copies) < len(self.store):
            passing = np.zeros_like(self._allowed)
            passing[[self.store.rows[text] for text in self.copies]] = True
            self._allowed &= passing

    def matches(self, texts: Sequence[Text]) -> list[list[Match]]:
        docs, queries = self._analyse(texts)
        hits = self._hits(queries, only_best=self.rank != BY_SCORE and not self.min_score)
        return self._describe(texts, docs, queries, list(map(self._best, hits)))

    def candidates(self, texts: Sequence[Text], *, only_best: bool) -> list[list[Hit]]:
        """All that were scored and reach the bars."""
        return self._hits(self._analyse(texts)[1], only_best=only_best)

    def describe(self, links: Sequence[tuple[Text, Hit, Entry]]) -> list[Match]:
        texts = [text for text, _, _ in links]
        chosen = [[(hit, entry)] for _, hit, entry in links]
        return [match for [match] in self._describe(texts, *self._analyse(texts), chosen)]

    def _analyse(self, texts: Sequence[Text]) -> tuple[list[Doc | Span], list[Analysis]]:
        docs = to_docs(self.nlp, texts)
        return docs, extractor_of(self.store.model).analyser.analyse(docs)

    def _hits(self, queries: Sequence[Analysis], *, only_best: bool) -> list[list[Hit]]:
        """With ``only_best``, a text is not scored if no score could make it one of the best."""
        store, relevance = self.store, Relevance(self.store)
        asked = [query for query in dict.fromkeys(queries) if query.identity]
        shortlists = self._shortlists(asked, relevance) if self._allowed.any() else []
        pairs = [(each.query, row) for each in shortlists for row in each.rows.tolist()]
        measures = store.compare(partial(self._measure, relevance), pairs)
        sizes = [len(each.rows) for each in shortlists]
        finalists: _Finalists = {}
        for each, measured in zip(shortlists, split_into(measures, sizes), strict=True):
            words, estimates = np.array(measured).T
            unscored = relevance.unscored(each.query, each.spelt, each.cosine, words)
            # A text that equals the query comes first, even if it has no words.
            unscored[self._equal(each.query)[each.rows]] = 1
            places = dict.fromkeys(self._finalists(unscored, estimates))
            finalists[each.query] = [(int(each.rows[i]), float(unscored[i])) for i in places]
        hits = self._score(finalists, relevance, only_best=only_best)
        return [list(filter(self._reaches_bars, hits.get(query, []))) for query in queries]

    def _score(
        self, finalists: _Finalists, relevance: Relevance, *, only_best: bool
    ) -> dict[Analysis, list[Hit]]:
        """With ``only_best``, the favourites go first, and set the bar for the others."""
        hits: dict[Analysis, list[Hit]] = {query: [] for query in finalists}
        turns = [slice(self.top_k), slice(self.top_k, None)] if only_best else [slice(None)]
        for turn in turns:
            asked = {}
            for query, own in finalists.items():
                rival = min((hit.relevance for hit in hits[query]), default=0)
                for row, unscored in own[turn]:
                    if relevance.scored(query, unscored, 5) >= max(rival, self.min_relevance):
                        asked[query, row] = unscored
            scores = self.store.compare(partial(score_analyses, self.store.model), asked)
            for ((query, row), partly), score in zip(asked.items(), scores, strict=True):
                found = float(score)
                hits[query].append(Hit(row, found, relevance.scored(query, partly, found)))
        return hits

    def _reaches_bars(self, hit: Hit) -> bool:
        return hit.score >= self.min_score and hit.relevance >= self.min_relevance

    def _equal(self, query: Analysis) -> np.ndarray:
        return np.asarray(self.store.identities == np.uint64(identity_key(query)))

    def _shortlists(self, queries: list[Analysis], relevance: Relevance) -> list[_Shortlist]:
        store, top_k, allowed = self.store, self.top_k, np.flatnonzero(self._allowed)
        vectors = store.vectors if len(allowed) == len(store) else store.vectors[allowed]
        trigrams, shortlists = postings.trigrams(query.text for query in queries), []
        for number, query in enumerate(queries):
            vector = direction(query.vector, query.passages)
            spelt = spelling(store.trigrams.overlap(trigrams[number : number + 1]))
            equal = self._equal(query)
            places = {
                *nearest(vectors, vector, _BY_VECTOR + 2 * top_k),
                *best_positions(spelt[allowed], _BY_SPELLING + top_k),
                *np.flatnonzero(equal[allowed])[:top_k].tolist(),
            }
            rows = allowed[sorted(places)]
            cosine = cosines(vector[None], store.vectors[rows])[0]
            if self.rank != BY_SCORE:
                rough = relevance.rough(query, spelt[rows], cosine) + equal[rows]
                kept = sorted(best_positions(rough, _WORDS_MATCHED + top_k))
                rows, cosine = rows[kept], cosine[kept]
            shortlists.append(_Shortlist(query, rows, spelt[rows], cosine))
        return shortlists

    def _measure(
        self, relevance: Relevance, pairs: list[tuple[Analysis, Analysis]]
    ) -> list[tuple[float, float]]:
        """Each pair's word match and, where it could change the finalists, its estimated score."""
        needed = self.rank == BY_SCORE or self.min_score
        estimates = (
            estimates_of(self.store.model, compare(self.store.model, pairs))
            if needed
            else np.zeros(len(pairs))
        )
        return list(zip(relevance.word_match(pairs), estimates.tolist(), strict=True))

    def _finalists(self, unscored: Floats, estimates: Floats) -> list[int]:
        count = _SCORED + self.top_k
        if self.rank == BY_SCORE:
            return best_positions(estimates, count) + best_positions(unscored, _MOST_RELEVANT)
        return best_positions(unscored + (estimates >= self.min_score), count)

    def _best(self, hits: list[Hit]) -> list[tuple[Hit, Entry]]:
        def order(found: tuple[Hit, Entry]) -> tuple[float, int]:
            hit, entry = found
            return -(hit.score if self.rank == BY_SCORE else hit.relevance), entry.position

        texts, top_k = self.store.texts, self.top_k
        found = [(hit, entry) for hit in hits for entry in self.copies[texts[hit.row]][:top_k]]
        return nsmallest(top_k, found, order)

    def _describe(
        self,
        texts: Sequence[Text],
        docs: Sequence[Doc | Span],
        queries: Sequence[Analysis],
        chosen: Sequence[Sequence[tuple[Hit, Entry]]],
    ) -> list[list[Match]]:
        scores = {
            (query, hit.row): hit.score
            for query, found in zip(queries, chosen, strict=True)
            for hit, _ in found
        }

        def judge(pairs: list[tuple[Analysis, Analysis]]) -> list[TokenVerdict]:
            return verdicts_of(self.store.model, compare(self.store.model, pairs))

        verdicts = dict(zip(scores, self.store.compare(judge, scores), strict=True))
        light = [
            _light(doc) if isinstance(t, str) else doc for t, doc in zip(texts, docs, strict=True)
        ]
        return [
            [self._match(doc, hit, entry, verdicts[query, hit.row]) for hit, entry in found]
            for doc, query, found in zip(light, queries, chosen, strict=True)
        ]

    def _match(self, query: Doc | Span, hit: Hit, entry: Entry, verdict: TokenVerdict) -> Match:
        check, conflicts = verdict.check, []
        if check.conflicts:
            stored = doc_of(self.nlp.vocab, self.store.records[hit.row])
            conflicts = to_conflicts(query, stored, check)
        added = hit.relevance, verdict.label, deepcopy(entry.data)
        return Match(entry.id, entry.text, hit.score, conflicts, list(check.unchecked), *added)


def _light(query: Doc | Span) -> Doc:
    """A Match keeps its query's Doc alive, and with the parsed one its tensor and its Analysis."""
    doc = query[:].doc.copy()
    doc.tensor = np.zeros(0, np.float32)
    return doc
