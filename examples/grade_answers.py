"""Grade students' answers by the points of a key that each makes, and show what it gets wrong."""

import spacy_sts

KEY = "Water boils at 100 degrees at sea level. It boils at a lower temperature on a mountain."
ANSWERS = [
    "At sea level, water boils at 100 degrees. On a mountain it boils at a lower temperature.",
    "Water boils at 100 degrees at sea level.",
    "Water boils at 90 degrees at sea level.",
    "I do not know.",
]

# The key's sentences are the claims, and the answer is their source.
results = spacy_sts.verify_pairs(spacy_sts.load(), [(KEY, answer) for answer in ANSWERS])
for answer, result in zip(ANSWERS, results, strict=True):
    missed = [point for point in result.claims if point.label != "supported"]
    print(f"{len(result.claims) - len(missed)} of {len(result.claims)} points: {answer}")
    for point in missed:
        print(f"  missing: {point.span}")
        for conflict in point.conflicts:
            print(f"    {conflict.kind}: {conflict.b}, where the key has {conflict.a}")
