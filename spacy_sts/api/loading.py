"""A ready pipeline in one call."""

from collections.abc import Callable

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer  # type: ignore[import-not-found]
from spacy.util import registry

from spacy_sts.encoders.products import BlasOps
from spacy_sts.errors import PipelineError
from spacy_sts.model.model import DEFAULT_MODEL, Model, extractor_of, open_model
from spacy_sts.pipeline.components import StsComponent, sts_of
from spacy_sts.support.arrays import DATA
from spacy_sts.support.storage import PathLike
from spacy_sts.text.checks import MAX_CHARACTERS, require_english
from spacy_sts.text.tokenizer_rules import add_rules

_BARE_TOKENIZER = "spacy_sts.BareTokenizer.v1"


def _bare_tokenizer() -> Callable[[Language], Tokenizer]:
    return lambda nlp: Tokenizer(nlp.vocab)


registry.tokenizers.register(_BARE_TOKENIZER, func=_bare_tokenizer)


def _english() -> Language:
    # spaCy would compile its own rules first, only for the saved ones to replace them.
    bare = {"nlp": {"tokenizer": {"@tokenizers": _BARE_TOKENIZER}}}
    nlp = spacy.load(DATA / "parser", config=bare)
    nlp.config["nlp"]["tokenizer"] = {"@tokenizers": "spacy.Tokenizer.v1"}
    ops = BlasOps(use_blis=False)
    for _, component in nlp.pipeline:
        for layer in component.model.walk():  # type: ignore[attr-defined]
            layer.ops = ops if layer.ops.device_type == "cpu" else layer.ops
    nlp.add_pipe("sts_spacing")
    return nlp


def _any_language() -> Language:
    """Only a tokenizer, which also splits the scripts that are written without spaces."""
    nlp = spacy.blank("xx")
    add_rules(nlp, unspaced_scripts=True)
    return nlp


def open_pipeline(pipeline: str | PathLike | None, *, english: bool) -> Language:
    """The named pipeline, or the bundled one that suits the model."""
    if pipeline is None:
        return _english() if english else _any_language()
    try:
        return spacy.load(str(pipeline))
    except (OSError, ImportError) as error:
        raise PipelineError(
            f"The pipeline {str(pipeline)!r} is not installed and is no pipeline's folder. For one "
            f"of spaCy's, run: python -m spacy download {pipeline}"
        ) from error


def load(
    model: str | PathLike | Model = DEFAULT_MODEL,
    *,
    pipeline: str | PathLike | None = None,
    device: str | None = None,
) -> Language:
    """A pipeline that ends in ``sts``.

    Args:
        model: ``core``, ``lite``, ``base``, ``multilingual``, a model's folder, or a ``Model``.
        pipeline: What ``spacy.load`` takes. By default the bundled tagger and parser or, for a
            multilingual model, just a tokenizer.
        device: Where the encoder runs, such as ``cuda:0``.
    """
    opened = open_model(model, device)
    english = extractor_of(opened).english
    nlp = open_pipeline(pipeline, english=english)
    if english:
        require_english(str(nlp.lang))
    for name, component in nlp.components:
        if isinstance(component, StsComponent):
            nlp.remove_pipe(name)
    # A text that "sts" would refuse is then refused before it is parsed.
    nlp.max_length = min(nlp.max_length, MAX_CHARACTERS)
    label = opened.fingerprint if isinstance(model, Model) else str(model)
    nlp.add_pipe("sts", config={"model": label, "device": extractor_of(opened).device})
    sts_of(nlp).sts_model = opened
    return nlp
