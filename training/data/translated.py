"""Pairs within one language and across two, from translations of STS-B and of XQuAD's questions."""

import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from training.data import splits

LANGUAGES = ("de", "es", "fr", "it", "ja", "nl", "pl", "pt", "ru", "tr", "zh")
# The encoder knows Turkish least well, so it is drawn twice as often.
_DRAWN = (*LANGUAGES, "tr")
_DEV_ARTICLES = 10
# The languages of a pair of questions. Arabic has no other pairs to learn from.
_QUESTION_LANGUAGES = (("ar", "ar"), ("ar", "ar"), ("ar", "en"), ("tr", "en"))
_TRANSLATIONS = 0.1


def translated_rows(
    data: Path, split: str, allowed: list[splits.Row]
) -> tuple[list[splits.Row], list[splits.Row]]:
    """Each allowed pair in a random language; and the same with one of its texts in English."""
    keys = {splits.pair_key(row) for row in allowed}
    tables = [splits.stsb_translated(data, language, split) for language in _DRAWN]
    rng = Random(0)
    within: list[splits.Row] = []
    across: list[splits.Row] = []
    for number, english in enumerate(splits.stsb(data, split)):
        if splits.pair_key(english) in keys:
            keys.remove(splits.pair_key(english))
            a, b, gold = rng.choice(tables)[number]
            within.append((a, b, gold))
            across.append(rng.choice([(english[0], b, gold), (a, english[1], gold)]))
    return within, across


def _questions(data: Path, language: str, split: str) -> dict[str, str]:
    """By their ids, which the languages share. The last articles are ``dev``."""
    articles = json.loads((data / f"xquad/xquad.{language}.json").read_bytes())["data"]
    chosen = articles[-_DEV_ARTICLES:] if split == "dev" else articles[:-_DEV_ARTICLES]
    paragraphs = (paragraph for article in chosen for paragraph in article["paragraphs"])
    return {qa["id"]: qa["question"].strip() for each in paragraphs for qa in each["qas"]}


def _nearest(questions: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each question with the one that shares most of its words, each pair once."""
    ids = list({splits.text_key(text): key for key, text in questions.items()}.values())
    vectors = TfidfVectorizer().fit_transform(questions[key] for key in ids)
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    pairs = {(min(pair), max(pair)) for pair in enumerate(cosines.argmax(1).tolist())}
    return ((ids[i], ids[j]) for i, j in sorted(pairs))


def question_rows(data: Path, split: str, work: Path) -> list[splits.Row]:
    """Model-labelled: a teacher scores two questions in English, and people's translations of them
    take that score. A few questions are also paired with their own translation, at 5."""
    from training.data.silver import teacher_scores

    texts = {language: _questions(data, language, split) for language in ("en", "ar", "tr")}
    english, rng = texts["en"], Random(0)
    pairs = list(_nearest(english))
    scores = teacher_scores([(english[a], english[b], None) for a, b in pairs], work)
    rows: list[splits.Row] = []
    for (a, b), score in zip(pairs, scores, strict=True):
        first, second = rng.choice(_QUESTION_LANGUAGES)
        rows.append((texts[first][a], texts[second][b], score))
        if rng.random() < _TRANSLATIONS:
            rows.append((texts[first][a], english[a], 5.0))
    return rows
