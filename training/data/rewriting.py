"""Edits to a parsed sentence that keep it grammatical."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from spacy.tokens import Doc, Span, Token

from spacy_sts.text.words import lemmatise

Edits = Mapping[tuple[int, int], str]
"""The text that takes the place of each token range."""

_OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_CASE = {form: subject for subject, form in _OBJECT_CASE.items()} | {"me": "I"}


def lemma(token: Token) -> str:
    return token.lemma_.lower() or lemmatise(token.lower_, token.tag_)


class Forms:
    """How the sentences themselves inflect each lemma, irregular ones included."""

    def __init__(self, docs: Iterable[Doc]) -> None:
        self._counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for doc in docs:
            for token in doc:
                if token.is_alpha:
                    self._counts[lemma(token), token.tag_][token.lower_] += 1

    def inflect(self, base: str, tag: str) -> str | None:
        if tag in ("VB", "VBP", "NN", "JJ", "RB"):
            return base
        if counts := self._counts.get((base, tag)):
            return counts.most_common(1)[0][0]
        past = self._counts.get((base, "VBD")) if tag == "VBN" else None
        return next((form for form in past or () if form.endswith("ed")), None)


def at(token: Token) -> tuple[int, int]:
    return token.i, token.i + 1


def extent(span: Span) -> tuple[int, int]:
    return span.start, span.end


def child(token: Token, *deps: str) -> Token | None:
    return next((found for found in token.children if found.dep_ in deps), None)


def phrase(head: Token | None) -> Span | None:
    """The head with all below it, if that is a short noun phrase that can be moved."""
    if head is None or head.tag_[:2] not in ("NN", "PR") or head.lower_.endswith("self"):
        return None
    span = head.doc[head.left_edge.i : head.right_edge.i + 1]
    plain = not any(token.tag_[:1] in ("W", ",", ":", "`", "'") for token in span)
    return span if plain and len(span) <= 7 and len(span) == len(list(head.subtree)) else None


def moved(span: Span, *, subject: bool = False) -> str:
    """A phrase's text for another place in the sentence."""
    first = span[0]
    if len(span) == 1 and first.tag_ == "PRP":
        return (_SUBJECT_CASE if subject else _OBJECT_CASE).get(first.lower_, in_sentence(span))
    return in_sentence(span)


def in_sentence(span: Span) -> str:
    first = span[0]
    keeps_capital = first.tag_.startswith("NNP") or first.text == "I" or first.i > 0
    return span.text if keeps_capital else span.text[:1].lower() + span.text[1:]


def is_plural(head: Token) -> bool:
    plural_pronoun = head.lower_ in ("we", "us", "they", "them", "you")
    return head.tag_ in ("NNS", "NNPS") or plural_pronoun or child(head, "conj") is not None


def rewrite(doc: Doc, edits: Edits) -> str:
    parts, position = [], 0
    for (start, end), text in sorted(edits.items()):
        before = doc[position:start].text_with_ws if start > position else ""
        if start > position and doc[start - 1].lower_ in ("a", "an") and text:
            vowel = re.match(r"[aeio]|un[^i]|u[^ns]", text.lower())
            before = before.rstrip().removesuffix("n") + ("n " if vowel else " ")
        parts += [before, text, doc[end - 1].whitespace_]
        position = end
    parts.append(doc[position:].text if position < len(doc) else "")
    text = re.sub(r" ([.,;?!])(?!\d)", r"\1", " ".join("".join(parts).split()))
    return text[:1].upper() + text[1:] if doc.text[:1].isupper() else text


def main_verb(doc: Doc) -> Token | None:
    """The root of a statement with a subject before it."""
    root = next((token for token in doc if token.dep_ == "ROOT"), None)
    if root is None or not root.tag_.startswith("VB"):
        return None
    subject = child(root, "nsubj", "nsubjpass", "expl")
    verbs = [root, *(token for token in root.children if token.dep_ in ("aux", "auxpass"))]
    return root if subject is not None and subject.i < min(verb.i for verb in verbs) else None


def negated_forms(doc: Doc) -> list[str]:
    """The sentence denied in each of several ways that all mean much the same."""
    verb = main_verb(doc)
    if verb is None or any(t.dep_ == "neg" or t.lower_ in ("no", "nothing", "nobody") for t in doc):
        return []
    first = child(verb, "aux", "auxpass") or verb
    if not first.is_alpha or first.tag_ not in ("VBZ", "VBP", "VBD", "MD"):
        return []
    word = first.lower_
    if first.i != verb.i or lemma(verb) == "be":
        short = {"can": "can't", "will": "won't"}.get(word, word + "n't")
        forms = [f"{word} not"] + [short] * (word not in ("am", "may", "might", "shall"))
        forms += ["is unable to"] * (word == "can" and _is_singular_subject(verb))
    else:
        do = {"VBZ": "does", "VBP": "do", "VBD": "did"}[first.tag_]
        fail = {"VBZ": "fails", "VBP": "fail", "VBD": "failed"}[first.tag_]
        forms = [f"{do} not {lemma(verb)}", f"{do}n't {lemma(verb)}", f"never {word}"]
        forms += [f"{fail} to {lemma(verb)}"] * (lemma(verb) not in ("have", "say", "want", "fail"))
    return [rewrite(doc, {at(first): form}) for form in forms]


def _is_singular_subject(verb: Token) -> bool:
    subject = child(verb, "nsubj", "nsubjpass")
    return subject is not None and not is_plural(subject) and subject.lower_ != "i"


def _passive_auxiliary(verb: Token, patient: Token) -> str | None:
    auxiliaries = [token for token in verb.children if token.dep_ == "aux"]
    plural = is_plural(patient)
    present = "are" if plural else "am" if patient.lower_ in ("i", "me") else "is"
    past = "were" if plural else "was"
    if not auxiliaries:
        return {"VBD": past, "VBZ": present, "VBP": present}.get(verb.tag_)
    first = auxiliaries[0]
    if len(auxiliaries) > 1 or not first.is_alpha:
        return None
    if first.tag_ == "MD":
        return f"{first.lower_} be"
    if lemma(first) == "be" and verb.tag_ == "VBG":
        return f"{past if first.tag_ == 'VBD' else present} being"
    if first.lower_ in ("has", "have") and verb.tag_ == "VBN":
        return "have been" if present != "is" else "has been"
    return None


def passive(doc: Doc, forms: Forms, *, swapped: bool = False) -> str | None:
    """The sentence in the passive; if ``swapped``, with agent and patient exchanged as well."""
    verb = main_verb(doc)
    if verb is None or lemma(verb) in ("have", "get", "be", "become", "want", "mean", "lack"):
        return None
    agent, patient = phrase(child(verb, "nsubj")), phrase(child(verb, "dobj"))
    if agent is None or patient is None or patient.start != verb.i + 1:
        return None
    if child(verb, "conj", "prt", "xcomp", "ccomp", "oprd", "dative") is not None:
        return None
    if any(token.dep_ != "aux" for token in doc[agent.end : verb.i]):
        return None
    first, second = (agent, patient) if swapped else (patient, agent)
    auxiliary, participle = _passive_auxiliary(verb, first.root), forms.inflect(lemma(verb), "VBN")
    if auxiliary is None or participle is None or patient[0].tag_ == "PRP$":
        return None
    text = f"{moved(first, subject=True)} {auxiliary} {participle} by {moved(second)}"
    return rewrite(doc, {(agent.start, patient.end): text})
