"""An explanation as token ranges, which can pass between processes as Spans cannot."""

from typing import NamedTuple

from spacy_sts.text.annotation import Range

EQUIVALENT, OPPOSITE, SIMILAR, RELATED = "equivalent", "opposite", "similar", "related"
MORE_SPECIFIC, MORE_GENERAL = "more_specific", "more_general"
RELATIONS = (EQUIVALENT, OPPOSITE, MORE_SPECIFIC, MORE_GENERAL, SIMILAR, RELATED)


def converse(relation: str) -> str:
    return {MORE_SPECIFIC: MORE_GENERAL, MORE_GENERAL: MORE_SPECIFIC}.get(relation, relation)


class Link(NamedTuple):
    a: Range
    b: Range
    relation: str
    score: float = 1.0
    covered: tuple[float, float] = 0.0, 0.0
    """The importance of each side's words that the other side covers."""

    def mirrored(self) -> "Link":
        return Link(self.b, self.a, converse(self.relation), self.score, self.covered[::-1])


class Outline(NamedTuple):
    links: list[Link]
    unmatched_a: list[Range]
    unmatched_b: list[Range]
    coverage_a: float
    coverage_b: float

    def mirrored(self) -> "Outline":
        links = [link.mirrored() for link in self.links]
        return Outline(links, self.unmatched_b, self.unmatched_a, self.coverage_b, self.coverage_a)
