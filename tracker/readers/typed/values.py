"""The values of a typed night, and the parsing of text such as `Ada=70%` into them."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from tracker import money, names
from tracker.errors import TrackerError, quoted
from tracker.league.payouts import Split
from tracker.league.pool import Prices
from tracker.messages import Flag
from tracker.money import Amount
from tracker.readers.events import night_event
from tracker.readers.records import Event
from tracker.readers.typed_amounts import AmountParser, named

_PERCENT = re.compile(r"\s*([0-9]{1,3}(?:[.,][0-9]{1,4})?)\s*%\s*")
# Before or after a currency sign: +$5 or $+5.
_LEADING_PLUS = re.compile(r"^([^0-9+−-]*)\+")


class Finisher(NamedTuple):
    """One player of a typed night. An amount may carry its currency's sign, as `"$20"` does."""

    player: str
    # The parts of a prize. In a cash game they are what was cashed out, or else the net.
    won: tuple[Amount, ...] = ()
    # The player's part of what the amounts leave of the pool.
    percent: Decimal | None = None
    # Whether `won` is on top of what a split gives.
    is_on_top: bool = False
    # In a cash game, each amount that the player bought in for.
    bought: tuple[Amount, ...] = ()
    rebuys: int = 0
    add_ons: int = 0
    # None where nobody counted.
    knockouts: int | None = None
    # Whether the player shares the place of the one listed before.
    is_tied: bool = False
    # How many bounties the knockouts won, if some were shared.
    bounties: Fraction | None = None
    # Hundredths that the player paid into the pool over the night's prices; negative if under.
    surplus: int = 0

    @property
    def has_prize(self) -> bool:
        return bool(self.won) or self.percent is not None


@dataclass(frozen=True)
class TypedNight:
    """All that is said of a night. The same values always give the same results."""

    # From first place down, unless it is a cash game.
    finishers: Sequence[Finisher]
    date: dt.date
    tournament: str | None = None
    season: str | None = None
    unit: str | None = None
    cash: bool = False
    buy_in: Amount | None = None
    fee: Amount | None = None
    bounty: Amount | None = None
    house: Amount | None = None
    split: Split | None = None
    rebuy_price: Amount | None = None
    add_on_price: Amount | None = None
    entrants: int | None = None
    weight: Amount | None = None
    # What the prizes are multiples of.
    round: Amount | None = None

    @property
    def event(self) -> Event:
        return night_event(self.tournament, self.date, self.season)

    @property
    def has_own_prizes(self) -> bool:
        """Whether any prize is given in the place of a split's."""
        return any(each.has_prize and not each.is_on_top for each in self.finishers)

    def with_prices(self, usual: Prices) -> "TypedNight":
        """Fill in a season's prices where none are given, unless the night is in another unit."""
        usual = usual.in_unit(self.unit)
        night = replace(self, unit=self.unit or usual.unit)
        if self.cash or (self.buy_in is None and usual.buy_in is None):
            return night

        def price(given: Amount | None, saved: int | None) -> Amount | None:
            return money.decimal(saved) if given is None and saved is not None else given

        return replace(
            night,
            buy_in=price(self.buy_in, usual.buy_in),
            fee=price(self.fee, usual.fee),
            bounty=price(self.bounty, usual.bounty),
            rebuy_price=price(self.rebuy_price, usual.rebuy_price),
            add_on_price=price(self.add_on_price, usual.add_on_price),
            house=usual.house if self.house is None else self.house,
            round=price(self.round, usual.round),
            split=self.split or (None if self.has_own_prizes else usual.split),
        )


class Count(NamedTuple):
    """A name in a list such as `Ada=2,Bo`, and how many times; None where it does not say."""

    name: str
    times: int | None = None


Counts = tuple[Count, ...]


def percent_in(given: Amount | None) -> Decimal | None:
    """Read text such as `7.5%`. Anything else is no percentage."""
    match = _PERCENT.fullmatch(given) if isinstance(given, str) else None
    return Decimal(match[1].replace(",", ".")) if match else None


def parse_house(given: Amount | None, parser: AmountParser) -> tuple[int, Decimal | None]:
    """Read what the house keeps of a pool, as an amount or else as a percentage."""
    if (percent := percent_in(given)) is None:
        return parser.optional_signed(Flag("house"), given) or 0, None
    if percent > 100:
        raise TrackerError(Flag("house"), f" keeps {percent}% of the pool", field="house")
    return 0, percent


def house_text(given: Amount | None, parser: AmountParser) -> str | None:
    """Check the house's cut, and spell it as it is saved."""
    if given is None:
        return None
    kept, percent = parse_house(given, parser)
    return str(money.decimal(kept)) if percent is None else f"{percent}%"


def parse_finisher(given: str | Finisher) -> Finisher:
    """Parse `Ada`, `Ada=60+20`, `Ada=70%`, `Ada=+10`, or a cash game's `Ada=-15` or `Ada=50:35`."""
    if isinstance(given, Finisher):
        return given._replace(player=names.checked(given.player))
    player, text = named(given)
    if text is None:
        if re.fullmatch(r"[$€£]?[0-9.,]+%?", player):
            raise TrackerError(f"{quoted(player)} is not a name; write it like Ada=100")
        return Finisher(player)
    if ":" in text:
        bought, out = (tuple(side.split("+")) for side in text.split(":", 1))
        return Finisher(player, out, bought=bought)
    text, pluses = _LEADING_PLUS.subn(r"\1", text.strip())
    parts = [(part, _PERCENT.fullmatch(part)) for part in text.split("+")]
    percents = [Decimal(match[1].replace(",", ".")) for _, match in parts if match]
    won = tuple(part for part, match in parts if not match)
    return Finisher(player, won, sum(percents, Decimal()) if percents else None, bool(pluses))


def parse_counts(given: str | Counts) -> Counts:
    """Parse `Ada=2,Bo`. A name with a comma is in pieces until the players are known."""
    if not isinstance(given, str):
        return given
    found = []
    for item in given.split(","):
        name, equals, times = item.rpartition("=")
        if equals and not re.fullmatch("[0-9]{1,6}", times.strip()):
            raise TrackerError(f"{quoted(times)} is not a count; write it like Ada=2")
        found.append(Count(name, int(times)) if equals else Count(item))
    return tuple(found)


def with_counts(
    finishers: Sequence[Finisher],
    *,
    rebuys: Sequence[Counts] = (),
    add_ons: Sequence[Counts] = (),
    knockouts: Sequence[Counts] = (),
    ties: Sequence[Counts] = (),
) -> list[Finisher]:
    """Give each finisher what the lists say of them, on top of what they have."""
    players = [finisher.player for finisher in finishers]
    rebought = _totals(Flag("rebuys"), rebuys, players)
    added = _totals(Flag("add_ons"), add_ons, players)
    knocked = _totals(Flag("knockouts"), knockouts, players)
    tied = {at for tie in ties for at in _tied_positions(tie, players)[1:]}
    return [
        each._replace(
            rebuys=each.rebuys + rebought[at],
            add_ons=each.add_ons + added[at],
            knockouts=(each.knockouts or 0) + knocked[at] if knockouts else each.knockouts,
            is_tied=each.is_tied or at in tied,
        )
        for at, each in enumerate(finishers)
    ]


def _totals(flag: Flag, lists: Sequence[Counts], players: list[str]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for counts in lists:
        for at, times in _positions(flag, counts, players):
            totals[at] += 1 if times is None else times
    return totals


def _tied_positions(tie: Counts, players: list[str]) -> list[int]:
    listed = dict(_positions(Flag("ties"), tie, players))
    at = sorted(listed)
    if len(at) < 2 or at[-1] - at[0] >= len(at) or set(listed.values()) != {None}:
        text = quoted(",".join(count.name for count in tie))
        raise TrackerError(
            Flag("ties"), f": {text} is not two or more players who are listed one after another"
        )
    return at


def _positions(flag: Flag, counts: Counts, players: list[str]) -> Iterator[tuple[int, int | None]]:
    """Find each name among the players. `Dev, Jr.` is one name where a player has it."""
    keys = [names.fold(player) for player in players]
    whole: list[Count] = []
    for name, times in counts:
        if whole and whole[-1].times is None and names.fold(f"{whole[-1].name},{name}") in keys:
            whole[-1] = Count(f"{whole[-1].name},{name}", times)
        else:
            whole.append(Count(name, times))
    for name, times in whole:
        if names.fold(name) not in keys:
            raise TrackerError(flag, f": {quoted(name.strip())} is not among the players listed")
        yield keys.index(names.fold(name)), times
