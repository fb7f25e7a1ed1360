"""The pipeline components. None opens a file before it is first used."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakSet

import srsly
from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch
from spacy.vocab import Vocab

from spacy_sts.compare.rules import look_up_opposites
from spacy_sts.errors import InputTypeError, ModelError, PipelineError, StorageError
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.features.sets import feature_names
from spacy_sts.model.model import MODEL_FORMAT, Model, content_of, extractor_of, open_model
from spacy_sts.pipeline.span_groups import write_group
from spacy_sts.support.storage import FolderFormat, PathLike
from spacy_sts.text.annotation import (
    OURS,
    PHRASES_KEY,
    WRITTEN_KEY,
    Range,
    own_phrases,
    read_annotation,
)
from spacy_sts.text.checks import require_english, require_tags
from spacy_sts.text.phrases import find_phrases
from spacy_sts.text.processing import SpanWriter
from spacy_sts.text.spacing import ReadTokens
from spacy_sts.verify.verifier import Verifier

MODEL_KEY = "sts_model"
"""An empty span group whose ``attrs`` name the model that answers the Doc's extensions."""

LIVE_COMPONENTS: "WeakSet[AnalysingComponent]" = WeakSet()

_Kind = TypeVar("_Kind", bound="AnalysingComponent")


def _write_phrases(doc: Doc, phrases: Iterable[Range]) -> None:
    if own_phrases(doc) is None:
        spans = list(map(ReadTokens(doc).span, phrases))
        write_group(doc, PHRASES_KEY, spans)
        write_group(doc, WRITTEN_KEY, spans)


class Component(SpanWriter, ABC):
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        self._check_order()
        for batch in minibatch(docs, batch_size):
            self._annotate(batch)
            yield from batch

    @abstractmethod
    def _annotate(self, docs: list[Doc]) -> None: ...

    def _check_order(self) -> None:
        """Phrases are found in the tokens, so those must be final."""
        ours = None
        for name, component in self.nlp.pipeline:
            if component is self:
                ours = name
            elif ours and self.nlp.get_pipe_meta(name).retokenizes:
                raise PipelineError(
                    f"{name!r} changes the tokens after {ours!r} has marked phrases in them. "
                    f"Reorder the pipeline: nlp.add_pipe({name!r}, before={ours!r})."
                )


class PhrasesComponent(Component):
    def _annotate(self, docs: list[Doc]) -> None:
        for doc in docs:
            annotation = read_annotation(doc)
            require_english(doc.lang_)
            require_tags(annotation)
            _write_phrases(doc, find_phrases(annotation))


class AnalysingComponent(Component):
    """A component that answers extensions, and saves all that it has learned."""

    _format: FolderFormat

    def __init__(self, nlp: Language, device: str | None) -> None:
        super().__init__(nlp)
        self.device = device
        # A sourced component serves a pipeline with another Vocab than its own.
        self._latest_vocab = nlp.vocab
        LIVE_COMPONENTS.add(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        LIVE_COMPONENTS.add(self)

    @property
    @abstractmethod
    def extractor(self) -> FeatureExtractor: ...

    @property
    @abstractmethod
    def fingerprint(self) -> str: ...

    @abstractmethod
    def _content(self) -> Mapping[str, bytes]: ...

    @abstractmethod
    def _restore(self, content: Mapping[str, bytes], source: str) -> None: ...

    def serves(self, vocab: Vocab) -> bool:
        return vocab is self.nlp.vocab or vocab is self._latest_vocab

    def _annotate(self, docs: list[Doc]) -> None:
        self._latest_vocab = docs[0].vocab
        attrs = {OURS: True, "model": self.fingerprint}
        for doc, analysis in zip(docs, self.extractor.analyser.analyse(docs), strict=True):
            whole = analysis.whole
            if whole and whole.english:
                look_up_opposites(whole)
            _write_phrases(doc, whole.phrases if whole else find_phrases(read_annotation(doc)))
            doc.spans[MODEL_KEY] = SpanGroup(doc, name=MODEL_KEY, attrs=attrs)

    def to_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> None:
        self._format.write(path, self._content())

    def from_disk(self: _Kind, path: PathLike, *, exclude: Iterable[str] = ()) -> _Kind:
        self._restore(self._format.read(path), str(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(dict(self._content())))

    def from_bytes(self: _Kind, data: bytes, *, exclude: Iterable[str] = ()) -> _Kind:
        try:
            content = dict(srsly.msgpack_loads(data))
        except (ValueError, TypeError) as error:
            raise StorageError(f"The bytes of the {self._format.kind} are damaged.") from error
        self._restore(content, "in the pipeline's bytes")
        return self


class FeaturesComponent(AnalysingComponent):
    _format = FolderFormat("feature set", version=1)

    def __init__(self, nlp: Language, features: str | Sequence[str], device: str | None) -> None:
        self._names = feature_names(features)
        super().__init__(nlp, device)

    @cached_property
    def extractor(self) -> FeatureExtractor:
        return FeatureExtractor.create(self._names, device=self.device)

    @property
    def fingerprint(self) -> str:
        return self.extractor.fingerprint

    def _content(self) -> Mapping[str, bytes]:
        return self._format.seal(self.extractor.settings, self.extractor.files)

    def _restore(self, content: Mapping[str, bytes], source: str) -> None:
        settings = self._format.verify(content, source)
        self.extractor = FeatureExtractor(settings, content, device=self.device)


class StsComponent(AnalysingComponent):
    _format = MODEL_FORMAT
    _verifier: tuple[Model, Verifier] | None = None

    def __init__(self, nlp: Language, model: str, device: str | None) -> None:
        self._model: str | Model = model
        super().__init__(nlp, device)

    @property
    def sts_model(self) -> Model:
        """Not named ``model``: spaCy reads that attribute while it builds a pipeline."""
        if not isinstance(self._model, Model):
            self._model = open_model(self._model, self.device)
        return self._model

    @sts_model.setter
    def sts_model(self, model: Model) -> None:
        self._model = open_model(model, self.device)

    @property
    def extractor(self) -> FeatureExtractor:
        return extractor_of(self.sts_model)

    @property
    def fingerprint(self) -> str:
        return self.sts_model.fingerprint

    @property
    def verifier(self) -> Verifier:
        """It remembers the latest sources, so that one is indexed once for many texts."""
        if self._verifier is None or self._verifier[0] is not self.sts_model:
            self._verifier = self.sts_model, Verifier(self.nlp, self.sts_model)
        return self._verifier[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_verifier": None}

    def _content(self) -> Mapping[str, bytes]:
        return content_of(self.sts_model)

    def _restore(self, content: Mapping[str, bytes], source: str) -> None:
        self._model = Model(content, source, self.device)


def last_component(nlp: Language, kind: type[_Kind]) -> _Kind | None:
    if not isinstance(nlp, Language):
        raise InputTypeError(
            "The first argument must be a pipeline, such as spacy_sts.load(), "
            f"not a {type(nlp).__name__}."
        )
    return next((part for _, part in reversed(nlp.pipeline) if isinstance(part, kind)), None)


def sts_of(nlp: Language) -> StsComponent:
    if (component := last_component(nlp, StsComponent)) is None:
        raise ModelError('The pipeline has no model. Run nlp.add_pipe("sts"), or spacy_sts.load().')
    return component
