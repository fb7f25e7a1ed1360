"""Add "sts" to a pipeline of your own. First run: python -m spacy download en_core_web_sm"""

import spacy

nlp = spacy.load("en_core_web_sm")
nlp.add_pipe("sts")

a = nlp("A red boat hit the pier.")
b = nlp("The dock was struck by a crimson vessel.")

print(f"Score: {a._.similarity_sts(b):.2f}")
for pair in a._.sts_explain(b).pairs:
    print(f"{pair.a} / {pair.b}: {pair.relation}")
