"""Explaining a model's scores for a batch of Docs and Spans."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span

from spacy_sts.alignment.explanation.assembly import Aligner, outline_pairs
from spacy_sts.alignment.explanation.equal_texts import outline_equal_texts
from spacy_sts.alignment.explanation.outline import Outline
from spacy_sts.alignment.explanation.word_links import WordAligner
from spacy_sts.alignment.passages import match_passages
from spacy_sts.features.extractor import AnalysisPair, FeatureExtractor
from spacy_sts.model.model import Model, canonical, extractor_of, score_analyses

TextPair = tuple[Doc | Span, Doc | Span]


def _aligner_for(extractor: FeatureExtractor) -> Aligner:
    return WordAligner()


def _are_equal(pair: AnalysisPair) -> bool:
    return bool(pair[0].identity) and pair[0].identity == pair[1].identity


def outline_texts(
    extractor: FeatureExtractor, texts: Sequence[TextPair], analyses: Sequence[AnalysisPair]
) -> list[Outline]:
    analyser, aligner = extractor.analyser, _aligner_for(extractor)
    # Ties are broken by position, so only a fixed order makes the result mirror exactly.
    different = [canonical(pair) for pair in analyses if not _are_equal(pair)]
    found = iter(outline_pairs(aligner, [match_passages(analyser, *pair) for pair in different]))
    outlines = []
    for pair, both in zip(analyses, texts, strict=True):
        if _are_equal(pair):
            tokens = [[token.text for token in text] for text in both]
            outlines.append(outline_equal_texts(aligner, match_passages(analyser, *pair), tokens))
        else:
            outlines.append(next(found) if canonical(pair) == pair else next(found).mirrored())
    return outlines


def score_and_outline(model: Model, texts: Sequence[TextPair]) -> list[tuple[float, Outline]]:
    extractor = extractor_of(model)
    analyses = extractor.analyser.analyse([text for pair in texts for text in pair])
    pairs = list(zip(analyses[::2], analyses[1::2], strict=True))
    scores = score_analyses(model, pairs).tolist()
    return list(zip(scores, outline_texts(extractor, texts, pairs), strict=True))
