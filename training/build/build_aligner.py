"""Learn the chunker, the chunk aligners and their relations from SemEval-2016 Task 2."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import onnxmltools
from lightgbm import LGBMClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from spacy_sts.compare.passages import PassageMatch
from spacy_sts.explain import shipped
from spacy_sts.explain.assembly import outline_pairs
from spacy_sts.explain.chunk_links import ChunkAligner, Classifier
from spacy_sts.explain.chunker import Chunker, boundary_cues
from spacy_sts.explain.outline import RELATIONS
from spacy_sts.explain.results import to_explanation
from spacy_sts.model.verdicts import DIFFERENT, TokenVerdict
from spacy_sts.support.arrays import Floats, pack_strings
from spacy_sts.text.annotation import Range
from spacy_sts.text.passage import Passage
from training.build.aligner_lessons import Case, Lesson, Parsed, parse, prepare
from training.data.ists import TEST_SETS, aligned_by, alignment_f1, training_examples
from training.options import parse_options

_FOLDS = 3
# What ONNX Runtime 1.20, the oldest that we support, reads.
_IR_VERSION, _OPSET = 8, 15


def _boundaries(text: Parsed) -> Iterator[tuple[list[str], bool]]:
    """Each gap's cues and whether a chunk starts there: with the parse, and without it."""
    starts = {chunk[0] for chunk in text.gold.chunks}
    parsed = text.passage.annotation
    for annotation in (parsed, replace(parsed, deps=("",) * len(parsed.deps))):
        for i, cues in enumerate(boundary_cues(annotation), 1):
            yield cues, text.owners[i] != text.owners[i - 1] and text.owners[i] in starts


def fit_chunker(cases: Sequence[Case]) -> Chunker:
    texts = {
        text.gold.text: text for case in cases for text in (case.a, case.b) if text.gold.chunks
    }
    cues, labels = zip(*(gap for text in texts.values() for gap in _boundaries(text)), strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=3)
    model = LogisticRegression(C=0.4, solver="liblinear", fit_intercept=False, random_state=0)
    weights = model.fit(vectorizer.fit_transform(cues), labels).coef_[0]
    return Chunker(dict(zip(vectorizer.get_feature_names_out(), weights.tolist(), strict=True)))


def _held_out_chunks(cases: Sequence[Case]) -> dict[Passage, list[Range]]:
    """Chunks with the errors that new texts will have, for the aligner to learn from."""
    chunks: dict[Passage, list[Range]] = {}
    for fold in range(_FOLDS):
        chunker = fit_chunker([case for i, case in enumerate(cases) if i % _FOLDS != fold])
        for case in cases[fold::_FOLDS]:
            chunks |= {text.passage: chunker(text.passage) for text in (case.a, case.b)}
    return chunks


def _boosting(trees: int, leaves: int) -> LGBMClassifier:
    return LGBMClassifier(
        n_estimators=trees,
        num_leaves=leaves,
        learning_rate=0.07,
        min_child_samples=30,
        reg_lambda=5,
        colsample_bytree=0.25,
        max_bin=31,
        random_state=0,
        n_jobs=1,
        verbose=-1,
    )


def _fit_links(lessons: Sequence[Lesson]) -> LGBMClassifier:
    """A pair of chunks that is partly right is an example of each class, in proportion."""
    rows = np.concatenate([lesson.features.reshape(lesson.shares.size, -1) for lesson in lessons])
    shares = np.concatenate([lesson.shares.ravel() for lesson in lessons])
    sizes = np.concatenate([lesson.sizes.ravel() for lesson in lessons])
    weights = np.concatenate([sizes * (1 - shares), sizes * shares])
    used = np.flatnonzero(weights)
    return _boosting(150, 20).fit(rows[used % len(rows)], used // len(rows), weights[used])


def _probabilities(model: LGBMClassifier) -> Classifier:
    def classify(rows: Floats) -> Floats:
        found = np.asarray(model.booster_.predict(rows, num_threads=1))
        return found if found.ndim == 2 else np.column_stack([1 - found, found])

    return classify


def fit_stages(pairs: Sequence[Sequence[Lesson]]) -> list[LGBMClassifier]:
    """The classifiers of ``shipped.STAGES``, given the two lessons of each pair."""
    lessons = [lesson for pair in pairs for lesson in pair]
    rows, names = zip(*(link for lesson in lessons for link in lesson.typed), strict=True)
    labels = [RELATIONS.index(name) for name in names]
    return [_fit_links(lessons), _boosting(90, 10).fit(np.array(rows), labels)]


def cross_validate(cases: Sequence[Case], lessons: Sequence[list[Lesson]], name: str) -> str:
    predicted = {}
    for fold in range(_FOLDS):
        rest = [i for i in range(len(cases)) if i % _FOLDS != fold]
        stages = map(_probabilities, fit_stages([lessons[i] for i in rest]))
        chunker = fit_chunker([cases[i] for i in rest])
        aligner = ChunkAligner(chunker, shipped.EMBEDDINGS[name], *stages)
        held_out = cases[fold::_FOLDS]
        matches = [[PassageMatch(case.a.passage, case.b.passage, 1.0)] for case in held_out]
        outlines = outline_pairs(aligner, matches, [case.check for case in held_out])
        for case, outline in zip(held_out, outlines, strict=True):
            unjudged = TokenVerdict(DIFFERENT, 0.0, 0.0, case.check)
            explanation = to_explanation(case.a.doc, case.b.doc, (unjudged, outline))
            predicted[case.example] = aligned_by(explanation, case.example)
    figures = []
    for source in TEST_SETS:
        examples = [example for example in predicted if example.source == source]
        plain, typed = alignment_f1(examples, [predicted[example] for example in examples])
        figures.append(f"{source} {plain:.3f} ({typed:.3f} with types)")
    return f"{name}: {', '.join(figures)}"


def _to_onnx(classifier: LGBMClassifier) -> bytes:
    shape = onnxmltools.convert.common.data_types.FloatTensorType([None, classifier.n_features_in_])
    model = onnxmltools.convert_lightgbm(
        classifier, "classifier", [("features", shape)], target_opset=_OPSET, zipmap=False
    )
    del model.graph.output[0]  # The labels, which leaves the probabilities.
    model.ir_version = _IR_VERSION
    content: bytes = model.SerializeToString()
    return content


def main() -> None:
    options = parse_options(__doc__, flags={"--validate": "cross-validate, and write nothing"})
    cases = parse(training_examples(options.data))
    chunks = _held_out_chunks(cases)
    files = {}
    for name in shipped.EMBEDDINGS:
        lessons = prepare(cases, chunks, name)
        if options.validate:
            print(cross_validate(cases, lessons, name), flush=True)
            continue
        for stage, model in zip(shipped.STAGES, fit_stages(lessons), strict=True):
            files[shipped.classifier_file(name, stage)] = _to_onnx(model)
    if files:
        _write(fit_chunker(cases), files)
        print(f"Learned from {len(cases)} pairs; wrote {shipped.FOLDER}")


def _write(chunker: Chunker, files: dict[str, bytes]) -> None:
    shipped.FOLDER.mkdir(exist_ok=True)
    np.savez_compressed(
        shipped.FOLDER / shipped.CHUNKER_FILE,
        cues=pack_strings(chunker.weights),
        weights=np.array(list(chunker.weights.values()), dtype=np.float16),
    )
    for name, content in files.items():
        (shipped.FOLDER / name).write_bytes(content)


if __name__ == "__main__":
    main()
