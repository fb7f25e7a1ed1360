"""Precision and recall of links and of duplicate people. Each rival's threshold is its best on the
training tables."""

import logging
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import map_reduce
from rapidfuzz import fuzz, process, utils
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer

import spacy_sts
from training.data import matching
from training.data.matching import PRODUCT_SETS, Task, joined
from training.markdown import markdown_table

Scored = list[tuple[float, int, int]]
"""How alike a query and a stored row are, and their positions."""
Rival = Callable[[list[Any], list[Any]], Scored]
Pairs = set[tuple[int, int]]
Counts = tuple[int, int, int]
"""The answers that are right, those given, and those that were to be found."""

_NEAREST = 6
_BARS = np.arange(0.2, 1, 0.02)


def _nearest(similarities: Any) -> Scored:
    best = np.argpartition(-similarities, _NEAREST, axis=1)[:, :_NEAREST].tolist()
    return [(float(similarities[i, j]), i, j) for i, own in enumerate(best) for j in own]


def tf_idf(stored: list[Any], queries: list[Any]) -> Scored:
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    rows = vectorizer.fit_transform(map(joined, stored)).astype(np.float32)
    asked = vectorizer.transform(map(joined, queries)).astype(np.float32)
    return _nearest((asked @ rows.T).toarray())


def rapid_fuzz(stored: list[Any], queries: list[Any]) -> Scored:
    a, b = ([utils.default_process(joined(each)) for each in own] for own in (queries, stored))
    return _nearest(process.cdist(a, b, scorer=fuzz.token_sort_ratio) / 100)


def splink(stored: list[Any], queries: list[Any]) -> Scored:
    """Its weights are estimated on the tables themselves, without labels, as its manual does."""
    import pandas as pd
    import splink.comparison_library as by
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    logging.getLogger("splink").setLevel(logging.ERROR)
    one, engine = stored is queries, DuckDBAPI()
    frames = [
        pd.DataFrame(own).replace("", None) for own in ([stored] if one else [queries, stored])
    ]
    tables = [
        engine.register(frame.assign(unique_id=range(len(frame))), dataset_display_name=name)
        for frame, name in zip(frames, "ab", strict=False)
    ]
    words = "given_name", "surname", "address_1", "address_2", "suburb"
    blocks = "soc_sec_id", "date_of_birth", "postcode", "surname", "given_name", "address_1"
    settings = SettingsCreator(
        link_type="dedupe_only" if one else "link_only",
        comparisons=[
            *map(by.NameComparison, words),
            *map(by.DamerauLevenshteinAtThresholds, ("date_of_birth", "soc_sec_id", "postcode")),
            *map(by.ExactMatch, ("street_number", "state")),
        ],
        blocking_rules_to_generate_predictions=list(map(block_on, blocks)),
    )
    linker = Linker(tables, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match([block_on(blocks[0])], 0.8)
    linker.training.estimate_u_using_random_sampling(1e6, seed=0)
    for column in blocks[:2]:
        linker.training.estimate_parameters_using_expectation_maximisation(block_on(column))
    found = linker.inference.predict(threshold_match_probability=_BARS[0]).as_record_list()
    return [(row["match_probability"], row["unique_id_l"], row["unique_id_r"]) for row in found]


def _links(scored: Scored, bar: float) -> Pairs:
    """One to one, the best pairs first, as ours are."""
    links: dict[int, int] = {}
    taken = set()
    for value, query, row in sorted(scored, reverse=True):
        if value >= bar and query not in links and row not in taken:
            links[query] = row
            taken.add(row)
    return set(links.items())


def _link_counts(task: Task, links: Pairs) -> Counts:
    right = sum(row in task.right[query] for query, row in links)
    return right, len(links), sum(map(bool, task.right))


def _our_links(task: Task) -> Counts:
    matches = spacy_sts.Index(spacy_sts.load(), task.texts).link(task.queries)
    return _link_counts(task, {(i, int(match.id)) for i, match in enumerate(matches) if match})


def _figures(counts: Iterable[Counts]) -> tuple[float, float, float]:
    right, given, wanted = np.sum(list(counts), axis=0)
    return right / max(given, 1), right / wanted, 2 * right / (given + wanted)


def _cell(counts: Iterable[Counts]) -> str:
    return " / ".join(f"{figure:.3f}" for figure in _figures(counts))


def _rival_cell(
    rival: Rival,
    training: Sequence[Task],
    tasks: Sequence[Task],
    count: Callable[[Task, Scored, float], Counts] = lambda t, s, b: _link_counts(t, _links(s, b)),
) -> str:
    scored = [(task, rival(task.texts, task.queries)) for task in training]
    bar = max(_BARS, key=lambda bar: _figures(count(*each, bar) for each in scored)[2])
    return _cell(count(task, rival(task.texts, task.queries), bar) for task in tasks)


def link_table(data: Path, split: str) -> str:
    """Without the partners of every second query. ``valid`` is data that ours was fitted on."""
    sets = {}
    for title_only, what in ((True, "titles"), (False, "all columns")):
        for name in PRODUCT_SETS:
            sets[f"{name}, {what}"] = [
                [matching.records(data, name, own, title_only=title_only)]
                for own in ("train", split)
            ]
    names = "train", "train" if split == "valid" else split
    sets["Names"] = [list(matching.names(data, own).values()) for own in names]
    rows = []
    for name, both in sets.items():
        training, tasks = (list(map(matching.with_absent_partners, own)) for own in both)
        rivals = [_rival_cell(rival, training, tasks) for rival in (tf_idf, rapid_fuzz)]
        rows.append([name, _cell(map(_our_links, tasks)), *rivals])
    return markdown_table(["Precision / recall / F1", "Ours", "TF-IDF", "RapidFuzz"], rows)


def _pair_counts(task: Task, groups: Iterable[Sequence[Any]]) -> Counts:
    pairs = [pair for group in groups for pair in combinations(group, 2)]
    wanted = sum(len(own) - 1 for own in task.right) // 2
    return sum(b in task.right[a] for a, b in pairs), len(pairs), wanted


def _component_counts(task: Task, scored: Scored, bar: float) -> Counts:
    edges = np.array([(0, 0), *((a, b) for value, a, b in scored if value >= bar)]).T
    graph = coo_array((np.ones(edges.shape[1]), tuple(edges)), (len(task.texts),) * 2)
    labels = connected_components(graph, directed=False)[1].tolist()
    return _pair_counts(task, map_reduce(range(len(labels)), labels.__getitem__).values())


def people_table(data: Path, split: str) -> str:
    """Duplicates are counted as the pairs within a group."""
    rows, owners = first = matching.people(data, "dataset1")
    within = [matching.by_owner(*first, *first)]
    halves = sorted(zip(owners, range(len(rows)), strict=True))
    a, b = (
        ([rows[i] for _, i in half], [o for o, _ in half]) for half in (halves[::2], halves[1::2])
    )
    across = [matching.with_absent_partners(matching.by_owner(*a, *b))]
    one, two = within[0], across[0]
    if split == "test":
        third, left, right = (matching.people(data, f"dataset{n}") for n in ("3", "4a", "4b"))
        one, two = matching.by_owner(*third, *third), matching.by_owner(*right, *left)
    rivals = splink, tf_idf, rapid_fuzz
    groups = spacy_sts.Index(spacy_sts.load(), one.texts).duplicates()
    duplicates = [_rival_cell(rival, within, [one], _component_counts) for rival in rivals]
    links = [_rival_cell(rival, across, [two]) for rival in rivals]
    return markdown_table(
        ["Precision / recall / F1", "Ours", "Splink", "TF-IDF", "RapidFuzz"],
        [
            ["Febrl, duplicates", _cell([_pair_counts(one, groups)]), *duplicates],
            ["Febrl, links", _cell([_our_links(two)]), *links],
        ],
    )
