"""Another name in the same slot."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.compare.rules.links import LinkedText, Links
from spacy_sts.lexicon.relations import Category
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.structure import Name
from spacy_sts.text.structure.names import CALENDAR, STRONG, WEAK

_MOST_NAMES = 12
_SYNONYM = 0.8
_UNSPELLED_IN_ACRONYMS = frozenset({"of", "the", "and", "for", "-", "&", "'s"})
_SHORTEST_CLIPPING = 3
_SHORTEST_RESPELLING = 6
_LONGEST_ACRONYM = 6


def _same_part(x: str, y: str) -> bool:
    """Equal, or one is short for the other, or a long name is spelled in two ways."""
    if x == y:
        return True
    short, long = sorted((x, y), key=len)
    if not (short.isalpha() and long.isalpha()):
        return False
    if len(short) >= _SHORTEST_CLIPPING and long.startswith(short):
        return True
    return len(short) >= _SHORTEST_RESPELLING and OSA.distance(x, y) == 1


def _abbreviates(letters: str, parts: tuple[str, ...]) -> bool:
    """As "lax" does "los angeles", and "usgs" does "us geological survey"."""
    initials = "".join([part if len(part) < 3 else part[0] for part in parts])
    return letters.startswith(initials) and len(letters) <= len(initials) + 1


def agree(a: Name, b: Name) -> bool:
    if not a.referents.isdisjoint(b.referents) or "".join(a.parts) == "".join(b.parts):
        return True
    if a.category == b.category == Category.PLACE:
        return False
    short, long = sorted((a.parts, b.parts), key=len)
    if len(short) == 1 < len(long) and _abbreviates(short[0], long):
        return True
    initials = {part[:1] for part in long} if len(short) > 1 else set()
    return all(x in initials or any(_same_part(x, y) for y in long) for x in short)


def _is_acronym_in(name: Name, side: LinkedText) -> bool:
    letters = name.parts[0]
    if len(name.parts) > 1 or not 2 <= len(letters) <= _LONGEST_ACRONYM:
        return False
    words = [word for word in side.terms.lowers if word not in _UNSPELLED_IN_ACRONYMS]
    return letters in "".join([word[:1] for word in words])


def _not_repeated(side: LinkedText, other: LinkedText) -> list[Name]:
    present, keys = other.terms.lowers + other.terms.keys, side.terms.keys
    return [
        name
        for name in side.structure.names
        if not all(keys[i] in present or i in side.agreed for i in range(name.start, name.end))
        or (name.end - name.start == 1 and not side.terms.content[name.start])
    ][:_MOST_NAMES]


def _unanswered(names: list[Name], other: LinkedText) -> list[Name]:
    """Those that the other text has in no form."""
    others = other.structure.names
    return [
        name
        for name in names
        if not (any(agree(name, known) for known in others) or _is_acronym_in(name, other))
    ]


def _weak_names_conflict(links: Links, a: Name, b: Name) -> bool:
    """Whether two words in exactly the same slot are both best read as names."""
    weaker, stronger = sorted((a.certainty, b.certainty))
    if weaker > WEAK or a.category == b.category != Category.OTHER:
        return True
    return stronger > WEAK and links.similarity(a.start, b.start) < _SYNONYM


def _sureness(links: Links, a: Name, b: Name, *, lone: bool) -> float:
    if a.category != b.category and (a.category in CALENDAR or b.category in CALENDAR):
        return 0.0
    slot, rest = links.slot_match(a[:2], b[:2]), links.rest(a[:2], b[:2])
    if min(a.certainty, b.certainty) < STRONG:
        in_place = slot == 2 and rest >= 0.8
        return 0.7 * rest if in_place and _weak_names_conflict(links, a, b) else 0.0
    same_kind = a.category == b.category != Category.OTHER
    if slot >= 1 or links.same_head(a.end - 1, b.end - 1):
        return rest if rest >= (0.45 if same_kind or slot >= 1.5 else 0.6) else 0.0
    return 0.8 * rest if lone and rest >= (0.6 if same_kind else 0.85) else 0.0


def _bare_word(side: LinkedText, term: int) -> bool:
    """Whether a word stands alone, with no article or modifier, as a name would."""
    terms = side.terms
    beside = [i for i in (term - 1, term + 1) if 0 <= i < len(terms)]
    modified = any(terms.tags[i].startswith(("DT", "PRP$", "JJ", "CD", "NN")) for i in beside)
    return terms.tags[term] in ("NN", "NNP") and not modified


def _name_for_a_bare_word(links: Links, taken: set[int]) -> list[TokenConflict]:
    """Without capitals, only the slot shows that "chrome" is a name beside "firefox"."""
    a, b = links.a, links.b
    if not len(a.unshared) == len(b.unshared) == 1 or a.unshared[0] in taken:
        return []
    i, j = a.unshared[0], b.unshared[0]
    spans = (i, i + 1), (j, j + 1)
    named = [
        any(name[:2] == span and name.certainty > WEAK for name in side.structure.names)
        for side, span in zip((a, b), spans, strict=True)
    ]
    lower_case = a.terms.texts[i].islower() and b.terms.texts[j].islower()
    if sum(named) != 1 or not (lower_case and _bare_word(a, i) and _bare_word(b, j)):
        return []
    alike = links.similarity(i, j) >= _SYNONYM or _same_part(a.terms.keys[i], b.terms.keys[j])
    return [] if alike or links.slot_match(*spans) < 2 else [links.conflict("name", *spans, 0.5)]


def _different_names(links: Links, taken: set[int]) -> list[TokenConflict]:
    only_a = _not_repeated(links.a, links.b)
    only_b = _unanswered(_not_repeated(links.b, links.a), links.a) if only_a else []
    only_a = _unanswered(only_a, links.b) if only_b else []
    only_a = [a for a in only_a if a.certainty is STRONG or a.start not in taken]
    lone = len(only_a) == len(only_b) == 1
    ranked = [(_sureness(links, a, b, lone=lone), a, b) for a in only_a for b in only_b]
    conflicts = []
    for sure, a, b in sorted(ranked, key=lambda candidate: -candidate[0]):
        if sure and a in only_a and b in only_b:
            only_a.remove(a)
            only_b.remove(b)
            conflicts.append(links.conflict("name", a[:2], b[:2], sure))
    return conflicts


def name_conflicts(links: Links, taken: set[int]) -> list[TokenConflict]:
    """``taken`` holds the terms of the first text that are in an opposition already."""
    if not (links.a.structure.names or links.b.structure.names):
        return []
    return _different_names(links, taken) or _name_for_a_bare_word(links, taken)


class GivenNames:
    """The names and words of a source."""

    def __init__(self, source: Sequence[Passage]) -> None:
        terms = [passage.structure.terms for passage in source]
        self._words = {word.replace(".", "") for own in terms for word in (*own.lowers, *own.keys)}
        names = (name for passage in source for name in passage.structure.names)
        self._names = list({name.parts: name for name in names}.values())

    def _has(self, name: Name) -> bool:
        if all(part in self._words or part.removesuffix("s") in self._words for part in name.parts):
            return True
        # A surname alone does not bear out a full name, though an acronym does.
        return any(
            agree(name, other) and not (set(other.parts) < set(name.parts)) for other in self._names
        )

    def missing(self, claim: Passage) -> list[Range]:
        """The claim's sure names that the source has in no form, as tokens from its own start."""
        terms = claim.structure.terms
        return [
            terms.token_range(*name[:2])
            for name in claim.structure.names
            if name.certainty is STRONG
            if not terms.texts[name.start].islower() or terms.tags[name.start].startswith("NNP")
            if not self._has(name)
        ]
