"""Find each of our products in a supplier's list, where it may be named otherwise or missing."""

import spacy_sts

OURS = {
    "A1": {"brand": "Sony", "title": "NP-FH50 camcorder battery"},
    "A2": {"brand": "Sony", "title": "NP-FH70 camcorder battery"},
    "A3": {"brand": "Lexar", "title": "JumpDrive FireFly 8GB flash drive"},
    "A4": {"brand": "Sony", "title": "NP-FH100 camcorder battery"},
}
SUPPLIER = [
    {"brand": "SONY", "title": "Camcorder battery NPFH70"},
    {"brand": "Lexar", "title": "Jumpdrive Firefly USB flash drive, 4GB"},
    {"brand": "", "title": "Jumpdrive Firefly USB flash drive, 8GB"},
    {"brand": "SONY", "title": "Camcorder battery NPFH50"},
]
PRICES = [{"price": price} for price in (39.0, 7.5, 9.5, 29.0)]

index = spacy_sts.Index(spacy_sts.load(), SUPPLIER, data=PRICES)

for sku, match in zip(OURS, index.link(OURS.values()), strict=True):
    if match is None:
        print(f"{sku} is not on the list.")
    else:
        print(f"{sku} costs {match.data['price']:.2f}: {match.text} ({match.confidence:.2f})")
