"""One timed pass of one system over STS-B test, in a process of its own. Prints JSON."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from training.data import splits

Rows = list[splits.Row]
Work = Callable[[], ArrayLike | None]
System = Callable[[Rows], Work]
"""Does what is not timed, and returns what is."""

BATCH = 32


def _texts(rows: Rows) -> list[str]:
    return [text for row in rows for text in row[:2]]


def _in_twos(items: Sequence[Any]) -> list[tuple[Any, Any]]:
    return list(zip(items[::2], items[1::2], strict=True))


def ours(model: str, *, processed: bool) -> System:
    import spacy_sts

    nlp = spacy_sts.load(model)

    def prepare(rows: Rows) -> Work:
        pairs = _in_twos(list(nlp.pipe(_texts(rows)))) if processed else rows
        return lambda: spacy_sts.score_pairs(nlp, pairs)

    return prepare


def one_by_one(model: str) -> System:
    import spacy_sts

    nlp = spacy_sts.load(model)

    def prepare(rows: Rows) -> Work:
        pairs = _in_twos(list(nlp.pipe(_texts(rows))))
        return lambda: [a._.similarity_sts(b) for a, b in pairs]

    return prepare


def doc_similarity() -> System:
    import spacy

    # Word vectors need no tagger, but this is the pipeline as users load it.
    nlp = spacy.load("en_core_web_md")
    return lambda rows: lambda: [a.similarity(b) for a, b in _in_twos(list(nlp.pipe(_texts(rows))))]


def small_pipeline(*, with_sts: bool) -> System:
    import spacy

    nlp = spacy.load("en_core_web_sm")
    if with_sts:
        nlp.add_pipe("sts")

    def run(rows: Rows) -> None:
        for _ in nlp.pipe(_texts(rows)):
            pass

    return lambda rows: partial(run, rows)


def sentence_encoder(name: str) -> System:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")

    def run(rows: Rows) -> ArrayLike:
        vectors = model.encode(_texts(rows), batch_size=BATCH, normalize_embeddings=True)
        return [float(a @ b) for a, b in _in_twos(list(vectors))]

    return lambda rows: partial(run, rows)


def cross_encoder(name: str) -> System:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(f"cross-encoder/{name}", device="cpu")
    return lambda rows: lambda: model.predict([row[:2] for row in rows], batch_size=BATCH)


SYSTEMS: dict[str, Callable[[], System]] = {
    "core": partial(ours, "core", processed=False),
    "lite": partial(ours, "lite", processed=False),
    "base": partial(ours, "base", processed=False),
    "lite, processed Docs": partial(ours, "lite", processed=True),
    "lite, processed Docs, one by one": partial(one_by_one, "lite"),
    "Doc.similarity": doc_similarity,
    "all-MiniLM-L6-v2": partial(sentence_encoder, "all-MiniLM-L6-v2"),
    "stsb-distilroberta-base": partial(cross_encoder, "stsb-distilroberta-base"),
    "stsb-roberta-large": partial(cross_encoder, "stsb-roberta-large"),
    "en_core_web_sm": partial(small_pipeline, with_sts=False),
    "en_core_web_sm with sts": partial(small_pipeline, with_sts=True),
}


def main(name: str, data: Path) -> None:
    prepare = SYSTEMS[name]()
    # Lazy loading is done on other sentences, so no cache has seen the test texts.
    prepare(splits.dev_rows(data)[::40])()
    rows = splits.stsb(data, "test")
    work = prepare(rows)
    start = time.perf_counter()
    scores = work()
    seconds = time.perf_counter() - start
    gold = np.array([row[2] for row in rows])
    pearson = None if scores is None else float(np.corrcoef(np.asarray(scores), gold)[0, 1])
    print(json.dumps({"rate": len(rows) / seconds, "pearson": pearson}))


if __name__ == "__main__":
    if not sys.argv[1].startswith(("all-", "stsb-")):
        # Thinc imports PyTorch wherever it is installed, which only those peers need.
        sys.modules["torch"] = None  # type: ignore[assignment]
    main(sys.argv[1], Path(sys.argv[2]))
