"""Answers with their sources, as people labelled them: RAGTruth's, and students'."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

TASKS = ("qa", "summary", "data2txt")
_ASIDE_ONE_IN = 5


class Answer(NamedTuple):
    text: str
    source: tuple[str, ...]
    question: str
    wrong: list[tuple[int, int]]
    """The characters that people marked as unfaithful."""

    def touches(self, start: int, end: int) -> bool:
        return any(start < last and first < end for first, last in self.wrong)


def ragtruth(data: Path, task: str, split: str) -> list[Answer]:
    """``test``; or ``train`` or ``aside``, which is every fifth source of the training file."""
    path = data / f"ragtruth/{task}-{'test' if split == 'test' else 'train'}.jsonl"
    answers = []
    for number, row in enumerate(map(json.loads, path.read_bytes().splitlines())):
        if split != "test" and (number % _ASIDE_ONE_IN == 0) != (split == "aside"):
            continue
        given, question = row["source"], ""
        if task == "qa":
            passages = re.split(r"(?m)^passage \d+:", given["passages"])
            source, question = tuple(filter(None, map(str.strip, passages))), given["question"]
        else:
            source = (given if task == "summary" else json.dumps(given),)
        for response in row["responses"]:
            wrong = [(label["start"], label["end"]) for label in response["labels"]]
            answers.append(Answer(response["response"], source, question, wrong))
    return answers


class Graded(NamedTuple):
    question: str
    reference: str
    answer: str
    grade: str
    """``correct``, ``contradictory`` or ``incorrect``."""


def graded_answers(data: Path, part: str) -> Iterator[Graded]:
    """``training`` or ``test``. The reference is the one that the graders matched, or the first."""
    with ZipFile(data / "grading/semeval-3way.zip") as archive:
        for name in sorted(archive.namelist()):
            if name.startswith(f"{part}/3way/") and name.endswith(".xml"):
                root = ElementTree.fromstring(archive.read(name))
                references = {each.get("id"): each.text for each in root.iter("referenceAnswer")}
                first = next(iter(references.values()))
                for own in root.iter("studentAnswer"):
                    reference = references.get(own.get("answerMatch"), first)
                    texts = root.findtext("questionText"), reference, own.text
                    question, key, answer = ((text or "").strip() for text in texts)
                    yield Graded(question, key, answer, own.attrib["accuracy"])
