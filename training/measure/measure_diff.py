"""Plant edits in a long real document, and print how many of them the diff names rightly."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from more_itertools import chunked
from spacy.language import Language

import spacy_sts
from spacy_sts.text.annotation import overlap
from training.data import splits
from training.markdown import markdown_table
from training.options import parse_options

_EDITS_A_DOCUMENT, _PARAGRAPHS = 25, 40


def paragraphs(data: Path) -> list[str]:
    """XQuAD's, from Wikipedia."""
    articles = json.loads((data / "xquad" / "xquad.en.json").read_text("utf-8"))["data"]
    return [each["context"] for article in articles for each in article["paragraphs"]]


def _outcomes(
    nlp: Language, host: Sequence[str], rows: Sequence[dict[str, str]], other: str
) -> Iterator[str]:
    """The kinds of the changes that hold each edit, and "stray" for each change that holds none."""
    places = sorted(Random(0).sample(range(len(host)), len(rows)))
    texts, extents = [], []
    for column in "text", other:
        planted, text, own = dict(zip(places, rows, strict=True)), "", []
        for place, paragraph in enumerate(host):
            if place in planted:
                start = len(text) + len(paragraph) + 1
                paragraph = f"{paragraph} {planted[place][column]}"
                own.append((start, len(text) + len(paragraph)))
            text += f"{paragraph}\n\n"
        texts.append(text)
        extents.append(own)
    changes, used = nlp(texts[0])._.sts_diff(texts[1]).changes, set()
    for both in zip(*extents, strict=True):
        holding = {
            number
            for number, change in enumerate(changes)
            for span, extent in zip((change.a, change.b), both, strict=True)
            if span and overlap((span.start_char, span.end_char), extent)
        }
        used |= holding
        kinds = {changes[number].kind for number in holding}
        yield "changed" if "changed" in kinds else " and ".join(sorted(kinds)) or "hidden"
    yield from ["stray"] * (len(changes) - len(used))


def main() -> None:
    options = parse_options(__doc__, numbers={"--rows": "take only so many rows of each file"})
    nlp, host, table = spacy_sts.load(), paragraphs(options.data)[:_PARAGRAPHS], []
    files = Path(__file__).with_name("fresh_edits.tsv"), options.data / "edits.tsv"
    for path in filter(Path.exists, files):
        rows = splits.probes(path)
        # Rows of one kind are alike, so each document gets a mix.
        rows = Random(0).sample(rows, min(options.rows or len(rows), len(rows)))
        for other, right in ("foil", "changed"), ("paraphrase", "reworded"):
            found = Counter[str]()
            for some in chunked(rows, _EDITS_A_DOCUMENT):
                found.update(_outcomes(nlp, host, some, other))
            share = f"{found.pop(right, 0) / len(rows):.1%} of {len(rows)}"
            rest = ", ".join(f"{count} {kind}" for kind, count in found.most_common())
            table.append([f"{path.name}: {other}s `{right}`", share, rest])
    print(markdown_table(["Planted", "Named rightly", "The rest"], table))


if __name__ == "__main__":
    main()
