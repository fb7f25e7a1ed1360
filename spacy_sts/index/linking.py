"""Choosing at most one entry for each of many queries."""

from collections import Counter
from collections.abc import Callable, Sequence

from spacy_sts.index.entries import Entry
from spacy_sts.index.search import Hit

Links = dict[int, tuple[Hit, Entry]]
"""By the query's position."""


def _settle(
    candidates: Sequence[Sequence[Hit]],
    entries_of: Callable[[int], Sequence[Entry]],
    one_to_one: bool,
) -> Links:
    """The most relevant pairs choose first.

    Maximising the sum would break up a sure pair for the sake of two doubtful ones.
    """
    pairs = sorted(
        (-hit.relevance, query, hit) for query, hits in enumerate(candidates) for hit in hits
    )
    links: Links = {}
    taken: Counter[int] = Counter()
    for _, query, hit in pairs:
        entries = entries_of(hit.row)
        if query not in links and taken[hit.row] < len(entries):
            links[query] = hit, entries[taken[hit.row]]
            taken[hit.row] += one_to_one
    return links


def choose_links(
    count: int,
    find: Callable[[Sequence[int], bool], list[list[Hit]]],
    entries_of: Callable[[int], Sequence[Entry]],
    *,
    one_to_one: bool,
) -> Links:
    """``find`` gives some queries' candidates, or only those that could be their best.

    Scoring is dear, so the others are asked for only once a query's best is taken.
    """
    candidates = find(range(count), True)
    best = {i: max(hit.relevance for hit in hits) for i, hits in enumerate(candidates) if hits}
    while True:
        links = _settle(candidates, entries_of, one_to_one)
        beaten = [i for i, most in best.items() if i not in links or links[i][0].relevance < most]
        if not beaten:
            return links
        for query, hits in zip(beaten, find(beaten, False), strict=True):
            candidates[query] = hits
            del best[query]
