"""From queries to matches, through ever fewer texts and ever dearer measures."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from typing import NamedTuple

import numpy as np
from more_itertools import flatten, map_reduce, split_into
from spacy.tokens import Doc, Span

from spacy_sts.compare.comparison import Comparison
from spacy_sts.explain.results import to_conflicts
from spacy_sts.index import postings
from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import Candidate, chances_of
from spacy_sts.index.contents import catalogue_of
from spacy_sts.index.entries import Copies, Entry
from spacy_sts.index.inputs import BY_SCORE, Given, item_of, text_of
from spacy_sts.index.neighbours import best_positions, cosines, nearest
from spacy_sts.index.records import identity_key, vectors_of
from spacy_sts.index.relevance import Relevance, spelling
from spacy_sts.index.results import Match
from spacy_sts.index.review import reason_for
from spacy_sts.index.store import Comparer, Store
from spacy_sts.model.model import Model, decision_of, estimates_of, extractor_of, scores_of
from spacy_sts.model.verdicts import TokenVerdict, verdicts_of
from spacy_sts.support.arrays import Floats, Ints
from spacy_sts.text.analysis import Analysis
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


class Choice(NamedTuple):
    """A stored text or record that a query may be linked to."""

    item: Item
    worth: float
    least: float = 0
    agreed: Sequence[str] = ()
    differed: Sequence[str] = ()
    reason: str = ""
    decision: str = ""
    evidence: Mapping[str, float] | None = None

    @classmethod
    def of(cls, candidate: Candidate, chance: float, least: float) -> "Choice":
        _, item, decision, found = candidate
        why = reason_for(found), decision, found.evidence
        return cls(item, chance, least, found.agreed, found.differed, *why)


class _Shortlist(NamedTuple):
    query: Analysis
    rows: Ints
    spelt: Floats


_Finalists = dict[Analysis, list[tuple[int, float]]]
"""Each query's rows with their relevance at a score of 0, the most promising first."""


@dataclass
class Search:
    """Answers batch after batch, in any thread or process."""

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

    def matches(self, given: Sequence[Given]) -> list[list[Match]]:
        (docs, queries), comparer = self._analyse(given), Comparer(self.store)
        relevance = Relevance(self.store)
        asked = [query for query in dict.fromkeys(queries) if query.identity]
        shortlists = self._shortlists(asked, relevance) if self._allowed.any() else []
        hits = self._hits(shortlists, relevance, comparer)
        chosen = [self._best(filter(self._reaches_bars, hits.get(each, []))) for each in queries]
        rows = [[hit.row for hit, _ in own] for own in chosen]
        found = self._weigh(given, rows)
        choices = [
            [next(each for each in weighed if each.item == entry.item) for _, entry in own]
            for own, weighed in zip(chosen, found, strict=True)
        ]
        return self._describe(given, docs, queries, chosen, choices, comparer)

    def choices(self, given: Sequence[Given], least: float | None) -> list[list[Choice]]:
        """The best candidate first, and the others that reach the bar. It needs no model."""
        found = [
            sorted(own, key=lambda each: -each.worth) for own in self._weigh(given, None, least)
        ]
        return [own[:1] + [each for each in own[1:] if each.worth >= each.least] for own in found]

    def _weigh(
        self, given: Sequence[Given], also: list[list[int]] | None, least: float | None = None
    ) -> list[list[Choice]]:
        catalogue = catalogue_of(self.store, self.copies, self._allowed)
        found = catalogue.candidates(list(map(item_of, given)), also)
        chances = {}
        for name, own in map_reduce(flatten(found), lambda each: each.decision).items():
            decision = decision_of(self.store.model, name)
            bar = decision.threshold if least is None else least
            weighed = chances_of(decision, [each.finding for each in own])
            chances[name] = iter([(chance, bar) for chance in weighed])
        return [[Choice.of(each, *next(chances[each.decision])) for each in own] for own in found]

    def describe(self, links: Sequence[tuple[Given, Choice, Entry]]) -> list[Match]:
        given, store, comparer = [link[0] for link in links], self.store, Comparer(self.store)
        docs, queries = self._analyse(given)
        trigrams, shortlists = postings.trigrams(query.text for query in queries), []
        for number, (query, (_, _, entry)) in enumerate(zip(queries, links, strict=True)):
            rows = np.array([store.rows[entry.text]])
            spelt = spelling(store.trigrams.overlap(trigrams[number : number + 1]))[rows]
            shortlists.append(_Shortlist(query, rows, spelt))
        hits = self._hits(shortlists, Relevance(store), comparer)
        chosen = [
            [(next(hit for hit in hits[query] if store.texts[hit.row] == entry.text), entry)]
            for query, (_, _, entry) in zip(queries, links, strict=True)
        ]
        choices = [[choice] for _, choice, _ in links]
        return list(flatten(self._describe(given, docs, queries, chosen, choices, comparer)))

    def _analyse(self, given: Sequence[Given]) -> tuple[list[Doc | Span], list[Analysis]]:
        docs = to_docs(self.store.nlp, list(map(text_of, given)))
        return docs, extractor_of(self.store.model).analyser.analyse(docs)

    def _hits(
        self, shortlists: list[_Shortlist], relevance: Relevance, comparer: Comparer
    ) -> dict[Analysis, list[Hit]]:
        pairs = [(each.query, row) for each in shortlists for row in each.rows.tolist()]
        measures = comparer.ask(partial(self._measure, relevance), pairs)
        sizes = [len(each.rows) for each in shortlists]
        finalists: _Finalists = {}
        for each, measured in zip(shortlists, split_into(measures, sizes), strict=True):
            meanings, estimates = np.array(measured).T
            unscored = relevance.unscored(each.query, each.spelt, meanings)
            # A text that equals the query comes first, even if it has no words.
            unscored[self._equal(each.query)[each.rows]] = 1
            places = dict.fromkeys(self._finalists(unscored, estimates))
            own = finalists.setdefault(each.query, [])
            own += [(int(each.rows[i]), float(unscored[i])) for i in places]
        return self._score(finalists, relevance, comparer)

    def _score(
        self, finalists: _Finalists, relevance: Relevance, comparer: Comparer
    ) -> dict[Analysis, list[Hit]]:
        """By relevance, the favourites go first, and set the bar for the others."""
        only_best = self.rank != BY_SCORE and not self.min_score
        hits: dict[Analysis, list[Hit]] = {query: [] for query in finalists}
        turns = [slice(self.top_k), slice(self.top_k, None)] if only_best else [slice(None)]
        for turn in turns:
            asked = {}
            for query, own in finalists.items():
                rival = min((hit.relevance for hit in hits[query]), default=0)
                for row, unscored in own[turn]:
                    if relevance.scored(query, unscored, 5) >= max(rival, self.min_relevance):
                        asked[query, row] = unscored
            scores = comparer.ask(scores_of, list(asked))
            for ((query, row), partly), score in zip(asked.items(), scores, strict=True):
                found = float(score)
                hits[query].append(Hit(row, found, relevance.scored(query, partly, found)))
        return hits

    def _reaches_bars(self, hit: Hit) -> bool:
        return hit.score >= self.min_score and hit.relevance >= self.min_relevance

    def _equal(self, query: Analysis) -> np.ndarray:
        return np.asarray(self.store.identities == np.uint64(identity_key(query.text)))

    def _shortlists(self, queries: list[Analysis], relevance: Relevance) -> list[_Shortlist]:
        store, top_k, allowed = self.store, self.top_k, np.flatnonzero(self._allowed)
        vectors = store.vectors if len(allowed) == len(store) else store.vectors[allowed]
        trigrams, shortlists = postings.trigrams(query.text for query in queries), []
        for number, query in enumerate(queries):
            [vector] = vectors_of(extractor_of(store.model).analyser, [query.text], [query])
            spelt = spelling(store.trigrams.overlap(trigrams[number : number + 1]))
            equal = self._equal(query)
            places = {
                *nearest(vectors, vector, _BY_VECTOR + 2 * top_k),
                *best_positions(spelt[allowed], _BY_SPELLING + top_k),
                *np.flatnonzero(equal[allowed])[:top_k].tolist(),
            }
            rows = allowed[sorted(places)]
            if self.rank != BY_SCORE:
                cosine = cosines(vector[None], store.vectors[rows])[0]
                rough = relevance.rough(query, spelt[rows], cosine) + equal[rows]
                rows = rows[sorted(best_positions(rough, _WORDS_MATCHED + top_k))]
            shortlists.append(_Shortlist(query, rows, spelt[rows]))
        return shortlists

    def _measure(
        self, relevance: Relevance, model: Model, comparisons: Sequence[Comparison]
    ) -> list[tuple[float, float]]:
        """Each pair's likeness and, where it could change the finalists, its estimated score."""
        needed = self.rank == BY_SCORE or self.min_score
        estimates = estimates_of(model, comparisons) if needed else np.zeros(len(comparisons))
        meanings = [relevance.meaning(*each.given) for each in comparisons]
        return list(zip(meanings, estimates.tolist(), strict=True))

    def _finalists(self, unscored: Floats, estimates: Floats) -> list[int]:
        count = _SCORED + self.top_k
        if self.rank == BY_SCORE:
            return best_positions(estimates, count) + best_positions(unscored, _MOST_RELEVANT)
        return best_positions(unscored + (estimates >= self.min_score), count)

    def _best(self, hits: Iterable[Hit]) -> list[tuple[Hit, Entry]]:
        def order(found: tuple[Hit, Entry]) -> tuple[float, int]:
            hit, entry = found
            return -(hit.score if self.rank == BY_SCORE else hit.relevance), entry.position

        texts, top_k = self.store.texts, self.top_k
        found = [(hit, entry) for hit in hits for entry in self.copies[texts[hit.row]][:top_k]]
        return nsmallest(top_k, found, order)

    def _describe(
        self,
        given: Sequence[Given],
        docs: Sequence[Doc | Span],
        queries: Sequence[Analysis],
        chosen: Sequence[Sequence[tuple[Hit, Entry]]],
        choices: Sequence[Sequence[Choice]],
        comparer: Comparer,
    ) -> list[list[Match]]:
        pairs = [(q, hit.row) for q, own in zip(queries, chosen, strict=True) for hit, _ in own]
        verdicts, weighed = iter(comparer.ask(verdicts_of, pairs)), flatten(choices)
        light = [
            d if isinstance(t, Doc | Span) else _light(d) for t, d in zip(given, docs, strict=True)
        ]
        return [
            [self._match(doc, *each, next(verdicts), next(weighed)) for each in own]
            for doc, own in zip(light, chosen, strict=True)
        ]

    def _match(
        self, query: Doc | Span, hit: Hit, entry: Entry, verdict: TokenVerdict, choice: Choice
    ) -> Match:
        check, conflicts = verdict.check, []
        if check.conflicts:
            conflicts = to_conflicts(query, self.store.doc_at(hit.row), check)
        found = hit.score, conflicts, list(check.unchecked), hit.relevance, verdict.label
        added = verdict.same, choice.worth, list(choice.agreed), list(choice.differed)
        return Match(entry.id, entry.text, *found, deepcopy(entry.data), *added)


def _light(query: Doc | Span) -> Doc:
    """A Match keeps its query's Doc alive, and with the parsed one its tensor and its Analysis."""
    doc = query[:].doc.copy()
    doc.tensor = np.zeros(0, np.float32)
    return doc
