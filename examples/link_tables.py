"""Find each of our products in a supplier's list, where it may be named otherwise or missing."""

import spacy_sts

OURS = [
    {"sku": "A1", "brand": "Sony", "title": "NP-FH50 camcorder battery"},
    {"sku": "A2", "brand": "Sony", "title": "NP-FH70 camcorder battery"},
    {"sku": "A3", "brand": "Lexar", "title": "JumpDrive FireFly 8GB flash drive"},
    {"sku": "A4", "brand": "Fiskars", "title": "garden shears"},
]
SUPPLIER = [
    {"name": "Sony camcorder battery NPFH70", "price": 39.0},
    {"name": "Lexar Jumpdrive Firefly USB flash drive, 4GB", "price": 7.5},
    {"name": "Lexar Jumpdrive Firefly USB flash drive, 8GB", "price": 9.5},
    {"name": "Sony camcorder battery NPFH50", "price": 29.0},
]

index = spacy_sts.Index(spacy_sts.load(), [str(row["name"]) for row in SUPPLIER], data=SUPPLIER)
matches = index.link(f"{row['brand']} {row['title']}" for row in OURS)

for row, match in zip(OURS, matches, strict=True):
    if match is None:
        print(f"{row['sku']} is not on the list.")
    else:
        print(f"{row['sku']} costs {match.data['price']:.2f}: {match.text} ({match.relevance:.2f})")
