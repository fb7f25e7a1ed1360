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


class Outline(NamedTuple):
    links: list[Link]
    unmatched_a: list[Range]
    unmatched_b: list[Range]
    coverage_a: float
    coverage_b: float

    def mirrored(self) -> "Outline":
        return Outline(
            [Link(link.b, link.a, converse(link.relation), link.score) for link in self.links],
            self.unmatched_b,
            self.unmatched_a,
            self.coverage_b,
            self.coverage_a,
        )
