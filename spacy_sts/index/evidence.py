"""What speaks for and against two texts or records being of one thing. It needs no model."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from spacy_sts.index.cells import Cells, Item, is_missing
from spacy_sts.index.postings import Postings
from spacy_sts.index.wording import EXACT, MEASURE, Word, Wording, match_words, read_wording
from spacy_sts.lexicon.frequency import frequencies
from spacy_sts.tables.rows import as_number

_FOR = (
    "spelling", "found_a", "found_b", "exact_a", "shared", "shared_code", "lead", "spelling_lead",
    "found_a_lead", "telling_a", "telling_b", "agreeing", "alike", "same_key",
    "near_keys",
)  # fmt: skip
_AGAINST = (
    "lacking_a", "lacking_b", "other_word", "other_code", "other_choice", "other_start",
    "sole_code", "differing", "other_keys", "other_figures", "other_title", "other_version",
    "unproven_name", "keyless_name", "unproven_keys", "unnamed", "sole_variant", "sole_word",
)  # fmt: skip
SIGNS = dict.fromkeys(_FOR, 1) | dict.fromkeys(_AGAINST, -1)
"""All the evidence, and which way more of it may move a chance."""

# A small table says little about which words are common, so it gains some texts of plain English.
IMAGINED_TEXTS, IMAGINED_WORDS = 20, 10
_RAREST_SHARE = 1e-8
_LONG_CODE = 8
_MOST_REMEMBERED = 2000
_COLOURS = {
    "black", "white", "silver", "grey", "red", "pink", "blue", "green", "yellow", "orange",
    "purple", "brown", "beige", "navy", "gold", "cyan", "magenta", "violet", "teal",
}  # fmt: skip
_GENERATIONS = {"jr", "sr", "junior", "senior"}
_SIZES = {"xs", "s", "m", "l", "xl", "xxl", "small", "medium", "large"}
_WEARERS = {"men", "women", "boys", "girls"}
_CHOICES = _COLOURS, _GENERATIONS, _SIZES, {"mr", "mrs", "ms", "miss"}, _WEARERS, {"aa", "aaa"}
"""Words of which a thing has one, and its sister another."""

_NAMING = re.compile(
    r"(?!.*(sur|last|family|street|city|state|country)).*(name|title|first|given|product$|item$)"
)
_ANY_NAME = re.compile(rf"{_NAMING.pattern}|.*(sur|last|family).?name")
_VARYING = re.compile(r"size|colou?r|variant|capacity|volume|flavou?r|edition")
_OF_A_HOME = re.compile(r"phone|\btel|fax|zip|post|addr|street|house|family|price")
_NAME_WORDS = 3
# What starts as a telephone number does, or is an e-mail address, may serve a whole family.
_KEY = re.compile(r"(?![+(]|0\d{9}|.*@)[^\s\d]*(\d[^\w.]?){6,}\S*")
_DATE = re.compile(r"(19|20)\d\d\W?[01]\d\W?[0-3]\d(t.*)?|\d\d?\W\d\d?\W\d+")


class _Text(NamedTuple):
    wording: Wording
    weights: list[float]
    """From 0 to 1: how rare each word is, both in the table and in English."""


class Side(NamedTuple):
    """One text's words against the other's."""

    words: Sequence[Word]
    weights: Sequence[float]
    found: Sequence[int]

    def share(self, least: int = 1, weights: Sequence[float] | None = None) -> float:
        weights = weights or self.weights
        have = sum(w for w, state in zip(weights, self.found, strict=True) if state >= least)
        return have / (sum(weights) or 1)

    def lacking(self) -> list[tuple[Word, float]]:
        return [(word, weight) for word, weight, state in zip(*self, strict=True) if not state]

    def matched(self) -> list[tuple[Word, float]]:
        return [(word, weight) for word, weight, state in zip(*self, strict=True) if state]


class Finding(NamedTuple):
    evidence: dict[str, float]
    sides: tuple[Side, Side]
    agreed: list[str]
    differed: list[str]
    """Both are of the columns that neither record leaves empty."""
    equal: bool


def _is_figure(word: Word) -> bool:
    return word.code or word.text in ("i", "v", "x")


def _sisters(a: Side, b: Side) -> dict[str, float]:
    """Where each side has what the other lacks, they are seldom one thing."""
    lacking = [side.lacking() for side in (a, b)]
    codes = [[word.text for word, _ in own if _is_figure(word)][:_LONG_CODE] for own in lacking]
    return {
        "other_word": min(max((weight for _, weight in own), default=0) for own in lacking),
        "other_code": max(
            (Indel.normalized_similarity(x, y) for x in codes[0] for y in codes[1]), default=0
        ),
        "other_choice": _has_other_choice(a, b),
        "other_start": all(side.found and not side.found[0] for side in (a, b)),
    }


def _is_slip(a: Side, b: Side, naming: bool) -> bool:
    """Where each side has words of its own, those alone must be a slip apart: not Mark and Mary."""
    x, y = ("".join(word.text for word, _ in side.lacking()) for side in (a, b))
    if not (x.isalpha() and y.isalpha()):
        if naming and min(len(a.words), len(b.words)) > 1:
            return False
        x, y = ("".join(word.text for word in side.words) for side in (a, b))
    most = (max(len(x), len(y)) > 3) + (len(x) > 5 and x.isalpha())
    known = x in frequencies() and y in frequencies()
    return not known and 0 < OSA.distance(x, y, score_cutoff=most) <= most


class Weigher:
    """For one batch, since it keeps the texts that it has read."""

    def __init__(self, trigrams: Postings, words: Postings, size: int) -> None:
        self._trigrams, self._words, self._size = trigrams, words, size + IMAGINED_TEXTS + 1
        self.read = lru_cache(_MOST_REMEMBERED)(self._read)
        self._cells = lru_cache(_MOST_REMEMBERED)(self._compare_cells)
        self._weight = lru_cache(10 * _MOST_REMEMBERED)(self._weigh_term)

    def _weigh_term(self, term: str) -> float:
        share, [count] = frequencies().share(term), self._words.count_words([term])
        texts = max(int(count), 1) + IMAGINED_TEXTS * min(IMAGINED_WORDS * share, 1)
        in_english = math.log(share + _RAREST_SHARE, _RAREST_SHARE)
        return math.log(self._size / texts, self._size) * in_english

    def _read(self, text: str) -> _Text:
        wording = read_wording(text)
        return _Text(wording, [max(map(self._weight, word.terms)) for word in wording.words])

    def _sides(self, a: str, b: str) -> tuple[Side, Side]:
        (ours, our_weights), (theirs, their_weights) = self.read(a), self.read(b)
        forth, back = match_words(ours, theirs)
        return Side(ours.words, our_weights, forth), Side(theirs.words, their_weights, back)

    def findings(self, pairs: Sequence[tuple[Item, Item]]) -> list[Finding]:
        """Two records are compared in the columns that both have filled."""
        if not pairs:
            return []
        shared = [_shared(a, b) for a, b in pairs]
        cosines = self._trigrams.cosines([(a.text, b.text) for a, b in shared])
        return [
            self._finding(*pair, float(cosine), given)
            for pair, cosine, given in zip(shared, cosines, pairs, strict=True)
        ]

    def _finding(
        self, ours: Item, theirs: Item, cosine: float, given: tuple[Item, Item]
    ) -> Finding:
        a, b = self._sides(ours.text, theirs.text)
        codes = [(word, weight) for word, weight in a.matched() + b.matched() if word.code]
        evidence = {
            "spelling": cosine,
            "found_a": a.share(),
            "found_b": b.share(),
            "exact_a": a.share(EXACT),
            "lacking_a": max((weight for _, weight in a.lacking()), default=0),
            "lacking_b": max((weight for _, weight in b.lacking()), default=0),
            "shared": min(sum(weight for _, weight in a.matched()), 5),
            "shared_code": max((min(len(w.text), _LONG_CODE) * x for w, x in codes), default=0),
            **_sisters(a, b),
        }
        # Two sources word one thing differently all over. Sisters differ in one place.
        lacking = max(len(a.lacking()), len(b.lacking()), 1)
        evidence["sole_code"] = _has_other_figure(a, b) / lacking
        finding = Finding(
            evidence, (a, b), [], [], bool(ours.text.strip()) and given[0] == given[1]
        )
        if ours.cells is not None and theirs.cells is not None:
            filled = {n: cell for item in given for n, cell in (item.cells or {}).items() if cell}
            naming = _stand_in_name(filled)
            self._compare_columns(finding, ours.cells, theirs.cells, naming)
            # A brand or a town in common says nothing, if the names could not be compared.
            names = {n for n in filled if n == naming or _ANY_NAME.match(n.lower())}
            unread = len(names - ours.cells.keys()) / max(len(names), 1)
            keyed = evidence["same_key"] or (evidence["near_keys"] and unread < 1)
            evidence["unnamed"] = 0 if keyed else unread
        return finding

    def _compare_cells(self, header: str, ours: str, theirs: str) -> tuple[bool, dict[str, float]]:
        """A mistyped cell is noise, but another first name or size makes another thing."""
        a, b = self._sides(ours, theirs)
        x, y = ("".join(word.text for word in side.words) for side in (a, b))
        numbers = as_number(ours), as_number(theirs)
        numeric = None not in numbers
        equal = numbers[0] == numbers[1] if numeric else x == y
        found: dict[str, float] = {"alike": equal or Indel.normalized_similarity(x, y)}
        agrees = equal
        if not equal:
            least, most = sorted(1 - side.share() for side in (a, b))
            other, slip = _has_other_figure(a, b), _is_slip(a, b, bool(_NAMING.match(header)))
            agrees = slip or not (numeric or least)
            own = {word.text for word, _ in a.lacking() + b.lacking()}
            if own and own <= _GENERATIONS:
                agrees, found["other_version"] = False, True
            elif _VARYING.search(header) or (MEASURE.fullmatch(x) and MEASURE.fullmatch(y)):
                agrees = not (most or numeric or any({x, y} <= kind for kind in _CHOICES))
                found["other_version"] = not agrees
            elif _NAMING.match(header):
                agrees, short = agrees and not other, max(len(a.words), len(b.words)) <= _NAME_WORDS
                found["other_variant"] = other or bool(own and own <= _COLOURS)
                if not slip:
                    found["other_name" if short else "other_title"] = least
                    found["longer_title"] = not short and most > least
            elif not (agrees or _KEY.fullmatch(ours)):
                found["other_figures"] = other
        if _KEY.fullmatch(ours) and not _OF_A_HOME.search(header):
            found |= {"near_keys": agrees, "other_keys": not agrees}
            if not _DATE.fullmatch(ours.lower()):
                found["same_key"] = (equal + agrees) / 2
        return agrees, found | {"agreeing": agrees * max(a.weights, default=0)}

    def _compare_columns(
        self, finding: Finding, ours: Cells, theirs: Cells, naming: str | None
    ) -> None:
        found = dict.fromkeys(_COLUMN_EVIDENCE, 0.0)
        for name, cell in ours.items():
            header = "name" if name == naming else name.lower()
            agrees, own = self._cells(header, cell, theirs[name])
            if not (agrees or any(map(str.isdigit, cell))) and (
                cell in theirs.values() or theirs[name] in ours.values()
            ):
                # Two cells were typed into each other's place.
                agrees, own = self._cells(header, cell, cell)
            (finding.agreed if agrees else finding.differed).append(name)
            for key, value in own.items():
                found[key] += value
        found["alike"] /= len(ours) or 1
        found["differing"] = len(finding.differed)
        # Twins share a date, and spouses may share a number, but hardly both.
        proof = min(found["same_key"], 1) * min(found["near_keys"], 2) / 2
        renamed = min(found["other_name"] * _NAME_WORDS, 1)
        found["unproven_name"] = renamed * (1 - proof)
        found["keyless_name"] = renamed * (not found["same_key"])
        found["unproven_keys"] = found["other_keys"] * (not found["near_keys"])
        lacking = max(len(side.lacking()) for side in finding.sides)
        found["sole_variant"] = min(found["other_variant"], 1) / max(lacking, 1)
        found["sole_word"] = bool(found["longer_title"] or found["other_title"]) / max(lacking, 1)
        finding.evidence.update(found)


_COLUMN_EVIDENCE = (
    "agreeing", "alike", "same_key", "near_keys", "other_keys", "other_figures",
    "other_name", "other_title", "longer_title", "other_variant", "other_version",
)  # fmt: skip


def _has_other_figure(a: Side, b: Side) -> bool:
    lacking = [[word for word, _ in side.lacking()] for side in (a, b)]
    return all(any(map(_is_figure, own)) for own in lacking) or _has_other_choice(a, b)


def _has_other_choice(a: Side, b: Side) -> bool:
    ours, theirs = ({word.text for word in side.words} for side in (a, b))
    return any(kind & (ours - theirs) and kind & (theirs - ours) for kind in _CHOICES)


def _stand_in_name(cells: Cells) -> str | None:
    """Where no header names the thing: its description, or else the first column with words."""
    if any(_NAMING.match(name.lower()) for name in cells):
        return None
    worded = [name for name, cell in cells.items() if any(map(str.isalpha, cell))]
    return min(worded, key=lambda name: "desc" not in name.lower(), default=None)


def _shared(a: Item, b: Item) -> tuple[Item, Item]:
    if a.cells is None or b.cells is None:
        return Item(a.text), Item(b.text)
    ours, theirs = a.cells, b.cells
    names = [
        n for n, cell in ours.items() if not (is_missing(cell) or is_missing(theirs.get(n, "")))
    ]
    return Item.of({n: ours[n].strip() for n in names}), Item.of(
        {n: theirs[n].strip() for n in names}
    )


def add_rivalry(findings: Sequence[Finding], stored: Sequence[Wording], near: int) -> None:
    """How each of one query's candidates stands among the first ``near`` of them."""
    evidence = [finding.evidence for finding in findings]
    likeness = [(each["found_a"] + each["found_b"] + each["spelling"]) / 3 for each in evidence]
    spelt = [[word.text for word in each.words] for each in stored]
    for i, finding in enumerate(findings):
        # Another copy of the candidate is no reason to doubt it.
        rivals = [j for j, words in enumerate(spelt[:near]) if words != spelt[i]]
        best = max((likeness[j] for j in rivals), default=0)
        evidence[i]["lead"] = (likeness[i] - best) / (1.02 - min(likeness[i], best))
        for name in ("spelling", "found_a"):
            most = max((evidence[j][name] for j in rivals), default=0)
            evidence[i][f"{name}_lead"] = evidence[i][name] - most
        for name, side in zip(("telling_a", "telling_b"), finding.sides, strict=True):
            # The words that the candidate's siblings share with it do not tell them apart.
            shared = [sum(word.text in stored[j].joins for j in rivals) for word in side.words]
            own = [(1 - count / (len(rivals) + 1)) ** 2 for count in shared]
            evidence[i][name] = side.share(
                1, [x * w for x, w in zip(own, side.weights, strict=True)]
            )
