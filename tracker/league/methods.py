"""What a place is worth: the named scorings, tables of points, and formulas."""

import math
import re
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple

from tracker.errors import TrackerError, quoted
from tracker.league import maths
from tracker.league.maths import Number, Undefined

RECORDED = "recorded"
LINEAR = "linear"

VARIABLES = {
    "n": "the number of entrants",
    "f": "the place",
    "b": "the buy-in",
    "e": "what the player paid",
    "k": "the player's knockouts",
    "p": "the player's prize",
}
_AMOUNTS = ("b", "e", "p", "fee")
_PRICED = ("n", "b", "fee")

Values = Callable[[str], Number]

NUMBER = re.compile(r"[-+]?(?:[0-9]{1,9}(?:\.[0-9]{1,4})?|\.[0-9]{1,4})")


class Facts(NamedTuple):
    """All that a scoring may know of a finish besides its place. Amounts are hundredths."""

    n: int
    b: int | None = None
    e: int | None = None
    k: int = 0
    p: int | None = None
    # The room's part of the buy-in, which no formula has a letter for.
    fee: int = 0


def _linear(value: Values) -> Number:
    return value("n") - value("f") + 1


def _pokerstars(value: Values) -> Number:
    n, f = value("n"), value("f")
    for_buy_in = 1 + maths.log(value("b") - value("fee") + Fraction(1, 4))
    is_in_the_points = f <= math.ceil(n * Fraction(15, 100))
    return 10 * maths.sqrt(Fraction(n, f)) * for_buy_in if is_in_the_points else 0


def _dr_neau(value: Values) -> Number:
    n, f, b, e = map(value, "nfbe")
    return maths.sqrt(Fraction(n * b * b, e)) / (f + 1)


class ScoringMethod:
    """One way to turn a place into points. `name` is how it is typed and saved."""

    def __init__(
        self, name: str, words: str, points: Callable[[Values], Number], uses: Collection[str]
    ) -> None:
        self.name = name
        self.words = words
        self._points = points
        self._used = [each in uses for each in Facts._fields]
        # Nights repeat each other's facts, and more so those few that a scoring uses.
        self.worth = lru_cache(maxsize=1 << 14)(self._worth)
        self._remembered = lru_cache(maxsize=1 << 14)(self._average)

    def _worth(self, facts: tuple[Any, ...], place: int, tied: int = 1) -> Decimal:
        """Score a place. Players who are `tied` get the average of the places they cover.

        `facts` are in the order of `Facts`.
        """
        # Two who are both marked last cover the last two places.
        field = facts[0]
        tied = min(tied, field)
        return self._remembered(min(place, field - tied + 1), tied, *compress(facts, self._used))

    def _average(self, place: int, tied: int, *used: int | None) -> Decimal:
        facts = dict(zip(compress(Facts._fields, self._used), used, strict=True))
        try:
            each = [self._points(_values(facts, f)) for f in range(place, place + tied)]
        except ZeroDivisionError:
            raise Undefined("it divides by zero") from None
        return maths.kept(each[0] if tied == 1 else Fraction(sum(each), tied))


def _values(facts: dict[str, int | None], place: int) -> Values:
    def value(name: str) -> Number:
        found = place if name == "f" else facts[name]
        if found is None:
            raise Undefined(f"{VARIABLES[name]} is not known")
        return Fraction(found, 100) if name in _AMOUNTS else found

    return value


NAMED = {
    each.name: each
    for each in (
        ScoringMethod(LINEAR, "linear (n - f + 1 for place f of n)", _linear, "n"),
        ScoringMethod(
            "pokerstars", "pokerstars (the top 15%, by field and buy-in)", _pokerstars, _PRICED
        ),
        ScoringMethod("dr-neau", "dr-neau (sqrt(n * b * b / e) / (f + 1))", _dr_neau, "nbe"),
    )
}


def spelled(text: str) -> str:
    """Spell a scoring as it is saved, or refuse one that cannot be used."""
    letters = re.sub(r"[-_. ]", "", text.lower())
    for name in (RECORDED, *NAMED):
        if letters == name.replace("-", ""):
            return name
    return method(" ".join(text.split())).name


@lru_cache(maxsize=64)
def method(text: str) -> ScoringMethod:
    """Look up any scoring but `recorded`, which does not go by place."""
    if text in NAMED:
        return NAMED[text]
    parts = re.split(r" ?[,;] ?| ", text)
    if all(map(NUMBER.fullmatch, parts)):
        return _table(parts)
    if re.fullmatch(r"[a-zA-Z_-]{4,}|[0-9,.; ]*", text) and not re.search(r"^.-|-.$", text):
        raise TrackerError(
            f"{quoted(text)} is not a scoring; give {', '.join((RECORDED, *NAMED))},"
            " a table such as 10,7,5,3,1 or a formula such as '10 * sqrt(n / f)'"
        )
    from tracker.league.formula import Formula

    formula = Formula(text, VARIABLES)
    return ScoringMethod(text, f"the formula {text}", formula, formula.uses)


def _table(parts: list[str]) -> ScoringMethod:
    by_place: dict[Number, Number] = dict(enumerate(map(Fraction, parts), 1))
    words = f"{', '.join(parts)} from first place down"
    return ScoringMethod(",".join(parts), words, lambda value: by_place.get(value("f"), 0), "")
