"""How well questions, products, names and people are matched, beside the simpler tools."""

import random
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score

import spacy_sts
from training.data import matching
from training.data.matching import Task
from training.markdown import markdown_table
from training.measure import linking
from training.options import parse_options

MODELS = ("core", "base", "lite")

Firsts = list[tuple[object, float]]
"""For each query, the position of its first match and how good that is said to be."""
System = Callable[[list[str], list[str]], Firsts]
"""From the stored texts and the queries."""


def _firsts(similarities: Any) -> Firsts:
    return list(zip(similarities.argmax(1).tolist(), similarities.max(1).tolist(), strict=True))


def tf_idf(texts: list[str], queries: list[str], *, sizes: tuple[int, int]) -> Firsts:
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=sizes, sublinear_tf=True)
    stored = vectorizer.fit_transform(texts)
    return _firsts((vectorizer.transform(queries) @ stored.T).toarray())


@cache
def _minilm() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")


def minilm(texts: list[str], queries: list[str]) -> Firsts:
    encode = partial(_minilm().encode, normalize_embeddings=True)
    return _firsts(encode(queries) @ encode(texts).T)


def ours(texts: list[str], queries: list[str], *, model: str, rank: str) -> Firsts:
    index = spacy_sts.Index(spacy_sts.load(model), texts)
    found = index.search_many(queries, top_k=1, rank=rank)
    return [(each[0].id, getattr(each[0], rank)) if each else (None, 0) for each in found]


def systems(models: tuple[str, ...]) -> dict[str, System]:
    found: dict[str, System] = {
        f"`{model}`, by relevance": partial(ours, model=model, rank="relevance") for model in models
    }
    if "lite" in models:
        found["`lite`, by score"] = partial(ours, model="lite", rank="score")
    return found | {
        "all-MiniLM-L6-v2, cosine": minilm,
        "TF-IDF of 3 to 5 characters": partial(tf_idf, sizes=(3, 5)),
        "TF-IDF of 2 to 4 characters": partial(tf_idf, sizes=(2, 4)),
    }


def sampled(task: Task, count: int | None) -> Task:
    """The same share of the queries and of the strangers."""
    if count is None or count >= len(task.queries):
        return task
    rng = random.Random(0)
    chosen = rng.sample(range(len(task.queries)), count)
    strangers = rng.sample(task.strangers, -(-len(task.strangers) * count // len(task.queries)))
    queries, right = [task.queries[i] for i in chosen], [task.right[i] for i in chosen]
    return Task(task.texts, queries, right, strangers)


def share_right(task: Task, firsts: Firsts) -> float:
    return fmean(first in right for (first, _), right in zip(firsts, task.right, strict=False))


def question_rows(task: Task, compared: Mapping[str, System]) -> Iterator[list[str]]:
    for name, system in compared.items():
        firsts = system(task.texts, task.queries + task.strangers)
        known = np.arange(len(firsts)) < len(task.queries)
        auc = roc_auc_score(known, [value for _, value in firsts])
        yield [name, f"{share_right(task, firsts):.3f}", f"{auc:.3f}"]


def tables(
    data: Path, split: str, part: str, count: int | None, compared: Mapping[str, System]
) -> Iterator[str]:
    if part in ("all", "questions"):
        task = sampled(matching.questions(data, split), count)
        header = [f"{len(task.queries):,} questions", "First match right", "AUC against strangers"]
        yield markdown_table(header, question_rows(task, compared))
    if part in ("all", "links"):
        yield linking.link_table(data, split)
    if part in ("all", "people"):
        yield linking.people_table(data, split)


def main() -> None:
    choices = {
        "--split": ["valid", "test"],
        "--part": ["all", "questions", "links", "people"],
        "--model": ["all", *MODELS],
    }
    options = parse_options(
        __doc__, choices=choices, numbers={"--queries": "a sample of the questions"}
    )
    compared = systems(MODELS if options.model == "all" else (options.model,))
    for table in tables(options.data, options.split, options.part, options.queries, compared):
        print(table, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
