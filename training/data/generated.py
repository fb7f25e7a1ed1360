"""Model-labelled near copies of training sentences, which the human-scored data has few of."""

import json
from collections import defaultdict
from pathlib import Path
from random import Random

import spacy

from training.data import corpus, splits
from training.data.perturb import PARAPHRASE, Generated, generate

PER_KIND = 1500
PARAPHRASES = 4000


def label(pair: Generated) -> float:
    """On the STS scale, 3 is "important information differs". One change matters less in a long
    sentence, and another number or name less than a reversed meaning."""
    if pair.kind == PARAPHRASE:
        return 4.8
    start = 2.2 if pair.kind in ("number", "name") else 1.9
    return round(start + 0.05 * min(len(pair.a.split()), 25), 2)


def generated_rows(data: Path, work: Path) -> list[splits.Row]:
    """Shuffled, so that any slice holds every kind. None holds a test or dev sentence."""
    path = work / "generated.json"
    if not path.exists():
        rng = Random(0)
        texts = [text for text in corpus.pair_sentences(data) if len(text) < 130]
        texts = rng.sample(texts, 12_000) + rng.sample(corpus.wordnet_examples(data), 12_000)
        held_out = splits.held_out_texts(data)
        by_kind = defaultdict(list)
        for pair in generate(spacy.load(corpus.PARSING_TEACHER).pipe(texts), 0):
            if held_out.isdisjoint(map(splits.text_key, pair[:2])):
                by_kind[pair.kind].append((pair.a, pair.b, label(pair)))
        rows = [
            row
            for kind, found in by_kind.items()
            for row in rng.sample(
                found, min(len(found), PARAPHRASES if kind == PARAPHRASE else PER_KIND)
            )
        ]
        rng.shuffle(rows)
        path.write_text(json.dumps(rows))
    return [(a, b, score) for a, b, score in json.loads(path.read_text())]


def written_rows(data: Path) -> list[splits.Row]:
    """The model-written ``dev_probes.tsv``, whose paraphrases are freer than any rule's."""
    held_out = splits.held_out_texts(data)
    rows = [
        (probe["text"], probe[other], score)
        for probe in splits.probes(Path(__file__).parents[1] / "dev_probes.tsv")
        for other, score in (("paraphrase", 4.6), ("foil", 2.2))
    ]
    return [row for row in rows if held_out.isdisjoint(map(splits.text_key, row[:2]))]
