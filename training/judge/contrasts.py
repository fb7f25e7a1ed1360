"""Generated contrasts of the kinds on which the teachers are weak, each with a harmless twin."""

import re
import string
from collections.abc import Iterator, Sequence
from random import Random

from spacy.tokens import Doc

from training.data.perturb import PARAPHRASE, generate
from training.data.rewriting import Forms, at, child, in_sentence, lemma, main_verb, rewrite
from training.judge.examples import Example, related

# Within a line, wordings joined by "/" can stand for each other, and those set off by "|" cannot.
_SLOTS = {
    "modality": [
        "must/will have to | may/might | should/ought to | will",
        "have to/need to | want to/wish to | used to | try to/attempt to | are allowed to",
        "certainly/definitely | probably | possibly/perhaps/maybe",
    ],
    "quantifier": [
        "all the/all of the | some of the | most of the/the majority of the | none of the",
        "a lot of/lots of/plenty of | hardly any | all",
        "always | often/frequently | sometimes/occasionally | rarely/seldom | never",
        "at least/no less than | at most/no more than | exactly | more than | less than",
        "everyone/everybody | someone/somebody | nobody/no one",
    ],
    "question_word": [
        "when/at what time | where | why/for what reason | how",
        "how long | how often",
    ],
    "pronoun": ["my | your | his | their | our", "he | she", "me | him | them | us", "we | they"],
    "relative_time": [
        "today | tomorrow | yesterday | tonight/this evening",
        "last week/the previous week | next week/the coming week | this week | last month",
        "last year/the previous year | next year/the coming year | this year | next month",
    ],
    "preposition": [
        "before | after | until",
        "under/beneath | above | behind | in front of | next to/beside",
        "into | out of",
        "because | although/even though | if | unless",
    ],
}  # fmt: skip
_DIRECTED = re.compile(
    r"\b(from|convert|replace|change|translate) ((?:\w+ )?\w+) (to|into|with) "
    r"((?:the |an? |my )?\w+)(?=[.?]?$)",
    re.IGNORECASE,
)
_OPERATORS = [["==", "!=", "<", "<=", ">", ">="], ["+", "-", "*", "/", "%"], ["and", "or"]]
_VARIANTS = [
    "Pro Max Mini Plus Lite Ultra XL", "black white red blue silver green", "small medium large",
    "men's women's kids'", "wired wireless", "left right", "new used refurbished",
]  # fmt: skip
_GOODS = "phone jacket speaker kettle monitor boots printer camera chair drill watch router bag"
_EMOJI = "✅/✔️/☑️ ❌/✖️/🚫|👍/👍🏾 👎/👎🏻|😀/😃/🙂 😢/😭 😡/😠|📈/⬆️ 📉/⬇️|🔒/🔐 🔓|🟢/💚 🔴/🟥|❤️/♥️ 💔"


def _slots(text: str, rng: Random) -> Iterator[Example]:
    for kind, slots in _SLOTS.items():
        for slot in slots:
            groups = [group.split("/") for group in slot.split(" | ")]
            wordings = "|".join(wording for group in groups for wording in group)
            found = re.search(rf"\b(?:{wordings})(?![\w'’])", text, re.IGNORECASE)
            if not found or (kind == "question_word" and found.start()):
                continue
            if found[0].lower() == "how" and not re.match(r"how (do|can|did|is|was)", text.lower()):
                continue
            own = next(group for group in groups if found[0].lower() in group)
            other = rng.choice(rng.choice([group for group in groups if group is not own]))
            twins = [wording for wording in own if wording != found[0].lower()]
            for wording, relation in [(other, "d"), *((twin, "s") for twin in twins[:1])]:
                wording = wording.capitalize() if found[0][0].isupper() else wording
                changed = text[: found.start()] + wording + text[found.end() :]
                yield related(kind, text, changed, relation)


def _tense(doc: Doc, forms: Forms, rng: Random) -> Iterator[Example]:
    verb = main_verb(doc)
    if verb is None or verb.tag_ != "VBD" or child(verb, "aux", "conj", "ccomp", "advcl", "neg"):
        return
    base, subject = lemma(verb), child(verb, "nsubj")
    future = rewrite(doc, {at(verb): f"will {base}"})
    other = rng.choice([f"will {base}", f"will {base}", f"planned to {base}", f"might {base}"])
    yield related("tense", doc.text, rewrite(doc, {at(verb): other}), "d")
    if subject is not None and (subject.tag_ in ("NN", "NNP") or subject.lower_ in ("he", "she")):
        yield related("tense", future, rewrite(doc, {at(verb): f"is going to {base}"}), "s")
        if base != "be" and (participle := forms.inflect(base, "VBN")):
            perfect = rewrite(doc, {at(verb): f"has {participle}"})
            yield related("tense", perfect, *rng.choice([(future, "d"), (doc.text, "s")]))


def _event_order(first: Doc, second: Doc, rng: Random) -> Iterator[Example]:
    a, b = (in_sentence(doc[: len(doc) - doc[-1].is_punct]) for doc in (first, second))
    link, converse = rng.choice([("before", "after"), ("after", "before"), ("because", "so")])
    text = f"{a} {link} {b}"
    same = [f"{link} {b}, {a}", f"{b} {converse} {a}"]
    yield related("event_order", text, rng.choice(same), "s")
    other = [f"{link} {a}, {b}", f"{b} {link} {a}", f"{a} {converse} {b}"]
    yield related("event_order", text, rng.choice(other), "c")


def _direction(text: str) -> Iterator[Example]:
    if found := _DIRECTED.search(text):
        lead, source, link, goal = found.groups()
        before, after = text[: found.start()], text[found.end() :]
        yield related("direction", text, f"{before}{lead} {goal} {link} {source}{after}", "c")
        if lead == "from":
            yield related("direction", text, f"{before}{link} {goal} from {source}{after}", "s")


def _code(rng: Random) -> str:
    letters = "".join(rng.choices(string.ascii_uppercase, k=rng.randint(1, 3)))
    return f"{letters}-{rng.randint(10, 10 ** rng.randint(2, 5))}{rng.choice(['', '', 'A', 'X'])}"


def _products(names: Sequence[str], rng: Random) -> Iterator[Example]:
    ours, theirs = rng.sample(rng.choice(_VARIANTS).split(), 2)
    code, words = _code(rng), [rng.choice(names).title(), rng.choice(_GOODS.split())]
    place = rng.choice([i for i, character in enumerate(code) if character.isdigit()])
    other = code[:place] + rng.choice(string.digits.replace(code[place], "")) + code[place + 1 :]

    def title(model: str, variant: str) -> str:
        parts = [model.replace("-", rng.choice(["-", "-", "", " "])), variant, words[1]]
        return " ".join([words[0], *rng.sample(parts, 3)])

    yield related("variant", title(code, ours), title(code, ours), "s")
    foil = rng.choice([title(other, ours), title(code, theirs)])
    yield related("variant", title(code, ours), foil, "c")


def _operators(names: Sequence[str], rng: Random) -> Iterator[Example]:
    x, y, z = rng.sample(names, 3)
    ours, theirs = rng.sample(rng.choice(_OPERATORS), 2)
    frame = rng.choice([f"{z} = @", f"return {z}(@)", f"while @: {z}()", f"WHERE @ AND {z}", "@"])
    text, tight = frame.replace("@", f"{x} {ours} {y}"), ours.isalpha() or rng.random() < 0.4
    same = frame.replace("@", f"({x} {ours} {y})" if tight else f"{x}{ours}{y}")
    yield related("operator", text, same, "s")
    yield related("operator", text, frame.replace("@", f"{x} {theirs} {y}"), "d")


def _emoji(names: Sequence[str], rng: Random) -> Iterator[Example]:
    groups = [group.split("/") for group in rng.choice(_EMOJI.split("|")).split()]
    ours, theirs = rng.sample(groups, 2)
    lead = " ".join(rng.sample(names, rng.randint(0, 2)))
    for group, relation in ((ours, "s"), (theirs, "c")):
        yield related("emoji", f"{lead} {ours[0]}", f"{lead} {rng.choice(group)}", relation)


def contrasts(docs: Sequence[Doc], rng: Random) -> Iterator[Example]:
    forms = Forms(docs)
    nouns = sorted({t.text for doc in docs for t in doc if t.tag_ == "NN" and t.text.isalpha()})
    events = [d for d in docs if len(d) < 8 and (v := main_verb(d)) and v.tag_ == "VBD"]
    for doc in docs:
        yield from _slots(doc.text, rng)
        yield from _tense(doc, forms, rng)
        yield from _direction(doc.text)
    for _ in range(200):
        yield from _event_order(rng.choice(events), rng.choice(events), rng)
        for make in (_products, _operators, _emoji):
            yield from make(nouns, rng)
    for a, b, kind in generate(docs, rng.randrange(1000)):
        yield related(kind, a, b, {PARAPHRASE: "s", "role": "d", "name": "d"}.get(kind, "c"))
