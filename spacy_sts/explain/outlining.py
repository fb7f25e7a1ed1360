"""Explaining a model's scores for a batch of Docs and Spans."""

from collections.abc import Sequence
from itertools import compress

from spacy.tokens import Doc, Span

from spacy_sts.compare.conflict import ConflictCheck
from spacy_sts.compare.passages import match_passages
from spacy_sts.explain.assembly import Aligner, outline_equal_texts, outline_pairs
from spacy_sts.explain.outline import Outline
from spacy_sts.explain.shipped import BASE_ENCODER, shipped_aligner
from spacy_sts.explain.word_links import WordAligner
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.model.model import Model, compare, extractor_of
from spacy_sts.model.verdicts import TokenVerdict, verdicts_of
from spacy_sts.text.analysis import AnalysisPair, are_equal, canonical
from spacy_sts.text.passage import DSSM, Passage

TextPair = tuple[Doc | Span, Doc | Span]


def _aligner_for(extractor: FeatureExtractor, passage: Passage) -> Aligner:
    if not extractor.english:
        return WordAligner()
    if DSSM not in passage.embeddings:
        return shipped_aligner("lexical")
    # An aligner knows the cosines of one encoder, and would misread those of another.
    known = extractor.encoder is not None and extractor.encoder.name == BASE_ENCODER
    return shipped_aligner("base" if known else "lite")


def _outlines(
    extractor: FeatureExtractor, pairs: Sequence[AnalysisPair], checks: Sequence[ConflictCheck]
) -> list[Outline]:
    """An outline for each pair, around the conflicts of its verdict."""
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    swapped = [canonical(pair) != pair for pair in pairs]
    checks = [c.mirrored() if swap else c for c, swap in zip(checks, swapped, strict=True)]
    matches = [match_passages(extractor.analyser, *canonical(pair)) for pair in pairs]
    aligner = _aligner_for(extractor, matches[0][0].a)
    different = [not are_equal(pair) for pair in pairs]
    found = iter(
        outline_pairs(aligner, [*compress(matches, different)], [*compress(checks, different)])
    )
    outlines = [
        outline_equal_texts(aligner, canonical(pair)) if are_equal(pair) else next(found)
        for pair in pairs
    ]
    return [own.mirrored() if swap else own for own, swap in zip(outlines, swapped, strict=True)]


def _analysed(model: Model, texts: Sequence[TextPair]) -> list[AnalysisPair]:
    analyses = extractor_of(model).analyser.analyse([text for pair in texts for text in pair])
    return list(zip(analyses[::2], analyses[1::2], strict=True))


def judge_texts(model: Model, texts: Sequence[TextPair]) -> list[TokenVerdict]:
    return verdicts_of(model, compare(model, _analysed(model, texts)))


def judge_and_outline(
    model: Model, texts: Sequence[TextPair]
) -> list[tuple[TokenVerdict, Outline]]:
    pairs = _analysed(model, texts)
    verdicts = verdicts_of(model, compare(model, pairs))
    outlines = _outlines(extractor_of(model), pairs, [each.check for each in verdicts])
    return list(zip(verdicts, outlines, strict=True))
