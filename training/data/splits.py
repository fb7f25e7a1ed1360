"""The public data sets, and which of their pairs may be trained on."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

Row = tuple[str, str, float | None]


def text_key(text: str) -> str:
    """A text without case, spaces or punctuation, which vary between the sets."""
    return re.sub(r"[\W_]+", "", text.casefold())


def pair_key(row: Row) -> frozenset[str]:
    return frozenset((text_key(row[0]), text_key(row[1])))


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")


def _columns(path: Path, a: int, b: int, gold: int | None, *, skip: int = 0) -> list[Row]:
    rows = [line.split("\t") for line in _lines(path)[skip:]]
    return [(r[a], r[b], float(r[gold]) if gold is not None and r[gold] else None) for r in rows]


def scored(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row[2] is not None]


def semeval(data: Path, pattern: str) -> list[Row]:
    """Rows of the SemEval 2012-2016 files that match, such as ``2015/*.tsv``."""
    paths = sorted((data / "semeval").glob(pattern))
    if not paths:
        raise FileNotFoundError(f"No file matches {data / 'semeval' / pattern}")
    return [row for path in paths for row in _columns(path, 1, 2, 0)]


def semeval_2017(data: Path, track: str, *, translated: bool = False) -> list[Row]:
    """The scored rows of a track, such as ``track1.ar-ar``."""
    folder = data / "semeval/2017"
    name = "english-translations/STS.googleapi" if translated else "STS.input"
    texts = _columns(folder / f"{name}.{track}.txt", 0, 1, None)
    gold = _lines(folder / f"STS.gs.{track}.txt")
    # The Turkish track has 500 rows, of which the first 250 are scored.
    return [(a, b, float(score)) for (a, b, _), score in zip(texts, gold, strict=False)]


def stsb(data: Path, split: str) -> list[Row]:
    return _columns(data / f"stsb/sts-{split}.csv", 5, 6, 4)


def _stsb_turkish(data: Path, split: str) -> list[Row]:
    def by_source(path: Path) -> dict[tuple[str, ...], list[str]]:
        return {tuple(row[1:4]): row for row in (line.split("\t") for line in _lines(path))}

    turkish = by_source(data / f"stsb-tr/stsb_tr_{split}.tsv")
    rows = [turkish[source] for source in by_source(data / f"stsb/sts-{split}.csv")]
    return [(row[5], row[6], float(row[4])) for row in rows]


def stsb_translated(data: Path, language: str, split: str) -> list[Row]:
    """Row by row, the translation of ``stsb``."""
    if language == "tr":
        return _stsb_turkish(data, split)
    path = data / f"stsb-multi/stsb-{language}-{split}.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return [(a, b, float(score)) for a, b, score in csv.reader(file)]


def sick(data: Path, split: str) -> list[Row]:
    """``train``, ``trial`` or ``test_annotated``, on SICK's own 1-5 scale."""
    return _columns(data / f"sick/SICK_{split}.txt", 1, 2, 3, skip=1)


def quora(data: Path, split: str) -> list[Row]:
    """Labelled 1 if they are duplicates. No shipped weight is fitted on them."""
    with (data / f"quora/{split}.csv").open(encoding="utf-8", newline="") as file:
        return [(a, b, float(label)) for a, b, label in list(csv.reader(file))[1:]]


def probes(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def test_rows(data: Path) -> list[Row]:
    """Every pair of every test set, scored or not."""
    rows = semeval(data, "2016/*.tsv") + stsb(data, "test") + sick(data, "test_annotated")
    rows += stsb_translated(data, "en", "test")
    for path in sorted((data / "semeval/2017").rglob("STS.[ig][no]*.txt")):
        rows += _columns(path, 0, 1, None)
    for path in sorted((data / "ists/test").glob("*.sent1.txt")):
        second = _lines(path.with_name(path.name.replace("sent1", "sent2")))
        rows += [(a, b, None) for a, b in zip(_lines(path), second, strict=True)]
    # The probes have no public source, so a fetched folder lacks them.
    probe_file = data / "probes.tsv"
    for probe in probes(probe_file) if probe_file.exists() else []:
        rows += [(probe["text"], probe[other], None) for other in ("paraphrase", "foil")]
    return rows


def translated_test_rows(data: Path) -> list[Row]:
    names = sorted(path.name for path in (data / "stsb-multi").glob("*-test.csv"))
    languages = [*(name.split("-")[1] for name in names), "tr"]
    return [row for language in languages for row in stsb_translated(data, language, "test")]


def held_out_rows(data: Path) -> list[Row]:
    return test_rows(data) + stsb(data, "dev")


def held_out_texts(data: Path) -> set[str]:
    """The keys of the sentences that no distillation may see."""
    return {text_key(text) for row in held_out_rows(data) for text in row[:2]}


def without(rows: Iterable[Row], banned: Iterable[Row]) -> list[Row]:
    """Each pair once, less the banned ones."""
    seen = {pair_key(row) for row in banned}
    kept = []
    for row in rows:
        if (key := pair_key(row)) not in seen:
            seen.add(key)
            kept.append(row)
    return kept


def dev_rows(data: Path) -> list[Row]:
    """What features and settings are chosen on: STS-B dev less its test pairs."""
    return without(stsb(data, "dev"), test_rows(data))


def training_rows(data: Path) -> list[Row]:
    """What a shipped regressor is trained on."""
    rows = stsb(data, "train") + scored(semeval(data, "201[2-5]/*.tsv"))
    return without(rows, held_out_rows(data))


def unscored_rows(data: Path) -> list[Row]:
    """The pairs that SemEval-2015 published without a score."""
    rows = semeval(data, "2015/*.tsv")
    return without(rows, held_out_rows(data) + training_rows(data))


def require_no_leak(data: Path, rows: Iterable[Row]) -> None:
    held_out = {pair_key(row) for row in held_out_rows(data)}
    leaked = [row for row in rows if pair_key(row) in held_out]
    if leaked:
        raise ValueError(f"{len(leaked)} training pairs are held out, such as {leaked[0][:2]}")
