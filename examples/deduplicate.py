"""Group the tickets that say the same. Another number or a negation keeps two apart."""

import spacy_sts

TICKETS = {
    "T-1": "I was charged a fee of 15% on my order.",
    "T-2": "The app crashes when I open it.",
    "T-3": "I was charged a fee of 25% on my order.",
    "T-4": "I was charged a 15% fee on my order.",
    "T-5": "When I open the app, it crashes.",
}

index = spacy_sts.Index(spacy_sts.load(), TICKETS.values(), ids=TICKETS.keys())

for first, *repeats in index.duplicates():
    print(f"Keep {first}, and close {', '.join(map(str, repeats))}.")
