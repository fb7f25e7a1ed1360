"""WordNet 3.0's morphology and hypernyms."""

from functools import cache

from spacy_sts.support.arrays import DATA, read_arrays, unpack_strings
from spacy_sts.support.word_cache import word_cache

PARTS_OF_SPEECH = "nvar"
_LONGEST_WORD = 80

# WordNet's own rules of detachment, as (ending, replacement).
_ENDINGS = {
    "n": (
        ("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z"), ("ches", "ch"),
        ("shes", "sh"), ("men", "man"), ("ies", "y"),
    ),
    "v": (
        ("s", ""), ("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"),
        ("ing", ""),
    ),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}  # fmt: skip
_ANY_ENDING = {pos: tuple(ending for ending, _ in rules) for pos, rules in _ENDINGS.items()}


class WordNet:
    """An *entry* is a lemma in one part of speech.

    Rows ``ancestor_starts[entry]`` up to the next start give, in ``ancestors`` and ``distances``,
    each synset at or above any of the entry's senses, and the fewest links to it.
    """

    def __init__(self) -> None:
        arrays = read_arrays((DATA / "lexicon/wordnet.npz").read_bytes())
        self.ancestor_starts = arrays["ancestor_starts"]
        self.ancestors = arrays["ancestors"]
        self.distances = arrays["distances"]
        self.depths = arrays["depths"]
        self._entries: dict[str, dict[str, int]] = {}
        self._irregular: dict[str, dict[str, list[str]]] = {}
        self._readings = word_cache(self._find_readings)
        first = 0
        for pos in PARTS_OF_SPEECH:
            lemmas = unpack_strings(arrays[f"lemmas_{pos}"])
            self._entries[pos] = dict(zip(lemmas, range(first, first + len(lemmas)), strict=True))
            first += len(lemmas)
            lines = map(str.split, unpack_strings(arrays[f"irregular_{pos}"]))
            self._irregular[pos] = {form: bases for form, *bases in lines}

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The lemmas that a lower-case word can be a form of: itself first, if it is one."""
        forms = self._irregular[pos].get(word, [])
        if not forms and word.endswith(_ANY_ENDING[pos]):
            forms = [word[: -len(old)] + new for old, new in _ENDINGS[pos] if word.endswith(old)]
        entries = self._entries[pos]
        if not forms:
            return [word] if word in entries else []
        return [form for form in dict.fromkeys([word, *forms]) if form in entries]

    def _find_readings(self, word: str) -> tuple[tuple[str, str], ...]:
        found = [(form, pos) for pos in PARTS_OF_SPEECH for form in self.base_forms(word, pos)]
        return tuple(found)

    def readings(self, word: str) -> tuple[tuple[str, str], ...]:
        """Every lemma that a lower-case word can be a form of, with its part of speech."""
        return self._readings(word) if len(word) <= _LONGEST_WORD else ()

    def entries(self, word: str) -> list[int]:
        return [self._entries[pos][form] for form, pos in self.readings(word)]


@cache
def wordnet() -> WordNet:
    return WordNet()
