"""Checks a PHH hand's fields against the specification."""

import datetime as dt
import math
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from tracker import limits, money
from tracker.errors import TrackerError, quoted
from tracker.names import counted
from tracker.play.games import GAMES
from tracker.play.hand import FIXED_LIMIT, NO_LIMIT, POT_LIMIT
from tracker.play.table import BOTTOMLESS
from tracker.readers.rooms import common
from tracker.readers.zones import zone, zone_at

# Each variant's game and limit.
VARIANTS = {
    "FT": ("holdem", FIXED_LIMIT),
    "NT": ("holdem", NO_LIMIT),
    "NS": ("short-deck", NO_LIMIT),
    "PO": ("omaha", POT_LIMIT),
    "FO/8": ("omaha-hi-lo", FIXED_LIMIT),
    "F7S": ("stud", FIXED_LIMIT),
    "F7S/8": ("stud-hi-lo", FIXED_LIMIT),
    "FR": ("razz", FIXED_LIMIT),
    "N2L1D": ("deuce-to-seven-single", NO_LIMIT),
    "F2L3D": ("deuce-to-seven", FIXED_LIMIT),
    "FB": ("badugi", FIXED_LIMIT),
}
# How far a program's binary fractions may leave an amount from its hundredth.
_NOISE = Decimal("1e-6")
_TOO_LONG = 10**limits.NAME_LENGTH


class Fields:
    """A hand's checked fields. Amounts are hundredths, and every list is by seat."""

    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table
        code = self._required("variant", str, "text")
        if code not in VARIANTS:
            raise TrackerError(f"{quoted(code)} is not a PHH variant ({', '.join(VARIANTS)})")
        game, self.limit = VARIANTS[code]
        self.game = GAMES[game]
        self.actions: list[Any] = self._required("actions", list, "a list")
        self.seats = len(self._required("starting_stacks", list, "a list"))
        if self.seats < 2:
            raise TrackerError("a hand needs two players, each with one of the starting_stacks")
        self.players = self._players()
        self.stacks = self.amounts("starting_stacks", unknown=True)
        if not all(self.stacks):
            raise TrackerError("one of the starting_stacks is 0")
        self.antes = self.amounts("antes")
        self.trim_antes = "ante_trimming_status" in table and self._required(
            "ante_trimming_status", bool, "true or false"
        )
        self.blinds = [0] * self.seats
        self.bring_in = 0
        if self.game.stud:
            self.bring_in = _amount("bring_in", self._required("bring_in", object, ""))
        else:
            # PokerKit writes a blind that is posted out of turn with a minus sign.
            self.blinds = self.amounts("blinds_or_straddles", signed=True)
        self.big_blind = max(0, *self.blinds[:2]) or max(0, *self.blinds) or None
        if self.seats == 2:
            # Heads-up the button, who is the second player, posts the small blind.
            self.antes.reverse()
            self.blinds.reverse()
        self.venue, self.event = self.label("venue"), self.label("event")
        self.unknown_zone: str | None = None
        self.former_time: dt.datetime | None = None
        currency = self.label("currency")
        self.currency = common.unit_coded(currency) if currency else None
        # `export` writes this for a unit that is no currency.
        self.unit = money.unit_named(unit) if (unit := self.label("_tracker_unit")) else None
        sign = self.label("currency_symbol")
        self.currency_by_sign = sign and common.currency(sign)
        self.for_money = bool(currency or sign)

    def for_hand(self, table: dict[str, Any]) -> "Fields":
        """Copy the checked fields for another hand that has the same game, seats and posts."""
        fields = object.__new__(Fields)
        vars(fields).update(vars(self), table=table)
        fields.actions = fields._required("actions", list, "a list")
        return fields

    def _required(self, field: str, kind: type, described: str) -> Any:
        if field not in self.table:
            raise TrackerError(f"the field {field} is missing")
        if not isinstance(self.table[field], kind):
            raise TrackerError(f"{field} must be {described}")
        return self.table[field]

    def _by_seat(self, field: str) -> list[Any]:
        values = self.table.get(field)
        if not isinstance(values, list):
            values = list(self._required(field, list, "a list"))
        if len(values) != self.seats:
            raise TrackerError(
                f"{field} has {counted(len(values), 'item')} for {self.seats:,} starting_stacks"
            )
        return values

    def amounts(self, field: str, *, unknown: bool = False, signed: bool = False) -> list[int]:
        """Read an amount for each seat. With `unknown`, one may be `inf`."""
        return [
            value * 100
            if type(value) is int and 0 <= value <= limits.AMOUNT
            else _amount(field, value, unknown, signed)
            for value in self._by_seat(field)
        ]

    def _players(self) -> list[str]:
        given = self._by_seat("players") if "players" in self.table else [""] * self.seats
        try:
            players = list(map(str.strip, given))
        except TypeError:
            raise TrackerError("players must be a list of names in quotes") from None
        if all(players):
            return players
        return [name or f"Player {seat}" for seat, name in enumerate(players, 1)]

    def optional(self, field: str, kind: type) -> list[Any]:
        """Read a list by seat that decides no money, with None for whatever is malformed."""
        values = self.table.get(field)
        if not isinstance(values, list) or len(values) != self.seats:
            return [None] * self.seats
        return [value if type(value) is kind else None for value in values]

    def names(self, field: str) -> list[str]:
        values = self.table.get(field)
        return [each for each in values if type(each) is str] if type(values) is list else []

    def bet(self, field: str) -> int:
        value = self.table.get(field)
        return _amount(field, value) if type(value) in (int, float) else 0

    def label(self, field: str) -> str | None:
        """Read a field that is text or a whole number."""
        if (value := self.table.get(field)) is None:
            return None
        if type(value) is int and abs(value) < _TOO_LONG:
            return str(value)
        if not isinstance(value, str):
            raise TrackerError(f"{field} must be text or a whole number")
        return value.strip() or None

    def when(self) -> tuple[dt.date | None, dt.datetime | None]:
        """Read the local day and the time in UTC, as far as the hand gives them."""
        parts = list(map(self.table.get, ("year", "month", "day")))
        if None in parts:
            return None, None
        try:
            date = dt.date(*parts)  # type: ignore[arg-type]
            if (time := self.table.get("time")) is None:
                return date, None
            time = dt.time.fromisoformat(time) if isinstance(time, str) else time
            local = dt.datetime.combine(date, time)
            return date, _utc(local, time.tzinfo or self._zone(local))
        except (ValueError, TypeError, AttributeError, OverflowError):
            raise TrackerError("year, month, day and time are not a moment that could be") from None

    def _zone(self, local: dt.datetime) -> dt.tzinfo:
        if not (name := self.label("time_zone")):
            label = self.label("time_zone_abbreviation")
            city, country = (str(self.table.get(each, "")).strip() for each in ("city", "country"))
            found = zone_at(local, label, city, country)
            self.unknown_zone = None if found else label or city or country
            former = _utc(local, zone(label or "UTC") or dt.UTC)
            if found and _utc(local, found) != former:
                self.former_time = former
            return found or dt.UTC
        try:
            return zone(name) or ZoneInfo(name)
        except (KeyError, ValueError, OSError, ImportError, RecursionError):
            raise TrackerError(f"{quoted(name)} is not a time zone, as Europe/Paris is") from None


def _utc(local: dt.datetime, clock: dt.tzinfo) -> dt.datetime:
    return local.replace(tzinfo=clock).astimezone(dt.UTC).replace(tzinfo=None)


def exact(number: int | float) -> int | Decimal:
    """Recover the decimal that was written. A float keeps 15 digits, and an amount has 14."""
    return Decimal(repr(number)) if isinstance(number, float) else number


def hundredths(value: int | Decimal) -> int:
    """Convert an amount to hundredths, taking 99.89999999999999 for 99.90."""
    if isinstance(value, Decimal) and value.is_finite() and value.copy_abs() <= limits.AMOUNT:
        nearest = round(value, 2)
        value = nearest if abs(value - nearest) < _NOISE else value
    return money.hundredths(value)


def _amount(field: str, value: object, unknown: bool = False, signed: bool = False) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TrackerError(f"{field} holds something that is not a number")
    if unknown and value == math.inf:
        return BOTTOMLESS
    try:
        amount = hundredths(exact(value))
    except TrackerError as error:
        raise TrackerError(f"in {field}, {error}") from None
    if amount < 0 and not signed:
        raise TrackerError(f"{field} holds a negative amount")
    return amount
