"""The words that make up values, other than numerals and units."""

from spacy_sts.lexicon.word_lists import word_set
from spacy_sts.values.forms import Unit
from spacy_sts.values.numerals import CARDINALS
from spacy_sts.values.units import DAY, YEAR

SCALES = {
    "dozen": 12, "hundred": 100, "grand": 1e3, "thousand": 1e3, "lakh": 1e5, "lakhs": 1e5,
    "million": 1e6, "mil": 1e6, "mn": 1e6, "mln": 1e6, "crore": 1e7, "crores": 1e7, "billion": 1e9,
    "bn": 1e9, "bln": 1e9, "trillion": 1e12, "tn": 1e12,
}  # fmt: skip
SCALE_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
FOREIGN_SCALES = {
    stem: scale
    for scale, stems in {
        1e3: "thousand tausend mil mille mila duizend tysi тыс тысяч 千",
        1e4: "万 萬",
        1e6: "million millon millón milhõ milhã milion miljoen milyon mio mln млн миллион",
        1e8: "亿 億",
        1e9: "billion milliard miliard miljard milyar bilhõ bilhã mrd млрд миллиард",
    }.items()
    for stem in stems.split()
}
"""The stems of scale words, without which "2 Millionen" would conflict with "2.000.000"."""

DENOMINATORS = {"half": 2} | {
    word + ending: parts
    for word, parts in {
        "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10,
        "sixteenth": 16, "hundredth": 100, "thousandth": 1000,
    }.items()
    for ending in ("", "s")
}  # fmt: skip
_TIMES = Unit("times")
QUANTITY_WORDS: dict[str, tuple[float, Unit]] = {
    "twice": (2, _TIMES), "thrice": (3, _TIMES), "doubled": (2, _TIMES), "triple": (3, _TIMES),
    "tripled": (3, _TIMES), "quadrupled": (4, _TIMES), "halved": (0.5, _TIMES),
    "half": (0.5, Unit()), "dozen": (12, Unit()),
}  # fmt: skip
LOOSE_QUANTITY_WORDS: dict[str, tuple[float, Unit]] = {
    "once": (1, _TIMES), "double": (2, _TIMES),
    **{
        word: (amount, Unit())
        for word, amount in {
            "single": 1, "couple": 2, "pair": 2, "both": 2, "dozens": 36, "hundreds": 300,
            "thousands": 3e3, "millions": 3e6, "billions": 3e9,
        }.items()
    },
    **{
        word: (1, Unit("duration", size))
        for word, size in {
            "hourly": 3600, "daily": DAY, "weekly": 7 * DAY, "fortnightly": 14 * DAY,
            "monthly": YEAR / 12, "quarterly": YEAR / 4, "yearly": YEAR, "annual": YEAR,
            "annually": YEAR,
        }.items()
    },
}  # fmt: skip
PERIODS = {
    word: Unit("duration", size)
    for size, words in {
        1: "second", DAY: "night nightly morning evening bedtime", YEAR: "annum salary",
    }.items()
    for word in words.split()
}  # fmt: skip
HEDGES = {
    phrase.replace("_", " "): hedge
    for hedge, phrases in {
        "~": "about around roughly approximately approx approx. nearly almost some circa ~ ≈ "
        "estimated close_to",
        ">": "over above more_than at_least upwards_of",
        "<": "under below less_than fewer_than at_most up_to",
    }.items()
    for phrase in phrases.split()
}
FALLS = word_set(
    """
    down fell fall falls fallen drop drops dropped decrease decreased decline declined lost loss
    lower reduced reduction cut shrank slipped deficit overdrawn debit off behind
    """
)
CHANGES = word_set(
    """
    by up down rose rise rises risen fell fall falls fallen drop drops dropped increase increased
    decrease decreased warmed cooled warming cooling change difference gap swing jump jumped within
    gained lost warmer cooler hotter colder higher lower apart ± +/-
    """
)

_MONTHS = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
FOREIGN_MONTHS = {
    stem: number
    for number, stems in enumerate(
        (
            "jan jän ene gen янв", "feb fev fév фев", "mar mär maa мар", "apr abr avr апр",
            "mai may mag maj mei мая", "jun juin giu июн", "jul juil lug июл", "aug ago aoû авг",
            "sep set сен", "oct okt ott out окт", "nov ноя", "dec dez déc dic дек",
        ),
        1,
    )
    for stem in stems.split()
}  # fmt: skip
"""Stems, which count only between a day and a year."""
DECADES = {f"{word[:-1]}ies": value for word, value in CARDINALS.items() if word.endswith("ty")}
ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "ist": 5.5, "jst": 9,
    "aest": 10, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
    "pdt": -7, "eest": 3, "msk": 3, "sast": 2, "sgt": 8, "hkt": 8, "awst": 8, "kst": 9, "acst": 9.5,
    "aedt": 11, "nzst": 12, "nzdt": 13, "akst": -9, "akdt": -8, "hst": -10, "brt": -3,
}  # fmt: skip
SEASONAL_ZONES = {
    "et": -5, "eastern": -5, "ct": -6, "central": -6, "mt": -7, "mountain": -7, "pt": -8,
    "pacific": -8,
}  # fmt: skip
TICKS = {
    mark: state
    for state, marks in {"open": "☐⬜", "done": "✓✔☑☒✅", "crossed": "✗✘❌"}.items()
    for mark in marks
}
STREETS = word_set("street st road rd avenue ave lane drive way place close square boulevard")
BEFORE_DATES = word_set("on by due until till since dated date expires exp")

NUMBERED_THINGS = word_set(
    "act annex article book chapter class grade level part phase section stage tier type volume war"
)
LABELLED_THINGS = NUMBERED_THINGS | word_set(
    """
    ward room seat gate flat apartment apt unit suite platform row block building bay aisle bed
    figure fig table exhibit form clause schedule terminal route bus junction exit question lot
    """
)
VERSIONED_THINGS = word_set(
    """
    version ver v release build firmware python java ruby android windows node go rust swift spark
    angular react rails chrome kernel section clause chapter paragraph article rule figure table
    """
)
NUMBERED_ITEMS = word_set(
    """
    task step item question exercise problem requirement req ticket issue story milestone sprint
    lesson module unit part phase stage annex appendix schedule exhibit form fig sec para eq test
    equation theorem lemma example note slide page room objective goal action activity control case
    criterion policy standard regulation procedure deliverable subsection topic episode track patch
    assignment finding bug defect risk feature scenario algorithm definition listing proposition
    corollary diagram chart lab homework worksheet quiz lecture session subtask epic option point
    indicator recommendation principle guideline
    """
)
VERSIONED_THINGS |= NUMBERED_ITEMS
VERSION_SIGNS = word_set(
    "version versions upgrade upgraded downgrade downgraded install installed firmware"
)
OPERATORS = {
    "==": "=", "===": "=", "=": "=", "!=": "≠", "!==": "≠", "<>": "≠", "≠": "≠", "<=": "≤",
    "≤": "≤", ">=": "≥", "≥": "≥", "<": "<", ">": ">", "&&": "and", "||": "or",
    "+=": "+=", "-=": "-=", "*=": "*=", "/=": "/=",
}  # fmt: skip
ARITHMETIC = {"+": "+", "-": "-", "*": "×", "×": "×", "/": "÷", "÷": "÷"}
