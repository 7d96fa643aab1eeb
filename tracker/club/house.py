"""Where each night's money went: to the players, to the house, or nowhere that is known."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Unpack

from sqlalchemy import BigInteger, Connection, cast, func, select, union

from tracker import money
from tracker.answer import Answer
from tracker.club.transfers import House, entered
from tracker.errors import unknown
from tracker.league.debts import HOUSE
from tracker.league.payouts import shares
from tracker.league.pool import is_rounding
from tracker.messages import Flag, Message, Topic
from tracker.names import some
from tracker.operation import Option, query
from tracker.selection.filters import Filters
from tracker.selection.owed import OwedScope
from tracker.selection.scope import NIGHT_DATE, Scope, Selection
from tracker.store import schema
from tracker.store.paging import AnyRow
from tracker.store.schema import entries, nights, results, rounds, tournaments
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


def books(scope: Scope) -> list[Book]:
    """List by date the selection's books in which the house has a part or there is a gap."""
    own, unit = results.c, scope.result_unit.label("its_unit")
    of_night = (nights.c.id, nights.c.source_id, nights.c.house, nights.c.fee, nights.c.buy_in)
    sums = (cast(func.sum(own[name]), BigInteger).label(name) for name in ("winnings", "paid"))
    finishes = (
        select(own.night_id, unit, func.min(own.id).label("first"), *sums)
        .add_columns(func.count().label("players"))
        .select_from(
            results.join(nights).join(tournaments, tournaments.c.id == nights.c.tournament_id)
        )
        .where(scope.nights, own.winnings.is_not(None))
        .group_by(own.night_id, "its_unit")
        .subquery()
    )
    query = (
        select(tournaments.c.name, NIGHT_DATE.label("day"), *of_night, finishes)
        .select_from(nights.join(tournaments).join(finishes, finishes.c.night_id == nights.c.id))
        .order_by(NIGHT_DATE.nulls_last(), nights.c.source_id, nights.c.id, finishes.c.first)
    )
    found, last = [], None
    of_nights: Counter[tuple[str, str]] = Counter()
    for night in scope.connection.execute(query).all():
        # The house's part is in a night's first unit.
        house = 0 if night.id == last else night.house or _room_fees(night)
        last, gap = night.id, -night.winnings - house
        of_nights[night.name, night.its_unit] += night.winnings
        rounding = _rounding(scope, night, gap)
        found.append(Book(night.name, night.day, night.its_unit, house, gap, rounding))
    found += _of_rounds(scope, of_nights)
    found.sort(key=lambda each: each.date or dt.date.max)
    return [each for each in found if (each.house or each.gap) and scope.unit in (None, each.unit)]


def _room_fees(night: AnyRow) -> int:
    """Add up a room's fees, where that is just what the players lost between them."""
    fees: int = night.fee * ((night.paid or 0) // night.buy_in) if night.fee and night.buy_in else 0
    return fees if fees == -night.winnings else 0


def _rounding(scope: Scope, night: AnyRow, gap: int) -> dict[str, int]:
    """Close a gap with a coin each from the biggest winner down, so losers pay what they put in."""
    coin, own = money.smallest_coin(night.its_unit), results.c
    if not gap or not is_rounding(gap, night.players, coin):
        return {}
    query = select(schema.players.c.name, own.incomplete).join(results)
    query = query.where(own.night_id == night.id, own.winnings.is_not(None))
    query = query.where(scope.result_unit == night.its_unit).order_by(own.winnings.desc(), own.id)
    finishes = scope.connection.execute(query).all()
    players = list(dict.fromkeys(each.name for each in finishes))
    if any(each.incomplete for each in finishes) or not is_rounding(gap, len(players), coin):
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
    """What the house took from one night or in dues, or spent."""

    # Or what the dues or the expense were for.
    tournament: str
    date: dt.date | None
    # Negative where the house added to the prizes, or had an expense.
    amount: Decimal
    # Within the selection, in this unit.
    balance: Decimal
    unit: str


def _books_and_charges(scope: Scope) -> list[Book]:
    """List the books by date, with one more for each change that charged dues or an expense."""
    charged: dict[int, Book] = {}
    for each in entered(scope, schema.charges, House()):
        is_spent = each.kind == "expense" and each.debt.payer == HOUSE
        amount = each.debt.amount * (-1 if is_spent else each.kind == "dues")
        if amount and each.is_selected and scope.unit in (None, each.unit):
            title = ": ".join(filter(None, (str(each.kind).capitalize(), each.why)))
            book = charged.get(each.source_id) or Book(title, each.day, each.unit, 0, 0, {})
            charged[each.source_id] = book._replace(house=book.house + amount)
    return sorted([*books(scope), *charged.values()], key=lambda each: each.date or dt.date.max)


def takings(scope: Scope, *, gaps: bool = False) -> tuple[list[Taking], list[str]]:
    """List what the house took, with notes. With `gaps`, it also has what is unexplained."""
    units = union(select(entries.c.unit), select(schema.charges.c.unit))
    known = scope.connection.scalars(units).all()
    if scope.unit and known and scope.unit not in known:
        raise unknown("unit", scope.unit, known)
    owed, notes = OwedScope(scope), scope.cautions()
    every = _books_and_charges(owed)
    # The rooms' takings are shown only by themselves, and never added to a club's balance.
    is_online = owed.leaves_some_out and not any(_amount(each, gaps) for each in every)
    if is_online:
        every = _books_and_charges(scope)
    elif owed.leaves_some_out:
        notes.append(Message("Left out: what online rooms took.", topic=Topic.CAPTION))
    rows, balances = _with_balances(every, gaps)
    if scope.player_id is not None:
        played = (
            select(tournaments.c.name).join(entries).where(scope.of_player(entries.c.player_id))
        )
        names = set(scope.connection.scalars(played))
        rows = [row for row in rows if row.tournament in names]
    uneven = [each for each in every if each.unexplained and each.unit not in money.NOT_MONEY]
    if uneven and not gaps:
        notes.append(
            Message(
                "Unexplained, and not counted without ",
                Flag("gaps", "house"),
                f": {out_by(uneven)}.",
            )
        )
    if scope.is_part and not is_online:
        in_all = _club_balances(scope.connection, scope.unit, gaps)
        if others := [money.shown(in_all[u], u) for u in balances if in_all[u] != balances[u]]:
            notes.append(f"Over all nights, the house's balance is {' and '.join(others)}.")
    return rows, notes


def _with_balances(every: Sequence[Book], gaps: bool) -> tuple[list[Taking], Counter[str]]:
    """List what the house took with its running balance, and give each unit's last balance."""
    rows = []
    balances: Counter[str] = Counter()
    for each in every:
        if amount := _amount(each, gaps):
            balances[each.unit] += amount
            balance = money.decimal(balances[each.unit])
            rows.append(
                Taking(each.tournament, each.date, money.decimal(amount), balance, each.unit)
            )
    return rows, balances


def house_balances(scope: Scope, *, gaps: bool = False) -> Counter[str]:
    """Work out the house's balance in each unit."""
    balances: Counter[str] = Counter()
    for each in _books_and_charges(scope):
        balances[each.unit] += _amount(each, gaps)
    return balances


def _club_balances(connection: Connection, unit: str | None, gaps: bool = False) -> Counter[str]:
    return house_balances(OwedScope(Scope(connection, Selection(unit=unit))), gaps=gaps)


def kitty(connection: Connection, unit: str) -> int:
    """Work out the club's whole balance in a unit. What an online room took is not the club's."""
    return _club_balances(connection, unit)[unit]


def _amount(book: Book, gaps: bool) -> int:
    return book.house + (book.unexplained if gaps else 0)


@query
def house(tx: Transaction, *, gaps: Gaps = None, **filters: Unpack[Filters]) -> Answer[Taking]:
    """Show what the house took and gave, night by night.

    Fees, dues, rake and what is kept from a pool go to it. Added prizes, awards and expenses come
    from it.

    Example:
      tracker house --season 2026
    """
    rows, notes = takings(tx.scope(filters), gaps=bool(gaps))
    return Answer(Taking, rows, notes, "The house took nothing here, and gave nothing.")
