"""Answer a question from a list of frequent ones, or admit that none fits."""

import spacy_sts

ANSWERS = {
    "How do I reset my password?": "Follow the link on the sign-in page.",
    "How do I lock my card?": "Open Cards, and choose Lock.",
    "How do I unlock my card?": "Open Cards, and choose Unlock.",
    "When will my order arrive?": "Within three working days.",
}

index = spacy_sts.Index(spacy_sts.load(), list(ANSWERS))

for question in ("How can I unlock my card?", "Do you sell garden furniture?"):
    matches = index.search(question, top_k=1, rank="relevance", min_relevance=0.5)
    print(question, ANSWERS[matches[0].text] if matches else "No answer fits.")
