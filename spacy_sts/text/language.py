"""Whether a text is plainly not English. Names, titles and codes say nothing either way."""

import re
import warnings
from collections.abc import Sequence
from itertools import chain, islice

from spacy_sts.errors import StsWarning
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.lexicon.word_lists import STOP_WORDS, word_set
from spacy_sts.lexicon.wordnet import wordnet
from spacy_sts.text.passage import Passage

_TOKENS_READ = 200
_FEWEST_SIGNS = 3
_FEWEST_CASELESS_LETTERS = 6
_IN_NAMES = word_set(
    "de del della di da das dos du des la le les el los las van von der den al il y e et en"
)
_FUNCTION_WORDS = _IN_NAMES | word_set(
    """
    die dem ein eine einen einem einer ist sind nicht kein keine und ich wir sie es er mit auf für
    zu im wird werden wurde kann haben sich mein meine bitte wie nach bei aus
    un une est sont pas ne je nous vous elle ils que qui dans sur avec pour ce cette mon ma au aux
    una unos está están son por para con su mi se lo muy pero qué cómo dónde puedo
    um uma não são em os com foi meu minha você
    è non che sono gli per nel sul uno mio ha
    het een niet zijn ik op voor naar geen wordt
    och att inte är jag ett på og ikke jeg det
    nie jest się na w z że je jsem
    bir bu ve değil için ile yang dan tidak ini itu saya ei ja az egy nem nu și este không là của
    """
)
_ALSO_FOREIGN = word_set("a an in on no me so do to i was is am her will also of we had")
_OTHER_SCRIPT = re.compile(r"[^\W\d_\u0000-\u036f\u1e00-\u1eff]")


def _is_english(word: str) -> bool:
    return bool(wordnet().readings(word)) or frequencies().information_content(word) < 1


def warn_of_language(text: str) -> None:
    warnings.warn(
        f"This model reads English, and {text[:40]!r} is in another language. Its score is "
        'unreliable and its conflicts are unchecked. Use the model "multilingual".',
        StsWarning,
        stacklevel=3,
    )


def is_foreign(passages: Sequence[Passage]) -> bool:
    """Judged by the text's beginning."""
    tokens = list(islice(chain.from_iterable(p.annotation.texts for p in passages), _TOKENS_READ))
    text = " ".join(tokens)
    if text.isascii() and _FUNCTION_WORDS.isdisjoint(text.lower().split()):
        return False
    # A capital marks a name, unless it opens the text.
    words = [token for token in tokens if token.islower() and token.isalpha()]
    words += [
        token.lower() for token in tokens[:2] if token.lower() in _FUNCTION_WORDS - set(words)
    ]
    english = sum([word in STOP_WORDS and word not in _ALSO_FOREIGN for word in words])
    if other := _OTHER_SCRIPT.findall(text):
        caseless = sum([letter.lower() == letter.upper() for letter in other])
        in_lower_case = sum([not word.isascii() for word in words])
        if len(other) > sum(map(len, filter(str.isascii, words))) and not english:
            return caseless >= _FEWEST_CASELESS_LETTERS or in_lower_case >= 2
    marks = [word for word in words if word in _FUNCTION_WORDS]
    strange = [word for word in words if word not in _FUNCTION_WORDS and not _is_english(word)]
    strange = [word for word in strange if len(word) > 3 or not word.isascii()]
    signs = len(set(marks)) + len(strange)
    if (
        signs < _FEWEST_SIGNS
        or signs <= 3 * english
        or 2 * (len(marks) + len(strange)) < len(words)
    ):
        return False
    if not _IN_NAMES.issuperset(marks):
        return any(len(mark) > 1 for mark in marks) or not text.isascii()
    accented = not "".join(strange).isascii()
    return len(strange) >= 2 and not english and (accented or len(marks) > 1)
