"""Sessions: a player's cash hands with no gap of over half an hour."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, NamedTuple, Unpack

from tracker import money
from tracker.answer import Answer
from tracker.deals.expected import FEW_ALL_INS, WaitForExpected
from tracker.names import counted
from tracker.operation import Limit, Offset, query
from tracker.player import cash
from tracker.player.cash import Stint
from tracker.render.table import Column, amount
from tracker.selection.filters import HandFilters
from tracker.selection.me import require_me
from tracker.selection.scope import Scope
from tracker.transaction import Transaction

Signed = Annotated[Decimal | None, Column(signed=True)]


class Session(NamedTuple):
    """The hands of one session that were played in one unit. Times are UTC."""

    start: dt.datetime
    end: Annotated[dt.datetime, Column(spare=0)]
    hours: Decimal
    tables: Annotated[int, Column(spare=1)]
    hands: int
    winnings: Annotated[Decimal, Column(signed=True)]
    expected: Annotated[Signed, Column(signed=True, spare=3)]
    per_hour: Annotated[Signed, Column(signed=True, spare=2)]
    unit: str


@query
def sessions(
    tx: Transaction,
    *,
    expected: WaitForExpected = False,
    limit: Limit = None,
    offset: Offset = 0,
    **filters: Unpack[HandFilters],
) -> Answer[Session]:
    """List your cash sessions, the latest first.

    A session is cash hands, at any tables, with no gap of over 30 minutes between their starts.
    It lasts from its first hand's start to its last's. Name a player to see theirs.

    Example:
      tracker sessions --limit 10
      tracker sessions Ada --since 2026-03-01
    """
    scope = own_scope(tx, filters)
    played = cash.cash_stints(scope, None if expected else FEW_ALL_INS)
    rows = latest_sessions(played, None if limit is None else offset + limit)[offset:]
    notes = cash.pending_note(played)
    if untimed := sum(each.hands for each in played if not each.first_time):
        notes.append(f"Left out for having no time: {counted(untimed, 'hand')}.")
    why = f"No cash hands of {scope.player} with a time are stored, or match the filters."
    return Answer(Session, rows, notes, None if limit == 0 else why)


def own_scope(tx: Transaction, filters: HandFilters) -> Scope:
    """Look up the filters. Where they name no player, it is me."""
    named = filters.get("player")
    return tx.scope(filters, player=require_me(tx).name if named is None else named)


def latest_sessions(played: Sequence[Stint], limit: int | None) -> list[Session]:
    return list(map(_session, list(cash.in_sessions(played))[::-1][:limit]))


def _session(played: Sequence[Stint]) -> Session:
    start, end = cash.span(played)
    seconds = int((end - start).total_seconds())
    winnings, due = sum(each.winnings for each in played), cash.due(played)
    return Session(
        start=start,
        end=end,
        hours=round(Decimal(seconds) / 3600, 2),
        tables=len({each.table for each in played}),
        hands=sum(each.hands for each in played),
        winnings=money.decimal(winnings),
        expected=amount(None if due is None else winnings + due),
        per_hour=cash.per_hour(winnings, seconds),
        unit=played[0].unit,
    )
