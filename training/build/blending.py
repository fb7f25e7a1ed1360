"""A model of features and the judge, joined by a few weights that unseen pairs decide."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from onnx import numpy_helper, parser
from scipy.optimize import nnls

from spacy_sts.api.batches import analyse_pairs, checked
from spacy_sts.api.loading import open_pipeline
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.features.judge import JUDGE_NAMES
from spacy_sts.model.ensemble import Ensemble, Part
from spacy_sts.model.metrics import Validation, measure
from spacy_sts.model.model import Model, assemble
from spacy_sts.support.arrays import Floats
from spacy_sts.text.processing import TextAnalyser
from training.data import paragraphs, splits

JUDGE_WEIGHT = 0.7
"""Dev is flat from 0.6 to 0.7, and near copies gain from the larger."""

# A sentence's score is a mean of the two. A paragraph's rests on its sentences and on its whole,
# and the features' score, which jumps where a text is first cut up, has no weight by then.
# The bounds keep the score from belying the verdict: under 4 unless the texts agree, under 4.5
# unless they are the same, and at least 4 if they are. Scores keep their order below a ceiling.
_BLEND = """
<ir_version: 8, opset_import: ["" : 15]>
regressor (float[rows, 10] features) => (float[rows, 1] score) {
    inner, judge, same, agreement, least, most, contradiction, share, cosine, overlap =
        Split<axis = 1>(features)
    of_features = Clip(inner, zero, five)
    lead = Sub(judge, of_features)
    step = Mul(lead, judge_weight)
    sentence = Add(of_features, step)
    positive = Relu(cosine)
    breadth = Sqrt(overlap)
    signs = Concat<axis = 1>(judge, positive, breadth)
    paragraph = Gemm(signs, paragraph_weights, paragraph_offset)
    gap = Sub(paragraph, sentence)
    shift = Mul(gap, share)
    mixed = Add(sentence, shift)
    chances = Concat<axis = 1>(same, agreement)
    margins = Sub(chances, half)
    rises = Clip(margins, zero, full_margin)
    ceiling = Gemm(rises, rise_weights, lowest_ceiling)
    below_top = Sub(five, mixed)
    allowance = Mul(below_top, order_kept)
    limit = Sub(ceiling, allowance)
    capped = Min(mixed, limit)
    floors = Gemm(same, floor_slopes, floor_offsets)
    floor = ReduceMin<axes = [1]>(floors)
    score = Max(capped, floor)
}
"""
_BOUNDS = {
    "zero": 0, "five": 5, "half": 0.5, "full_margin": 0.2, "order_kept": 0.1,
    "lowest_ceiling": [3.99], "rise_weights": [[2.55], [2.5]],
    "floor_slopes": [[20, 0.6]], "floor_offsets": [-5.999, 3.701],
}  # fmt: skip


def blend_graph(paragraph_weights: Floats) -> bytes:
    constants = _BOUNDS | {
        "judge_weight": JUDGE_WEIGHT,
        "paragraph_weights": paragraph_weights[:-1, None],
        "paragraph_offset": paragraph_weights[-1:],
    }
    model = parser.parse_model(_BLEND)
    for name, values in constants.items():
        model.graph.initializer.append(numpy_helper.from_array(np.array(values, np.float32), name))
    content: bytes = model.SerializeToString()
    return content


def feature_rows(extractor: FeatureExtractor, rows: Sequence[splits.Row]) -> Floats:
    analyse = TextAnalyser(open_pipeline(None, english=True), extractor.analyser)
    return extractor.compute(extractor.compare(analyse_pairs(analyse, list(checked(rows)))))


def _paragraph_weights(extractor: FeatureExtractor, data: Path) -> Floats:
    rows = paragraphs.assembled(data, 50) + paragraphs.encyclopedic(data, 360)
    found = dict(zip(extractor.names, feature_rows(extractor, rows).T, strict=True))
    cosines = found["paragraph_cosine"].clip(0)
    # The first few rare words that two paragraphs share tell more than the later ones.
    signs = np.column_stack([found["judge_score"], cosines, np.sqrt(found["paragraph_overlap"])])
    gold = np.array([row[2] for row in rows])
    # Through the point of equal texts, so that a near copy loses only for what differs.
    equal = np.array([5, 1, 1])
    weights = nnls(signs - equal, gold - 5)[0]
    return np.append(weights, 5 - weights @ equal)


def blended(
    extractor: FeatureExtractor, inner: Ensemble, data: Path, record: dict[str, object]
) -> Model:
    """``inner`` reads the extractor's first features, and the judge's are its last."""
    columns = [extractor.names.index(name) for name in JUDGE_NAMES]
    graph = blend_graph(_paragraph_weights(extractor, data))
    ensemble, dev = Ensemble([Part(1.0, columns, graph, inner)]), splits.dev_rows(data)
    scores = ensemble.predict(feature_rows(extractor, dev)).clip(0, 5)
    figures = measure(scores, np.array([row[2] for row in dev]))
    return assemble(extractor, ensemble, Validation(**vars(figures)), record)
