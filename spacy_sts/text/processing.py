"""Running a pipeline over texts of any kind, to get their analyses."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import takewhile

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.checks import Text, check_text

_BATCH_CHARACTERS = 40_000
_REMEMBERED_CHARACTERS = 200_000


class SpanWriter:
    """The base of our components, which add nothing to a Doc but span groups."""


def to_docs(nlp: Language, texts: Sequence[Text]) -> list[Doc | Span]:
    """Docs and Spans as they are, and each distinct string parsed once."""
    checked = list(map(check_text, texts))
    strings = list(dict.fromkeys(text for text in checked if isinstance(text, str)))
    # Our components would only write span groups, unless another one follows that may read them.
    trailing = takewhile(lambda entry: isinstance(entry[1], SpanWriter), reversed(nlp.pipeline))
    batch_size = max(_BATCH_CHARACTERS * len(strings) // (sum(map(len, strings)) + 1), 1)
    docs = nlp.pipe(strings, disable=[name for name, _ in trailing], batch_size=batch_size)
    parsed = dict(zip(strings, docs, strict=True)) if strings else {}
    return [parsed[text] if isinstance(text, str) else text for text in checked]


class TextAnalyser:
    """Analyses batch after batch, and remembers the latest strings in case they come again."""

    def __init__(self, nlp: Language, analyser: Analyser) -> None:
        self._nlp = nlp
        self._analyser = analyser
        self._recent: OrderedDict[str, Analysis] = OrderedDict()
        self._characters = 0

    def __call__(self, texts: Sequence[Text]) -> list[Analysis]:
        known = [self._recent.get(text) if isinstance(text, str) else None for text in texts]
        unknown = [text for text, analysis in zip(texts, known, strict=True) if analysis is None]
        fresh = iter(self._analyser.analyse(to_docs(self._nlp, unknown)))
        analyses = [analysis or next(fresh) for analysis in known]
        for text, analysis in zip(texts, analyses, strict=True):
            if isinstance(text, str):
                self._remember(text, analysis)
        return analyses

    def _remember(self, text: str, analysis: Analysis) -> None:
        if self._recent.pop(text, None) is None:
            self._characters += _cost(text)
        self._recent[text] = analysis
        while self._characters > _REMEMBERED_CHARACTERS and len(self._recent) > 1:
            self._characters -= _cost(self._recent.popitem(last=False)[0])


def _cost(text: str) -> int:
    # Even a one-letter text has sentence vectors, which weigh as much as 30 characters' worth.
    return len(text) + 30
