"""Train the bundled tagger and parser on text that en_core_web_md labels."""

import json
import random
import subprocess
import sys
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_sts.text.tokenizer_rules import add_rules
from training.data import corpus, splits
from training.options import SHIPPED, parse_options

ANNOTATION = ["ORTH", "TAG", "POS", "HEAD", "DEP"]


def retyped(doc: Doc, rng: random.Random) -> Doc:
    """The same annotation on text typed in haste: lower case, or no closing mark."""
    tokens = list(doc)
    last = tokens[-1]
    if len(doc) > 2 and last.is_punct and last.head != last and not list(last.children):
        tokens = tokens[: -1 if rng.random() < 0.6 else None]
    lower = rng.random() < 0.6
    return Doc(
        doc.vocab,
        words=[token.lower_ if lower else token.text for token in tokens],
        spaces=[bool(token.whitespace_) for token in tokens],
        tags=[token.tag_ for token in tokens],
        pos=[token.pos_ for token in tokens],
        heads=[token.head.i for token in tokens],
        deps=[token.dep_ for token in tokens],
    )


def annotate(data: Path, work: Path) -> None:
    rng = random.Random(0)
    modern = corpus.pair_sentences(data)
    examples = [
        text[0].upper() + text[1:] + "." if text[-1].isalnum() and rng.random() < 0.7 else text
        for text in corpus.wordnet_examples(data)
    ]
    brown = [text for text in corpus.brown_sentences(data) if len(text) < 180]
    texts = modern + examples + brown
    rng.shuffle(texts)
    # Some texts of several sentences teach the parser where one ends.
    ended = [text for text in texts[2000:] if text[-1] in ".?!" and len(text) < 100]
    texts += [" ".join(rng.sample(ended, 3)) for _ in range(4000)]
    teacher = spacy.load(corpus.PARSING_TEACHER, exclude=["ner", "lemmatizer"])
    train, dev = DocBin(ANNOTATION), DocBin(ANNOTATION)
    retype_always = set(modern)
    for position, doc in enumerate(teacher.pipe(texts, batch_size=128)):
        (dev if position < 2000 else train).add(doc)
        if position >= 2000 and (doc.text in retype_always or rng.random() < 0.1):
            train.add(retyped(doc, rng))
    dev.to_disk(work / "dev.spacy")
    train.to_disk(work / "train.spacy")


def agreement(data: Path, folder: Path) -> tuple[float, float]:
    """The shares of coarse tags and of heads on which the teacher agrees, on STS-B dev."""
    texts = [text for row in splits.dev_rows(data) for text in row[:2]]
    docs = zip(
        spacy.load(folder).pipe(texts), spacy.load(corpus.PARSING_TEACHER).pipe(texts), strict=True
    )
    tokens = [pair for ours, theirs in docs for pair in zip(ours, theirs, strict=True)]
    tags = sum(ours.pos == theirs.pos for ours, theirs in tokens)
    heads = sum(ours.head.i == theirs.head.i for ours, theirs in tokens)
    return tags / len(tokens), heads / len(tokens)


def ship(trained: Path, folder: Path) -> None:
    nlp = spacy.load(trained)
    add_rules(nlp)
    nlp.meta.update(name="sts_parser", version="1.0.0", license="MIT", spacy_version=">=3.8,<3.9")
    nlp.to_disk(folder)
    # Of the strings seen in training only the labels are needed, and the rest are slow to load.
    labels = {label for labels in nlp.pipe_labels.values() for label in labels}
    (folder / "vocab/strings.json").write_text(json.dumps(sorted(labels)))


def main() -> None:
    options = parse_options(__doc__, flags={"--measure": "only measure the shipped parser"})
    work, shipped = options.work / "parser", SHIPPED / "parser"
    if not options.measure:
        work.mkdir(exist_ok=True)
        if not (work / "train.spacy").exists():
            annotate(options.data, work)
        command = [sys.executable, "-m", "spacy", "train", Path(__file__).with_name("parser.cfg")]
        paths = ["--paths.train", "train.spacy", "--paths.dev", "dev.spacy", "--output", "run"]
        subprocess.run([*map(str, command), *paths], cwd=work, check=True)
        ship(work / "run/model-best", shipped)
    tags, heads = agreement(options.data, shipped)
    size = sum(path.stat().st_size for path in shipped.rglob("*") if path.is_file())
    print(f"coarse tags {tags:.1%}, heads {heads:.1%}, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
