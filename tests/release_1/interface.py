"""All that a program can rely on, as a set of lines that a later release may only add to."""

import dataclasses
import inspect
import io
import json
import re
from contextlib import redirect_stdout

import spacy
from spacy.tokens import Doc, Span

import spacy_sts
from spacy_sts.cli import main

A, B = "Tom paid 15 euros for a red boat.", "Tom paid 25 euros for a boat on Monday in Oslo."
REQUIRED = "needs"


def _arguments(name, function):
    parameters = inspect.signature(function).parameters
    for position, each in enumerate(p for p in parameters.values() if p.name != "self"):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        if each.kind != each.KEYWORD_ONLY:
            yield f"{name} takes {each.name} at {position}"
        if each.kind != each.POSITIONAL_ONLY:
            yield f"{name} takes {each.name}="
        if each.default is each.empty:
            yield f"{name} {REQUIRED} {each.name}"


def _members(name, cls):
    yield from (f"{name} is a {base.__name__}" for base in cls.__mro__[1:] if _is_public(base))
    if issubclass(cls, BaseException):
        return
    yield from _arguments(name, cls)
    if dataclasses.is_dataclass(cls):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(cls))
    if issubclass(cls, tuple):
        yield f"{name} unpacks to {', '.join(cls._fields)}"
    protocols = ("__len__", "__iter__", "__contains__", "__getitem__", "_repr_html_")
    for member in dir(cls):
        if member in protocols or not member.startswith("_"):
            yield f"{name}.{member}"
            value = getattr(cls, member)
            if member not in protocols and (inspect.isfunction(value) or inspect.ismethod(value)):
                yield from _arguments(f"{name}.{member}", value)


def _is_public(cls):
    return cls.__name__ in spacy_sts.__all__ or (cls.__module__ == "builtins" and cls is not object)


def _names():
    for name in spacy_sts.__all__:
        value = getattr(spacy_sts, name)
        yield name
        yield from _members(name, value) if inspect.isclass(value) else _arguments(name, value)


def _keys(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name} .{key}"
            yield from _keys(f"{name} .{key}", inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _keys(f"{name} []", inner)


def _in_spacy(nlp):
    for factory in ("sts", "sts_features", "sts_phrases", "sts_spacing"):
        config = spacy.blank("en").get_factory_meta(factory).default_config
        yield f"factory {factory}"
        yield from _keys(f"factory {factory}", config)
    a, b = nlp(A), nlp(B)
    for cls, text in ((Doc, a), (Span, a[:])):
        for name in dir(text._):
            if "sts" in name:
                yield f"{cls.__name__}._.{name}"
                if method := cls.get_extension(name)[1]:
                    # spaCy itself passes the first argument.
                    bound = method.__get__(text)
                    yield from _arguments(f"{cls.__name__}._.{name}", bound)
    a._.sts_align(b)
    yield from _keys("Doc.spans", {key: dict(group.attrs) for key, group in a.spans.items()})
    yield from _keys("Explanation.to_dict()", a._.sts_explain(b).to_dict())
    model = nlp.get_pipe("sts").sts_model
    yield from (f"Model.{name}" for name in vars(model) if not name.startswith("_"))
    yield from _keys("Validation.intervals", model.validation.intervals)


def _printed(*arguments):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding="utf-8")) as output:
        assert main(list(map(str, arguments))) == 0, arguments
    return output.buffer.getvalue().decode()


def _flags():
    overview = _printed("--help")
    for command in ["", *re.findall(r"^    (\w+)  ", overview, re.M)]:
        usage = _printed(command, "--help") if command else overview
        for entry in re.findall(r"^  (-\S+(?: \S+)*)", usage, re.M):
            for flag, value in re.findall(r"(--?[\w-]+)( \S+)?", entry):
                line = f"spacy-sts {command} {flag}".replace("  ", " ")
                yield f"{line} VALUE" if value else line
                choices = value.strip(" {},").split(",") if "{" in value else []
                yield from (f"{line} {choice}" for choice in choices)


def _outputs(folder):
    pairs, texts = folder / "pairs.csv", folder / "texts.txt"
    pairs.write_text(f"a,b,score\n{A},{B},3\n{A},It rains.,0\n{B},{B},5\n", encoding="utf-8")
    texts.write_text(f"{B}\n{B}\n", encoding="utf-8")
    search, dedup = ["search", A, "--input", texts], ["dedup", texts]
    for command in (["explain", A, B], ["evaluate", pairs], search, dedup):
        printed = _printed(*command, "--json", "--model", "lite")
        yield from _keys(f"spacy-sts {command[0]} --json", json.loads(printed))
    for command in (["score", "--input", pairs, "--conflicts", "--coverage"], search, dedup):
        header = _printed(*command, "--model", "lite").splitlines()[0].split(",")
        yield from (f"spacy-sts {command[0]} column {n} is {c}" for n, c in enumerate(header))


def describe(nlp, folder):
    return {*_names(), *_in_spacy(nlp), *_flags(), *_outputs(folder)}
