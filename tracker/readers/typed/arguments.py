"""The arguments of `tracker record`, and the players that they name."""

import datetime as dt
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from tracker import money, names
from tracker.errors import TrackerError, quoted
from tracker.league.payouts import split_text
from tracker.league.pool import Prices
from tracker.readers.records import Event
from tracker.readers.sheets import night_event
from tracker.readers.typed_amounts import named


@dataclass(frozen=True)
class Typed:
    """The arguments as they were given."""

    # `NAME` or `NAME=PRIZE`, from first place down; in a cash game `NAME=NET` or `NAME=IN:OUT`.
    finishers: Sequence[str]
    date: str
    tournament: str | None = None
    buy_in: str | None = None
    # Each is `NAME` or `NAME=COUNT`.
    rebuys: Sequence[str] = ()
    add_ons: Sequence[str] = ()
    knockouts: Sequence[str] = ()
    rebuy_price: str | None = None
    add_on_price: str | None = None
    # Each is `NAME,NAME`.
    ties: Sequence[str] = ()
    entrants: int | None = None
    cash: bool = False
    fee: str | None = None
    bounty: str | None = None
    house: str | None = None
    split: str | None = None

    def text(self) -> str:
        return json.dumps(asdict(self))

    def event(self, season: str | None) -> Event:
        return night_event(self.tournament, dt.date.fromisoformat(self.date), season)

    def at(self, usual: Prices) -> "Typed":
        """With a season's prices where none are given. Prizes that are given replace its split."""
        if self.cash:
            return self

        def price(given: str | None, saved: int | None) -> str | None:
            return str(money.decimal(saved)) if given is None and saved is not None else given

        buy_in, split = price(self.buy_in, usual.buy_in), self.split
        if buy_in is None:
            return self
        if usual.split and split is None and not any(map(is_whole_prize, self.amounts().values())):
            split = split_text(usual.split)
        fee, bounty = price(self.fee, usual.fee), price(self.bounty, usual.bounty)
        return replace(self, buy_in=buy_in, fee=fee, bounty=bounty, split=split)

    def amounts(self) -> dict[str, str | None]:
        """Each player in order, with what follows the equals sign."""
        found, seen = {}, set()
        for player, amount in map(named, self.finishers):
            if names.fold(player) in seen:
                advice = "give the last finish, and a --rebuy for each re-entry"
                advice = "add up like Ada=20+20:55" if self.cash else advice
                raise TrackerError(f"{quoted(player)} is listed twice; {advice}")
            if re.fullmatch(r"[$€£]?[0-9.,]+%?", player) and amount is None:
                raise TrackerError(f"{quoted(player)} is not a name; write it like Ada=100")
            seen.add(names.fold(player))
            found[player] = amount
        if not found:
            raise TrackerError("no player is listed")
        return found


def is_whole_prize(text: str | None) -> bool:
    """`+10` is on top of what a split gives."""
    return text is not None and not text.lstrip().startswith("+")


def counts(flag: str, arguments: Sequence[str], players: list[str]) -> Counter[str]:
    found: Counter[str] = Counter()
    for argument in arguments:
        for name, count in map(named, _items(argument, players)):
            if count is not None and not re.fullmatch("[0-9]{1,6}", count.strip()):
                raise TrackerError(f"{flag}: {quoted(count)} is not a count; write it like Ada=2")
            found[_listed(flag, name, players)] += 1 if count is None else int(count)
    return found


def places(ties: Sequence[str], players: list[str]) -> dict[str, int]:
    level_with_above: set[int] = set()
    for tie in ties:
        at = sorted({players.index(_listed("--tie", n, players)) for n in _items(tie, players)})
        if len(at) < 2 or at[-1] - at[0] >= len(at):
            raise TrackerError(
                f"--tie: {quoted(tie)} is not two or more players who are listed one after another"
            )
        level_with_above.update(at[1:])
    found: list[int] = []
    for index in range(len(players)):
        found.append(found[-1] if index in level_with_above else index + 1)
    return dict(zip(players, found, strict=True))


def _listed(flag: str, name: str, players: list[str]) -> str:
    for player in players:
        if names.fold(player) == names.fold(name):
            return player
    raise TrackerError(f"{flag}: {quoted(name)} is not among the players listed")


def _items(argument: str, players: list[str]) -> list[str]:
    """`Ada=2,Bo` is two items, but `Dev, Jr.` is one where that is a player's name."""
    with_commas = [names.fold(player) for player in players if "," in player]
    items: list[str] = []
    for part in argument.split(","):
        if items and names.fold(f"{items[-1]},{part}".rsplit("=", 1)[0]) in with_commas:
            items[-1] += f",{part}"
        else:
            items.append(part)
    return items
