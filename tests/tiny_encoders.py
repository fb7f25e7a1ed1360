"""Encoders of a few kilobytes, in the layout of a Sentence Transformers folder."""

import json
import warnings

import numpy as np
import onnx
from onnx import numpy_helper, parser
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WIDTH, POSITIONS = 16, 320
_LETTERS = [*"abcdefghijklmnopqrstuvwxyz.:", *"AT"]
_PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "▁", *_LETTERS, *(f"▁{x}" for x in _LETTERS)]


def configure(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))


def modules(*later):
    names = ["Transformer", "Pooling", *later]
    return [
        {
            "idx": i,
            "name": str(i),
            "path": f"{i}_{name}" if i else "",
            "type": f"sentence_transformers.models.{name}",
        }
        for i, name in enumerate(names)
    ]


def pooling(**settings):
    return {"1_Pooling/config.json": {"word_embedding_dimension": WIDTH, **settings}}


def prompt(text, **settings):
    model = {"prompts": {"query": text}, "default_prompt_name": "query", **settings}
    return {"config_sentence_transformers.json": model}


def write_tokenizer(folder, *, special=True):
    """A piece a letter. A space joins the letter after it, as with SentencePiece."""
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in _PIECES], 1, False))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    if special:
        tokenizer.post_processor = processors.TemplateProcessing(
            "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
        )
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))


def write_onnx(folder, *, inputs="", pooled=False, special=True, **saving):
    """A piece's vector is the sum of its own row and of those before it."""
    write_tokenizer(folder, special=special)
    shape, last = ("n, w", "ReduceMax<axes=[1], keepdims=0>") if pooled else ("n, m, w", "Identity")
    model = parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        tiny (int64[n, m] input_ids {inputs}) => (float[{shape}] vectors) {{
            rows = Gather(table, input_ids)
            sums = CumSum(rows, axis)
            vectors = {last}(sums)
        }}""")
    table = np.random.default_rng(0).normal(size=(len(_PIECES), WIDTH)).astype(np.float32)
    for name, values in {"table": table, "axis": np.array(1)}.items():
        model.graph.initializer.append(numpy_helper.from_array(values, name))
    (folder / "onnx").mkdir(exist_ok=True)
    onnx.save(model, str(folder / "onnx/model.onnx"), **saving)
    return folder


def write_bert(folder):
    """One random layer, both as safetensors and as ONNX."""
    import torch
    from transformers import BertConfig, BertModel

    class Pieces(torch.nn.Module):
        def __init__(self, bert):
            super().__init__()
            self.bert = bert

        def forward(self, ids):
            return self.bert(input_ids=ids)[0]

    torch.manual_seed(0)
    sizes = {"hidden_size": WIDTH, "intermediate_size": WIDTH, "max_position_embeddings": POSITIONS}
    layers = {"num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.5}
    bert = BertModel(BertConfig(vocab_size=len(_PIECES), **sizes, **layers)).eval()
    bert.save_pretrained(folder)
    write_tokenizer(folder)
    special = {"pad_token": "[PAD]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    reading = {"tokenizer_class": "PreTrainedTokenizerFast", **special}
    configure(folder, {"modules.json": modules(), "tokenizer_config.json": reading, **pooling()})
    (folder / "onnx").mkdir()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            Pieces(bert).eval(),
            (torch.full((2, 8), 5),),
            folder / "onnx/model.onnx",
            input_names=["input_ids"],
            dynamic_axes={"input_ids": {0: "texts", 1: "pieces"}},
            dynamo=False,
        )
    return folder
