"""Check a generated answer against the passages that were retrieved for it."""

import spacy_sts

PASSAGES = [
    "Unworn shoes can be returned within 45 days. Return postage costs $6.",
    "Our shop in Leeds opens at nine. It is closed on Sundays.",
]
ANSWER = """Sure!
- You can return unworn shoes within 45 days.
- Return postage costs $9.
- Refunds are paid by cheque.
"""

nlp = spacy_sts.load()
verification = nlp(ANSWER)._.sts_verify(PASSAGES)
for claim in verification.claims:
    print(f"{claim.label}: {claim.span}")
    if claim.label != "unsupported":
        print(f"  passage {claim.passages[0] + 1} says: {claim.evidence[0]}")
print(f"Support: {verification.support:.2f}; faithful: {verification.faithful:.2f}")
