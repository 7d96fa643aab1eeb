"""Where each night's money went: to the players, to the house, or nowhere that is known."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import func, select

from tracker import money
from tracker.answer import Answer
from tracker.errors import unknown
from tracker.league.nights import Finish, Night
from tracker.league.payouts import shares
from tracker.league.pool import is_rounding
from tracker.messages import Flag, Message
from tracker.names import some
from tracker.operation import Option, query
from tracker.selection.filters import Filters
from tracker.selection.scope import Scope, Selection
from tracker.standings.points import nights
from tracker.store.schema import entries, rounds, tournaments
from tracker.transaction import Transaction

Gaps = Annotated[Literal["house"] | None, Option("Give the house what nights leave unexplained.")]


class Book(NamedTuple):
    """A night, or a tournament's rounds, in one unit. Amounts are hundredths."""

    tournament: str
    date: dt.date | None
    unit: str
    # What the house took; negative where it added.
    house: int
    # What was paid in and went to nobody; negative where more came out than went in.
    gap: int
    # Where the gap is only rounding: the coin that each of some players gains or loses to close it.
    rounding: dict[str, int]

    @property
    def unexplained(self) -> int:
        return 0 if self.rounding else self.gap


def books(scope: Scope, nights: Sequence[Night]) -> list[Book]:
    """List by date the selection's books in which the house has a part or there is a gap."""
    found = []
    of_nights: Counter[tuple[str, str]] = Counter()
    for night in nights:
        by_unit = defaultdict(list)
        for finish in night.finishes:
            if finish.winnings is not None:
                by_unit[finish.unit].append(finish)
        for index, (unit, own) in enumerate(by_unit.items()):
            net = sum(each.winnings or 0 for each in own)
            house = 0 if index else night.house or _room_fees(night, -net)
            of_nights[night.tournament, unit] += net
            gap = -net - house
            found.append(Book(night.tournament, night.date, unit, house, gap, _rounding(own, gap)))
    found += _of_rounds(scope, of_nights)
    found.sort(key=lambda each: each.date or dt.date.max)
    return [each for each in found if (each.house or each.gap) and scope.unit in (None, each.unit)]


def _room_fees(night: Night, missing: int) -> int:
    """Add up a room's fees, where that is just what the players lost between them."""
    paid = sum(each.paid or 0 for each in night.finishes)
    fees = night.fee * (paid // night.buy_in) if night.fee and night.buy_in else 0
    return fees if fees == missing else 0


def _rounding(finishes: list[Finish], gap: int) -> dict[str, int]:
    """Close a gap with a coin each from the biggest winner down, so losers pay what they put in."""
    if not gap or any(each.incomplete for each in finishes):
        return {}
    in_order = sorted(finishes, key=lambda each: -(each.winnings or 0))
    players = list(dict.fromkeys(each.player for each in in_order))
    coin = money.smallest_coin(finishes[0].unit)
    if not is_rounding(gap, len(players), coin):
        return {}
    parts = shares(abs(gap), [1] * len(players), coin)
    sign = 1 if gap > 0 else -1
    return {player: sign * part for player, part in zip(players, parts, strict=True) if part}


def _of_rounds(scope: Scope, of_nights: Counter[tuple[str, str]]) -> Iterator[Book]:
    run, entries = scope.connection.execute, scope.entries()
    key = (rounds.c.tournament_id, rounds.c.unit)
    raked = select(*key, func.sum(rounds.c.rake - rounds.c.house)).select_from(
        rounds.join(tournaments)
    )
    raked = raked.where(scope.rounds, rounds.c.rake.is_not(None)).group_by(*key)
    rake = {(each, unit): int(amount or 0) for each, unit, amount in run(raked)}
    own = (tournaments.c.id, tournaments.c.name, tournaments.c.date, entries.c.unit)
    query = (
        select(*own, func.sum(entries.c.winnings))
        .join_from(entries, tournaments, tournaments.c.id == entries.c.tournament_id)
        .group_by(*own, tournaments.c.position)
        .having(func.sum(entries.c.rounds) > 0)
        .order_by(tournaments.c.position, tournaments.c.id, entries.c.unit)
    )
    for tournament_id, name, date, unit, net in run(query):
        house = rake.get((tournament_id, unit), 0)
        yield Book(name, date, unit, house, of_nights[name, unit] - int(net or 0) - house, {})


def out_by(uneven: Sequence[Book]) -> str:
    """Say how much more was won than lost, the furthest out first: `Night 4: -2.50, N2: +1`."""
    in_order = sorted(uneven, key=lambda each: -abs(each.gap))
    return some([f"{each.tournament}: {money.decimal(-each.gap):+,}" for each in in_order], 5)


class Taking(NamedTuple):
    """What the house took from one night."""

    tournament: str
    date: dt.date | None
    # Negative where the house added to the prizes.
    amount: Decimal
    # Within the selection, in this unit.
    balance: Decimal
    unit: str


def takings(scope: Scope, *, gaps: bool = False) -> tuple[list[Taking], list[str]]:
    """List what the house took, with notes. With `gaps`, it also has what is unexplained."""
    known = scope.connection.scalars(select(entries.c.unit).distinct()).all()
    if scope.unit and known and scope.unit not in known:
        raise unknown("unit", scope.unit, known)
    every = books(scope, nights(scope))
    rows = []
    balances: Counter[str] = Counter()
    for each in every:
        if amount := _amount(each, gaps):
            balances[each.unit] += amount
            balance = money.decimal(balances[each.unit])
            rows.append(
                Taking(each.tournament, each.date, money.decimal(amount), balance, each.unit)
            )
    if scope.player_id is not None:
        played = (
            select(tournaments.c.name).join(entries).where(scope.of_player(entries.c.player_id))
        )
        names = set(scope.connection.scalars(played))
        rows = [row for row in rows if row.tournament in names]
    notes = scope.cautions()
    uneven = [each for each in every if each.unexplained and each.unit not in money.NOT_MONEY]
    if uneven and not gaps:
        notes.append(
            Message(
                "Unexplained, and not counted without ",
                Flag("gaps", "house"),
                f": {out_by(uneven)}.",
            )
        )
    if scope.is_part:
        whole = Scope(scope.connection, Selection(unit=scope.unit))
        in_all = house_balances(whole, gaps=gaps)
        if others := [money.shown(in_all[u], u) for u in balances if in_all[u] != balances[u]]:
            notes.append(f"Over all nights, the house's balance is {' and '.join(others)}.")
    return rows, notes


def house_balances(scope: Scope, *, gaps: bool = False) -> Counter[str]:
    """Work out the house's balance in each unit."""
    balances: Counter[str] = Counter()
    for each in books(scope, nights(scope)):
        balances[each.unit] += _amount(each, gaps)
    return balances


def _amount(book: Book, gaps: bool) -> int:
    return book.house + (book.unexplained if gaps else 0)


@query
def house(tx: Transaction, *, gaps: Gaps = None, **filters: Unpack[Filters]) -> Answer[Taking]:
    """Show what the house took and gave, night by night.

    Fees, rake and what is kept from a pool go to it, and added prizes come from it.

    Example:
      tracker house --season 2026
    """
    rows, notes = takings(tx.scope(filters), gaps=bool(gaps))
    return Answer(Taking, rows, notes, "The house took nothing here, and gave nothing.")
