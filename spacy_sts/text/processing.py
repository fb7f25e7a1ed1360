"""Running a pipeline over texts of any kind, to get their analyses."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import TypeVar

from cachetools import LRUCache
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_sts.support.locks import new_lock
from spacy_sts.text.analysis import Analyser, Analysis
from spacy_sts.text.checks import Text, check_text

# The parser's arrays for this much text still fit the processor's cache.
_BATCH_CHARACTERS = 10_000
MOST_REMEMBERED = 150_000
"""In characters, each of which takes about 250 bytes of an analysis."""

_Text = TypeVar("_Text", bound=Text)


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


def weight(text: str) -> int:
    # Even a one-letter text has sentence vectors, which weigh as much as 30 characters' worth.
    return min(len(text) + 30, MOST_REMEMBERED)


class RecentAnalyses:
    """Remembers the latest strings in case they come again, for any number of threads."""

    def __init__(self) -> None:
        self._cache = LRUCache[Text, tuple[int, Analysis]](MOST_REMEMBERED, lambda entry: entry[0])
        self._lock = new_lock()

    def get(
        self, texts: Sequence[_Text], analyse: Callable[[list[_Text]], list[Analysis]]
    ) -> list[Analysis]:
        with self._lock:
            found = {text: self._cache[text][1] for text in texts if text in self._cache}
        missing = [text for text in dict.fromkeys(texts) if text not in found]
        found.update(zip(missing, analyse(missing), strict=True))
        with self._lock:
            self._cache.update({t: (weight(t), found[t]) for t in missing if isinstance(t, str)})
        return [found[text] for text in texts]


class TextAnalyser:
    """Analyses batch after batch."""

    def __init__(self, nlp: Language, analyser: Analyser) -> None:
        self._nlp = nlp
        self._analyser = analyser
        self._recent = RecentAnalyses()

    def __call__(self, texts: Sequence[Text]) -> list[Analysis]:
        return self._recent.get(texts, lambda new: self._analyser.analyse(to_docs(self._nlp, new)))
