"""Which component answers for a pipeline, or for a Doc: extensions are global, models are not."""

import gc
from collections.abc import Iterable
from contextlib import suppress
from typing import TypeVar

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.errors import ModelError, StsError
from spacy_sts.pipeline.components import (
    LIVE_COMPONENTS,
    MODEL_KEY,
    AnalysingComponent,
    StsComponent,
)

_Kind = TypeVar("_Kind", bound=AnalysingComponent)


def last_component(nlp: Language, kind: type[_Kind]) -> _Kind | None:
    if not isinstance(nlp, Language):
        raise ModelError(f"Expected a pipeline such as spacy_sts.load(), not {type(nlp).__name__}.")
    return next((part for _, part in reversed(nlp.pipeline) if isinstance(part, kind)), None)


def sts_of(nlp: Language) -> StsComponent:
    component = last_component(nlp, StsComponent)
    if component is None:
        raise ModelError('The pipeline has no model. Run nlp.add_pipe("sts"), or spacy_sts.load().')
    return component


def _named_by(doc: Doc, components: Iterable[_Kind]) -> _Kind | None:
    if MODEL_KEY not in doc.spans:
        return None
    fingerprint = doc.spans[MODEL_KEY].attrs.get("model")
    for component in sorted(components, key=lambda part: not part.serves(doc.vocab)):
        # A model that will not open is not this Doc's; its own pipeline reports why.
        with suppress(StsError):
            if component.fingerprint == fingerprint:
                return component
    return None


def _candidates(doc: Doc, kind: type[_Kind]) -> list[_Kind]:
    live = [part for part in LIVE_COMPONENTS.copy() if isinstance(part, kind)]
    if named := _named_by(doc, live):
        return [named]
    sharing = [part for part in live if part.serves(doc.vocab)]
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
