"""From a user's rows to the cases of a decision."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from math import nan
from typing import Any, NamedTuple

from more_itertools import constrained_batches
from spacy.language import Language

from spacy_sts.api.batches import CheckedPair, analyse_pairs
from spacy_sts.api.labels import LINK, VERIFY, Row
from spacy_sts.compare.assessment import assess
from spacy_sts.compare.decision import SAME, SUPPORT
from spacy_sts.compare.evidence import SAME_SIGNS
from spacy_sts.errors import InputError
from spacy_sts.index import evidence as of_links
from spacy_sts.index.cells import Item
from spacy_sts.index.confidence import DECISIONS, OF_RECORDS, OF_TEXTS, Catalogue
from spacy_sts.judge.network import Reading
from spacy_sts.model.cases import Case
from spacy_sts.model.model import Model, compare, decision_of, extractor_of, referee_of
from spacy_sts.model.verdicts import chances_of_same
from spacy_sts.support.parallel import map_batches
from spacy_sts.support.progress import progress_bar
from spacy_sts.text.processing import TextAnalyser
from spacy_sts.verify.support import FAITHFUL_SIGNS, SUPPORT_SIGNS
from spacy_sts.verify.verifier import Verifier, check_case

SIGNS = {**SAME_SIGNS, **SUPPORT_SIGNS, **FAITHFUL_SIGNS, **of_links.SIGNS}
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


def _reviewed(row: Row, curves: Callable[[str], Iterable[str]]) -> Case:
    if row.decision not in DECISIONS:
        advice = ' Its task is "same".' * (row.decision == SAME)
        raise InputError(f"{row.where}: {row.decision!r:.40} is no decision on links.{advice}")
    try:
        stored = json.loads(row.given)
        return Case([{name: float(stored[name]) for name in curves(row.decision)}])
    except (ValueError, TypeError, KeyError):
        raise InputError(
            f"{row.where}: the evidence is missing, altered or from another release. Restore it, "
            "or remove that column."
        ) from None


def weigh_links(model: Model, rows: Sequence[Row]) -> Weighed:
    """Without its table a pair's rivals are unknown. Guessing them would skew real links."""
    curves = cache(lambda name: decision_of(model, name).curves)
    plain = [[x if isinstance(x, dict) else str(x) for x in r[:2]] for r in rows if not r.decision]
    items = [(Item.of(a), Item.of(b)) for a, b in plain]
    found = iter(Catalogue.of(b for _, b in plain).weigher().findings(items) if plain else ())
    names, cases = set(), []
    for row in rows:
        if row.decision:
            name, case = row.decision, _reviewed(row, curves)
        else:
            are_records = all(isinstance(side, dict) and side for side in row[:2])
            name, finding = OF_RECORDS if are_records else OF_TEXTS, next(found)
            weighed = {own: finding.evidence.get(own, nan) for own in curves(name)}
            case = Case([] if finding.equal else [weighed])
        names.add(name)
        cases.append(case)
    if len(names) > 1:
        raise InputError(
            f"These rows are for several decisions ({', '.join(sorted(names))}): links of texts, "
            "links of records and duplicate records each have their own. Give one kind at a time."
        )
    return Weighed(name, cases)


def weigh(
    nlp: Language,
    model: Model,
    task: str,
    rows: Sequence[Row],
    *,
    progress: bool = False,
    **workers: Any,
) -> Weighed:
    if task == LINK:
        return weigh_links(model, rows)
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
