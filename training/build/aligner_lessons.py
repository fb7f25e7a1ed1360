"""The gold alignments of SemEval-2016 Task 2, carried over to our own tokens and chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from spacy_sts.api.loading import open_pipeline
from spacy_sts.compare.assessment import check_by_rule
from spacy_sts.compare.comparison import Comparison
from spacy_sts.compare.conflict import ConflictCheck
from spacy_sts.explain import shipped
from spacy_sts.explain.chunker import trimmed
from spacy_sts.explain.link_features import LinkFeatures
from spacy_sts.explain.outline import converse
from spacy_sts.explain.word_matrices import WordMatrices, word_matrices, words_in
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.support.arrays import Floats
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from spacy_sts.text.spacing import ReadTokens
from training.data.ists import TAGS, Example, Sentence, token_links

_RELATION_OF_TAG = {tag: relation for relation, tag in TAGS.items()}


@dataclass(frozen=True)
class Parsed:
    gold: Sentence
    doc: Doc
    passage: Passage
    owners: list[int]
    """For each of the pipeline's tokens, the data's token that holds it."""

    def range_of(self, tokens: Sequence[int]) -> Range | None:
        """The pipeline's tokens for a run of the data's, if they hold a word."""
        ours = [i for i, owner in enumerate(self.owners) if tokens[0] <= owner <= tokens[-1]]
        found = trimmed(self.passage.annotation, ours[0], ours[-1] + 1)
        has_gap = tokens[-1] - tokens[0] > len(tokens)
        return (
            None
            if has_gap or not self.passage.words.items[words_in(self.passage, found)]
            else found
        )


@dataclass(frozen=True)
class Case:
    example: Example
    a: Parsed
    b: Parsed
    check: ConflictCheck


def _gold_tokens(gold: Sentence, doc: Doc) -> list[int]:
    return [gold.token_at(doc[place].idx) for place in ReadTokens(doc).places]


def parse(examples: Sequence[Example]) -> list[Case]:
    sentences = [sentence for example in examples for sentence in (example.a, example.b)]
    docs = list(open_pipeline(None, english=True).pipe(sentence.text for sentence in sentences))
    analyser = FeatureExtractor.create("base").analyser
    analyses = analyser.analyse(docs)
    pairs = list(zip(analyses[::2], analyses[1::2], strict=True))
    checks = check_by_rule([Comparison(analyser, pair) for pair in pairs])
    parsed = [
        Parsed(gold, doc, analysis.whole, _gold_tokens(gold, doc))
        if analysis.whole and analysis.whole.words
        else None
        for gold, doc, analysis in zip(sentences, docs, analyses, strict=True)
    ]
    cases = zip(examples, parsed[::2], parsed[1::2], checks, strict=True)
    return [Case(example, a, b, check) for example, a, b, check in cases if a and b]


@dataclass(frozen=True)
class Lesson:
    """One pair, in one order."""

    features: Floats
    shares: Floats
    """For each pair of chunks, the share of its token links that are gold."""
    sizes: Floats
    """What each pair of chunks would weigh in the F1."""
    typed: list[tuple[Floats, str]]
    """The features and the relation of each gold link."""


def _members(text: Parsed, chunks: Sequence[Range]) -> Floats:
    members = np.zeros((len(chunks), len(text.gold.tokens)))
    for row, chunk in zip(members, chunks, strict=True):
        row[[text.owners[t] for t in text.passage.words.tokens[words_in(text.passage, chunk)]]] = 1
    return members


def _lessons(
    case: Case, found: WordMatrices, chunks: dict[Passage, list[Range]], embeddings: Sequence[str]
) -> Iterator[Lesson]:
    in_a, in_b = chunks[case.a.passage], chunks[case.b.passage]
    gold = np.zeros((len(case.a.gold.tokens), len(case.b.gold.tokens)))
    for link in token_links(case.example, case.example.aligned):
        gold[link] = 1
    a, b = _members(case.a, in_a), _members(case.b, in_b)
    shares = a @ gold @ b.T / np.outer(a.sum(1), b.sum(1))
    sizes = np.minimum.outer(a.sum(1), b.sum(1))
    links = [
        (first, second, _RELATION_OF_TAG[tag])
        for pair in case.example.aligned
        if (tag := pair.tag.split("_")[0]) in _RELATION_OF_TAG
        and (first := case.a.range_of(pair.a))
        and (second := case.b.range_of(pair.b))
    ]
    cosines = {name: matrix.T for name, matrix in found.cosines.items()}
    mirror = WordMatrices(found.b, found.a, found.similarity.T, found.wordnet.T, cosines, [])
    for comparison in (found, mirror):
        link_features = LinkFeatures(comparison, embeddings)
        typed = []
        if links:
            firsts, seconds, names = zip(*links, strict=True)
            typed = list(
                zip(link_features.describe(firsts, seconds).diagonal().T, names, strict=True)
            )
        yield Lesson(link_features.describe(in_a, in_b), shares, sizes, typed)
        in_a, in_b, shares, sizes = in_b, in_a, shares.T, sizes.T
        links = [(second, first, converse(name)) for first, second, name in links]


def prepare(
    cases: Sequence[Case], chunks: dict[Passage, list[Range]], name: str
) -> list[list[Lesson]]:
    compared = dict(word_matrices([(case.a.passage, case.b.passage) for case in cases]))
    embeddings = shipped.EMBEDDINGS[name]
    return [list(_lessons(case, compared[i], chunks, embeddings)) for i, case in enumerate(cases)]
