"""Changes that keep the meaning, so that the judge does not take every change for a difference."""

import re
from random import Random

from spacy_sts.lexicon.spelling import correct

_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
_SHORT_FORMS = {
    "please": "pls", "you": "u", "your": "ur", "and": "&", "with": "w/", "without": "w/o",
    "because": "bc", "number": "no.", "account": "acct", "minutes": "mins", "hours": "hrs",
    "information": "info", "percent": "%", "government": "govt", "tomorrow": "tmrw",
    "people": "ppl", "about": "abt", "message": "msg", "appointment": "appt", "years": "yrs",
    "do not": "don't", "cannot": "can't", "what is": "what's", "i am": "i'm", "it is": "it's",
}  # fmt: skip
_SHORTENED = re.compile(rf"\b(?:{'|'.join(_SHORT_FORMS)})\b")


def _slip(word: str, rng: Random) -> str:
    i = rng.randrange(1, len(word))
    key = _KEYBOARD.index(word[i])
    beside = rng.choice(_KEYBOARD[max(key - 1, 0) : key + 2].replace(word[i], "").strip())
    middles = ["", "", word[i] * 2, rng.choice("aeiou") if word[i] in "aeiou" else beside]
    slips = [word[:i] + middle + word[i + 1 :] for middle in middles]
    return rng.choice([*slips, word[:i] + word[i : i + 2][::-1] + word[i + 2 :]])


def typo(text: str, rng: Random) -> str:
    """One slip in a lower-case word, which does not spell another word."""
    words = list(re.finditer(r"\b[a-z]{4,}\b", text))
    for found in rng.choices(words, k=6) if words else ():
        slip = _slip(found[0], rng)
        if correct(slip) != slip:
            return text[: found.start()] + slip + text[found.end() :]
    return text


def noisy(text: str, rng: Random) -> str:
    """The text as someone in a hurry types it."""
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        text = typo(text, rng)
    if rng.random() < 0.3:
        text = _SHORTENED.sub(lambda found: _SHORT_FORMS[found[0]], text)
    if rng.random() < 0.35:
        text = re.sub(r"(?<=[a-z])[.?!]$|(?<=n)'(?=t)", "", text)
    return rng.choice([text, text, text, text.lower(), text.lower(), text.title()])
