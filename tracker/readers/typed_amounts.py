"""Parses amounts as people type them, with or without a currency sign."""

import re

from tracker import money, names
from tracker.errors import TrackerError, Unreadable, quoted
from tracker.messages import Flag, Part
from tracker.money import Amount, as_typed
from tracker.readers.sheets import amounts

_SIGNED = re.compile(rf"(?i)({amounts.SIGN})?(.*?)({amounts.SIGN})?", re.DOTALL)
# Before or after a currency sign: -$5 or $-5.
_PLUS_OR_MINUS = re.compile(r"([^0-9+−-]*)([+−-])(.*)", re.DOTALL)


def named(argument: str) -> tuple[str, str | None]:
    """Split `NAME=VALUE` into its two sides. `NAME` alone has no value."""
    name, equals, value = argument.rpartition("=")
    return (names.checked(name), value) if equals else (names.checked(value), None)


class AmountParser:
    """Reads amounts as hundredths, and remembers their currency signs."""

    def __init__(self) -> None:
        self._signs: set[str] = set()

    def amount(self, what: Part, given: Amount) -> int:
        text = str(as_typed(given))
        match = _SIGNED.fullmatch(text.strip())
        assert match
        before, number, after = match.groups()
        self._signs.update(sign.lower() for sign in (before, after) if sign)
        if "." in number and len(set(money.readings(number).values())) > 1:
            raise TrackerError(
                what, f": {quoted(text)} has either thousands or three decimals; write it without"
            )
        if re.match("[−-][^0-9−-]?[0-9]", number):
            raise TrackerError(what, f": {quoted(text)} is negative")
        try:
            return money.parse(number)
        except TrackerError as error:
            raise TrackerError(what, ": ", error.message) from None

    def optional(self, what: Part, given: Amount | None) -> int | None:
        return None if given is None else self.amount(what, given)

    def positive(self, what: Part, given: Amount) -> int:
        if not (amount := self.amount(what, given)):
            raise TrackerError(what, ": it must be more than 0")
        return amount

    def signed(self, what: Part, given: Amount) -> int:
        if match := _PLUS_OR_MINUS.fullmatch(str(as_typed(given)).strip()):
            before, sign, after = match.groups()
            return self.amount(what, before + after) * (1 if sign == "+" else -1)
        return self.amount(what, given)

    def optional_signed(self, what: Part, given: Amount | None) -> int | None:
        return None if given is None else self.signed(what, given)

    def unit(self, asked: str | None) -> str | None:
        """Give the unit that the signs name, which must agree with `asked`."""
        try:
            units = set(amounts.units(self._signs, asked).values())
        except Unreadable:
            raise TrackerError(
                f"an amount has a sign that is not {asked}; see ", Flag("unit"), field="unit"
            ) from None
        if len(units) > 1:
            raise TrackerError(f"{' and '.join(sorted(units))} are mixed; nothing is converted")
        return min(units, default=asked)
