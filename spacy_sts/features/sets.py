"""Every feature by name, and the named sets.

Saved models list their features by name, so the definition of a released feature never changes:
a better one gets a new name.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from spacy_sts.compare.grid import Grid
from spacy_sts.errors import InputError
from spacy_sts.features import conflicts, coverage, distinct, grams, groups, knowledge, lexical
from spacy_sts.features.judge import JUDGE_NAMES
from spacy_sts.features.matcher import MATCHER_NAMES, matcher_inputs
from spacy_sts.support.arrays import Floats
from spacy_sts.text.passage import CDSSM, DSSM, ENCODER

ENGLISH, SENT2VEC, JUDGE = "english", "sent2vec", "judge"


@dataclass(frozen=True)
class Family:
    """Features that are computed together, a column each."""

    names: tuple[str, ...]
    compute: Callable[[Grid], Floats]
    needs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Network:
    """A feature that a learned file of the same name computes."""

    names: tuple[str]
    inputs: Callable[[Grid], Mapping[str, Floats]]
    needs: tuple[str, ...]


@dataclass(frozen=True)
class Judged:
    """The features that the judge gives to two whole texts, where the others read passages."""

    names: tuple[str, ...]
    needs: tuple[str, ...]


_NEEDS = {DSSM: (ENGLISH, SENT2VEC), CDSSM: (ENGLISH, SENT2VEC), ENCODER: (ENCODER,)}
_LITE = _NEEDS[DSSM]


def _cosine(name: str) -> Family:
    return Family((name,), lambda grid: grid.sentence_cosines(name).clip(-1, 1), _NEEDS[name])


def _two_sided(
    prefix: str, names: tuple[str, ...], measure: coverage.Measure, needs: tuple[str, ...]
) -> Family:
    def compute(grid: Grid) -> Floats:
        return coverage.smaller_and_larger(measure(grid.matches(prefix), grid.sides))

    return Family(coverage.two_sided(prefix, names), compute, needs)


def _groups(name: str) -> Family:
    names = tuple(f"{name}_{group}" for group in groups.GROUPS)
    return Family(names, lambda grid: groups.group_cosines(grid, name), (*_LITE, *_NEEDS[name]))


def _matcher(name: str) -> Network:
    embedding = MATCHER_NAMES[name]
    inputs = partial(matcher_inputs, embedding=embedding)
    return Network((name,), inputs, (*_LITE, *_NEEDS[embedding], name))


_CHARACTERS = Family(grams.CHARACTER_NAMES, grams.character_grams)
_WORDS = Family(grams.WORD_NAMES, grams.word_grams)
_PAPER = (
    Family(lexical.SET_NAMES, lexical.set_features),
    Family(("lcs",), lexical.longest_common_subsequence),
    _CHARACTERS,
    _WORDS,
    Family(grams.TAG_AND_LEMMA_NAMES, grams.tag_and_lemma_grams, (ENGLISH,)),
    Family(("word_order",), knowledge.word_order, (ENGLISH,)),
    Family(("tfidf",), lexical.tfidf),
    Family(("pea",), knowledge.pea, (ENGLISH,)),
    Family(("semantic",), knowledge.semantic, (ENGLISH,)),
    _cosine(DSSM),
    _cosine(CDSSM),
)
_ALIGNED = (
    _two_sided("match", coverage.COVERAGE, coverage.coverage, _LITE),
    _two_sided("match", coverage.RARITY, coverage.rarity, _LITE),
    _two_sided("match", coverage.PARTS, coverage.parts, _LITE),
    _two_sided(DSSM, coverage.COVERAGE, coverage.coverage, _LITE),
    _two_sided(CDSSM, coverage.COVERAGE, coverage.coverage, _LITE),
    _two_sided("lemma", coverage.RARITY, coverage.rarity, (ENGLISH,)),
    _two_sided("wordnet", coverage.RARITY, coverage.rarity, (ENGLISH,)),
    Family(coverage.two_sided("size", coverage.SIZES), coverage.sizes, _LITE),
    _groups(DSSM),
    Family(conflicts.CONFLICT_NAMES, lambda grid: grid.once(conflicts.conflict_chances), _LITE),
    Family(conflicts.COUNT_NAMES, conflicts.count_differences, (ENGLISH,)),
)
_ENCODED = (_cosine(ENCODER), _two_sided(ENCODER, coverage.COVERAGE, coverage.coverage, (ENCODER,)))
_CONTEXTUAL = (
    _two_sided(ENCODER, coverage.PARTS, coverage.parts, (*_LITE, ENCODER)),
    _groups(ENCODER),
)
_DIGITS = Family((conflicts.DIGITS_NAME,), conflicts.number_chance)
_DISTINCT = Family(distinct.DISTINCT_NAMES, distinct.distinct_coverage, (ENCODER,))
_MATCHERS = tuple(map(_matcher, MATCHER_NAMES))
_JUDGED = Judged(JUDGE_NAMES, (*_LITE, JUDGE))

_BASE = (*_PAPER, *_ALIGNED, *_ENCODED, *_CONTEXTUAL)
FAMILIES: tuple[Family | Network | Judged, ...] = (*_BASE, _DIGITS, _DISTINCT, *_MATCHERS, _JUDGED)


def _names(*families: Family | Network | Judged) -> tuple[str, ...]:
    return tuple(name for family in families for name in family.names)


_LITE_SET = (*_names(*_PAPER, *_ALIGNED), "matcher_lite")
_BASE_SET = (*_names(*_BASE), "matcher_base")

FEATURE_SETS: Mapping[str, tuple[str, ...]] = {
    "paper": _names(*_PAPER),
    "lite": _LITE_SET,
    "core": _LITE_SET + JUDGE_NAMES,
    "base": _BASE_SET,
    "base+judge": _BASE_SET + JUDGE_NAMES,
    "multilingual": _names(_CHARACTERS, _WORDS, *_ENCODED, _DIGITS),
    "multilingual+distinct": _names(_CHARACTERS, _WORDS, *_ENCODED, _DIGITS, _DISTINCT),
}


def feature_names(features: str | Sequence[str]) -> tuple[str, ...]:
    """The names in a named set, or the given names once they are found to exist."""
    if isinstance(features, str):
        if features not in FEATURE_SETS:
            raise InputError(
                f"There is no feature set {features!r}; choose from {', '.join(FEATURE_SETS)}."
            )
        return FEATURE_SETS[features]
    unknown = sorted(set(features) - set(_names(*FAMILIES)))
    if unknown:
        raise InputError(
            f"This release has no feature named {', '.join(unknown)}. If they come from a saved "
            "model, upgrade spacy_sts."
        )
    if not features:
        raise InputError("Name at least one feature.")
    return tuple(dict.fromkeys(features))


def families_of(names: Sequence[str]) -> list[Family | Network | Judged]:
    return [family for family in FAMILIES if not set(names).isdisjoint(family.names)]
