"""SemEval-2016 Task 2 (interpretable STS): its gold chunks and alignments, and its F1."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Span

from spacy_sts.explain.results import Explanation
from training.data.splits import pair_key

TEST_SETS = ("headlines", "images")
TAGS = {
    "equivalent": "EQUI", "opposite": "OPPO", "more_specific": "SPE1", "more_general": "SPE2",
    "similar": "SIMI", "related": "REL",
}  # fmt: skip

IGNORED = frozenset(".,:'`?;\"-")
_SENTENCES = re.compile(
    r"<source>\n(.*?)</source>\s*<translation>\n(.*?)</translation>(.*?)</sentence>", re.S
)
_ALIGNMENT = re.compile(r"^([\d ]+) <==> ([\d ]+) // (\w+) //", re.M)


class Aligned(NamedTuple):
    """Positions of the data's own tokens, counted from 0."""

    a: tuple[int, ...]
    b: tuple[int, ...]
    tag: str


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...]
    chunks: tuple[tuple[int, ...], ...]
    """Empty where the file of chunks has other tokens than the alignment."""

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    def token_at(self, character: int) -> int:
        return self.text.count(" ", 0, character)

    def tokens_of(self, span: Span) -> tuple[int, ...]:
        """A token that the pipeline splits goes with its first part."""
        starts = accumulate((len(token) + 1 for token in self.tokens[:-1]), initial=0)
        marks = [len(token) - len(token.lstrip("\"'`([")) for token in self.tokens]
        return tuple(
            i
            for i, (start, skipped) in enumerate(zip(starts, marks, strict=True))
            if span.start_char <= start + skipped % len(self.tokens[i]) < span.end_char
        )


@dataclass(frozen=True)
class Example:
    source: str
    a: Sentence
    b: Sentence
    aligned: tuple[Aligned, ...]


def _sentence(listing: str, chunked: str) -> Sentence:
    tokens = tuple(line.split()[1] for line in listing.splitlines())
    chunks = [chunk.split() for chunk in re.findall(r"\[(.*?)\]", chunked)]
    if tuple(token for chunk in chunks for token in chunk) != tokens:
        return Sentence(tokens, ())
    ends = accumulate(map(len, chunks))
    return Sentence(
        tokens, tuple(tuple(range(e - len(c), e)) for e, c in zip(ends, chunks, strict=True))
    )


def _positions(numbers: str) -> tuple[int, ...]:
    return tuple(sorted(int(number) - 1 for number in numbers.split() if number != "0"))


def read_examples(data: Path, split: str, source: str) -> list[Example]:
    [path] = (data / "ists" / split).glob(f"*.{source}.wa")
    first, second = (
        path.with_suffix(f".sent{side}.chunk.txt").read_text("utf-8", "replace").splitlines()
        for side in (1, 2)
    )
    blocks = _SENTENCES.findall(path.read_text("utf-8", "replace"))
    examples = []
    for (a, b, rest), chunked_a, chunked_b in zip(blocks, first, second, strict=True):
        found = (
            Aligned(_positions(i), _positions(j), tag) for i, j, tag in _ALIGNMENT.findall(rest)
        )
        aligned = tuple(pair for pair in found if pair.a and pair.b)
        examples.append(Example(source, _sentence(a, chunked_a), _sentence(b, chunked_b), aligned))
    return examples


def training_examples(data: Path) -> list[Example]:
    """``ists/train``, each pair once, less the pairs in ``ists/test``."""

    def key(example: Example) -> frozenset[str]:
        return pair_key((example.a.text, example.b.text, None))

    seen = {key(example) for name in TEST_SETS for example in read_examples(data, "test", name)}
    sources = (*TEST_SETS, "answers-students")
    examples = {key(e): e for name in sources for e in read_examples(data, "train", name)}
    return [example for pair, example in examples.items() if pair not in seen]


def aligned_by(explanation: Explanation, example: Example) -> list[Aligned]:
    return [
        Aligned(example.a.tokens_of(pair.a), example.b.tokens_of(pair.b), TAGS[pair.relation])
        for pair in explanation.pairs
    ]


def token_links(example: Example, aligned: Iterable[Aligned]) -> dict[tuple[int, int], str]:
    return {
        (i, j): pair.tag
        for pair in aligned
        for i, j in product(pair.a, pair.b)
        if example.a.tokens[i] not in IGNORED and example.b.tokens[j] not in IGNORED
    }


def _weights(
    links: Mapping[tuple[int, int], str], others: Mapping[tuple[int, int], str]
) -> tuple[float, float, float]:
    """The weight of all links, of the shared ones, and of those by the overlap of their tags."""
    from_a, from_b = Counter(i for i, _ in links), Counter(j for _, j in links)
    total = shared = typed = 0.0
    for (i, j), tag in links.items():
        weight = 1 / max(from_a[i], from_b[j])
        total += weight
        if (i, j) in others:
            ours, theirs = set(tag.split("_")), set(others[i, j].split("_"))
            shared += weight
            typed += weight * len(ours & theirs) / len(ours | theirs)
    return total, shared, typed


def alignment_f1(
    examples: Sequence[Example], predicted: Sequence[Iterable[Aligned]]
) -> tuple[float, float]:
    """The task's F1, without types and with them."""
    system = [token_links(*pair) for pair in zip(examples, predicted, strict=True)]
    gold = [token_links(example, example.aligned) for example in examples]
    offered, *correct = map(sum, zip(*map(_weights, system, gold), strict=True))
    wanted, *found = map(sum, zip(*map(_weights, gold, system), strict=True))
    plain, typed = (
        2 * c * f / (c * wanted + f * offered) if c else 0.0
        for c, f in zip(correct, found, strict=True)
    )
    return plain, typed
