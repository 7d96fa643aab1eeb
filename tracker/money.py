"""Amounts: integer hundredths inside, `Decimal` at the edges, never a float."""

import re
from decimal import Decimal
from typing import Literal

from tracker import limits
from tracker.errors import TrackerError, quoted
from tracker.messages import Flag

CHIPS = "chips"
MONEY = "money"
PLAY = "play"
NOT_MONEY = (CHIPS, PLAY)

CURRENCY_BY_SIGN = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY"}
CURRENCY_BY_DOLLAR = {"US$": "USD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD"}
CURRENCY_BY_DOLLAR |= {"S$": "SGD", "HK$": "HKD", "NT$": "TWD", "MX$": "MXN", "R$": "BRL"}
# ISO 4217 gives these currencies no minor unit.
_WITHOUT_CENTS = frozenset(
    "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF".split()  # noqa: SIM905
)

DecimalMark = Literal["point", "comma"]
# What a program may pass for an amount.
Amount = Decimal | int | str

_CENT = Decimal("0.01")


def _number(group: str, mark: str) -> re.Pattern[str]:
    # Groups of two before the last are the Indian way: 1,00,000.
    grouped = rf"[1-9]\d{{0,2}}(?P<by>[{group}'’ ])(?:(?:\d{{3}}(?P=by))*|(?:\d\d(?P=by))+)\d{{3}}"
    return re.compile(rf"(?=.*\d)(?P<whole>{grouped}|\d*)(?:[{mark}](?P<part>\d+))?", re.ASCII)


_NUMBER_BY_MARK = {"point": _number(",", "."), "comma": _number(".", ",")}


def hundredths(amount: Decimal | int) -> int:
    """An exact amount as it is stored. One that does not fit is refused, never rounded."""
    if isinstance(amount, Decimal) and not amount.is_finite():
        raise TrackerError(f"{amount} is not an amount")
    if not -limits.AMOUNT <= amount <= limits.AMOUNT:
        raise TrackerError(f"an amount is over the limit of {limits.AMOUNT:,}")
    if isinstance(amount, Decimal) and amount != amount.quantize(_CENT):
        raise TrackerError(f"{quoted(str(amount))} is finer than a hundredth")
    return int(amount * 100)


def smallest_coin(unit: str | None) -> int:
    """Give the least amount that can be handed over, in hundredths: a cent, or a whole yen."""
    return 100 if unit in _WITHOUT_CENTS else 1


def readings(text: str) -> dict[str, Decimal]:
    """What an unsigned number is worth under each decimal mark that can read it."""
    text = " ".join(text.split())
    found = {}
    for mark, pattern in _NUMBER_BY_MARK.items():
        if len(text) <= 60 and (match := pattern.fullmatch(text)):
            whole = re.sub(r"\D", "", match["whole"]) or "0"
            found[mark] = Decimal(f"{whole}.{match['part'] or 0}")
    return found


def parse(text: str, mark: DecimalMark | None = None) -> int:
    """Hundredths from an unsigned number as people write it: `765`, `1,000`, `12,50`."""
    found = readings(text)
    if mark is None and len(set(found.values())) > 1:
        if "." in text:
            raise TrackerError(
                f"{quoted(text)} has either thousands or three decimals; pass ",
                Flag("decimal", "comma"),
                " if the point marks thousands",
            )
        mark = "point"
    values = [value for each, value in found.items() if mark in (None, each)]
    if not values:
        raise TrackerError(f"{quoted(text)} is not an amount")
    return hundredths(values[0])


def decimal(amount: int) -> Decimal:
    """Stored hundredths as `248` or `12.50`."""
    whole, part = divmod(amount, 100)
    return Decimal(f"{amount}E-2") if part else Decimal(whole)


def as_typed(amount: Amount | None) -> str | None:
    """A number is given two decimals at most, so that 1.500 is not taken for thousands."""
    if isinstance(amount, Decimal):
        amount = decimal(hundredths(amount))
    return None if amount is None else str(amount)


def shown(amount: int, unit: str) -> str:
    """Stored hundredths in a sentence: `1,250.50 USD`."""
    return f"{decimal(amount):,}" if unit == MONEY else f"{decimal(amount):,} {unit}"


def unit_named(text: str) -> str:
    """A unit as it is stored: `chips`, `money`, `play` or a currency code."""
    text = text.strip()
    if text.lower() in (CHIPS, MONEY, PLAY):
        return text.lower()
    if text in CURRENCY_BY_SIGN:
        return CURRENCY_BY_SIGN[text]
    if re.fullmatch("[A-Za-z]{2,4}", text) and text.lower() != "chip":
        return text.upper()
    raise TrackerError(f"{quoted(text)} is not a unit (chips, money, play or a code such as USD)")
