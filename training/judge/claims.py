"""From texts and sources to claims with their evidence, cut and found as verification does it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import nan

from spacy_sts.judge.learning.examples import ENTAILS, Example
from spacy_sts.judge.network import shipped_judge
from spacy_sts.model.model import extractor_of, open_model
from spacy_sts.text.statements import read_statements
from spacy_sts.verify.claims import read_claims
from spacy_sts.verify.evidence import Source
from training.data.answers import TASKS
from training.judge.sourced import Sourced

_vectors = lru_cache(lambda: extractor_of(open_model("lite")).analyser.word_vectors)


@lru_cache(8)
def _source(texts: tuple[str, ...]) -> Source:
    return Source(list(map(read_statements, texts)), shipped_judge().split, _vectors())


def _examples(row: Sourced) -> Iterator[Example]:
    source = _source(row.source)
    claims = list(filter(None, read_claims(read_statements(row.text), row.question)))
    # A label for the whole does not say which of several claims is wrong.
    if not source.statements or (len(claims) > 1 and row.wrong is None and row.label != ENTAILS):
        return
    for claim in claims:
        label, wrong = row.label, () if row.label == ENTAILS else None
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
