"""The model-labelled rows in ``training/judge/written``."""

from pathlib import Path

from spacy_sts.support.storage import checksum
from training.data import splits
from training.judge import texts

FOLDER = Path(__file__).with_name("written")
_ONE_ASIDE_IN = 12

Row = dict[str, str]


def written_rows(data: Path, name: str, *, aside: bool = False) -> list[Row]:
    """Those to train on or those kept aside, less any that repeats a held-out sentence."""
    banned = texts.held_out(data)
    kept = []
    for row in splits.probes(FOLDER / f"{name}.tsv"):
        own = [text for key, text in row.items() if key not in ("kind", "relation", "score")]
        keys = map(splits.text_key, own)
        if banned.isdisjoint(keys) and aside == texts.is_aside(own[0], _ONE_ASIDE_IN):
            kept.append(row)
    return kept


def text_hash(text: str) -> str:
    return checksum(splits.text_key(text).encode())[:10]


def public_rows(data: Path, name: str) -> list[Row]:
    """Pairs of public texts. The file names each text by its hash, and holds none."""
    scored = splits.training_rows(data) + splits.unscored_rows(data)
    pool = [text for row in scored for text in row[:2]] + texts.titles(data)
    pool += [text for text, _ in texts.clinc(data, "train", "oos_train")]
    pool += [qa["question"] for each in texts.xquad_paragraphs(data) for qa in each["qas"]]
    allowed = (text for text in pool if splits.text_key(text) not in texts.held_out(data))
    known = {text_hash(text): " ".join(text.split()) for text in allowed}
    rows = splits.probes(FOLDER / f"{name}.tsv")
    return [
        row | {"a": known[row["a"]], "b": known[row["b"]]}
        for row in rows
        if row["a"] in known and row["b"] in known
    ]
