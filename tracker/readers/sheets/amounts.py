"""Numbers as a sheet spells them: `-$1,059.75`, `(12.50)`, `400,00 €`."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker import limits, money
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.readers.options import Options
from tracker.readers.sheets import cells
from tracker.readers.sheets.currencies import SIGN

_DIGITS = r"[.,]?\d(?:[\d.,'’ ]*\d)?"
_AMOUNT = re.compile(
    rf"(?P<before>[-+( ]*)(?:(?P<first>{SIGN})\.?)?(?P<between>[-+( ]*)"
    rf"(?:(?P<digits>{_DIGITS})(?:e(?P<power>[-+]?\d\d?)|[.,]--?|\.)?)?"
    rf"(?P<after>[-) ]*)(?:(?P<last>{SIGN}|pts|points)\.?)?(?P<end>[-) ]*)",
    re.ASCII,
)
_CREDIT_OR_DEBIT = re.compile(r"(cr|dr)\.? ?(.*\d.*)|(.*\d[^a-z]*?|.*\d.*? ) ?(cr|dr)\.?")
_BARE = re.compile(r"(-?\d{1,11})(?:\.(\d\d?))?", re.ASCII)
_NEGATIVE_BY_MARKS = {"": False, "+": False, "-": True, "()": True, "(-)": True}
_NOISE = Decimal("1e-9")
_SINGLE, _WIDEST_NOISE = Decimal("2e-7"), Decimal("1e-4")


class Figure(NamedTuple):
    """A number before the sheet's decimal mark is known: its worth under each that can read it."""

    readings: Mapping[str, Decimal]
    sign: str = ""

    @property
    def rough(self) -> Decimal:
        """Its worth where the mark does not matter, as in telling what a column holds."""
        return next(iter(self.readings.values()))


@lru_cache(maxsize=1 << 12)
def figure(text: str) -> Figure | None:
    """The number in a cell, if it holds one."""
    if _BARE.fullmatch(text):
        return Figure(
            dict.fromkeys(("point",) if "." in text else ("point", "comma"), Decimal(text))
        )
    if len(text) > 60:
        return None
    if entry := _CREDIT_OR_DEBIT.fullmatch(cells.plain(text)):
        # A minus beside DR says the same again, but beside CR it contradicts it.
        is_debit, amount = (entry[1] or entry[4]) == "dr", entry[2] or entry[3]
        found = figure(f"-{amount.removeprefix('-')}" if is_debit else amount)
        return found if found and (is_debit or found.rough >= 0) else None
    return _signed_figure(text)


def _signed_figure(text: str) -> Figure | None:
    match = _AMOUNT.fullmatch(cells.plain(text))
    if not match:
        return _sum(cells.plain(text))
    last = "" if match["last"] in ("pts", "points") else match["last"]
    sign = max(match["first"] or "", last or "", key=len)
    marks = "".join(match.group("before", "between", "after", "end")).replace(" ", "")
    if not match["digits"]:
        # The accounting format shows nought as `$ -`.
        return Figure(money.readings("0"), sign) if sign and marks == "-" else None
    if marks not in _NEGATIVE_BY_MARKS or (match["first"] and last and len(sign) < 3):
        return None
    scale = Decimal(-1 if _NEGATIVE_BY_MARKS[marks] else 1).scaleb(int(match["power"] or 0))
    readings = money.readings(match["digits"])
    if match["power"] and len(readings) > 1:
        readings.pop("comma" if "." in match["digits"] else "point")
    found = {mark: value * scale for mark, value in readings.items()}
    return Figure(found, sign) if found else None


def _sum(text: str) -> Figure | None:
    """Buy-ins as they are jotted down: `20+20`. A minus might belong to one term or to all."""
    if "+" not in text or any(mark in text for mark in "-()"):
        return None
    terms = [figure(term.strip()) for term in text.removeprefix("=").split("+")]
    found = [term for term in terms if term]
    signs = {term.sign for term in found} - {""}
    if len(found) < len(terms) or len(signs) > 1:
        return None
    marks = [mark for mark in found[0].readings if all(mark in term.readings for term in found)]
    sums = {mark: sum((term.readings[mark] for term in found), Decimal(0)) for mark in marks}
    return Figure(sums, min(signs, default="")) if sums else None


def worth(text: str) -> Decimal:
    """A cell's rough value, which is 0 if it holds no number."""
    found = figure(text)
    return found.rough if found else Decimal(0)


def is_negative(text: str) -> bool:
    return worth(text) < 0


def is_in_cents(text: str) -> bool:
    return worth(text) * 100 % 1 == 0


def sign_of(text: str) -> str:
    found = figure(text)
    return found.sign if found else ""


class Amounts:
    """Reads the numbers of one sheet, which together show its decimal mark."""

    def __init__(
        self,
        lines: Mapping[str, int],
        options: Options,
        *,
        worksheet: bool,
        rounded: Mapping[str, str] | None = None,
    ) -> None:
        """`lines` has each spelling in the sheet, with a line that holds it.

        `rounded` has what a workbook's cells show of the numbers that they round.
        """
        self._rounded = {text: s for text, s in (rounded or {}).items() if not is_in_cents(text)}
        self.cents = options.cents
        # Most cells are bare numbers, which need no closer look.
        bare = {text for text in lines if _BARE.fullmatch(text)}
        self._figures = {text: figure(text) for text in lines if text not in bare}
        self.signs = {text: f.sign for text, f in self._figures.items() if f and f.sign}
        readable = {text: f.readings for text, f in self._figures.items() if f}
        shown = {mark for each in readable.values() if len(each) == 1 for mark in each}
        shown |= {"point" for text in bare if "." in text}
        self._mark: str | None = options.decimal or (min(shown) if len(shown) == 1 else None)
        # A workbook's own numbers come with a point, whatever was typed in its text cells.
        self._strict = options.decimal is not None and not worksheet
        self._is_plain = not options.cents and options.decimal != "comma"
        for text, readings in readable.items() if self._mark is None else ():
            # Nobody writes money to three decimals, so a lone `1,000` needs no question.
            if len(set(readings.values())) > 1 and (shown or "." in text):
                raise Unreadable(
                    f"{quoted(text)} has either thousands or three decimals;"
                    " pass --decimal point|comma to say which mark comes before decimals",
                    lines[text],
                )

    def number(self, text: str) -> Decimal | None:
        """A cell's exact value, or None if it is blank."""
        found = self._figures.get(text) or figure(text)
        if found is None:
            if cells.is_blank(text):
                return None
            raise cells.unfit(text, "a number")
        value = found.readings.get(self._mark or "point")
        if value is None:
            if self._strict:
                raise TrackerError(f"{quoted(text)} is not a number with --decimal {self._mark}")
            value = found.rough
        if abs(value) > limits.AMOUNT:
            raise TrackerError(f"{quoted(text)} is over the limit of {limits.AMOUNT:,}")
        # A program that adds in binary writes 12.499999999999998 for 12.50.
        nearest = round(value, 2)
        return nearest if 0 < abs(value - nearest) < _NOISE else value

    def hundredths(self, text: str) -> int | None:
        """A cell's money, or None if it is blank."""
        if self._is_plain and (bare := _BARE.fullmatch(text)):
            return int(bare[1] + (bare[2] or "").ljust(2, "0"))
        value = self.number(self._rounded.get(text, text))
        if value is None:
            return None
        # Single precision writes 123.44999695 for 123.45.
        if abs(value - round(value, 2)) < min((abs(value) + 5) * _SINGLE, _WIDEST_NOISE):
            value = round(value, 2)
        if self.cents and value % 1:
            raise TrackerError(f"{quoted(text)} is not a whole number of cents; is --cents meant?")
        return money.hundredths(value.scaleb(-2) if self.cents else value)
