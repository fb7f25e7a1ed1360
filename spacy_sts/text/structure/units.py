"""English words for quantities and their units."""

from spacy_sts.text.structure.word_lists import word_set

_DAY = 86_400
_SIZES: dict[str, dict[str, float]] = {
    "duration": {
        "ms millisecond": 0.001, "sec second": 1, "min minute": 60, "h hr hour": 3600, "day": _DAY,
        "wk week": 7 * _DAY, "fortnight": 14 * _DAY, "month": 30.4375 * _DAY,
        "yr year": 365.25 * _DAY, "decade": 3652.5 * _DAY, "century centuries": 36525 * _DAY,
    },
    "mass": {
        "mcg microgram": 1e-6, "mg milligram": 1e-3, "g gram": 1, "kg kilo kilogram": 1e3,
        "ton tonne": 1e6, "oz ounce": 28.35, "lb": 453.6,
    },
    "length": {
        "mm millimeter millimetre": 1e-3, "cm centimeter centimetre": 0.01, "m meter metre": 1,
        "km kilometer kilometre": 1e3, "inch inches": 0.0254, "ft foot feet": 0.3048,
        "yd yard": 0.9144, "mi mile": 1609.3,
    },
    "volume": {
        "ml milliliter millilitre": 1e-3, "l liter litre": 1, "gallon": 3.785,
        "tsp teaspoon": 0.005, "tbsp tablespoon": 0.015,
    },
    "data": {"kb kilobyte": 1e3, "mb megabyte": 1e6, "gb gig gigabyte": 1e9, "tb terabyte": 1e12},
    "share": {"% percent pct": 0.01},
    "dollars": {"$ us$ usd dollar buck": 1, "cent": 0.01},
    "euros": {"€ eur euro": 1},
    "pounds": {"£ gbp pound": 1},
    "times": {"times x": 1},
}  # fmt: skip
UNITS = {
    name + ending: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for ending in ("", "s")[: 1 + (len(name) > 1)]
}
CURRENCY_SIGNS = word_set("$ us$ € £ usd eur gbp")
ROMAN_NUMERALS = {
    "X" * tens + ones: 10 * tens + value
    for tens in range(4)
    for value, ones in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
    if tens or value
}
NUMBERED_THINGS = word_set(
    "act annex article book chapter class grade level part phase section stage tier type volume war"
)
GRAMS_IN_A_POUND = UNITS["lb"][1]

SCALES = {
    "dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6, "mn": 1e6, "mln": 1e6,
    "billion": 1e9, "bn": 1e9, "trillion": 1e12,
}  # fmt: skip
MONEY_SCALES = {"m": 1e6, "b": 1e9}
CARDINALS = word_set(
    """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion
    """
)
ORDINALS = word_set(
    """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
    fiftieth hundredth
    """
)
DENOMINATORS = {
    "half": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4, "fifth": 5, "fifths": 5,
    "tenth": 10, "tenths": 10,
}  # fmt: skip
QUANTITY_WORDS: dict[str, tuple[float, str]] = {
    "once": (1, "times"), "twice": (2, "times"), "thrice": (3, "times"), "double": (2, "times"),
    "doubled": (2, "times"), "triple": (3, "times"), "tripled": (3, "times"),
    "quadrupled": (4, "times"), "halved": (0.5, "times"), "half": (0.5, ""), "dozen": (12, ""),
    "noon": (12, "clock"), "midday": (12, "clock"), "midnight": (0, "clock"),
}  # fmt: skip
LOOSE_QUANTITY_WORDS: dict[str, tuple[float, str]] = {
    "single": (1, ""), "couple": (2, ""), "pair": (2, ""), "both": (2, ""),
    "dozens": (36, ""), "hundreds": (300, ""), "thousands": (3e3, ""), "millions": (3e6, ""),
    "billions": (3e9, ""), "hourly": (3600, "duration"), "daily": (_DAY, "duration"),
    "weekly": (7 * _DAY, "duration"), "monthly": (30.4375 * _DAY, "duration"),
    "quarterly": (91.3125 * _DAY, "duration"), "yearly": (365.25 * _DAY, "duration"),
    "annual": (365.25 * _DAY, "duration"), "annually": (365.25 * _DAY, "duration"),
}  # fmt: skip
MERIDIEMS = {"am": 0, "a.m.": 0, "a.m": 0, "pm": 12, "p.m.": 12, "p.m": 12}
PARTS_OF_DAY = {"morning": 0, "afternoon": 12, "evening": 12, "night": 12, "tonight": 12}
HEDGES = word_set("about around roughly approximately nearly almost some ~")
