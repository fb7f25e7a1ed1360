"""The rules that the bundled tokenizers add to spaCy's own."""

from spacy.lang.char_classes import HYPHENS
from spacy.language import Language
from spacy.util import compile_infix_regex, compile_suffix_regex

from spacy_sts.text.words import UNSPACED_SCRIPTS

# spaCy splits off punctuation that follows a letter, and to it a decomposed accent is no letter.
_ACCENT = "[\u0300-\u036f\u0653-\u0655\u3099\u309a]"
_NOT_AN_INITIAL = rf"(?<!^[A-Z]{_ACCENT})(?<!\.[A-Z]{_ACCENT})"
_SUFFIXES = [rf"(?<={_ACCENT}){_NOT_AN_INITIAL}\.", rf"(?<={_ACCENT}[A-Z])\."]
_INFIXES = [
    rf"(?<={_ACCENT})(?:{HYPHENS}|[,:<>=/])(?=[^\W\d_])",
    rf"(?<=[^A-Z]{_ACCENT})\.(?=[A-Z])",
]
_UNSPACED_CHARACTER = f"(?<=.)(?!{_ACCENT})[{UNSPACED_SCRIPTS}]{_ACCENT}?"


def add_rules(nlp: Language, *, unspaced_scripts: bool = False) -> None:
    """With ``unspaced_scripts``, each character of those scripts becomes a token."""
    suffixes = [*(nlp.Defaults.suffixes or ()), *_SUFFIXES]
    infixes = [*(nlp.Defaults.infixes or ()), *_INFIXES]
    if unspaced_scripts:
        infixes.append(_UNSPACED_CHARACTER)
    nlp.tokenizer.suffix_search = compile_suffix_regex(suffixes).search  # type: ignore[union-attr]
    nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer  # type: ignore[union-attr]
