"""Noun, verb, prepositional and adverbial chunks, as SemEval-2016 Task 2 has them."""

import unicodedata
from collections.abc import Mapping
from itertools import pairwise

from spacy_sts.explain.word_matrices import words_in
from spacy_sts.text.annotation import Annotation, Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.spacing import is_paragraph_break

_REACH = 3
_JOINING = frozenset("-/")
_CLOSING = frozenset({".", "!", "?", ";"})
_PART_OF_A_WORD = frozenset("%‰#@")
_CUES_WITHOUT_WORDS = 10  # The first of _tag_cues, which read only tags.


def _padded(items: list[str] | tuple[str, ...]) -> list[str]:
    return [*"^" * _REACH, *items, *"$" * _REACH]


def _tag_cues(tags: list[str], lowers: list[str], i: int) -> list[str]:
    far, before, tag, after, later = tags[i - 2 : i + 3]
    previous, word, following = lowers[i - 1 : i + 2]
    return [
        "bias",
        f"t {tag}",
        f"-t {before}",
        f"-t,t {before} {tag}",
        f"t,+t {tag} {after}",
        f"-c,c {before[:2]} {tag[:2]}",
        f"--c,-t,t {far[:2]} {before} {tag}",
        f"-t,t,+c {before} {tag} {after[:2]}",
        f"-c,c,+c,++c {before[:2]} {tag[:2]} {after[:2]} {later[:2]}",
        f"---c,--c,-c,c {tags[i - 3][:2]} {far[:2]} {before[:2]} {tag[:2]}",
        f"w {word}",
        f"-w {previous}",
        f"-w,w {previous} {word}",
        f"w,+w {word} {following}",
        f"-c,w {before[:2]} {word}",
        f"-w,c {previous} {tag[:2]}",
        f"w,+c {word} {after[:2]}",
        f"--w,-c,c {lowers[i - 2]} {before[:2]} {tag[:2]}",
        f"-c,c,+w {before[:2]} {tag[:2]} {following}",
        f"ending {before[:2]} {word[-3:]}",
        f"-ending {previous[-2:]} {tag[:2]}",
    ]


def _parse_cues(annotation: Annotation, i: int) -> list[str]:
    heads, deps, tags = annotation.heads, annotation.deps, annotation.tags
    left, right = (max(min(heads[k] - k, 2), -2) for k in (i - 1, i))
    ties = f"{left} {right} {heads[i - 1] == heads[i]}"
    return [
        f"d {deps[i]} {right}",
        f"-d {deps[i - 1]} {left}",
        f"-d,d {deps[i - 1]} {deps[i]}",
        f"ties {ties}",
        f"ties,d {ties} {deps[i - 1]} {deps[i]}",
        f"ties,c {ties} {tags[i - 1][:2]} {tags[i][:2]}",
        f"h {deps[i]} {tags[heads[i]][:2]} {deps[heads[i]]}",
        f"-h {deps[i - 1]} {tags[heads[i - 1]][:2]} {deps[heads[i - 1]]}",
    ]


def boundary_cues(annotation: Annotation) -> list[list[str]]:
    """For each token after the first, what tells whether a chunk starts there."""
    tags = _padded(annotation.tags)
    lowers = _padded(
        [" ".join(text.lower().replace("’", "'").split()) for text in annotation.texts]
    )
    cues = [_tag_cues(tags, lowers, i + _REACH) for i in range(1, len(annotation.texts))]
    if annotation.parsed:
        return [own + _parse_cues(annotation, i) for i, own in enumerate(cues, 1)]
    # Without a parse, the tags have to count for more.
    return [own + [f"alone {cue}" for cue in own[:_CUES_WITHOUT_WORDS]] for own in cues]


def _inside_a_word(annotation: Annotation, i: int) -> bool:
    """Whether the token continues a word such as "close-up" or "don't"."""
    texts, spaces = annotation.texts, annotation.spaces
    if spaces[i - 1]:
        return False
    return (
        texts[i].lower() in ("n't", "n’t")
        or (texts[i] in _JOINING and not spaces[i])
        or (texts[i - 1] in _JOINING and i > 1 and not spaces[i - 2])
    )


def _is_mark(text: str) -> bool:
    return text not in _PART_OF_A_WORD and all(
        unicodedata.category(letter)[0] in "PZC" or letter == "`" for letter in text
    )


def trimmed(annotation: Annotation, start: int, end: int) -> Range:
    """The range without punctuation and white space at its ends."""
    while start < end and _is_mark(annotation.texts[start]):
        start += 1
    while start < end and _is_mark(annotation.texts[end - 1]):
        end -= 1
    return start, end


def fixed_breaks(annotation: Annotation) -> set[int]:
    """The tokens that start a sentence or a paragraph, which no chunk or link runs across."""
    numbered = enumerate(annotation.texts, 1)
    return {i for i, text in numbered if text in _CLOSING or is_paragraph_break(text)}


class Chunker:
    """A logistic regression over the cues at each gap between tokens."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def __call__(self, passage: Passage) -> list[Range]:
        annotation, weight = passage.annotation, self.weights.get
        starts = {
            i
            for i, cues in enumerate(boundary_cues(annotation), 1)
            if sum([weight(cue, 0.0) for cue in cues]) > 0 and not _inside_a_word(annotation, i)
        }
        edges = sorted({0, *starts, *fixed_breaks(annotation), len(annotation.texts)})
        chunks = [trimmed(annotation, *chunk) for chunk in pairwise(edges)]
        return [chunk for chunk in chunks if passage.words.items[words_in(passage, chunk)]]
