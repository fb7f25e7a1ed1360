"""Near copies made in ways that know no kind of change. A teacher says what each one means."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch
from spacy.tokens import Doc
from transformers import AutoModelForMaskedLM, AutoTokenizer

from spacy_sts.support.arrays import Floats
from training.data.rewriting import at, rewrite

MASKED_MODEL = "distilbert/distilbert-base-uncased"
_MASK = "[MASK]"
_CANDIDATES = 6

Pair = tuple[str, str]


@torch.no_grad()
def _fillers(masked: Sequence[str]) -> Iterator[list[str]]:
    """The likeliest words for each text's gap."""
    tokenizer = AutoTokenizer.from_pretrained(MASKED_MODEL)
    model = AutoModelForMaskedLM.from_pretrained(MASKED_MODEL).eval()
    for start in range(0, len(masked), 32):
        batch = tokenizer(list(masked[start : start + 32]), padding=True, return_tensors="pt")
        states = model.distilbert(batch["input_ids"], batch["attention_mask"])[0]
        gaps = model.vocab_transform(states[batch["input_ids"] == tokenizer.mask_token_id])
        logits = model.vocab_projector(model.vocab_layer_norm(model.activation(gaps)))
        for best in logits.topk(_CANDIDATES).indices.tolist():
            yield [word for word in tokenizer.convert_ids_to_tokens(best) if word.isalnum()]


def substitutions(docs: Sequence[Doc], rng: Random) -> Iterator[Pair]:
    """Any one word replaced, or a word put in, by a masked language model."""
    gaps = []
    for doc in sorted(docs, key=len):
        words = [token for token in doc if token.text.isalnum() and token.tag_ != "DT"]
        if words:
            token = rng.choice(words)
            gaps.append((doc, token, f"{_MASK} {token.text}" if rng.random() < 0.2 else _MASK))
    masked = [rewrite(doc, {at(token): gap}) for doc, token, gap in gaps]
    for (doc, token, gap), found in zip(gaps, _fillers(masked), strict=True):
        if words_found := [word for word in found if word != token.lower_]:
            word = rng.choice(words_found[:3])
            word = word.title() if token.tag_ == "NNP" and token.is_title else word
            yield doc.text, rewrite(doc, {at(token): gap.replace(_MASK, word)})


def deletion(doc: Doc, rng: Random) -> str | None:
    """Without one modifier, phrase or clause."""
    optional = ("amod", "advmod", "prep", "relcl", "advcl", "compound", "appos", "npadvmod", "acl")
    heads = [token for token in doc if token.dep_ in optional]
    if not heads:
        return None
    head = rng.choice(heads)
    return rewrite(doc, {(head.left_edge.i, head.right_edge.i + 1): ""}).strip(", ")


def swap(doc: Doc, rng: Random) -> str | None:
    """Two words of one class in each other's place."""
    words = [t for t in doc if t.is_alpha and t.tag_[:2] in ("NN", "JJ", "VB") and not t.is_stop]
    pairs = [(a, b) for a in words for b in words if a.i < b.i and a.tag_ == b.tag_]
    if not pairs:
        return None
    a, b = rng.choice(pairs)
    return rewrite(doc, {at(a): b.text, at(b): a.text})


def reordering(doc: Doc, rng: Random) -> str | None:
    """The closing phrase brought to the front."""
    end = len(doc) - doc[-1].is_punct
    closing = [t for t in doc if t.dep_ in ("prep", "advcl", "npadvmod") and t.head.dep_ == "ROOT"]
    starts = [t.left_edge.i for t in closing if t.right_edge.i == end - 1 and t.left_edge.i > 1]
    if not starts:
        return None
    start = rng.choice(starts)
    return rewrite(doc, {(0, end): f"{doc[start:end].text}, {doc[:start].text}"})


def near_copies(docs: Sequence[Doc], rng: Random) -> list[Pair]:
    half = len(docs) // 2
    pairs = list(substitutions(docs[:half], rng))
    for doc in docs[half:]:
        if other := rng.choice([deletion, deletion, swap, reordering])(doc, rng):
            pairs.append((doc.text, other))
    return [(a, b) for a, b in pairs if a.lower() != b.lower()]


def neighbours(texts: Sequence[str], vectors: Floats, count: int, rng: Random) -> list[Pair]:
    """The first texts, each with one of its nearest. The vectors are of unit length."""
    cosines = vectors[:count] @ vectors.T
    np.fill_diagonal(cosines, -1)
    nearest = np.argsort(-cosines, axis=1)[:, :8]
    ranks = rng.choices(range(8), [12, 4, 2, 1, 1, 1, 1, 1], k=len(nearest))
    return [(texts[i], texts[nearest[i, rank]]) for i, rank in enumerate(ranks)]
