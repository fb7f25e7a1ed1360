"""A one-to-one match between the terms of two texts, which every check builds on."""

from spacy_sts.compare.conflict import TokenConflict
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range
from spacy_sts.text.structure import Structure
from spacy_sts.text.structure.word_lists import ARTICLES

RELATED = 0.4
SYNONYMOUS = 0.55
_SKIPPED = ARTICLES | {"-", ",", '"', "'", ".", "?", "!", ""}
_PRONOUN_WEIGHT = 0.3
_NEIGHBOUR_REACH = 4
_LEAST_STRENGTH = 0.05


class LinkedText:
    """One text, and the partner in the other text of each of its terms that has one."""

    __slots__ = ("agreed", "partners", "scores", "structure", "terms", "unshared")

    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.terms = structure.terms
        self.partners: dict[int, int] = {}
        self.scores: dict[int, float] = {}
        self.unshared: list[int] = []
        """The content terms that the other text does not repeat."""
        self.agreed: set[int] = set()
        """The terms of values that the other text has too, however it writes them."""

    def neighbour(self, position: int, step: int) -> int:
        """The next term in that direction, past articles and punctuation, or -1."""
        lowers = self.terms.lowers
        for i in range(position + step, position + (_NEIGHBOUR_REACH + 1) * step, step):
            if not 0 <= i < len(lowers):
                break
            if lowers[i] not in _SKIPPED:
                return i
        return -1


class Links:
    __slots__ = ("_similarity", "a", "b")

    def __init__(self, a: Structure, b: Structure, similarity: Floats) -> None:
        self.a, self.b = LinkedText(a), LinkedText(b)
        self._similarity = similarity
        self._link_repeated()
        self._link_similar()

    def similarity(self, i: int, j: int) -> float:
        row, column = self.a.terms.words[i], self.b.terms.words[j]
        return float(self._similarity.item(row, column)) if row >= 0 and column >= 0 else 0.0

    def link(self, i: int, j: int, score: float) -> None:
        """Make two terms partners, in place of any that they had."""
        a, b = self.a, self.b
        if (old := a.partners.pop(i, None)) is not None:
            del b.partners[old], b.scores[old]
        if (old := b.partners.pop(j, None)) is not None:
            del a.partners[old], a.scores[old]
        a.partners[i], b.partners[j] = j, i
        a.scores[i] = b.scores[j] = score

    def _link_repeated(self) -> None:
        a, b = self.a, self.b
        places: dict[str, list[int]] = {}
        for j in b.structure.linkable:
            places.setdefault(b.terms.keys[j], []).append(j)
        for i in a.structure.linkable:
            if free := places.get(a.terms.keys[i]):
                self.link(i, free.pop(0), 1.0)
        for side in (a, b):
            content, partners = side.terms.content, side.partners
            side.unshared = [i for i in side.structure.linkable if content[i] and i not in partners]

    def _link_similar(self) -> None:
        a, b = self.a, self.b
        value, rows, columns = self._similarity.item, a.terms.words, b.terms.words
        candidates = [
            (-score, i, j)
            for i in a.unshared
            for j in b.unshared
            if (score := value(rows[i], columns[j])) >= RELATED
        ]
        for score, i, j in sorted(candidates):
            if i not in a.partners and j not in b.partners:
                self.link(i, j, min(-score, 1.0))

    def rest(self, a: Range = (0, 0), b: Range = (0, 0)) -> float:
        """How well the terms outside these ranges match, from 0 to 1; 1 if there are none."""
        matched = total = 0.0
        for side, (start, end) in ((self.a, a), (self.b, b)):
            scores, content = side.scores, side.terms.content
            for i in side.structure.linkable:
                if not start <= i < end:
                    weight = 1.0 if content[i] else _PRONOUN_WEIGHT
                    matched += weight * scores.get(i, 0.0)
                    total += weight
        return matched / total if total else 1.0

    def alike(self, i: int, j: int) -> bool:
        """Whether two terms match; -1, for no term, matches only itself."""
        if i < 0 or j < 0:
            return i == j
        return self.a.terms.keys[i] == self.b.terms.keys[j] or self.a.partners.get(i) == j

    def slot_match(self, a: Range, b: Range) -> float:
        """How alike the surroundings of two ranges are: 1 for each side that is the same."""
        score = 0.0
        for i, j, step in ((a[0], b[0], -1), (a[1] - 1, b[1] - 1, 1)):
            near_a, near_b = self.a.neighbour(i, step), self.b.neighbour(j, step)
            score += 0.5 * self.alike(near_a, near_b)
            far_a, far_b = self.a.terms.next_content(i, step), self.b.terms.next_content(j, step)
            if self.alike(far_a, far_b) and (far_a >= 0 or self.alike(near_a, near_b)):
                score += 0.5
        return score

    def same_head(self, i: int, j: int) -> bool:
        """Whether the parses give two terms the same role, under matching words."""
        slot_a, slot_b = self.a.structure.slots[i], self.b.structure.slots[j]
        if slot_a.owner < 0 or slot_a.role != slot_b.role:
            return False
        return self.alike(slot_a.owner, slot_b.owner)

    def conflict(
        self, kind: str, a: Range, b: Range, strength: float, *, sure: bool = False
    ) -> TokenConflict:
        """A conflict between two ranges of terms."""
        tokens = self.a.terms.token_range(*a), self.b.terms.token_range(*b)
        return TokenConflict(kind, *tokens, min(max(strength, _LEAST_STRENGTH), 1.0), sure)
