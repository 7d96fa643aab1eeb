"""What a player's own page shows: their results at a glance, and the graph of their cash hands."""

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, NamedTuple, Unpack

from sqlalchemy import select

from tracker import money
from tracker.deals.expected import WaitForExpected
from tracker.deals.totals import money_first
from tracker.operation import Option, query
from tracker.player import cash
from tracker.player.cash import Stint
from tracker.player.finishes import outings
from tracker.player.profit import By, Profit, cautions, profits
from tracker.player.sessions import Session, latest_sessions, own_scope
from tracker.selection.filters import HandFilters
from tracker.selection.rooms import IN_A_TOURNAMENT
from tracker.selection.scope import Scope
from tracker.store.schema import boards, hands, rounds, tournaments
from tracker.store.stints import PLAYED
from tracker.transaction import Transaction

if TYPE_CHECKING:
    from tracker.render.lines import Chart

_SESSIONS, _HANDS = 8, 5
# A page waits for no more all-ins than these.
_ALL_INS = 5
# Up to so many hands, the graph has a point for each. Beyond, it has one for each stint.
_DRAWN_BY_HAND = 20_000


class BigHand(NamedTuple):
    tournament: str
    # Its number within the tournament, and the one that its room gave it.
    number: int
    reference: str | None
    time: dt.datetime | None
    cards: str
    board: str
    winnings: Decimal
    unit: str


class Overview(NamedTuple):
    player: str
    totals: list[Profit]
    groups: list[Profit]
    sessions: list[Session]
    # In each unit, the cash hands that won most and those that lost most.
    won: list[BigHand]
    lost: list[BigHand]
    notes: list[str]


@query
def overview(
    tx: Transaction,
    *,
    by: Annotated[By, Option("Split the results.")] = "month",
    **filters: Unpack[HandFilters],
) -> Overview:
    """Gather a player's profit, latest sessions and biggest cash hands."""
    scope = own_scope(tx, filters)
    played, finished = cash.cash_stints(scope, _ALL_INS), outings(scope)
    by_unit, groups = _by_unit(played).values(), profits(played, finished, by)
    return Overview(
        player=str(scope.player),
        totals=profits(played, finished, None),
        groups=groups[::-1] if by == "month" else groups,
        sessions=latest_sessions(played, _SESSIONS),
        won=[hand for own in by_unit for hand in _biggest(scope, own, 1)],
        lost=[hand for own in by_unit for hand in _biggest(scope, own, -1)],
        notes=cautions(scope, finished),
    )


def _by_unit(played: Sequence[Stint]) -> dict[str, list[Stint]]:
    units = sorted({each.unit for each in played}, key=money_first)
    return {unit: [each for each in played if each.unit == unit] for unit in units}


def _biggest(scope: Scope, played: Sequence[Stint], sign: int) -> list[BigHand]:
    """Find the hands that won most, or with a `sign` of -1 lost most, in the stints' one unit."""
    top = sorted(played, key=lambda each: -each.best if sign > 0 else each.worst)[:_HANDS]
    own = hands.c
    chosen = (
        select(tournaments.c.name, *rounds.c["number", "reference", "time"], own.cards)
        .add_columns(rounds.c.board, own.winnings, rounds.c.unit)
        .select_from(PLAYED.join(hands, own.round_id == rounds.c.id))
        .where(rounds.c.tournament_id.in_({each.tournament_id for each in top}), scope.rounds)
        .where(rounds.c.unit == played[0].unit, rounds.c.kind == "recorded", ~IN_A_TOURNAMENT)
        .where(own.player_id == scope.player_id, sign * own.winnings > 0)
        .order_by((sign * own.winnings).desc(), rounds.c.id)
    )
    return [
        BigHand._make((*head, next(iter(boards(board)), ""), money.decimal(winnings), unit))
        for *head, board, winnings, unit in scope.connection.execute(chosen.limit(_HANDS))
    ]


class Graph(NamedTuple):
    charts: list["Chart"]
    # How many all-ins are not yet worked out. A chart that has one has no expected line.
    pending: int


@query
def graph(
    tx: Transaction, *, expected: WaitForExpected = False, **filters: Unpack[HandFilters]
) -> Graph:
    """Chart a player's cash winnings hand by hand, beside those expected, in each unit."""
    scope = own_scope(tx, filters)
    played = cash.cash_stints(scope, None if expected else _ALL_INS)
    if sum(each.hands for each in played) <= _DRAWN_BY_HAND:
        all_ins = [each for each in played if not each.hands]
        played = [each for each in cash.cash_stints(scope, 0, by_hand=True) if each.hands] + all_ins
    charts = [_chart(unit, own) for unit, own in _by_unit(played).items()]
    return Graph(charts, sum(each.due is None for each in played))


def _chart(unit: str, played: Sequence[Stint]) -> "Chart":
    import numpy as np

    from tracker.render.lines import Chart, Line

    def when(stint: Stint) -> tuple[dt.datetime, int, bool]:
        day = dt.datetime.combine(stint.date or dt.date.max, dt.time.min)
        return stint.first_time or day, stint.round_id, not stint.hands

    in_order = sorted(played, key=when)
    gains = [(0, 0, 0), *((each.hands, each.winnings, each.due or 0) for each in in_order)]
    steps, winnings, due = np.array(gains, np.int64).cumsum(axis=0).T
    # An all-in takes no step of its own, so the last point of each step stands.
    last = np.flatnonzero(np.diff(steps, append=-1))
    lines = [Line("won", steps[last], winnings[last])]
    if cash.due(played) is not None:
        lines.append(Line("expected", steps[last], (winnings + due)[last]))
    return Chart("winnings", unit, "hands", lines)
