"""What the public tables lack: shortened names, households, and the sizes of one product."""

import re
from random import Random
from string import ascii_lowercase, digits

Record = dict[str, str]
Owned = tuple[list[Record], list[str]]
"""Records, and which person or product each is of."""

_HOME = "street_number", "address_1", "address_2", "suburb", "postcode", "state"
_SIZES = (
    ["S", "M", "L", "XL", "XXL"],
    ["7", "8", "9", "10", "10.5", "42"],
    ["250 ml", "500 ml", "750 ml", "1 l"],
    ["16GB", "32GB", "128GB", "256GB"],
    ["1000 g", "1500 g", "2000 g"],
    ["small", "medium", "large"],
    ["black", "white", "red", "navy"],
)


def mistyped(text: str, rng: Random) -> str:
    if len(text) < 2:
        return text
    at = rng.choice([i for i in range(len(text) - 1) if text[i].isalnum()] or [0])
    other = rng.choice(digits if text[at].isdigit() else ascii_lowercase)
    slips = [other + text[at + 1], text[at + 1] + text[at]]
    slips += [] if text[at].isdigit() else [text[at + 1], other + text[at : at + 2]]
    return text[:at] + rng.choice(slips) + text[at + 2 :]


def shortened(name: str, rng: Random) -> str:
    """As a clerk types it. The first word is mostly spared."""

    def short(found: re.Match[str]) -> str:
        word = found[0]
        consonants = word[0] + re.sub("[aeiou]", "", word[1:])
        forms = word[:3], word[:4], consonants[:2] + word[-1], consonants[:4], mistyped(word, rng)
        return rng.choice(forms) if rng.random() < (0.6 if found.start() else 0.1) else word

    return re.sub(r"[A-Za-z]{6,}", short, name)


def copy(record: Record, rng: Random, others: list[Record], slips: int) -> Record:
    """With the faults that Febrl's duplicates have: mostly slips, then gaps and other values."""
    made = dict(record)
    for name in rng.sample(list(made), min(slips, len(made))):
        kind = rng.random()
        # With another first name or date of birth, a copy could not be told from a relative.
        other = rng.choice(others)[name] if name in (*_HOME, "surname", "phone") else made[name]
        made[name] = mistyped(made[name], rng) if kind < 0.75 else "" if kind < 0.87 else other
    return made


def _relative(person: Record, rng: Random, people: list[Record]) -> Record:
    """A spouse, a twin, a parent of the same name, a lodger, or a namesake elsewhere."""
    other = rng.choice([each for each in rng.sample(people, 20) if all(each.values())])
    born, names = ("date_of_birth",), ("given_name", "surname")
    own = rng.choices(
        [("given_name", *born), ("given_name",), born, (*names, *born), (*_HOME, *born, "phone")],
        [4, 3, 4, 1, 2],
    )[0]
    relative = person | {name: other[name] for name in (*own, "soc_sec_id")}
    if own == ("given_name",) and rng.random() < 0.15:
        relative["soc_sec_id"] = str(int(person["soc_sec_id"]) + 1)
    if own == born and rng.random() < 0.4:
        relative["surname"] += " jr"
    return relative


def sister(title: str, rng: Random) -> str | None:
    """With another digit in its longest code, if it has one."""
    code = max(re.findall(r"\S*\d\S*", title), key=len, default="")
    if len(code) < 4:
        return None
    at = rng.choice([i for i, character in enumerate(code) if character.isdigit()])
    return title.replace(
        code, code[:at] + rng.choice(digits.replace(code[at], "")) + code[at + 1 :]
    )


def _scraps(rows: list[tuple[Record, str]], rng: Random) -> list[tuple[Record, str]]:
    """Rows with a cell or two, which could be anybody's."""
    scraps = []
    for record, owner in rng.sample(rows, len(rows) // 8):
        names = [name for name in record if name not in ("title", "soc_sec_id", "modelno")]
        kept = rng.sample(names, min(len(names), rng.randint(1, 2)))
        if len(kept) < 2 or not set(kept) <= {"given_name", "surname", "date_of_birth"}:
            scraps.append(({name: record[name] * (name in kept) for name in record}, f"{owner}?"))
    return scraps


def households(people: list[Record], owners: list[str], rng: Random) -> Owned:
    """The people, more copies of some, and relatives, in some of the columns."""
    phones = {owner: str(rng.randrange(10**8, 10**9)) for owner in sorted(set(owners))}
    people = [each | {"phone": phones[owner]} for each, owner in zip(people, owners, strict=True)]
    rows = list(zip(people, owners, strict=True))
    for owner, person in dict(zip(owners, people, strict=True)).items():
        if person["given_name"] and person["date_of_birth"] and rng.random() < 0.6:
            rows.append((_relative(person, rng, people), f"{owner}'s relative"))
    whole = rng.random() < 0.3
    columns = [n for n in people[0] if "name" in n or rng.random() < 0.45 or whole]
    # Where the columns do not tell a relative from a copy, the relative is left out.
    rows = [({name: each[name] for name in columns}, owner) for each, owner in rows]
    firsts = {owner: each for each, owner in rows}
    rows = [
        (each, owner)
        for each, owner in rows
        if owner.isdigit() or each != firsts[owner.split("'")[0]]
    ]
    slips = 1 + len(columns) // 3
    copied = rng.sample(rows, len(rows) // 2)
    rows += [(copy(each, rng, people, rng.randint(1, slips)), owner) for each, owner in copied]
    rows += _scraps(rows, rng)
    rng.shuffle(rows)
    for each, _ in rows if rng.random() < 0.4 else []:
        each["name"] = f"{each.pop('given_name')} {each.pop('surname')}".strip()
    return [each for each, _ in rows], [owner for _, owner in rows]


def variants(products: list[Record], rng: Random, *, worded: bool) -> Owned:
    """Each product in two sizes or colours, or else with a word added or replaced; and some of
    those entered twice."""
    column, rows = "title" if worded else rng.choice(["title", "title", "size", "size", "pack"]), []
    columns = [name for name in products[0] if name != "title" and rng.random() < 0.6]
    for number, product in enumerate(products):
        words = product["title"].split()[: rng.randint(4, 12)]
        others = [word for word in rng.choice(products)["title"].split() if word not in words]
        others += _SIZES[-1]
        extras = [rng.choice(others), rng.choice(["", "", rng.choice(others)])]
        for extra in dict.fromkeys(extras if worded else rng.sample(rng.choice(_SIZES), 2)):
            made = {"title": " ".join(words)} | {name: product[name] for name in columns}
            made[column] = f"{made.get(column, '')} {extra}".strip()
            if "price" in made and rng.random() < 0.5:
                made["price"] = rng.choice(products)["price"]
            retyped, at = made["title"].split(), rng.randrange(len(words))
            retyped[at] = mistyped(words[at], rng) if words[at][4:].isalpha() else words[at].upper()
            again = made | {"title": " ".join(retyped), rng.choice(columns or ["note"]): ""}
            rows += [(each, f"{number} {extra}") for each in [made, again][: rng.randint(1, 2)]]
    rows += _scraps(rows, rng)
    rng.shuffle(rows)
    return [each for each, _ in rows], [owner for _, owner in rows]
