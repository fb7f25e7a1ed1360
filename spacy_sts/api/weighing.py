"""From a user's rows to the cases of a decision."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from more_itertools import constrained_batches
from spacy.language import Language

from spacy_sts.api.batches import CheckedPair, analyse_pairs
from spacy_sts.api.labels import VERIFY, Row
from spacy_sts.compare.assessment import assess
from spacy_sts.compare.decision import SAME, SUPPORT
from spacy_sts.compare.evidence import SAME_SIGNS
from spacy_sts.judge.network import Reading
from spacy_sts.model.cases import Case
from spacy_sts.model.model import Model, compare, extractor_of, referee_of
from spacy_sts.model.verdicts import chances_of_same
from spacy_sts.support.parallel import map_batches
from spacy_sts.support.progress import progress_bar
from spacy_sts.text.processing import TextAnalyser
from spacy_sts.verify.support import FAITHFUL_SIGNS, SUPPORT_SIGNS
from spacy_sts.verify.verifier import Verifier, check_case

SIGNS = {**SAME_SIGNS, **SUPPORT_SIGNS, **FAITHFUL_SIGNS}
_MOST_ROWS, _MOST_CHARACTERS = 100, 150_000


class Weighed(NamedTuple):
    decision: str
    cases: list[Case]


def weigh_pairs(nlp: Language, model: Model, rows: Sequence[Row]) -> list[Case]:
    analyse = TextAnalyser(nlp, extractor_of(model).analyser)
    comparisons = compare(model, analyse_pairs(analyse, [CheckedPair(*row[:2]) for row in rows]))
    chances = chances_of_same(model, comparisons)
    if (referee := referee_of(model)) is None:
        return [Case([], chance) for chance in chances]
    cases = []
    for each, found, chance in zip(comparisons, assess(referee, comparisons), chances, strict=True):
        numbers = dict.fromkeys(found.part_of)
        asked = {i: q for i in numbers if not isinstance(q := each.parts[i].question, Reading)}
        plain = [found.readings[i].same for i in numbers if i not in asked or any(found.vetoed)]
        most = min(plain, default=1.0) if asked else chance
        evidence = [found.evidence[i] for i in asked]
        cases.append(Case(evidence, most, list(asked.values()), len(numbers) > 1))
    return cases


def weigh_answers(nlp: Language, model: Model, rows: Sequence[Row]) -> list[Case]:
    verify, cases = Verifier(nlp, model), []
    for row in rows:
        claims = verify(check_case(row.a, row.b, row.given), both=False).found.claims
        denied = any(each.vetoed or not each.evidence for each in claims)
        read = [each.read for each in claims if each.weighed]
        cases.append(Case([each.weighed for each in claims if each.weighed], 1.0 - denied, read))
    return cases


def weigh(
    nlp: Language,
    model: Model,
    task: str,
    rows: Sequence[Row],
    *,
    progress: bool = False,
    **workers: Any,
) -> Weighed:
    name, find = (SUPPORT, weigh_answers) if task == VERIFY else (SAME, weigh_pairs)
    batches = constrained_batches(
        rows, _MOST_CHARACTERS, _MOST_ROWS, lambda row: sum(map(len, row.texts)), strict=False
    )
    cases: list[Case] = []
    with (
        closing(map_batches(partial(find, nlp, model), batches, **workers)) as results,
        progress_bar("Reading", "rows", len(rows), shown=progress) as advance,
    ):
        for batch in results:
            cases += batch
            advance(len(batch))
    return Weighed(name, cases)
