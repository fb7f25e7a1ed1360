"""Checking many texts against their sources."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial

from more_itertools import constrained_batches
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.api.batch_texts import BatchTexts
from spacy_sts.api.batches import Pairs, checked_with
from spacy_sts.errors import InputError
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.tables.names import SOURCE_NAMES
from spacy_sts.text.checks import Text
from spacy_sts.verify.checking import Findings
from spacy_sts.verify.results import Verification, to_verification
from spacy_sts.verify.support import Decider
from spacy_sts.verify.verifier import Case, check_case

# A case costs as much as dozens of pairs, so small batches are enough to keep a worker busy.
MOST_CASES, MOST_CHARACTERS = 16, 400_000


def _verify_batch(
    nlp: Language, both: bool, batch: Sequence[Case]
) -> tuple[BatchTexts, list[tuple[list[int], Findings, Findings | None]]]:
    """Each distinct text once, and the findings with the numbers of their texts."""
    numbers: dict[Doc | Span, int] = {}
    cases = [
        ([numbers.setdefault(text, len(numbers)) for text in texts], found, reverse)
        for texts, found, reverse in map(partial(sts_of(nlp).verifier, both=both), batch)
    ]
    return BatchTexts(list(numbers)), cases


def _cases(pairs: Pairs, question: Text | Iterable[Text | None] | None) -> Iterable[Case]:
    cases = checked_with(
        lambda text, source, _label=None: check_case(text, source), pairs, SOURCE_NAMES
    )
    if isinstance(question, Text) or not isinstance(question, Iterable):
        return (check_case(case.text, case.source, question) for case in cases)
    listed, asked = list(cases), list(question)
    if len(listed) != len(asked):
        raise InputError(f"There are {len(listed)} pairs but {len(asked)} questions.")
    return [check_case(*case[:2], own) for case, own in zip(listed, asked, strict=True)]


def verify_pairs(
    nlp: Language,
    pairs: Pairs,
    *,
    both: bool = False,
    n_process: int = 1,
    executor: Executor | None = None,
    question: Text | Iterable[Text | None] | None = None,
    min_support: float | None = None,
) -> list[Verification]:
    """Check each text against its source, claim by claim.

    Args:
        nlp: A pipeline with ``sts`` and an English model.
        pairs: ``(text, source)``, where a source is a text or a list of texts.
        both: Whether also to check the source against the text, as ``reverse``.
        n_process: The number of local processes, or -1 for one a core.
        executor: A ``concurrent.futures`` executor to use instead, such as Dask's.
        question: The question that every text answers, or one for each pair.
        min_support: The least support of a ``supported`` claim. By default the model's own.
    """
    decide = Decider(sts_of(nlp).sts_model, min_support)
    cases = _cases(pairs, question)
    batches = constrained_batches(
        cases, MOST_CHARACTERS, MOST_CASES, lambda case: case.size, strict=False
    )
    work, results = partial(_verify_batch, nlp, both), []
    for sent, checked in map_batches(work, batches, n_process=n_process, executor=executor):
        texts = sent.opened(nlp.vocab)
        for numbers, found, reverse in checked:
            text, *source = (texts[i] for i in numbers)
            results.append(to_verification(decide, [text], source, found, reverse))
    return results
