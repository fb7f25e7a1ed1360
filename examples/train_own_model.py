"""Adapt the default model to your own labels, and save it in the folder support-model.

A dozen pairs keep the example short. Real use takes a few hundred: see spacy_sts.read_pairs.
"""

import spacy_sts

# Model-labelled, from 1 (another request) to 3 (the same request).
PAIRS = [
    ("Where is my parcel?", "My package has not arrived.", 3),
    ("Where is my parcel?", "Can I change the delivery address?", 2),
    ("Where is my parcel?", "Where is your shop?", 1),
    ("I forgot my password.", "How do I reset my password?", 3),
    ("I forgot my password.", "How do I change my user name?", 2),
    ("I forgot my password.", "I forgot my umbrella.", 1),
    ("Please refund my order.", "I want my money back.", 3),
    ("Please refund my order.", "Can I exchange this item?", 2),
    ("Please refund my order.", "Are you open on Sundays?", 1),
    ("Close my account.", "I want to delete my profile.", 3),
    ("Close my account.", "Can I pause my subscription?", 2),
    ("Close my account.", "Do you ship to Canada?", 1),
]

questions = [question for question, _, _ in PAIRS]
model = spacy_sts.train(spacy_sts.load(), PAIRS, base="core", scale=(1, 3), groups=questions)
model.to_disk("support-model")
print(f"Mean error on held-out pairs: {model.validation.mae:.2f}")

nlp = spacy_sts.load("support-model")
print(f"Score: {nlp('My order is late.')._.similarity_sts(nlp('Where is my parcel?')):.2f}")
