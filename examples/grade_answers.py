"""Compare students' answers with a key, and show what each leaves out or gets wrong."""

import spacy_sts

KEY = "Water boils at 100 degrees at sea level."
ANSWERS = [
    "At sea level, water boils at 100 degrees.",
    "Water boils at 100 degrees.",
    "Water boils at 90 degrees at sea level.",
]

for result in spacy_sts.explain_pairs(spacy_sts.load(), [(KEY, answer) for answer in ANSWERS]):
    print(f"{result.score:.1f} of 5, covers {result.coverage_a:.0%}: {result.b}")
    for phrase in result.unmatched_a:
        print(f"  missing: {phrase}")
    for conflict in result.conflicts:
        print(f"  {conflict.kind}: {conflict.b}, where the key has {conflict.a}")
