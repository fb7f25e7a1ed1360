"""The factories. Every ``spacy.load`` imports this module, so it stays light."""

import spacy
from spacy.language import Language

from spacy_sts.encoders.sources import registry
from spacy_sts.model.model import DEFAULT_MODEL
from spacy_sts.pipeline.components import FeaturesComponent, PhrasesComponent, StsComponent
from spacy_sts.pipeline.extensions import OF_A_MODEL, OF_FEATURES, register_extensions
from spacy_sts.pipeline.spacing import SpacingComponent

_ASSIGNED = ["doc.spans", "doc._.sts_vector", *(f"doc._.{f.__name__}" for f in OF_FEATURES)]

register_extensions()
spacy.registry.sts_encoders = registry  # type: ignore[attr-defined]


@Language.factory("sts_spacing")
def make_sts_spacing(nlp: Language, name: str) -> SpacingComponent:
    return SpacingComponent(nlp)


@Language.factory("sts_phrases", assigns=["doc.spans"], requires=["token.tag"])
def make_sts_phrases(nlp: Language, name: str) -> PhrasesComponent:
    return PhrasesComponent(nlp)


@Language.factory(
    "sts_features",
    default_config={"features": "lite", "device": None},
    assigns=_ASSIGNED,
    requires=["token.tag"],
)
def make_sts_features(
    nlp: Language, name: str, features: str | list[str], device: str | None
) -> FeaturesComponent:
    return FeaturesComponent(nlp, features, device)


@Language.factory(
    "sts",
    default_config={"model": DEFAULT_MODEL, "device": None},
    assigns=_ASSIGNED + [f"doc._.{method.__name__}" for method in OF_A_MODEL],
    requires=["token.tag"],
)
def make_sts(nlp: Language, name: str, model: str, device: str | None) -> StsComponent:
    return StsComponent(nlp, model, device)
