"""Verdicts and explanations for many pairs."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.api.batch_texts import BatchTexts
from spacy_sts.api.batches import CheckedPair, Pairs, batches, checked
from spacy_sts.explain.outlining import TextPair, judge_and_outline, judge_texts
from spacy_sts.explain.results import Explanation, Verdict, to_explanation, to_verdict
from spacy_sts.model.model import Model
from spacy_sts.pipeline.components import sts_of
from spacy_sts.support.parallel import map_batches
from spacy_sts.text.processing import to_docs

_Found = TypeVar("_Found")
_Examine = Callable[[Model, Sequence[TextPair]], list[_Found]]


def _examine_batch(
    nlp: Language, examine: _Examine[_Found], batch: Sequence[CheckedPair]
) -> tuple[BatchTexts, list[_Found]]:
    texts = to_docs(nlp, [text for pair in batch for text in pair[:2]])
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    return BatchTexts(texts), examine(sts_of(nlp).sts_model, pairs)


def examine_pairs(
    nlp: Language, examine: _Examine[_Found], pairs: Pairs, **workers: Any
) -> Iterator[tuple[Doc | Span, Doc | Span, _Found]]:
    """Each pair's texts, as Docs or Spans of this process, and what ``examine`` found."""
    sts_of(nlp)
    work = partial(_examine_batch, nlp, examine)
    for sent, found in map_batches(work, batches(checked(pairs)), **workers):
        texts = sent.opened(nlp.vocab)
        yield from zip(texts[::2], texts[1::2], found, strict=True)


def judge_pairs(
    nlp: Language, pairs: Pairs, *, n_process: int = 1, executor: Executor | None = None
) -> list[Verdict]:
    """The verdict on each pair. The options are those of ``score_pairs``."""
    examined = examine_pairs(nlp, judge_texts, pairs, n_process=n_process, executor=executor)
    return [to_verdict(*each) for each in examined]


def explain_pairs(
    nlp: Language, pairs: Pairs, *, n_process: int = 1, executor: Executor | None = None
) -> list[Explanation]:
    """The explanation of each pair's score. The options are those of ``score_pairs``."""
    examined = examine_pairs(nlp, judge_and_outline, pairs, n_process=n_process, executor=executor)
    return [to_explanation(*each) for each in examined]
