"""A correction to a night, and the night with its corrections laid over it."""

import datetime as dt
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from tracker import money
from tracker.readers.records import Event, Night, NightResult

# `drop` takes the whole night out, and `renew` sets all the corrections before it aside.
Action = Literal["edit", "add", "remove", "drop", "renew"]

_AMOUNTS = ("paid", "prize", "winnings")


class Correction(NamedTuple):
    """Amounts are hundredths, and None leaves a figure as it is."""

    line: int
    key: str
    event: Event | None
    night_key: str
    night_name: str
    action: Action
    player: str | None = None
    # Which of the player's results, from 1, where they entered more than once.
    entry: int = 1
    place: int | None = None
    paid: int | None = None
    prize: int | None = None
    winnings: int | None = None
    knockouts: int | None = None
    points: Decimal | None = None
    awarded: Decimal | None = None
    # All that the house took that night.
    house: int | None = None
    why: str | None = None
    # The night's, by which it can be selected while it is out.
    season: str | None = None
    date: dt.date | None = None
    # The account that the player had, which says who is meant when accounts are joined or split.
    accounts: tuple[str | None, ...] = ()

    def words(self) -> str:
        if self.action in ("drop", "renew"):
            return "taken out" if self.action == "drop" else "recorded anew"
        house = None if self.house is None else f"the house {money.decimal(self.house):,}"
        done = {"add": "added", "remove": "removed"}.get(self.action)
        return ", ".join(filter(None, (done, figures(self), house)))


def figures(each: NightResult | Correction) -> str:
    """Write a result as `place 2, paid 20, prize 30`, with winnings unless they follow."""
    values: dict[str, Decimal | int | None] = {"place": each.place}
    for name in _AMOUNTS[:2] if each.paid is not None and each.prize is not None else _AMOUNTS:
        values[name] = None if (amount := getattr(each, name)) is None else money.decimal(amount)
    values["knockouts"] = each.knockouts
    values["points"] = each.points if each.awarded is None else each.awarded
    return ", ".join(
        f"{name} {Decimal(value).normalize() if name == 'points' else Decimal(value):,f}"
        for name, value in values.items()
        if value is not None
    )


def standing(corrections: Sequence[Correction]) -> Sequence[Correction]:
    """Pick the corrections of one night that are in force."""
    renewed = [at for at, each in enumerate(corrections, 1) if each.action == "renew"]
    return corrections[max(renewed, default=0) :]


def position(results: Sequence[NightResult], correction: Correction) -> int | None:
    """Where the result is that a correction is about."""
    own = [at for at, each in enumerate(results) if each.player == correction.player]
    return own[correction.entry - 1] if correction.entry <= len(own) else None


def corrected(night: Night, corrections: Iterable[Correction]) -> Night | None:
    """Apply corrections to a night, or return None if no result is left.

    To add a result that is there by now is to edit it.
    """
    results, house = list(night.results), night.house
    unit = next((each for each in results if each.winnings is not None), results[0]).unit
    for each in corrections:
        at = position(results, each)
        if each.action == "drop":
            return None
        if at is not None and each.action == "remove":
            del results[at]
        elif at is not None:
            results[at] = edited(results[at], each)
        elif each.action == "add" and each.player:
            results.append(edited(NightResult(night.line, each.player, unit), each))
        house = house if each.house is None else each.house
    if not results:
        return None
    entrants = night.entrants
    if entrants:
        listed = len(results) if entrants == len(night.results) else max(entrants, len(results))
        entrants = max(listed, *(each.place or 0 for each in results))
    return night._replace(results=tuple(results), house=house, entrants=entrants)


def edited(result: NightResult, correction: Correction) -> NightResult:
    given = {
        name: value
        for name in ("place", "knockouts", "points", "awarded")
        if (value := getattr(correction, name)) is not None
    }
    result = result._replace(**given)
    if all(getattr(correction, name) is None for name in _AMOUNTS):
        return result
    paid, prize, net = _completed(result)
    if correction.winnings is not None:
        paid = paid if correction.paid is None else correction.paid
        prize = None if paid is None else paid + correction.winnings
        return result._replace(
            paid=paid, prize=prize, winnings=correction.winnings, incomplete=False
        )
    # An incomplete result may hold bounties, which are in its winnings but not its prize.
    won = (net or 0) + (paid or 0) if correction.prize is None else correction.prize
    paid = paid if correction.paid is None else correction.paid
    prize = prize if correction.prize is None else correction.prize
    lacking = paid is None or prize is None or (result.incomplete and won != prize)
    return result._replace(paid=paid, prize=prize, winnings=won - (paid or 0), incomplete=lacking)


def _completed(result: NightResult) -> tuple[int | None, int | None, int | None]:
    """What was paid, the prize and the net. Any two of a complete result give the third."""
    paid, prize, net = result.paid, result.prize, result.winnings
    if net is not None and not result.incomplete:
        if prize is None and paid is not None:
            prize = net + paid
        elif paid is None and prize is not None:
            paid = prize - net
    return paid, prize, net
