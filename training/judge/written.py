"""The model-written, model-labelled rows in ``training/judge/written``."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from spacy_sts.support.storage import checksum
from training.data import corpus, splits
from training.judge import texts
from training.judge.examples import CONTRADICTS, ENTAILS, NEUTRAL, Example, related

FOLDER = Path(__file__).with_name("written")
_ONE_ASIDE_IN = 12

Row = dict[str, str]


def written_rows(data: Path, name: str, *, aside: bool = False) -> list[Row]:
    """Those to train on or those kept aside, less any that repeats a held-out sentence."""
    banned = texts.held_out(data)
    kept = []
    for row in splits.probes(FOLDER / f"{name}.tsv"):
        own = [text for key, text in row.items() if key not in ("kind", "relation", "score")]
        keys = list(map(splits.text_key, own))
        if banned.isdisjoint(keys) and aside == (zlib.crc32(keys[0].encode()) % _ONE_ASIDE_IN == 0):
            kept.append(row)
    return kept


def text_hash(text: str) -> str:
    return checksum(splits.text_key(text).encode())[:10]


def rated_rows(data: Path) -> list[splits.Row]:
    """Model-scored pairs of public texts: those that SemEval-2015 left unscored, and neighbours.

    The file names each text by its hash, and holds none.
    """
    short = texts.sources(data)
    pool = [*corpus.pair_sentences(data), *short["titles"], *short["requests"]]
    known = {text_hash(text): text for text in pool}
    rows = splits.probes(FOLDER / "rated.tsv")
    return [(known[row["a"]], known[row["b"]], float(row["score"])) for row in rows]


def triple_examples(row: Row, rng: Random) -> Iterator[Example]:
    """A foil also meets the paraphrase, so that shared words do not give the answer away."""
    yield related(row["kind"], row["text"], row["paraphrase"], "s")
    first = row["text" if rng.random() < 0.7 else "paraphrase"]
    yield related(row["kind"], first, row["foil"], row["relation"], float(row["score"]))


def claim_examples(row: Row) -> Iterator[Example]:
    labels = {"supported": ENTAILS, "contradicted": CONTRADICTS, "unsupported": NEUTRAL}
    for label, inference in labels.items():
        yield Example("claim", row["source"], row[label], forth=inference)
