"""Claims against premises of several sentences."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from spacy.language import Language

from training.judge import texts
from training.judge.examples import ENTAILS, NEUTRAL, NOT_ENTAILED, Example
from training.judge.near_copies import deletion


def padded(example: Example, others: Sequence[str], rng: Random) -> Example:
    """The premise among sentences that have no bearing on the claim."""
    sentences = [example.a, *rng.sample(others, rng.randint(1, 2))]
    rng.shuffle(sentences)
    premise = " ".join(text if text[-1] in ".?!" else f"{text}." for text in sentences)
    return Example("claim", premise, example.b, forth=example.forth)


def cited(data: Path, nlp: Language) -> Iterator[Example]:
    """WiCE's claims with their evidence, whole and without the phrase that it does not support."""
    for row in texts.json_lines(data / "wice/unsupported-tokens-train.jsonl"):
        chosen = max(row["supporting_sentences"], key=len)
        premise = " ".join(row["evidence"][i] for i in sorted(chosen))
        if not 0 < len(premise.split()) < 90:
            continue
        yield Example("claim", premise, row["claim"], forth=NEUTRAL)
        doc = nlp(row["claim"])
        if [token.text for token in doc] != row["claim_tokens"]:
            continue
        heads = [token for token in doc if row["non_supported_spans"][token.i]]
        if all(token.dep_ not in ("ROOT", "nsubj", "nsubjpass", "dobj", "attr") for token in heads):
            tops = [token.head if token.dep_ == "pobj" else token for token in heads]
            gone = {below.i for token in tops for below in token.subtree}
            rest = "".join(token.text_with_ws for token in doc if token.i not in gone)
            if len(rest.split()) > 3:
                yield Example("claim", premise, rest.replace(" .", "."), forth=ENTAILS)


def excerpts(data: Path, nlp: Language, count: int, rng: Random) -> Iterator[Example]:
    """A shortened sentence, against a passage that has it whole and against one that lacks some."""
    paragraphs = rng.sample([each["context"] for each in texts.xquad_paragraphs(data)], count)
    for doc in nlp.pipe(paragraphs):
        sentences = [sentence.as_doc() for sentence in doc.sents if 8 < len(sentence) < 32]
        if len(sentences) < 2:
            continue
        own, other = rng.sample(sentences, 2)
        short = deletion(own, rng)
        if short and len(own.text.split()) - len(short.split()) > 2:
            yield Example("claim", f"{other.text} {own.text}", short, forth=ENTAILS)
            yield Example("claim", f"{short} {other.text}", own.text, forth=NOT_ENTAILED)
