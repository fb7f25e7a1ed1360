"""The ``._.`` extensions of Doc and Span. They are global, so each finds its Doc's model."""

import gc
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from spacy_sts.compare.passages import match_passages
from spacy_sts.errors import ModelError, StsError
from spacy_sts.explain.diff.results import Diff, diff_texts
from spacy_sts.explain.outlining import judge_and_outline, judge_texts
from spacy_sts.explain.phrase_alignment import Alignment, align_phrases
from spacy_sts.explain.results import Explanation, Verdict, to_explanation, to_verdict
from spacy_sts.model.model import score_analyses
from spacy_sts.pipeline.components import (
    LIVE_COMPONENTS,
    MODEL_KEY,
    AnalysingComponent,
    StsComponent,
)
from spacy_sts.pipeline.span_groups import write_group
from spacy_sts.support.storage import checksum
from spacy_sts.text.analysis import AnalysisPair
from spacy_sts.text.checks import Text
from spacy_sts.text.processing import to_docs
from spacy_sts.verify.results import Verification, to_verification
from spacy_sts.verify.support import Decider
from spacy_sts.verify.verifier import check_case

ALIGNMENT_KEY = "sts_alignment"

_Kind = TypeVar("_Kind", bound=AnalysingComponent)


def _is_named(doc: Doc, component: AnalysingComponent) -> bool:
    # A model that will not open is not this Doc's; its own pipeline reports why.
    with suppress(StsError):
        group = doc.spans.get(MODEL_KEY)
        return group is not None and group.attrs.get("model") == component.fingerprint
    return False


def _candidates(doc: Doc, kind: type[_Kind]) -> list[_Kind]:
    live = [part for part in LIVE_COMPONENTS.copy() if isinstance(part, kind)]
    sharing = [part for part in live if part.serves(doc.vocab)]
    if named := next((part for part in sharing + live if _is_named(doc, part)), None):
        return [named]
    with_model = [part for part in sharing if isinstance(part, StsComponent)]
    return list({part.fingerprint: part for part in with_model or sharing}.values())


def component_for(text: Doc | Span, kind: type[_Kind]) -> _Kind:
    """The model whose hash is on the Doc, or else the only one that shares its Vocab."""
    doc = text.doc if isinstance(text, Span) else text
    if len(found := _candidates(doc, kind)) > 1:
        # A removed component or a dropped pipeline may only be waiting to be collected.
        del found
        gc.collect()
        found = _candidates(doc, kind)
    if len(found) != 1:
        cause = "Several models share its Vocab" if found else "No loaded model made it"
        raise ModelError(
            f'No model can be chosen for this Doc. {cause}. Run it through a pipeline with "sts" '
            "and keep that pipeline in a variable, or call spacy_sts.score_pairs(nlp, pairs)."
        )
    return found[0]


def _compare(
    text: Doc | Span, other: Text, kind: type[_Kind]
) -> tuple[_Kind, Doc | Span, AnalysisPair]:
    component = component_for(text, kind)
    if not isinstance(other, Doc | Span):
        [other] = to_docs(component.nlp, [other])
    elif (theirs := component_for(other, kind)).fingerprint != component.fingerprint:
        raise ModelError(
            f"The two Docs belong to different models, {component.fingerprint} and "
            f"{theirs.fingerprint}. Process both with one pipeline, or call "
            "spacy_sts.score_pairs(nlp, pairs)."
        )
    a, b = component.extractor.analyser.analyse([text, other])
    return component, other, (a, b)


def similarity_sts(text: Doc | Span, other: Text) -> float:
    component, _, analyses = _compare(text, other, StsComponent)
    return float(score_analyses(component.sts_model, [analyses])[0])


def sts_vector(text: Doc | Span) -> NDArray[np.float32]:
    analyser = component_for(text, AnalysingComponent).extractor.analyser
    return analyser.analyse([text])[0].vector.copy()


def sts_features(text: Doc | Span, other: Text) -> dict[str, float]:
    component, _, analyses = _compare(text, other, AnalysingComponent)
    extractor = component.extractor
    [row] = extractor.compute(extractor.compare([analyses]), as_given=True).tolist()
    return dict(zip(extractor.names, row, strict=True))


def sts_align(text: Doc | Span, other: Text, *, store: bool = True) -> Alignment:
    component, second, analyses = _compare(text, other, AnalysingComponent)
    alignment = align_phrases(text, second, match_passages(component.extractor.analyser, *analyses))
    if store and isinstance(text, Doc) and isinstance(other, Doc) and text is not other:
        ours, theirs = [pair.a for pair in alignment.pairs], [pair.b for pair in alignment.pairs]
        _store(alignment, text, ours, other, theirs)
        _store(alignment, other, theirs, text, ours)
    return alignment


def sts_verdict(text: Doc | Span, other: Text) -> Verdict:
    component, other, _ = _compare(text, other, StsComponent)
    return to_verdict(text, other, judge_texts(component.sts_model, [(text, other)])[0])


def sts_explain(text: Doc | Span, other: Text) -> Explanation:
    component, other, _ = _compare(text, other, StsComponent)
    return to_explanation(text, other, judge_and_outline(component.sts_model, [(text, other)])[0])


def sts_diff(text: Doc | Span, new: Text) -> Diff:
    component, new, analyses = _compare(text, new, StsComponent)
    return diff_texts(component.sts_model, text, new, analyses)


def sts_verify(
    text: Doc | Span,
    source: Text | Iterable[Text],
    *,
    both: bool = False,
    question: Text | None = None,
    min_support: float | None = None,
) -> Verification:
    component = component_for(text, StsComponent)
    decide = Decider(component.sts_model, min_support)
    texts, found, reverse = component.verifier(check_case(text, source, question), both=both)
    return to_verification(decide, texts[:1], texts[1:], found, reverse)


def _store(
    alignment: Alignment, doc: Doc, spans: list[Span], partner: Doc, partner_spans: list[Span]
) -> None:
    attrs = {
        "score": alignment.score,
        "scores": [pair.score for pair in alignment.pairs],
        "partner_offsets": [[span.start_char, span.end_char] for span in partner_spans],
        "partner_hash": checksum(partner.text.encode()),
    }
    write_group(doc, ALIGNMENT_KEY, spans, **attrs)


OF_FEATURES = sts_features, sts_align
OF_A_MODEL = similarity_sts, sts_verdict, sts_explain, sts_verify, sts_diff


def register_extensions() -> None:
    for kind in (Doc, Span):
        kind.set_extension("sts_vector", getter=sts_vector, force=True)
        for method in (*OF_FEATURES, *OF_A_MODEL):
            kind.set_extension(method.__name__, method=method, force=True)
