"""Texts with their sources and labels, from the public sets and from the model-written ones."""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from spacy_sts.judge.learning.examples import CONTRADICTS, ENTAILS, NEUTRAL, NOT_ENTAILED, Inference
from training.data import answers, splits
from training.judge import texts
from training.judge.written import FOLDER, written_rows

_WRITTEN_ASIDE_ONE_IN = 6
_LABELS = {"s": ENTAILS, "c": CONTRADICTS, "u": NEUTRAL}
_MARKED = re.compile(r"\[\[(.*?)\]\]")


class Sourced(NamedTuple):
    kind: str
    text: str
    source: tuple[str, ...]
    label: Inference = NOT_ENTAILED
    """Of the whole text or, if ``wrong`` is given, of the claims that touch it."""
    wrong: list[tuple[int, int]] | None = None
    """The characters that the source does not bear out, if they are known."""
    question: str = ""


def ragtruth(data: Path, split: str) -> Iterator[Sourced]:
    for task in answers.TASKS:
        for each in answers.ragtruth(data, task, split):
            yield Sourced(task, each.text, each.source, NOT_ENTAILED, each.wrong, each.question)


def wice(data: Path, split: str) -> Iterator[Sourced]:
    """A claim that is partly supported counts as unsupported. A source is a list of sentences."""
    for row in texts.json_lines(data / f"wice/claims-{split}.jsonl"):
        label = ENTAILS if row["label"] == "supported" else NOT_ENTAILED
        yield Sourced("wice", row["claim"], tuple(row["evidence"]), label)


def wice_spans(data: Path) -> Iterator[Sourced]:
    for row in texts.json_lines(data / "wice/unsupported-tokens-train.jsonl"):
        wrong, at = [], 0
        for token, is_wrong in zip(row["claim_tokens"], row["non_supported_spans"], strict=True):
            at = max(row["claim"].find(token, at), at)
            wrong += [(at, at + len(token))] * is_wrong
        yield Sourced("wice", row["claim"], tuple(row["evidence"]), NEUTRAL, wrong)


def fool_me_twice(data: Path, number: int) -> Iterator[Sourced]:
    for row in texts.json_lines(data / f"claims/fool-me-twice-{number}.jsonl"):
        evidence = " ".join(each["text"] for each in row["gold_evidence"])
        label = ENTAILS if row["label"] == "SUPPORTS" else CONTRADICTS
        yield Sourced("fool", row["text"], (f"# {row['wikipedia_page']}\n{evidence}",), label)


def factcheck(data: Path) -> Iterator[Sourced]:
    labels = {"completely-support": ENTAILS, "partially-support": NEUTRAL, "refute": CONTRADICTS}
    for row in texts.json_lines(data / "claims/factcheck-gpt.jsonl"):
        if label := labels.get(row["stance"]):
            yield Sourced("factcheck", row["claim"], (row["evidence"],), label)


def expertqa(data: Path) -> Iterator[Sourced]:
    labels = {"Complete": ENTAILS, "Partial": NEUTRAL, "Incomplete": NEUTRAL}
    for row in texts.json_lines(data / "claims/expertqa-1.jsonl"):
        for claim in (each for answer in row["answers"].values() for each in answer["claims"]):
            source = tuple(filter(None, (each.partition("\n\n")[2] for each in claim["evidence"])))
            if source and (label := labels.get(claim["support"])):
                yield Sourced("expertqa", claim["claim_string"], source, label)


def begin(data: Path) -> Iterator[Sourced]:
    for row in splits.probes(data / "claims/begin-2.tsv"):
        label = ENTAILS if row["begin_label"] == "Fully attributable" else NOT_ENTAILED
        yield Sourced("begin", row["response"], (row["knowledge"],), label)


def grading(data: Path, part: str) -> Iterator[Sourced]:
    """The reference is the claim, and the student's answer its source."""
    labels = {"correct": ENTAILS, "contradictory": Inference(0, 0.7), "incorrect": NEUTRAL}
    for each in answers.graded_answers(data, part):
        yield Sourced("grading", each.reference, (each.answer,), labels[each.grade])


def replies(data: Path, rng: Random) -> Iterator[Sourced]:
    """Bare answers: XQuAD's, each beside that to another question, and model-written ones."""
    for paragraph in texts.xquad_paragraphs(data):
        asked = [(qa["question"], qa["answers"][0]["text"]) for qa in paragraph["qas"]]
        asked = [(question, answer) for question, answer in asked if len(answer.split()) < 5]
        for question, right in asked[:2]:
            others = [a for _, a in asked if right not in a and a not in right]
            alike = [a for a in others if a[0].isdigit() == right[0].isdigit()] or others
            for wrong in rng.sample(alike, min(len(alike), 1)):
                source = (paragraph["context"],)
                yield Sourced("reply", right, source, ENTAILS, None, question)
                yield Sourced("reply", wrong, source, NOT_ENTAILED, [(0, len(wrong))], question)
    for row in texts.json_lines(FOLDER / "replies.jsonl"):
        source, wrong = (row["source"],), [(0, len(row["wrong"]))]
        yield Sourced("reply", row["right"], source, ENTAILS, None, row["question"])
        yield Sourced("reply", row["wrong"], source, CONTRADICTS, wrong, row["question"])


def written(data: Path, *, aside: bool = False) -> Iterator[Sourced]:
    """Passages, and then tables, JSON, headings, transcripts and the like."""
    for row in written_rows(data, "claims", aside=aside):
        for name, label in zip(("supported", "contradicted", "unsupported"), "scu", strict=True):
            yield Sourced("passage", row[name], (row["source"],), _LABELS[label])
    for own in texts.json_lines(FOLDER / "sources.jsonl"):
        if texts.is_aside(own["source"], _WRITTEN_ASIDE_ONE_IN) == aside:
            for label, claim in own["claims"]:
                marks = enumerate(_MARKED.finditer(claim))
                wrong = [(each.start() - 4 * n, each.end() - 4 * (n + 1)) for n, each in marks]
                text, source = _MARKED.sub(r"\1", claim), (own["source"],)
                yield Sourced(own["kind"], text, source, _LABELS[label], wrong or None)


def framed(row: Sourced, rng: Random) -> Sourced:
    """Inside words that claim nothing, such as a citation, a pleasantry or a question."""
    before, after = rng.choice(texts.lines(FOLDER / "frames.txt")).split("{}")
    text = row.text.rstrip(".")
    if before and text.split()[0] in ("The", "A", "An", "You", "Your", "There", "It", "All"):
        text = text[0].lower() + text[1:]
    wrong = row.wrong and [(start + len(before), end + len(before)) for start, end in row.wrong]
    return row._replace(text=before + text + after, wrong=wrong)


def jumbled(row: Sourced, rng: Random) -> Sourced:
    """Against its own words in another order, as in an answer that is stuffed with keywords."""
    words = row.text.rstrip(".").lower().split()
    return Sourced("jumble", row.text, (" ".join(rng.sample(words, len(words))),), NEUTRAL)


def idle(
    rng: Random, sources: list[tuple[str, ...]], questions: list[str], *, aside: bool = False
) -> Iterator[Sourced]:
    """Sentences that claim nothing, against some source, and at times under a heading."""
    lines = texts.lines(FOLDER / "idle.txt")
    titles = [line for line in lines if line[-1].isalpha() and line[0].isupper()]
    for line in lines:
        if texts.is_aside(line, _WRITTEN_ASIDE_ONE_IN) == aside:
            is_reply = re.match(r"(?i)(yes|no|sure|certainly|of course)\W*$", line)
            question = rng.choice(questions) * (rng.random() < 0.5 and not is_reply)
            heading = f"# {rng.choice(titles)}\n" * (rng.random() < 0.15)
            yield Sourced("idle", heading + line, rng.choice(sources), Inference(), None, question)
