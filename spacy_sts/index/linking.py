"""Choosing at most one entry for each of many queries."""

from collections import Counter
from collections.abc import Callable, Sequence

from spacy_sts.index.entries import Entry
from spacy_sts.index.search import Hit


def choose_links(
    candidates: Sequence[Sequence[Hit]],
    entries_of: Callable[[int], Sequence[Entry]],
    *,
    one_to_one: bool,
) -> dict[int, tuple[Hit, Entry]]:
    """By the query's position. The most relevant pairs choose first.

    Maximising the sum would break up a sure pair for the sake of two doubtful ones.
    """
    pairs = sorted(
        (-hit.relevance, query, hit) for query, hits in enumerate(candidates) for hit in hits
    )
    links: dict[int, tuple[Hit, Entry]] = {}
    taken: Counter[int] = Counter()
    for _, query, hit in pairs:
        entries = entries_of(hit.row)
        if query not in links and taken[hit.row] < len(entries):
            links[query] = hit, entries[taken[hit.row]]
            taken[hit.row] += one_to_one
    return links
