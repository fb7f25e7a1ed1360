"""Near copies of parsed sentences, some of which change the meaning and some of which keep it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from nltk.corpus import wordnet
from spacy.tokens import Doc, Token

from spacy_sts.compare.rules.word_lists import SYMMETRIC
from spacy_sts.lexicon.relations import Category, relations
from training.data.rewriting import (
    Forms,
    at,
    child,
    extent,
    in_sentence,
    is_plural,
    lemma,
    main_verb,
    moved,
    negated_forms,
    passive,
    phrase,
    rewrite,
)

PARAPHRASE = "paraphrase"
SHORTEST, LONGEST = 4, 30

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = _UNITS.split() + [
    f"{ten}-{unit}".removesuffix("-zero") for ten in _TENS.split() for unit in _UNITS.split()[:10]
]
_PARTICLES = {"on": "off", "up": "down", "in": "out"}
_PREPOSITIONS = {"before": "after", "above": "below", "inside": "outside", "more": "less"}
_WORDNET_POS = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_DATIVE_VERBS = frozenset({"give", "send", "show", "offer", "sell", "lend", "hand", "teach", "owe"})


class Generated(NamedTuple):
    a: str
    b: str
    kind: str
    """One of the five kinds of conflict, or ``PARAPHRASE``."""


@lru_cache(maxsize=50_000)
def _first_sense(base: str, pos: str) -> tuple[list[str], list[str]]:
    """A word's antonyms and synonyms, where the sense is the main one of both words."""
    senses = wordnet.lemmas(base, pos)
    if not senses:
        return [], []
    first = senses[0]
    uses = sum(sense.count() for sense in senses)
    dominant = len(senses) == 1 or (uses >= 5 and first.count() > 0.75 * uses)
    synonyms = [
        other.name()
        for other in first.synset().lemmas()
        if dominant and other.name().isalpha() and other.name() != base
        if wordnet.lemmas(other.name(), pos)[0].synset() == first.synset() and other.count() > 2
    ]
    return [other.name() for other in first.antonyms() if other.name().isalpha()], synonyms


def _value(token: Token) -> int | None:
    if token.tag_ != "CD" or any(t.tag_ in ("CD", "HYPH") for t in _neighbours(token)):
        return None
    if token.lower_ in _SPELLED:
        return _SPELLED.index(token.lower_)
    digits = token.text.replace(",", "")
    return int(digits) if digits.isascii() and digits.isdecimal() and len(digits) < 10 else None


def _neighbours(token: Token) -> list[Token]:
    return [token.doc[i] for i in (token.i - 1, token.i + 1) if 0 <= i < len(token.doc)]


def _name_class(token: Token) -> str | None:
    """What a one-word name may be replaced with."""
    is_name = token.tag_ == "NNP" and token.is_alpha and token.is_title
    if not is_name or any(t.tag_ in ("NNP", "NNPS", "HYPH") for t in _neighbours(token)):
        return None
    known = relations().name(token.lower_)
    if known and known.category in (Category.WEEKDAY, Category.MONTH):
        return known.category.name
    if known and known.mostly and known.category is Category.PLACE:
        return known.category.name
    return token.ent_type_ if token.ent_type_ in ("PERSON", "ORG", "PRODUCT") else None


class Perturber:
    """Each public method yields every variant of one kind that it can make of a sentence."""

    def __init__(self, docs: list[Doc], random: Random) -> None:
        self._random = random
        self._forms = Forms(docs)
        names: dict[str, set[str]] = defaultdict(set)
        for token in (token for doc in docs for token in doc):
            if name_class := _name_class(token):
                names[name_class].add(token.text)
        self._names = {name_class: sorted(found) for name_class, found in names.items()}

    def negation(self, doc: Doc) -> Iterator[str]:
        yield from negated_forms(doc)
        for token in doc:
            before = doc[token.i - 1]
            if token.dep_ == "neg" and token.i and before.lower_ not in ("do", "does", "did", "ai"):
                whole = {"ca": "can", "wo": "will", "sha": "shall"}.get(before.lower_, before.text)
                yield rewrite(doc, {(token.i - 1, token.i + 1): whole})
            elif token.lower_ in ("with", "without") and token.head.tag_.startswith("NN"):
                yield rewrite(doc, {at(token): "with" if token.lower_ == "without" else "without"})
            elif (
                token.lower_ in ("a", "an", "some") and token.head.dep_ == "dobj" and main_verb(doc)
            ):
                yield rewrite(doc, {at(token): "no"})

    def number(self, doc: Doc) -> Iterator[str]:
        counts = [(token, value) for token in doc if (value := _value(token)) and value > 1]
        for token, value in counts:
            is_year = 1800 < value < 2100
            others = [value + self._random.randint(1, 9), value - self._random.randint(1, 9)]
            if not is_year:
                others = [*others * (value < 50), value * 2, value * 10, value // 2]
            other = self._random.choice([n for n in others if n > 1])
            spell = token.is_alpha != (self._random.random() < 0.15) and other < len(_SPELLED)
            digits = f"{other:,}" if "," in token.text else str(other)
            yield rewrite(doc, {at(token): _SPELLED[other] if spell else digits})
        if len(counts) == 2 and counts[0][1] != counts[1][1]:
            (first, _), (second, _) = counts
            if max(counts[0][1], counts[1][1]) < 1000 and second.head.i != first.i:
                yield rewrite(doc, {at(first): second.lower_, at(second): first.lower_})

    def _replaced(self, doc: Doc, *, opposite: bool) -> Iterator[str]:
        for token in doc:
            pos = _WORDNET_POS.get(token.tag_[:2])
            if pos is None or token.is_stop or not token.is_lower or (opposite and pos == "n"):
                continue
            if token.dep_ == "compound" or child(token, "prt", "compound", "ccomp", "xcomp"):
                continue
            for other in _first_sense(lemma(token), pos)[not opposite]:
                if (form := self._forms.inflect(other, token.tag_)) and form not in doc.text:
                    yield rewrite(doc, {at(token): form})

    def antonym(self, doc: Doc) -> Iterator[str]:
        yield from self._replaced(doc, opposite=True)
        for token in doc:
            directed = token.dep_ == "prt" and lemma(token.head) in ("turn", "switch", "go", "move")
            for pair in (_PREPOSITIONS | _PARTICLES if directed else _PREPOSITIONS).items():
                if token.lower_ in pair:
                    yield rewrite(doc, {at(token): pair[1 - pair.index(token.lower_)]})

    def role(self, doc: Doc) -> Iterator[str]:
        verb = main_verb(doc)
        if verb is None or lemma(verb) in SYMMETRIC or lemma(verb) in ("be", "have", "become"):
            return
        objects = {t.lower_: child(t, "pobj") for t in doc if t.dep_ in ("prep", "agent", "dative")}
        subject = child(verb, "nsubj", "nsubjpass")
        for first, second in (
            (subject, child(verb, "dative") or child(verb, "dobj")),
            (subject, objects.get("by") if child(verb, "agent") else objects.get("than")),
            (objects.get("from"), objects.get("to")),
        ):
            x, y = phrase(first), phrase(second)
            if x is None or y is None or x.end > y.start or lemma(x.root) == lemma(y.root):
                continue
            is_subject = x.root.dep_.startswith("nsubj")
            # The verb has to agree with its new subject.
            free = verb.tag_ == "VBD" and child(verb, "aux", "auxpass") is None
            agrees = is_plural(x.root) == is_plural(y.root)
            agrees = agrees and {"i", "me"}.isdisjoint((x.root.lower_, y.root.lower_))
            if (free or agrees or not is_subject) and y[0].tag_ != "PRP$":
                yield rewrite(doc, {extent(x): moved(y, subject=is_subject), extent(y): moved(x)})
        if text := passive(doc, self._forms, swapped=True):
            yield text

    def name(self, doc: Doc) -> Iterator[str]:
        for token in doc:
            if name_class := _name_class(token):
                other = self._random.choice(self._names[name_class])
                if other[:3] not in doc.text:
                    yield rewrite(doc, {at(token): other})

    def _respelled(self, doc: Doc) -> Iterator[str]:
        for token in doc:
            if (value := _value(token)) and 1 < value < len(_SPELLED) and token.dep_ == "nummod":
                if token.is_alpha:
                    yield rewrite(doc, {at(token): str(value)})
                elif token.head.text == "%" and token.head.i == token.i + 1:
                    yield rewrite(doc, {(token.i, token.i + 2): f"{_SPELLED[value]} percent"})
                elif token.head.i > token.i and token.head.tag_ == "NNS" and token.whitespace_:
                    yield rewrite(doc, {at(token): _SPELLED[value]})

    def _reordered(self, doc: Doc) -> Iterator[str]:
        verb = main_verb(doc)
        if verb is None:
            return
        receiver, thing = phrase(child(verb, "dative")), phrase(child(verb, "dobj"))
        if receiver and thing and receiver.end == thing.start and lemma(verb) in _DATIVE_VERBS:
            yield rewrite(doc, {(receiver.start, thing.end): f"{thing.text} to {receiver.text}"})
        end = len(doc) - doc[-1].is_punct
        for token in verb.rights:
            sets_scene = token.dep_ == "prep" and token.lower_ in (
                "in",
                "during",
                "after",
                "before",
            )
            is_clause = token.dep_ == "advcl" and child(token, "mark") is not None
            if (sets_scene or is_clause) and token.right_edge.i == end - 1:
                start = token.left_edge.i
                if start > verb.i + 1 and not any(t.is_punct for t in doc[:end]):
                    text = f"{doc[start:end].text}, {in_sentence(doc[:start])}"
                    yield rewrite(doc, {(0, end): text})

    def paraphrases(self, doc: Doc) -> Iterator[tuple[str, str]]:
        """One pair for each way of keeping the meaning that applies."""
        as_passive = passive(doc, self._forms)
        for variants in (
            [as_passive] if as_passive else [],
            list(self._respelled(doc)),
            list(self._reordered(doc)),
            list(self._replaced(doc, opposite=False)),
        ):
            if variants:
                yield doc.text, self._random.choice(variants)
        # Nearly every sentence can be denied in two ways, which would swamp the rest.
        if self._random.random() < 0.3 and len(denials := negated_forms(doc)) > 1:
            first, second = self._random.sample(denials, 2)
            yield first, second


def generate(docs: Iterable[Doc], seed: int) -> list[Generated]:
    """For each sentence of middling length, at most one near copy of each kind."""
    random, parsed = Random(seed), list(docs)
    perturber = Perturber(parsed, random)
    changes: dict[str, Callable[[Doc], Iterator[str]]] = {
        "negation": perturber.negation,
        "number": perturber.number,
        "antonym": perturber.antonym,
        "role": perturber.role,
        "name": perturber.name,
    }
    generated = []
    for doc in parsed:
        if not SHORTEST <= len(doc) <= LONGEST:
            continue
        for kind, change in changes.items():
            if variants := list(change(doc)):
                generated.append(Generated(doc.text, random.choice(variants), kind))
        if pairs := list(perturber.paraphrases(doc)):
            generated.append(Generated(*random.choice(pairs), PARAPHRASE))
    return [pair for pair in generated if pair.a.lower() != pair.b.lower()]
