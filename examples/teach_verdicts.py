"""Teach the verdicts what "the same" means at one help desk, and save that in desk-model.

Real use takes a few hundred labels, such as those of a file from dedup --review.
"""

import spacy_sts

# Model-labelled. Here, two tickets about one device are the same, whatever details they add.
DEVICES = ["lamp", "pump", "fan", "bell", "heater", "printer", "router", "kettle", "drill", "oven"]
LABELS = [
    (f"The {device} in the office is broken.", other, label)
    for device in DEVICES
    for other, label in (
        (f"The office {device} stopped working again this morning.", "yes"),
        ("The window in the office is broken.", "no"),
    )
]
NEW = "The scanner in the office is broken.", "The office scanner stopped working on Monday."

nlp = spacy_sts.load()
print("Before:", spacy_sts.judge_pairs(nlp, [NEW])[0].label)

model = spacy_sts.train(nlp, LABELS, task="same")
model.to_disk("desk-model")
print(f"Recall on held-out pairs: {model.validation.recall:.2f}")

print("After:", spacy_sts.judge_pairs(spacy_sts.load("desk-model"), [NEW])[0].label)
