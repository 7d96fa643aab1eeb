"""A player's cash hands, read as stints, and the sessions that those make."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, FromClause, Select, exists, literal, select, tuple_

from tracker.deals.expected import not_worked_out
from tracker.deals.streams import stream
from tracker.selection.rooms import IN_A_TOURNAMENT, stakes_of
from tracker.selection.scope import Scope
from tracker.store import stints as stored
from tracker.store.all_ins import AT_STAKE
from tracker.store.paging import batches
from tracker.store.schema import entries, hands, plays, rounds, seats, stints, tournaments

GAP = dt.timedelta(minutes=30)


class Stint(NamedTuple):
    """Some of a player's hands, with no gap that could end a session. Amounts are hundredths.

    One with no hands stands for the luck of an all-in, whose hand is in another.
    """

    hands: int
    winnings: int
    # What must be added to the winnings to give those expected. None if that is not worked out.
    due: int | None
    # The most that one of its hands won, and the least.
    best: int
    worst: int
    first_time: dt.datetime | None
    last_time: dt.datetime | None
    round_id: int
    tournament_id: int
    tournament_key: str | None
    date: dt.date | None
    unit: str
    big_blind: int | None
    room: str | None
    table_name: str | None
    game: str | None
    # The night whose results hold these hands' money too.
    ledger_id: int | None
    high_stake: int | None
    low_stake: int | None
    by_bets: int

    @property
    def table(self) -> object:
        """Give a key that tells its table from others. A fast-fold pool is one table."""
        key = self.tournament_key or ""
        return key.rpartition(":")[0] if ":table:" in key else (self.room, self.table_name)


def cash_stints(scope: Scope, most_all_ins: int | None, *, by_hand: bool = False) -> list[Stint]:
    """Read the cash hands of the scope's player. New all-ins are worked out if they are few."""
    own = select(entries.c.tournament_id, entries.c.player_id).join(tournaments).correlate(None)
    own = own.where(entries.c.player_id == scope.player_id, scope.of_unit(entries.c.unit))
    own = own.where(scope.tournaments, ~stored.IS_A_ROOMS, entries.c.rounds > 0)
    if by_hand:
        parts = [stored.computed(own, by_hand=True)]
    else:
        is_kept = exists().where(
            stints.c.tournament_id == entries.c.tournament_id,
            stints.c.player_id == entries.c.player_id,
        )
        kept = select(stints).where(stints.c.player_id == scope.player_id)
        kept = kept.where(
            stints.c.tournament_id.in_(own.with_only_columns(entries.c.tournament_id))
        )
        parts = [kept, stored.computed(own.where(~is_kept))]
    found: list[Stint] = []
    for part in (each.subquery() for each in parts):
        sums = (*part.c["hands", "winnings"], literal(0), *part.c["best", "worst"])
        query = _with_its_round(scope, part, *sums, *part.c["first_time", "last_time"])
        found += map(Stint._make, stream(scope, query))
    return found + _all_ins(scope, most_all_ins)


def _with_its_round(
    scope: Scope, part: FromClause, *figures: ColumnElement[Any]
) -> Select[*tuple[Any, ...]]:
    """Select some figures and then the other fields of a `Stint`, for the selected cash hands."""
    source = part.join(rounds, rounds.c.id == part.c.round_id).join(tournaments).outerjoin(plays)
    return (
        select(*figures, rounds.c.id, *tournaments.c["id", "key", "date"])
        .add_columns(*rounds.c["unit", "big_blind"])
        .add_columns(*plays.c["room", "table_name", "game", "ledger_id"], *stakes_of(plays))
        .select_from(source)
        .where(scope.rounds, scope.of_unit(rounds.c.unit), ~IN_A_TOURNAMENT)
    )


def _all_ins(scope: Scope, most: int | None) -> list[Stint]:
    """Read the luck of each all-in. Those that are new are worked out, if no more than `most`."""
    # As a list, the few seats at stake are read from their index before any other table is.
    at_stake = select(seats.c.round_id, seats.c.seat).where(AT_STAKE).correlate(None)
    part = (
        select(*hands.c["round_id", "seat", "winnings"], seats.c.expected)
        .join_from(hands, seats)
        .where(tuple_(hands.c.round_id, hands.c.seat).in_(at_stake))
        .where(hands.c.player_id == scope.player_id)
        .where(seats.c.expected.is_distinct_from(hands.c.winnings))
        .subquery()
    )
    none, luck = literal(0), part.c.expected - part.c.winnings
    query = _with_its_round(scope, part, none, none, luck, none, none, rounds.c.time, rounds.c.time)
    found, pending = [], []
    for *fields, seat, winnings in stream(scope, query.add_columns(part.c.seat, part.c.winnings)):
        if (stint := Stint._make(fields)).due is None:
            pending.append((stint, seat, winnings))
        else:
            found.append(stint)
    if not pending or (most is not None and len(pending) > most):
        return found + [stint for stint, _, _ in pending]
    ids = [stint.round_id for stint, _, _ in pending]
    with scope.watch("Working out all-ins") as progress:
        scope.all_ins.work_out(ids, progress)
    expected = {k: n for batch in batches(ids) for k, n in scope.all_ins.expected(batch).items()}
    return found + [s._replace(due=expected[s.round_id, seat] - won) for s, seat, won in pending]


def in_sessions(played: Iterable[Stint]) -> Iterator[list[Stint]]:
    """Divide stints into sessions, the earliest first, and each session by its units."""
    by_unit: dict[str, list[Stint]] = defaultdict(list)
    end = dt.datetime.min
    for stint in sorted((each for each in played if each.first_time), key=attrgetter("first_time")):
        assert stint.first_time and stint.last_time
        if stint.first_time - end > GAP:
            yield from by_unit.values()
            by_unit.clear()
        by_unit[stint.unit].append(stint)
        end = max(end, stint.last_time)
    yield from by_unit.values()


def span(session: Sequence[Stint]) -> tuple[dt.datetime, dt.datetime]:
    """Give the start of a session's first hand, and that of its last."""
    times = [time for each in session for time in (each.first_time, each.last_time) if time]
    return min(times), max(times)


def due(played: Iterable[Stint]) -> int | None:
    """Add up what all-ins were due beyond what they won, if all are worked out."""
    amounts = [each.due for each in played]
    return None if None in amounts else sum(filter(None, amounts))


def rate(part: int | Decimal, whole: int) -> Decimal | None:
    """Divide to two decimals."""
    # Adding nothing turns -0.00 into 0.00.
    return round(Decimal(part) / whole, 2) + 0 if whole else None


def per_hour(winnings: int, seconds: int) -> Decimal | None:
    return rate(36 * winnings, seconds)


def pending_note(played: Iterable[Stint]) -> list[str]:
    return not_worked_out(sum(each.due is None for each in played))
