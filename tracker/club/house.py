"""What the house took and gave, night by night."""

import datetime as dt
from collections import Counter
from decimal import Decimal
from typing import NamedTuple, Unpack

from sqlalchemy import select

from tracker import money
from tracker.answer import Answer
from tracker.club.books import Book, books, out_by
from tracker.club.paid import Gaps
from tracker.errors import unknown
from tracker.messages import Flag, Message
from tracker.operation import query
from tracker.selection.filters import Filters
from tracker.selection.scope import Scope, Selection
from tracker.standings.points import nights
from tracker.store.schema import entries, tournaments
from tracker.transaction import Transaction


class Taking(NamedTuple):
    tournament: str
    date: dt.date | None
    # Negative where the house added to the prizes.
    amount: Decimal
    # Within the selection, in this unit.
    balance: Decimal
    unit: str


def takings(scope: Scope, *, gaps: bool = False) -> tuple[list[Taking], list[str]]:
    """The rows, and notes. With `gaps`, the house also has what nights leave unexplained."""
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
    """By unit."""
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
