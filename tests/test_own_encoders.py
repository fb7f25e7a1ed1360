"""Users' own encoders give the vectors that their libraries give, or are refused by name."""

import json
import shutil
import sys

import numpy as np
import pytest
import spacy
import tiny_encoders as tiny
from release_1 import record_encoders
from samples import PAIRS, labelled_pairs

import spacy_sts
from spacy_sts.encoders.finding import find_encoder
from spacy_sts.features.distinct import DISTINCT_NAMES
from spacy_sts.features.extractor import FeatureExtractor
from spacy_sts.support.arrays import unit

TEXTS = ["A man sings.", "The DOG ran to the old gate.", "ox " * 140 + "end"]
"""The last has more than 256 pieces, and fewer than the tiny BERT's positions."""


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    pytest.importorskip("sentence_transformers", reason="needs the transformers extra")
    return tiny.write_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture
def both(bert, tmp_path):
    return shutil.copytree(bert, tmp_path / "both")


def opened(folder, device=None):
    source, files = find_encoder(str(folder))
    return source.open(files, device)


def vectors(folder, texts=TEXTS):
    return unit(np.array([each.vector for each in opened(folder).encode_pieces(texts)]))


def library_vectors(folder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").encode(TEXTS, normalize_embeddings=True)


def trained(folder):
    return spacy_sts.train(spacy.blank("xx"), labelled_pairs(), encoder=folder, regressor="linear")


EVERY_MODE = ["lasttoken", "weightedmean", "cls", "mean_sqrt_len_tokens", "max", "mean"]
CONFIGURATIONS = {
    "plain": {},
    "prompt": tiny.prompt("query: "),
    "unpooled prompt": tiny.prompt("query: ")
    | tiny.pooling(pooling_mode=EVERY_MODE, include_prompt=False),
    "last piece": tiny.pooling(pooling_mode="lasttoken"),
    "listed": tiny.pooling(pooling_mode=EVERY_MODE),
    "switched": tiny.pooling(pooling_mode_mean_tokens=True, pooling_mode_max_tokens=True),
    "lower case, shortened": tiny.prompt("", truncate_dim=8)
    | {"sentence_bert_config.json": {"max_seq_length": 300, "do_lower_case": True}},
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_either_format_gives_the_librarys_vectors(both, name):
    tiny.configure(both, CONFIGURATIONS[name])
    expected = library_vectors(both)
    assert find_encoder(str(both))[0].kind == "onnx"
    assert vectors(both) == pytest.approx(expected, abs=1e-4)
    shutil.rmtree(both / "onnx")
    assert vectors(both) == pytest.approx(expected, abs=1e-4)


def test_a_folder_with_both_formats_trains_and_explains_without_pytorch(both, monkeypatch):
    tiny.configure(both, tiny.prompt("query: ") | tiny.pooling(pooling_mode=["max", "lasttoken"]))
    expected = library_vectors(both)[0]
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    trained(both).to_disk(both.parent / "model")
    shutil.rmtree(both)
    doc = spacy_sts.load(both.parent / "model")(TEXTS[0])
    assert doc._.sts_vector == pytest.approx(expected, abs=1e-4)
    assert 0 <= doc._.sts_explain("A man sang.").score <= 5


def test_a_module_that_the_export_lacks_is_run_by_the_library_or_named(both, monkeypatch):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.models import Dense

    model = SentenceTransformer(str(both), device="cpu")
    model.append(Dense(tiny.WIDTH, 6)).save(str(both), create_model_card=False)
    assert vectors(both) == pytest.approx(library_vectors(both), abs=1e-4)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(spacy_sts.ModelError, match=r"pip install .*\[transformers\]"):
        opened(both)
    (both / "model.safetensors").unlink()
    with pytest.raises(spacy_sts.ModelError, match="a Dense module"):
        opened(both)


def test_pytorch_refuses_a_device_that_it_lacks(both):
    source, files = find_encoder(str(both), "cuda:99")
    assert source.kind == "sentence-transformers"
    with pytest.raises(spacy_sts.ModelError, match="'cuda:99'"):
        source.open(files, "cuda:99")


@pytest.mark.parametrize(
    ("files", "window"),
    [
        ({}, 256),
        ({"config.json": {"max_position_embeddings": 514, "model_type": "xlm-roberta"}}, 512),
        ({"tokenizer_config.json": {"model_max_length": 1e30}}, 256),
        (
            {"tokenizer_config.json": {"model_max_length": 64}, "config.json": {"n_positions": 99}},
            64,
        ),
        ({"sentence_bert_config.json": {"max_seq_length": 32}}, 32),
    ],
)
def test_the_window_is_what_the_encoder_states(tmp_path, files, window):
    tiny.configure(tiny.write_onnx(tmp_path), files)
    [pieces] = opened(tmp_path).encode_pieces(["x" + "o" * 600])
    # Each vector adds the row of "o" to the one before, until a new window starts again.
    steps = np.diff(pieces.vectors, axis=0)
    assert np.isclose(steps, steps[0], atol=0.01).all(1).argmin() + 1 == window - 2


def test_each_window_follows_the_prompt_and_the_words_keep_their_places(tmp_path):
    window = {"sentence_bert_config.json": {"max_seq_length": 7}}
    tiny.configure(tiny.write_onnx(tmp_path), tiny.prompt("to: ") | window)
    long, short = opened(tmp_path).encode_pieces(["ab cd", "cd"])
    assert [end for _, end in long.offsets] == [1, 2, 4, 5]
    assert long.vectors[2:] == pytest.approx(short.vectors)


def test_an_empty_text_needs_no_special_pieces(tmp_path):
    tiny.configure(tiny.write_onnx(tmp_path, special=False), tiny.pooling(pooling_mode="lasttoken"))
    [pieces] = opened(tmp_path).encode_pieces([""])
    assert np.isfinite(pieces.vector).all() and len(pieces.vectors) == 0


def test_external_weights_are_copied_into_the_model(tmp_path):
    saving = {"save_as_external_data": True, "location": "weights.bin", "size_threshold": 0}
    folder = tiny.write_onnx(tmp_path / "outside", **saving)
    trained(folder).to_disk(tmp_path / "model")
    (folder / "onnx/weights.bin").write_bytes(b"short")
    with pytest.raises(spacy_sts.ModelError, match=r"onnx/weights\.bin lacks the weights"):
        trained(folder)
    (folder / "onnx/weights.bin").unlink()
    with pytest.raises(spacy_sts.ModelError, match=r"keeps its weights in onnx/weights\.bin"):
        trained(folder)
    nlp = spacy_sts.load(tmp_path / "model")
    expected = vectors(tiny.write_onnx(tmp_path / "inside"))[0]
    assert nlp(TEXTS[0])._.sts_vector == pytest.approx(expected, abs=1e-6)
    pairs = PAIRS * 170
    assert spacy_sts.score_pairs(nlp, pairs, n_process=2) == pytest.approx(
        spacy_sts.score_pairs(nlp, pairs)
    )


@pytest.mark.parametrize(
    ("options", "files", "cause"),
    [
        ({"inputs": ", float[n] past_key_values"}, {}, "past_key_values"),
        ({"pooled": True}, {}, "not a vector for each piece"),
        ({}, tiny.pooling(pooling_mode=["mean", "median"]), "'median' pooling"),
        ({}, {"modules.json": tiny.modules("LayerNorm")}, "a LayerNorm module"),
        ({}, {"onnx/model.onnx": "text"}, "not an ONNX model"),
        ({}, {"tokenizer.json": {}}, r"tokenizer\.json"),
        ({}, {"config_sentence_transformers.json": {"default_prompt_name": "ask"}}, "'ask'"),
        ({}, tiny.prompt("far too long " * 30), "leaves no room"),
    ],
)
def test_what_cannot_be_followed_is_named(tmp_path, options, files, cause):
    tiny.configure(tiny.write_onnx(tmp_path, **options), files)
    with pytest.raises(spacy_sts.ModelError, match=cause):
        trained(tmp_path)


def test_a_provider_that_does_none_of_the_work_is_refused(tmp_path):
    """The CPU build lists this one, which starts and then leaves every plain layer to the CPU."""
    with pytest.raises(spacy_sts.ModelError, match=r"'AzureExecutionProvider'.*on the CPU"):
        opened(tiny.write_onnx(tmp_path), "AzureExecutionProvider").encode_pieces(["a"])


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_a_provider_that_is_listed_but_does_not_start_is_refused(tmp_path, monkeypatch, capsys):
    """As with onnxruntime-gpu on a machine that has no CUDA."""
    encoder = opened(tiny.write_onnx(tmp_path), "cuda:99")
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr("onnxruntime.get_available_providers", lambda: listed)
    with pytest.raises(spacy_sts.ModelError, match="cannot use the device 'cuda:99'"):
        encoder.encode_pieces(["a"])
    assert capsys.readouterr().out == ""


def test_adapting_runs_on_the_pipelines_device(tmp_path):
    model = trained(tiny.write_onnx(tmp_path))
    with pytest.raises(spacy_sts.ModelError, match="'abacus'"):
        spacy_sts.train(spacy_sts.load(model, device="abacus"), labelled_pairs(), base=model)


@pytest.mark.parametrize("name", ["onnx", "torch"])
def test_a_model_of_the_first_release_keeps_the_vectors_that_it_was_trained_on(name, request):
    if name == "torch":
        request.getfixturevalue("bert")
    expected = json.loads((record_encoders.FOLDER / "expected.json").read_bytes())[name]
    found = record_encoders.observe(spacy_sts.load(record_encoders.FOLDER / name))
    assert found == pytest.approx(expected, abs=1e-3)


def test_distinct_features_discount_what_the_sentence_gives_every_word():
    @spacy.registry.sts_encoders("test_one_subject.v1")
    def make():
        class OneSubject:
            def encode(self, texts):
                words = {"elephant": [9, 1, 0, 0], "bird": [9, 0, 1, 0], "ox": [9, 0, 0, 1]}
                return [words.get(text, [1, 0, 0, 0]) for text in texts]

        return OneSubject()

    extractor = FeatureExtractor.create("multilingual+distinct", encoder="test_one_subject.v1")
    nlp = spacy.blank("xx")
    a, b = extractor.analyser.analyse([nlp("elephant bird"), nlp("ox elephant")])
    found = dict(
        zip(
            extractor.names,
            extractor.compute(extractor.compare([(a, b)]), as_given=True)[0],
            strict=True,
        )
    )
    assert found["encoder_mean_min"] > 0.99
    expected = [8 / 12, 8 / 10, 2 / 8, 4 / 8, np.log1p(2 / 8), np.log1p(4 / 8)]
    assert [found[name] for name in DISTINCT_NAMES] == pytest.approx(expected)
