"""Reuse an expensive answer only for a question that means the same. Threads may share it."""

import spacy_sts

cache = spacy_sts.Index(spacy_sts.load())


def ask_the_expensive_service(question: str) -> str:
    return f"the answer to {question!r}"


def ask(user: str, question: str) -> str:
    for match in cache.search(question, top_k=3, rank="relevance", where={"user": user}):
        # A high score is not enough: "today" and "tomorrow" ask for different answers.
        if match.verdict == "same":
            return f"cached: {match.data['answer']}"
    answer = ask_the_expensive_service(question)
    cache.add([question], data=[{"user": user, "answer": answer}])
    return f"new: {answer}"


for user, question in [
    ("u1", "Is the shop open today?"),
    ("u1", "Is the store open today?"),
    ("u1", "Is the shop open tomorrow?"),
    ("u2", "Is the shop open today?"),
]:
    print(user, question, ask(user, question))
