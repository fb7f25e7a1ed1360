"""The ``._.`` extensions of Doc and Span."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, SpanGroup

from spacy_sts.alignment.explanation.results import Explanation, to_explanation
from spacy_sts.alignment.passages import match_passages
from spacy_sts.alignment.results import Alignment, align_phrases
from spacy_sts.errors import ModelError
from spacy_sts.features.extractor import AnalysisPair
from spacy_sts.model.model import score_analyses
from spacy_sts.pipeline.components import AnalysingComponent, StsComponent
from spacy_sts.pipeline.explanations import score_and_outline
from spacy_sts.pipeline.lookup import component_for
from spacy_sts.pipeline.processing import to_docs
from spacy_sts.storage import checksum
from spacy_sts.text.annotation import OURS
from spacy_sts.text.checks import Text

ALIGNMENT_KEY = "sts_alignment"

_Kind = TypeVar("_Kind", bound=AnalysingComponent)


@dataclass
class _Comparison(Generic[_Kind]):
    component: _Kind
    other: Doc | Span
    analyses: AnalysisPair


def _compare(text: Doc | Span, other: Text, kind: type[_Kind]) -> _Comparison[_Kind]:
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
    return _Comparison(component, other, (a, b))


def similarity_sts(text: Doc | Span, other: Text) -> float:
    comparison = _compare(text, other, StsComponent)
    return float(score_analyses(comparison.component.sts_model, [comparison.analyses])[0])


def sts_vector(text: Doc | Span) -> NDArray[np.float32]:
    analyser = component_for(text, AnalysingComponent).extractor.analyser
    return analyser.analyse([text])[0].vector.copy()


def sts_features(text: Doc | Span, other: Text) -> dict[str, float]:
    comparison = _compare(text, other, AnalysingComponent)
    extractor = comparison.component.extractor
    [row] = extractor.compute([comparison.analyses]).tolist()
    return dict(zip(extractor.names, row, strict=True))


def sts_align(text: Doc | Span, other: Text, *, store: bool = True) -> Alignment:
    comparison = _compare(text, other, AnalysingComponent)
    matches = match_passages(comparison.component.extractor.analyser, *comparison.analyses)
    alignment = align_phrases(text, comparison.other, matches)
    if store and isinstance(text, Doc) and isinstance(other, Doc) and text is not other:
        ours, theirs = [pair.a for pair in alignment.pairs], [pair.b for pair in alignment.pairs]
        _store(alignment, text, ours, other, theirs)
        _store(alignment, other, theirs, text, ours)
    return alignment


def sts_explain(text: Doc | Span, other: Text) -> Explanation:
    comparison = _compare(text, other, StsComponent)
    [found] = score_and_outline(comparison.component.sts_model, [(text, comparison.other)])
    return to_explanation(text, comparison.other, *found)


def _store(
    alignment: Alignment, doc: Doc, spans: list[Span], partner: Doc, partner_spans: list[Span]
) -> None:
    attrs = {
        OURS: True,
        "score": alignment.score,
        "scores": [pair.score for pair in alignment.pairs],
        "partner_offsets": [[span.start_char, span.end_char] for span in partner_spans],
        "partner_hash": checksum(partner.text.encode()),
    }
    doc.spans[ALIGNMENT_KEY] = SpanGroup(doc, name=ALIGNMENT_KEY, attrs=attrs, spans=spans)


def register_extensions() -> None:
    for kind in (Doc, Span):
        kind.set_extension("sts_vector", getter=sts_vector, force=True)
        for method in (similarity_sts, sts_features, sts_align, sts_explain):
            kind.set_extension(method.__name__, method=method, force=True)
