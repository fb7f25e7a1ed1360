"""The typed forms of a value. What can be read in several ways has a reading for each."""

from typing import Literal, NamedTuple


class Unit(NamedTuple):
    dimension: str = ""
    """Such as "mass", "euro" or "rank"; empty for a bare number."""
    size: float = 1.0
    """In the dimension's own unit."""
    variety: str = ""
    """Which dollar, say. An empty one stands for any."""
    zero: float = 0.0
    """Where a temperature scale starts, in degrees Celsius."""


class Quantity(NamedTuple):
    amount: float
    unit: Unit = Unit()
    step: float = 1.0
    """The place value of the last digit written; 0 for a fraction."""
    scale: float = 1.0
    """The part of the amount that a word such as "million" gave."""
    zeros: int = 0
    """Those before a code such as 0042."""

    @property
    def magnitude(self) -> float:
        return self.amount * self.unit.size + self.unit.zero

    def times(self, factor: float) -> "Quantity":
        return Quantity(self.amount * factor, self.unit, self.step * factor, self.scale * factor)


class Date(NamedTuple):
    """0 stands for a part that is not given. A year written with two digits is kept so."""

    year: int = 0
    month: int = 0
    day: int = 0
    quarter: int = 0
    order: str = ""
    """The convention assumed, where day and month could be either way round."""


class Clock(NamedTuple):
    seconds: float
    """Since midnight."""
    zone: int | None = None
    """Seconds ahead of UTC."""
    seasonal: bool = False
    """Whether the zone, like "ET", is an hour further ahead in summer."""
    weekday: int | None = None


class Code(NamedTuple):
    """What is compared character by character."""

    kind: str
    """One of "name" (BA-151), "label" (7A), "digits" (a phone's), "version", "operator", "tick"."""
    key: str


Reading = Quantity | Date | Clock | Code


class Per(NamedTuple):
    """What an amount is counted per."""

    unit: Unit
    """A noun that is no unit, such as "seat", has the dimension "?seat". A range has the size 0."""
    form: Literal["", "every", "times", "perhaps"] = ""
    """As in "a day", "every 8 hours", "3 times a day" and "a ticket", which may be no rate."""


class Value(NamedTuple):
    """Positions are those of characters while a text is being read, and then those of terms."""

    start: int
    end: int
    readings: tuple[Reading, ...]
    """The likeliest first."""
    loose: bool = False
    """Whether it may be no count at all, like "a day" or "one"."""
    hedge: str = ""
    """ "~" after a word such as "about", and ">" or "<" after a bound."""
    trend: str = ""
    """ "+" if that sign is written, and "down" for the size of a fall."""
    edge: int = 0
    """-1 for the first of two, as in "4-6" or "3:1", and 1 for the second."""
    whole: bool = True
    """Whether its terms hold nothing else."""
    lead: str = ""
    """The sense of what introduces it or joins it to the last, such as "number" or "to"."""
    expression: tuple[int, int] | None = None
    """The terms of it, its lead and the values joined to it, if they hold nothing else."""
    per: tuple[Per, ...] = ()
    per_place: tuple[int, int] | None = None
    """Where all of ``per`` is written, if it is set off by a space and has its terms to itself."""
    change: bool = False
    """Whether it is a difference, like the temperature in "warmed by 10 °C"."""
    instants: tuple[tuple[Date, Clock], ...] = ()
    """What a date, or a time with a zone, may mean together with the other."""

    @property
    def kind(self) -> str:
        """The likeliest reading's dimension or kind."""
        first = self.readings[0]
        if isinstance(first, Quantity):
            return first.unit.dimension
        return first.kind if isinstance(first, Code) else type(first).__name__.lower()

    @property
    def is_rate(self) -> bool:
        return "/" in self.kind or self.kind in ("speed", "bandwidth", "pressure", "frequency")

    @property
    def numeric(self) -> bool:
        return self.kind not in ("name", "operator")
