"""The hub's encoders and registered ones, and the devices that they run on."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import catalogue
import numpy as np
import pytest
import spacy
from samples import PAIRS, labelled_pairs, run_script

import spacy_sts
from spacy_sts.encoders.sources import FOLDER_VARIABLE
from spacy_sts.support.arrays import LEARNED
from spacy_sts.support.runtime import OnnxModel

ENCODED = []


@spacy.registry.sts_encoders("test_letters.v1")
def letters(device=None):
    class Letters:
        def encode(self, texts):
            ENCODED.extend((text, device) for text in texts)
            return [[text.lower().count(chr(code)) for code in range(97, 123)] for text in texts]

    return Letters()


@pytest.fixture
def onnx_folder(base, tmp_path):
    from huggingface_hub import hf_hub_download

    source = base.get_pipe("sts").extractor.encoder
    for name in source.files:
        (tmp_path / "onnx-encoder" / name).parent.mkdir(parents=True, exist_ok=True)
        cached = hf_hub_download(source.name, name, revision=source.revision)
        shutil.copy(cached, tmp_path / "onnx-encoder" / name)
    return tmp_path / "onnx-encoder"


def test_a_registered_encoder_gets_the_device_and_each_text_once(tmp_path, monkeypatch):
    model = spacy_sts.train(spacy.blank("xx"), labelled_pairs(), encoder="test_letters.v1")
    model.to_disk(tmp_path)
    nlp = spacy_sts.load(tmp_path, device="cuda:1")
    ENCODED.clear()
    query = nlp("The farmer sold it.")
    for other in ("A nurse came.", "Two boats sank."):
        query._.similarity_sts(nlp(other))
    spacy_sts.score_pairs(nlp, [("One key text", f"Answer {n}") for n in range(1100)])
    assert ENCODED.count(("The farmer sold it.", "cuda:1")) == 1
    assert ENCODED.count(("One key text", "cuda:1")) == 1
    monkeypatch.delitem(catalogue.REGISTRY, ("spacy", "sts_encoders", "test_letters.v1"))
    with pytest.raises(spacy_sts.ModelError, match=r"sts_encoders\('test_letters\.v1'\)"):
        spacy_sts.load(tmp_path)("Hello")


def test_an_onnx_folder_is_copied_into_the_model(lite, onnx_folder, tmp_path):
    model = spacy_sts.train(lite, labelled_pairs(), encoder=onnx_folder, regressor="linear")
    model.to_disk(tmp_path / "model")
    shutil.rmtree(onnx_folder)
    assert "encoder" in model.features
    assert spacy_sts.evaluate(spacy_sts.load(tmp_path / "model"), labelled_pairs()).pearson > 0.9


def test_base_takes_its_encoder_from_a_folder_and_checks_it(base, onnx_folder, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(onnx_folder))
    scores = spacy_sts.score_pairs(spacy_sts.load("base"), PAIRS)
    assert scores == pytest.approx(spacy_sts.score_pairs(base, PAIRS), abs=1e-4)
    (onnx_folder / "tokenizer.json").write_text("{}")
    with pytest.raises(spacy_sts.ModelError, match=r"tokenizer\.json is missing or is not"):
        spacy_sts.load("base")("Hello")


def test_no_network_on_first_use_gives_the_command_and_the_setting(tmp_path):
    code = """
import spacy_sts
try:
    spacy_sts.load("base")("Hello")
except spacy_sts.ModelError as error:
    print(json.dumps(str(error)))
"""
    env = {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    message = run_script(tmp_path, code, env=env)
    assert "hf download Xenova/all-MiniLM-L6-v2" in message and FOLDER_VARIABLE in message


def test_multilingual_needs_no_pytorch_and_scores_alike_in_workers(multilingual, tmp_path):
    code = """
import spacy_sts
from samples import PAIRS
if __name__ == "__main__":
    nlp = spacy_sts.load("multilingual")
    nlp("Opened before the fork.")
    scores = spacy_sts.score_pairs(nlp, PAIRS * 170, n_process=2)[-len(PAIRS) :]
    print(json.dumps([scores.tolist(), "torch" in sys.modules]))
"""
    scores, imported = run_script(tmp_path, code)
    assert scores == pytest.approx(spacy_sts.score_pairs(multilingual, PAIRS), abs=1e-4)
    assert not imported


def test_a_registered_encoder_that_takes_no_device_is_named():
    spacy.registry.sts_encoders("test_deviceless.v1")(lambda: letters())
    model = spacy_sts.train(spacy.blank("xx"), labelled_pairs(), encoder="test_deviceless.v1")
    with pytest.raises(spacy_sts.ModelError, match="cannot use the device 'cuda:0'"):
        spacy_sts.load(model, device="cuda:0")("Hello")


def test_a_model_without_an_encoder_says_that_it_ignores_the_device():
    nlp = spacy.blank("xx")
    nlp.add_pipe("sts_features", config={"features": ["char_2gram"], "device": "cuda:0"})
    with pytest.warns(spacy_sts.StsWarning, match="'cuda:0' is not used"):
        nlp("Hello")._.sts_features("Hullo")


def test_a_device_that_onnx_runtime_lacks_is_named(base):
    with pytest.raises(spacy_sts.ModelError, match="'abacus'"):
        spacy_sts.load("base", device="abacus")("Hello")


def test_an_encoder_reads_past_its_window(base):
    codes = " ".join(f"zq{n}xv{n}kj" for n in range(70))
    a, b = base(f"{codes} elephants"), base(f"{codes} mortgages")
    assert a._.sts_vector @ b._.sts_vector < 0.9999


def test_base_agrees_with_sentence_transformers(base):
    library = pytest.importorskip("sentence_transformers", reason="needs the transformers extra")
    reference = library.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    expected = reference.encode(PAIRS[0][0], normalize_embeddings=True)
    assert base(PAIRS[0][0])._.sts_vector == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "translation", ["Un hombre toca la guitarra.", "一个男人在弹吉他。", "رجل يعزف على الغيتار."]
)
def test_multilingual_scores_across_languages(multilingual, translation):
    pairs = [(translation, "A man is playing a guitar."), (translation, "Der Zug hat Verspätung.")]
    same, different = spacy_sts.score_pairs(multilingual, pairs)
    assert same > 3.8 and different < 1.5


def test_multilingual_is_adapted_with_the_features_of_its_name(multilingual):
    options = {"base": multilingual.get_pipe("sts").sts_model, "regressor": "linear"}
    model = spacy_sts.train(multilingual, labelled_pairs(), features="multilingual", **options)
    assert model.validation.mae < model.validation.base.mae


def test_multilingual_in_a_blank_pipeline(multilingual):
    nlp = spacy.blank("xx")
    nlp.add_pipe("sts").sts_model = multilingual.get_pipe("sts").sts_model
    long = "今天天气很好，我们去公园散步。" * 12
    assert nlp(long)._.similarity_sts(nlp(long + "然后回家。")) > 3.5
    assert np.linalg.norm(nlp("Hola")._.sts_vector) == pytest.approx(1)


@pytest.mark.parametrize(
    ("marked", "plain"),
    [("ذَهَبَ الوَلَدُ إِلَى المَدْرَسَةِ", "ذهب الولد إلى المدرسة"), ("הַיֶּלֶד אוֹכֵל תַּפּוּחַ", "הילד אוכל תפוח")],
)
def test_optional_vowel_marks_do_not_matter(multilingual, marked, plain):
    other = "The boy went to school and ate an apple."
    scores = spacy_sts.score_pairs(multilingual, [(marked, plain), (marked, other), (plain, other)])
    assert scores[0] > 4.5
    assert scores[1] == pytest.approx(scores[2], abs=1e-3)


def test_threads_that_start_together_open_one_session(monkeypatch):
    model, opened = OnnxModel((LEARNED / "judge.onnx").read_bytes()), []
    real = model._open
    monkeypatch.setattr(model, "_open", lambda: opened.append(1) or real())
    with ThreadPoolExecutor(4) as pool:
        names = list(pool.map(lambda _: model.input_names, range(4)))
    assert (names, opened) == ([["vectors", "marks"]] * 4, [1])
