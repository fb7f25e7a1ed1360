"""The pairs whose features and scores were recorded from release 1.0.0, by name."""

from pathlib import Path

LIBRARY = [
    "The town library reopened in April after a long repair of its roof.",
    "Builders found that rain had rotted the beams above the reading room.",
    "The council paid for most of the work, and neighbours raised the rest.",
    "Helen Marsh, the librarian, moved 9,000 books to a school nearby.",
    "None of the old maps was damaged.",
    "Members can now borrow tools and games as well as novels.",
    "A quiet room upstairs is kept for students in the evening.",
    "The garden behind the building stays closed until the summer.",
    "The fee is 15 euros.",
]
RETOLD = [
    "After lengthy roof repairs, the local library opened its doors again in April.",
    "Timbers over the reading room had decayed in the wet, the workers discovered.",
    "Residents collected what money the council did not provide.",
    "Nine thousand volumes were taken to a nearby school by the librarian, Helen Marsh.",
    "All the antique maps survived intact.",
    "Besides fiction, the library lends games and tools.",
    "Students have a silent study on the upper floor at night.",
    "Visitors must wait for summer to see the garden.",
    "Joining costs fifteen euros.",
]
BEES = [
    "Honey bees spend the winter in a tight cluster around their queen.",
    "They shiver to make heat, and take turns on the cold outer edge.",
    "A colony eats its stored honey slowly until the first flowers appear.",
    "Keepers lift the back of each hive to judge how much food is left.",
    "Damp kills more colonies than frost does, so the hive needs a small vent.",
    "On a mild day a few workers fly out to fetch water.",
    "By spring the queen is laying again and the cluster breaks up.",
]
HARBOUR = [
    "Der kleine Hafen liegt am Ende einer langen Straße.",
    "Jeden Morgen fahren 12 Boote hinaus und kommen erst am Abend zurück.",
    "Die Fischer verkaufen ihren Fang direkt an die Gäste, die am Ufer warten.",
    "Im Winter bleibt das Wasser oft gefroren, und niemand kann arbeiten.",
    "Dann werden die Netze geflickt und die Boote neu gestrichen.",
    "Viele junge Leute ziehen in die Stadt, weil sie dort mehr verdienen.",
    "Der Bürgermeister hofft, dass eine neue Fähre wieder mehr Besucher in das Dorf bringt.",
    "Bis dahin bleibt es still.",
]
RIVER = "小河从村子旁边流过。孩子们夏天在河里游泳。老人坐在树下下棋。秋天大家一起收稻子。"


def _short():
    content = (Path(__file__).parent / "pairs.txt").read_text("utf-8")
    for block in content.strip().split("\n\n")[1:]:
        escaped = (line.encode("latin-1", "backslashreplace") for line in block.split("\n"))
        name, first, *others = (line.decode("unicode_escape") for line in escaped)
        for number, other in enumerate(others, 1):
            # Some features are not symmetric, so the texts change sides.
            yield f"{name}/{number}", (first, other) if number % 2 else (other, first)
        yield f"{name}/1-2", (others[0], others[1])
        if len(name) % 2:
            yield f"{name}/3-4", (others[2], others[3])


def _long():
    library, retold, bees, harbour = map(" ".join, (LIBRARY, RETOLD, BEES, HARBOUR))
    words = library.split()
    others = {
        "retold": retold,
        "reordered": " ".join(reversed(LIBRARY)),
        "number": library.replace("15", "25"),
        "added": f"{library} The fee is 25 euros.",
        "name": library.replace("Helen Marsh", "Oliver Stone"),
        "negation": library.replace("can now", "cannot"),
        "antonym": library.replace("stays closed", "stays open"),
        "half": " ".join(LIBRARY[:4]),
        "sentence": RETOLD[3],
        "unrelated": bees,
        "paragraphs": f"{bees}\n\n{retold}",
        "unpunctuated": library.replace(".", "").replace(",", "").lower(),
        "german": harbour,
        "empty": "",
    }
    for name, other in others.items():
        yield f"long/{name}", (library, other)
    for count in (68, 72, 76, 80, 81):
        yield f"long/{count}-words", (" ".join(words[:count]), " ".join(RETOLD[:5]))
    yield "long/german-number", (harbour, harbour.replace("12", "20"))
    yield "long/chinese", (RIVER * 3, RIVER.replace("夏天", "冬天"))


PAIRS = dict([*_short(), *_long()])
