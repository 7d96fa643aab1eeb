"""Parse numbers and their currencies as sheets spell them: `-$1,059.75`, `(12.50)`, `400,00 €`."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker import limits, money
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Message
from tracker.readers.options import Options
from tracker.readers.sheets import cells
from tracker.readers.sheets.cells import is_blank, plain

# A sign that several currencies share, with the one that it means unless the sheet or user says.
_SHARED = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "BRL"),
    "¥": ("CNY", "JPY"),
    "kr": (money.MONEY, "SEK", "NOK", "DKK", "ISK"),
}
_SIGNS_BY_CODE = (
    "EUR euro euros, PLN zł, CZK kč, HUF ft, CHF fr, RUB ₽, UAH ₴, TRY ₺, ILS ₪, KRW ₩, PHP ₱,"
    "THB ฿, VND ₫, NGN ₦, JPY 円, INR rs, CAD c$, chips chips"
)
_CODE_BY_SIGN = money.CURRENCY_BY_SIGN | {
    sign: code for code, *signs in map(str.split, _SIGNS_BY_CODE.split(",")) for sign in signs
}
_CODE_BY_SIGN |= {sign.lower(): code for sign, code in money.CURRENCY_BY_DOLLAR.items()}
_CODES = {code for codes in _SHARED.values() for code in codes if code.isupper()}
_CODES |= {*_CODE_BY_SIGN.values(), "ZAR", "RON", "BGN", "AED", "MYR", "IDR", "RSD", "PKR", "KES"}
_CODE_BY_SIGN |= {code.lower(): code for code in _CODES}

# A pattern for a sign or code in a cell that is already `plain`.
SIGN = "|".join(map(re.escape, sorted({*_CODE_BY_SIGN, *_SHARED}, key=lambda s: (-len(s), s))))
_AMONG_WORDS = re.compile(rf"(?<![^\W\d_])(?:{SIGN})(?![^\W\d_])|[$€£]")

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


def sign_in(text: str) -> str:
    """Find the currency sign or code in a header such as `Prize (€)` or `net_usd`."""
    return max(_AMONG_WORDS.findall(plain(text)), key=len, default="")


def may_mean(sign: str, code: str) -> bool:
    """Tell whether a currency is among those that share a sign."""
    return code in _SHARED.get(sign, ())


def without_signs(text: str) -> str:
    return _AMONG_WORDS.sub(" ", plain(text))


def units(signs: Iterable[str], asked: str | None) -> dict[str, str]:
    """Map each of a sheet's signs to a unit. One that contradicts `--unit` refuses the sheet."""
    signs = sorted(signs)
    found = {sign: _CODE_BY_SIGN.get(sign) or money.unit_named(sign) for sign in signs}
    stated = {found[sign] for sign in signs if sign not in _SHARED}
    for sign in signs:
        if sign in _SHARED:
            fitting = ({asked} if asked else stated).intersection(_SHARED[sign])
            found[sign] = str(fitting.pop()) if len(fitting) == 1 else _SHARED[sign][0]
    for sign, unit in found.items():
        if asked and unit != asked:
            raise Unreadable(
                Message(
                    f"the sheet has amounts in {quoted(sign.upper())}, but ",
                    Flag("unit"),
                    f" says {asked}; nothing is converted, so leave ",
                    Flag("unit"),
                    " out",
                )
            )
    return found


def is_unit(text: str) -> bool:
    """Tell whether a cell in a column of currencies names one."""
    spelling = plain(text)
    return not is_blank(text) and bool(re.fullmatch(rf"{SIGN}|[a-z]{{3}}|money|play", spelling))


class Figure(NamedTuple):
    """A number, with its value under each decimal mark that can read it."""

    readings: Mapping[str, Decimal]
    sign: str = ""

    @property
    def rough(self) -> Decimal:
        """Give the value where the mark does not matter, as in telling what a column holds."""
        return next(iter(self.readings.values()))


@lru_cache(maxsize=1 << 12)
def figure(text: str) -> Figure | None:
    """Parse the number in a cell, or return None if it holds none."""
    if _BARE.fullmatch(text):
        return Figure(
            dict.fromkeys(("point",) if "." in text else ("point", "comma"), Decimal(text))
        )
    if len(text) > 60:
        return None
    if entry := _CREDIT_OR_DEBIT.fullmatch(plain(text)):
        # A minus beside DR says the same again, but beside CR it contradicts it.
        is_debit, amount = (entry[1] or entry[4]) == "dr", entry[2] or entry[3]
        found = figure(f"-{amount.removeprefix('-')}" if is_debit else amount)
        return found if found and (is_debit or found.rough >= 0) else None
    return _signed_figure(text)


def _signed_figure(text: str) -> Figure | None:
    match = _AMOUNT.fullmatch(plain(text))
    if not match:
        return _added_up(plain(text))
    last = "" if match["last"] in ("pts", "points") else match["last"]
    sign = max(match["first"] or "", last or "", key=len)
    marks = "".join(match.group("before", "between", "after", "end")).replace(" ", "")
    if not match["digits"]:
        # The accounting format shows nought as `$ -`.
        return Figure(money.readings("0"), sign) if sign and marks == "-" else None
    if marks not in _NEGATIVE_BY_MARKS or (match["first"] and last and len(sign) < 3):
        return None
    readings = _scaled(match["digits"], match["power"], _NEGATIVE_BY_MARKS[marks])
    return Figure(readings, sign) if readings else None


def _scaled(digits: str, power: str | None, is_negative: bool) -> dict[str, Decimal]:
    scale = Decimal(-1 if is_negative else 1).scaleb(int(power or 0))
    readings = money.readings(digits)
    # A number with an exponent has no thousands.
    if power and len(readings) > 1:
        readings.pop("comma" if "." in digits else "point")
    return {mark: value * scale for mark, value in readings.items()}


def _added_up(text: str) -> Figure | None:
    """Add up buy-ins jotted down as `20+20`. A minus is refused, as it may apply to all."""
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


def rough_value(text: str) -> Decimal:
    """Return a cell's value under any decimal mark, or 0 if it holds no number."""
    found = figure(text)
    return found.rough if found else Decimal(0)


def is_negative(text: str) -> bool:
    return rough_value(text) < 0


def is_in_cents(text: str) -> bool:
    return rough_value(text) * 100 % 1 == 0


def sign_of(text: str) -> str:
    found = figure(text)
    return found.sign if found else ""


def is_figure(text: str) -> bool:
    """Tell whether a cell holds a number or a place."""
    return bool(figure(text) or cells.as_place(text))


def _decimal_mark(lines: Mapping[str, int], figures: Mapping[str, Figure | None]) -> str | None:
    """Find the decimal mark that a sheet's numbers show, or refuse one that needs it."""
    readable = {text: found.readings for text, found in figures.items() if found}
    shown = {mark for readings in readable.values() if len(readings) == 1 for mark in readings}
    shown |= {"point" for text in lines.keys() - figures.keys() if "." in text}
    if len(shown) == 1:
        return min(shown)
    for text, readings in readable.items():
        # Nobody writes money to three decimals, so a lone `1,000` needs no question.
        if len(set(readings.values())) > 1 and (shown or "." in text):
            raise Unreadable(
                Message(
                    f"{quoted(text)} has either thousands or three decimals; pass ",
                    Flag("decimal", "point"),
                    " or ",
                    Flag("decimal", "comma"),
                    " to say which mark comes before decimals",
                ),
                lines[text],
            )
    return None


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
        self._figures = {text: figure(text) for text in lines if not _BARE.fullmatch(text)}
        self.signs = {text: f.sign for text, f in self._figures.items() if f and f.sign}
        self._mark = options.decimal or _decimal_mark(lines, self._figures)
        # A workbook's own numbers come with a point, whatever was typed in its text cells.
        self._strict = options.decimal is not None and not worksheet
        self._is_plain = not options.cents and options.decimal != "comma"

    def number(self, text: str) -> Decimal | None:
        """Return a cell's exact value, or None if it is blank."""
        found = self._figures.get(text) or figure(text)
        if found is None:
            if is_blank(text):
                return None
            raise cells.unfit(text, "a number")
        value = found.readings.get(self._mark or "point")
        if value is None:
            if self._strict:
                raise TrackerError(
                    f"{quoted(text)} is not a number with ", Flag("decimal", self._mark)
                )
            value = found.rough
        if abs(value) > limits.AMOUNT:
            raise TrackerError(f"{quoted(text)} is over the limit of {limits.AMOUNT:,}")
        # A program that adds in binary writes 12.499999999999998 for 12.50.
        nearest = round(value, 2)
        return nearest if 0 < abs(value - nearest) < _NOISE else value

    def hundredths(self, text: str) -> int | None:
        """Return a cell's money in hundredths, or None if it is blank."""
        if self._is_plain and (bare := _BARE.fullmatch(text)):
            return int(bare[1] + (bare[2] or "").ljust(2, "0"))
        value = self.number(self._rounded.get(text, text))
        if value is None:
            return None
        # Single precision writes 123.44999695 for 123.45.
        if abs(value - round(value, 2)) < min((abs(value) + 5) * _SINGLE, _WIDEST_NOISE):
            value = round(value, 2)
        if self.cents and value % 1:
            raise TrackerError(
                f"{quoted(text)} is not a whole number of cents; is ", Flag("cents"), " meant?"
            )
        return money.hundredths(value.scaleb(-2) if self.cents else value)
