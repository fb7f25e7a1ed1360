"""Choosing at most one entry for each of many queries."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace

from spacy_sts.index.entries import Copies, Entry
from spacy_sts.index.results import Match
from spacy_sts.index.review import Doubt, is_doubtful
from spacy_sts.index.search import Choice

Links = dict[int, tuple[Choice, Entry]]
"""By the query's position."""

_NEXT_CHOICES = 6


def settle(choices: Sequence[Sequence[Choice]], copies: Copies, once: bool) -> Links:
    """The best pairs choose first. With ``once``, an entry goes to one query alone.

    Maximising the sum would break up a sure pair for the sake of two doubtful ones.
    """
    pairs = [(i, each) for i, own in enumerate(choices) for each in own if each.worth >= each.least]
    links: Links = {}
    free: dict[object, list[Entry]] = {}
    for query, choice in sorted(pairs, key=lambda pair: -pair[1].worth):
        if (item := choice.item).key not in free:
            free[item.key] = [each for each in reversed(copies[item.text]) if each.item == item]
        if query not in links and (entries := free[item.key]):
            links[query] = choice, entries.pop() if once else entries[-1]
    return links


def by_relevance(
    count: int, find: Callable[[Sequence[int], int], list[list[Match]]], copies: Copies, once: bool
) -> list[Match | None]:
    """``find`` gives so many matches of some queries.

    Scoring is dear, so the next choices are asked for only once a query's best is taken.
    """
    matches, widened = find(range(count), 1), set[int]()

    def choice(match: Match) -> Choice:
        return Choice(next(e.item for e in copies[match.text] if e.id == match.id), match.relevance)

    while True:
        links = settle([list(map(choice, own)) for own in matches], copies, once)
        beaten = [i for i, own in enumerate(matches) if own and i not in links and i not in widened]
        if not beaten:
            break
        widened.update(beaten)
        for query, own in zip(beaten, find(beaten, _NEXT_CHOICES), strict=True):
            matches[query] = own
    found: list[Match | None] = [None] * count
    for query, (chosen, entry) in links.items():
        match = next(each for each in matches[query] if choice(each) == chosen)
        found[query] = replace(match, id=entry.id, data=deepcopy(entry.data))
    return found


def doubts_of(
    texts: Sequence[str], choices: Sequence[Sequence[Choice]], links: Links, copies: Copies
) -> list[Doubt]:
    """Each query's link, or else its best candidate, if that is unsure or went to another."""
    doubts = []
    for query, own in enumerate(choices):
        if own:
            choice, entry = links.get(query) or (own[0], copies[own[0].item.text][0])
            taken = query not in links and choice.worth >= choice.least
            if taken or is_doubtful(choice.worth, choice.least):
                pair = query, entry.id, texts[query], entry.text, query in links
                reason = "another row took it" if taken else choice.reason
                why = reason, choice.decision, choice.evidence
                doubts.append(Doubt(*pair, choice.worth, choice.least, *why))
    return doubts
