"""From texts and sources to claims with their evidence, cut and found as verification does it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import nan
from random import Random

from spacy_sts.judge.learning.examples import CONTRADICTS, ENTAILS, Example
from spacy_sts.judge.network import shipped_judge
from spacy_sts.lexicon.word_lists import STOP_WORDS
from spacy_sts.model.model import extractor_of, open_model
from spacy_sts.text.statements import read_statements
from spacy_sts.verify.claims import read_claims
from spacy_sts.verify.evidence import Source
from training.data.answers import TASKS
from training.judge.sourced import Sourced

_AUXILIARIES = "is", "are", "was", "were", "will", "can"
_KINDS = re.compile(r"\d+"), re.compile(r"[A-Z][a-z]{3,}")
_vectors = lru_cache(lambda: extractor_of(open_model("lite")).analyser.word_vectors)


@lru_cache(8)
def read_source(texts: tuple[str, ...]) -> Source:
    return Source(list(map(read_statements, texts)), shipped_judge().split, _vectors())


def _examples(row: Sourced) -> Iterator[Example]:
    source = read_source(row.source)
    claims = list(filter(None, read_claims(read_statements(row.text), row.question)))
    # A label for the whole does not say which of several claims is wrong.
    if not source.statements or (len(claims) > 1 and row.wrong is None and row.label != ENTAILS):
        return
    for claim in claims:
        label, wrong = row.label, tuple[int, ...]() if row.label == ENTAILS else None
        if row.wrong is not None:
            places = (claim.place(*word.span()) for word in re.finditer(r"\S+", claim.text))
            wrong = tuple(
                number
                for number, place in enumerate(places)
                if place and any(start < place[1] and place[0] < end for start, end in row.wrong)
            )
            label = label if wrong else ENTAILS
        # People left the sentences that claim nothing unmarked, like the true ones.
        unknown = row.kind == "begin" or (label == ENTAILS and row.kind in TASKS)
        idle = nan if unknown else float(row.kind == "idle")
        premise = source.retrieve(claim.text).premise
        yield Example(
            row.kind, premise, claim.text, forth=label, source=source.text, wrong=wrong, idle=idle
        )


def claim_examples(rows: Iterable[Sourced]) -> list[Example]:
    return [example for row in rows for example in _examples(row)]


def _slips(words: list[str], evidence: list[str], source: list[str]) -> Iterator[tuple[int, str]]:
    """Another of the source's numbers or names in place of one; or a denial."""
    common = {*STOP_WORDS, *source}
    for number, word in enumerate(words[1:], 1):
        if word not in evidence:
            continue
        if word in _AUXILIARIES and not {"not", "no", "never"} & {*words}:
            yield number, f"{word} not"
        for kind in (each for each in _KINDS if each.fullmatch(word)):
            others = {each for each in source if kind.fullmatch(each) and each not in words}
            names = sorted(n for n in others if n.isdigit() or n.lower() not in common)
            yield from ((number, other) for other in names[number % 3 :: 3][:2])


def planted(claims: Iterable[Example], rng: Random) -> Iterator[Example]:
    """Faithful claims with one word made wrong, since people's marked spans are mostly long."""
    for claim in claims:
        words, source = claim.b.split(), (claim.source or "").split()
        slips = list(_slips(words, claim.a.split(), source)) if claim.wrong == () else []
        if (
            slips
            and claim.kind != "data2txt"
            and "passage" not in claim.b.lower()
            and claim.b[-1] != ":"
        ):
            number, slip = rng.choice(slips)
            text = " ".join([*words[:number], slip, *words[number + 1 :]])
            wrong = (number + slip.count(" "),)
            yield claim._replace(kind="planted", b=text, forth=CONTRADICTS, wrong=wrong, idle=0)
