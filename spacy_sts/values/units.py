"""Units and currencies, by their symbols and English names."""

import re
from collections import defaultdict

from spacy_sts.values.forms import Unit
from spacy_sts.values.line import any_of, is_cased, untitled
from spacy_sts.values.numerals import CARDINALS

DAY = 86_400
YEAR = 365.25 * DAY
_INCH, _POUND, _GALLON = 0.0254, 453.59237, 3.785411784
_MILE = 63_360 * _INCH

# Each entry is "symbols: names". Names also take a plural, and "_" stands for a space.
_SIZES: dict[str, dict[str, float]] = {
    "duration": {
        "ns: nanosecond": 1e-9, "μs: microsecond": 1e-6, "ms: millisecond msec": 1e-3,
        "s: sec second": 1, "m: min minute": 60, "h: hr hour": 3600,
        "d: day calendar_day": DAY,
        ": wk week": 7 * DAY, ": fortnight": 14 * DAY, ": mo mth month": YEAR / 12,
        "y: yr year": YEAR, ": decade": 10 * YEAR, ": century centuries": 100 * YEAR,
    },
    "workdays": {": business_day working_day": 1},
    "mass": {
        "μg ug: mcg microgram": 1e-6, "mg: milligram": 1e-3, "g: gm gr gram gramme": 1,
        "kg: kgs kilo kilogram": 1e3, "Mg: megagram": 1e6,
        "t: ton tonne metric_ton": 1e6, ": oz ounce": _POUND / 16,
        ": lb pound": _POUND, "st: stone": 14 * _POUND,
    },
    "length": {
        "nm: nanometer": 1e-9, "μm um: micron micrometer": 1e-6, "mm: millimeter": 1e-3,
        "cm: centimeter": 0.01, "m: meter": 1, "km: kms kilometer": 1e3,
        "in \" '': inch inches": _INCH, "': ft foot feet": 12 * _INCH, ": yd yard": 36 * _INCH,
        "Mm: megameter": 1e6, "mi: mile": _MILE, "nmi: nautical_mile": 1852,
    },
    "area": {
        "m² m2: sqm sq_m square_meter": 1, "cm² cm2: sq_cm square_centimeter": 1e-4,
        "km² km2: sq_km square_kilometer": 1e6, "ha: hectare": 1e4, ": acre": _MILE**2 / 640,
        "ft² ft2: sqft sq_ft square_foot square_feet": (12 * _INCH) ** 2,
        ": sq_mi square_mile": _MILE**2, ": sq_in square_inch square_inches": _INCH**2,
    },
    "volume": {
        "μl: microliter": 1e-6, "ml cm³ cm3: cc milliliter": 1e-3, "cl: centiliter": 0.01,
        "dl: deciliter": 0.1, "l: ltr liter": 1, "m³ m3: cubic_meter": 1e3,
        ": gal gallon": _GALLON, ": qt quart": _GALLON / 4, ": pint": _GALLON / 8,
        ": fl_oz fluid_ounce": _GALLON / 128, "c: cup": _GALLON / 16,
        ": tsp teaspoon": 0.005, ": tbsp tablespoon": 0.015,
    },
    "speed": {
        "km/h km/hr: kph kmh kmph km_per_hour kilometers_per_hour kilometers_an_hour": 1 / 3.6,
        "mi/h: mph miles_per_hour miles_an_hour": _MILE / 3600, "m/s: meters_per_second": 1,
        "kn: knot": 1852 / 3600,
    },
    "pressure": {
        ": bar": 1e5, ": mbar millibar": 100, "hPa:": 100,
        ": psi": 6894.757, "mmHg:": 133.3224,
    },
    "energy": {"cal: calorie": 4184, "kcal: kilocalorie": 4184},
    "torque": {"Nm: newton_meter": 1, ": ft_lb lb_ft foot_pound": 1.355818},
    "activity": {"IU: international_unit": 1},
    "absorbed dose": {"mGy: milligray": 1e-3, "Gy:": 1, "MGy: megagray": 1e6},
    "loudness": {"dB: decibel": 1},
    "light": {"lm: lumen": 1},
    "power": {"hp: horsepower": 745.7},
    "frequency": {": rpm revolutions_per_minute": 1 / 60},
    "resolution": {"MP: megapixel": 1e6, "px: pixel": 1},
    "data": {"KiB:": 2**10, "MiB:": 2**20, "GiB:": 2**30, "TiB:": 2**40, ": gig": 1e9},
    "share": {"‰: per_mille": 1e-3, "bps: bp basis_point": 1e-4, ": ppm": 1e-6},
    "times": {"x ×: times fold": 1},
    "": {": pc pcs pk ct": 1},
}  # fmt: skip
_PREFIXES = {
    "p": ("pico", 1e-12), "n": ("nano", 1e-9),
    "μ": ("micro", 1e-6), "u": ("micro", 1e-6), "m": ("milli", 1e-3), "k": ("kilo", 1e3),
    "M": ("mega", 1e6), "G": ("giga", 1e9), "T": ("tera", 1e12),
}  # fmt: skip
# The dimension, the symbols, the name, the size, and the prefixes in common use.
_PREFIXED = (
    ("power", "W", "watt", 1, "mkMGT"), ("energy", "Wh", "watt_hour", 3600, "mkMGT"),
    ("energy", "J", "joule", 1, "mkM"), ("voltage", "V", "volt", 1, "mkM"),
    ("current", "A", "amp", 1, "pnμmkM"), ("current", "", "ampere", 1, "m"),
    ("charge", "Ah", "amp_hour", 1, "mM"), ("resistance", "Ω", "ohm", 1, "mkM"),
    ("frequency", "Hz", "hertz", 1, "mkMG"), ("pressure", "Pa", "pascal", 1, "mkMG"),
    ("capacitance", "F", "farad", 1, "pnμu"), ("force", "N", "newton", 1, "mkM"),
    ("conductance", "S", "siemens", 1, "μm"),
    ("dose", "Sv", "sievert", 1, "μmM"), ("energy", "eV", "electronvolt", 1.602e-19, "mkMG"),
    ("decay", "Bq", "becquerel", 1, "mkMG"), ("apparent power", "VA", "volt_ampere", 1, "mkM"),
    ("concentration", "M", "molar", 1, "nμm"),
    ("substance", "mol", "mole", 1, "μum"), ("data", "B", "byte", 1, "kMGT"),
    ("data", "b bit", "bit", 1 / 8, "kMGT"),
    ("bandwidth", "bps b/s bit/s", "bits_per_second", 1 / 8, "kMG"),
    ("bandwidth", "B/s Bps", "bytes_per_second", 1, "kMG"),
)  # fmt: skip
_TEMPERATURES = {
    "° °C ℃ C: celsius centigrade degree degrees_c deg_c degrees_celsius degrees_centigrade": Unit(
        "temperature"
    ),
    "° °F ℉ F: fahrenheit degree degrees_f deg_f degrees_fahrenheit": Unit(
        "temperature", 5 / 9, zero=-160 / 9
    ),
    "K: kelvin": Unit("temperature", zero=-273.15),
}
# By currency and variety: the signs and codes that may stand on either side, and the names.
_CURRENCIES = {
    "dollar": "$: dollar buck", "dollar US": "us$ usd: us_dollar u.s._dollar american_dollar",
    "dollar CA": "c$ ca$ cad: canadian_dollar", "dollar AU": "a$ au$ aud: australian_dollar",
    "dollar NZ": "nz$ nzd: new_zealand_dollar", "dollar HK": "hk$ hkd: hong_kong_dollar",
    "dollar SG": "s$ sgd: singapore_dollar", "euro": "€ eur: euro",
    "pound": "£ gbp: pound quid pounds_sterling british_pound", "yen": "¥ jpy 円: yen japanese_yen",
    "yuan": "¥ cny rmb 元: yuan renminbi", "rupee": "₹ ₨ rs inr: rupee indian_rupee",
    "franc": "chf: franc swiss_franc", "won": "₩ krw: korean_won", "rouble": "₽ руб: rouble ruble",
    "peso": ": peso", "peso MX": "mx$ mxn: mexican_peso", "peso PH": "₱:",
    "real": "r$ brl: reais", "rand": "zar: rand", "lira": "₺: lira", "zloty": "zł pln: zloty",
    "crown": "kr: krona kronor krone kroner", "crown SE": "sek:", "crown NO": "nok:",
    "crown DK": "dkk:", "crown CZ": "kč czk:", "shekel": "₪ ils: shekel", "naira": "₦ ngn: naira",
    "baht": "฿ thb: baht", "dong": "₫ vnd:", "hryvnia": "₴ uah: hryvnia", "dirham": "aed: dirham",
    "bitcoin": "₿ btc: bitcoin", "ether": "eth:", "forint": "huf: forint", "riyal": "sar: riyal",
    "rupiah": "rp idr: rupiah", "ringgit": "myr: ringgit", "shilling": "kes ksh: shilling",
}  # fmt: skip
_SMALL_CHANGE = {"¢ c: cent": "dollar euro", "p: pence penny": "pound", ": paise": "rupee"}

MONEY = frozenset(name.split()[0] for name in _CURRENCIES)
CURRENCY_SIGNS: dict[str, tuple[Unit, ...]] = defaultdict(tuple)
SYMBOLS: dict[str, tuple[Unit, ...]] = defaultdict(tuple)
"""As they are properly written."""
UNITS: dict[str, tuple[Unit, ...]] = defaultdict(tuple)
"""By symbol or name, in lower case."""


def _add(entry: str, unit: Unit) -> None:
    symbols, names = (part.split() for part in entry.split(":"))
    for symbol in symbols:
        SYMBOLS[symbol] += (unit,)
    names += [name.replace("meter", "metre").replace("liter", "litre") for name in names]
    spellings = {name.replace("_", " ") + ending for name in names for ending in ("", "s")}
    for spelling in spellings.union(map(str.lower, symbols)):
        UNITS[spelling] += (unit,)


def _add_prefixed(dimension: str, symbols: str, name: str, size: float, prefixes: str) -> None:
    # Alone, these are far more often a scale or a letter.
    alone = "" if symbols in ("B", "b bit", "F", "M", "N", "S") else symbols
    _add(f"{alone}: {name}", Unit(dimension, size))
    for power, prefix in enumerate(prefixes, 1):
        word, factor = _PREFIXES[prefix]
        entry = f"{' '.join(prefix + symbol for symbol in symbols.split())}: {word}{name}"
        _add(entry, Unit(dimension, size * factor))
        if prefix == "k" and dimension in ("data", "bandwidth"):
            for symbol in symbols.split():
                SYMBOLS[f"K{symbol}"] += (Unit(dimension, size * factor),)
        if name == "byte":
            SYMBOLS["KB"] += (Unit(dimension, 1024, "binary"),) * (prefix == "k")
            _add(entry, Unit(dimension, 1024**power, "binary"))


def _fill() -> None:
    for currency, entry in _CURRENCIES.items():
        dimension, _, variety = currency.partition(" ")
        _add(entry, Unit(dimension, variety=variety))
        for sign in entry.split(":")[0].split():
            CURRENCY_SIGNS[sign] += (Unit(dimension, variety=variety),)
    # In this order, "5 m" is likelier a length than a duration.
    for dimension in sorted(_SIZES, key="duration".__eq__):
        for entry, size in _SIZES[dimension].items():
            _add(entry, Unit(dimension, size))
    for row in _PREFIXED:
        _add_prefixed(*row)
    for entry, unit in _TEMPERATURES.items():
        _add(entry, unit)
    for entry, currencies in _SMALL_CHANGE.items():
        for currency in currencies.split():
            _add(entry, Unit(currency, 0.01))
    _add("% ٪: percent pct per_cent", Unit("share", 0.01, "percent"))
    _add(": percentage_point", Unit("share", 0.01, "points"))
    _add(": psi", Unit("mass/area", _POUND / _INCH**2))
    _add(": oz ounce", Unit("volume", _GALLON / 128))
    _add(": pint", Unit("volume", 0.568261))
    _add(": ton", Unit("mass", 2000 * _POUND))
    _add(": megaliter", Unit("volume", 1e6))
    # In any other case, these are far more often something else.
    SYMBOLS["Ms"] = (Unit("duration", 1e6),)
    data = {"PB": 1e15, "Pb": 1e15 / 8, "Kib": 2**7, "Mib": 2**17, "Gib": 2**27, "Tib": 2**37}
    SYMBOLS.update({symbol: (Unit("data", size),) for symbol, size in data.items()})
    # Labels often have "ML" for "ml", but whoever writes "mL" minds the case.
    SYMBOLS["mL"] = (Unit("volume", 1e-3, "minded"),)
    SYMBOLS["ML"] = SYMBOLS["Ml"] = (Unit("volume", 1e-3, "unminded"), Unit("volume", 1e6))


_fill()
CURRENCY_SIGNS, SYMBOLS, UNITS = dict(CURRENCY_SIGNS), dict(SYMBOLS), dict(UNITS)

# Of two symbols that differ only in case, the one that lower case or capitals would not mean.
_CASE_MATTERS = re.compile(
    r"(?:m(?:Wh?|J|VA?|Ω|Hz|Pa|M|S|eV|Bq)|M(?:[gmslLN]|Ah?|Sv|Gy)|Nm|nM|pA"
    r"|[kKMGTP](?:i?b(?:/s)?|Bps))(?!\w)"
)
_NUMBER = rf"(?:\d|\b(?i:{any_of(CARDINALS)}))\s*(?:-\s*)?"
_AFTER_A_NUMBER = re.compile(rf"{_NUMBER}(?!Ms\.? [A-Z]){_CASE_MATTERS.pattern}")


def with_case_marked(text: str) -> str:
    """With a mark after each unit that case folding would confuse with another, as mW with MW."""
    found = _CASE_MATTERS.search(text) and is_cased(text)
    return _AFTER_A_NUMBER.sub("\\g<0>\0", untitled(text)) if found else text
