"""Large inputs, and the timed work on them that runs in a process of its own. Prints JSON."""

import json
import random
import resource
import statistics
import string
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from training.data import splits

if __name__ == "__main__":
    sys.modules["torch"] = None  # type: ignore[assignment]

from spacy.tokens import Doc

import spacy_sts
from training.measure.measure_diff import paragraphs


def _sentences(data: Path) -> list[str]:
    return sorted({text for row in splits.stsb(data, "train") for text in row[:2]})


def different_texts(data: Path, count: int) -> list[str]:
    """Training sentences with two words replaced, one in ten a near copy of an earlier one."""
    rng = random.Random(0)
    sentences = [text.split() for text in _sentences(data) if len(text.split()) <= 16]
    vocabulary = [word for words in sentences for word in words]
    texts: dict[str, None] = {}
    latest: list[str] = []
    while len(texts) < count:
        if latest and rng.random() < 0.1:
            texts[" ".join([*latest, "too"])] = None
            continue
        latest = list(rng.choice(sentences))
        for _ in range(2):
            latest[rng.randrange(len(latest))] = rng.choice(vocabulary)
        texts[" ".join(latest)] = None
    return list(texts)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _queries(data: Path) -> list[str]:
    return [row[0] for row in splits.dev_rows(data)[::20]]


def index(data: Path, count: int, model: str) -> dict[str, float]:
    nlp, texts = spacy_sts.load(model), different_texts(data, count)
    spacy_sts.Index(nlp, texts[:1]).search("The model opens on first use.")
    start = time.perf_counter()
    built = spacy_sts.Index(nlp, texts)
    built.search("A search may finish building the index.")
    building = time.perf_counter() - start
    searching = statistics.median(_seconds(partial(built.search, text)) for text in _queries(data))
    pair = statistics.median(
        _seconds(partial(spacy_sts.score_pairs, nlp, [row[:2]]))
        for row in splits.dev_rows(data)[1::20]
    )
    both = building + _seconds(built.duplicates)
    return {"build": building, "search": searching, "pair": pair, "build and duplicates": both}


def link(data: Path, count: int, model: str) -> dict[str, float]:
    """Each left row is a right one that has lost a word. The time includes indexing."""
    nlp, right, rng = spacy_sts.load(model), different_texts(data, count), random.Random(0)
    left = []
    for words in map(str.split, rng.sample(right, count)):
        del words[rng.randrange(len(words))]
        left.append(" ".join(words))
    spacy_sts.Index(nlp, right[:1]).search("The model opens on first use.")
    return {"seconds": _seconds(lambda: spacy_sts.Index(nlp, right).link(left))}


def recall(data: Path, count: int, model: str) -> dict[str, float]:
    """How often the top match is exhaustive scoring's, for queries with a match of 3 or more."""
    nlp, rows = spacy_sts.load(model), splits.dev_rows(data) + splits.stsb(data, "train")
    texts = list(dict.fromkeys(row[1] for row in rows))[:count]
    built, docs = spacy_sts.Index(nlp, texts), list(nlp.pipe(texts))
    agreed = []
    for query in nlp.pipe(row[0] for row in rows[:count:16]):
        best = spacy_sts.score_pairs(nlp, [(query, doc) for doc in docs]).max()
        if best >= 3:
            agreed.append(built.search(query, top_k=1)[0].score > best - 1e-4)
    return {"share": sum(agreed) / len(agreed), "queries": len(agreed)}


def documents(data: Path, count: int, model: str) -> dict[str, float]:
    nlp, rows = spacy_sts.load(model), splits.stsb(data, "train")[2500:]
    nlp("The model opens on first use.")
    seconds = []
    for start in (0, 1000, 2000):
        a, b = (" ".join(str(row[side]) for row in rows[start:]).split()[:count] for side in (0, 1))
        seconds.append(_seconds(partial(spacy_sts.score_pairs, nlp, [(" ".join(a), " ".join(b))])))
    return {"seconds": statistics.median(seconds)}


def verify(data: Path, count: int, model: str) -> dict[str, float]:
    """Each round has other texts, since the judge remembers what it has read."""
    nlp, rows = spacy_sts.load(model), splits.stsb(data, "train")
    short = rows[:2000:10]
    # News sentences, of which the answer has paraphrases.
    news = [row for row in rows if len(row[0].split()) >= 15 and row[0].endswith(".")]
    spacy_sts.verify_pairs(nlp, [news[0][:2]])
    spacy_sts.score_pairs(nlp, short[-1:])

    def texts(first: int, words: int) -> tuple[str, str]:
        own = news[first:] + news[:first] + rows[:2000]  # The news alone is too short.
        answer, source = (" ".join(str(row[side]) for row in own).split() for side in (1, 0))
        return " ".join(answer[:150]), " ".join(source[:words])

    def one_round(number: int) -> dict[str, float]:
        answer, source = texts(1 + 150 * number, count)
        processed, pairs = nlp(source), short[30 * number :][:30]
        small, large = texts(50 + 150 * number, count), texts(100 + 150 * number, 10 * count)
        return {
            "answer": _seconds(lambda: nlp(answer)._.sts_verify(processed)),
            "pairs": _seconds(lambda: [nlp(a)._.similarity_sts(b) for a, b, _ in pairs]),
            "small": _seconds(partial(spacy_sts.verify_pairs, nlp, [small])),
            "large": _seconds(partial(spacy_sts.verify_pairs, nlp, [large])),
        }

    rounds = list(map(one_round, range(5)))
    return {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}


def diff(data: Path, count: int, model: str) -> dict[str, float]:
    """Wikipedia's paragraphs with 20 edits, which are other ones in each round."""
    nlp, text = spacy_sts.load(model), "\n\n".join(paragraphs(data))
    nlp("The model opens. It reads on first use.")._.sts_diff("The model opens. It is then used.")
    words = text.split(" ")[:count]

    def one_round(rng: random.Random) -> dict[str, float]:
        edited, docs = words.copy(), list[Doc]()
        for place in rng.sample(range(len(words)), 20):
            edited[place] = rng.choice(words)
        processing = _seconds(lambda: docs.extend(map(nlp, (" ".join(words), " ".join(edited)))))
        both = processing + _seconds(lambda: docs[0]._.sts_diff(docs[1]))
        return {"processing": processing, "both": both}

    rounds = [one_round(random.Random(number)) for number in range(3)]
    return {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}


def service(data: Path, count: int, model: str) -> list[float]:
    """Peak MB after each tenth of the requests, which all bring six words that are new."""
    nlp, sentences, rng = spacy_sts.load(model), _sentences(data), random.Random(0)

    def text() -> str:
        new = ("".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(3))
        return "The {} of {} at {}: ".format(*new) + rng.choice(sentences)

    peaks = []
    for _ in range(10):
        for _ in range(count // 10):
            with nlp.memory_zone():
                spacy_sts.judge_pairs(nlp, [(text(), text())])
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return peaks


if __name__ == "__main__":
    known = index, link, recall, documents, verify, diff, service
    workloads = {each.__name__: each for each in known}
    workload = workloads[sys.argv[1]]
    print(json.dumps(workload(Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4])))
