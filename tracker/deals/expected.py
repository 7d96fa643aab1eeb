"""The selected all-ins whose expected winnings differ from what they won."""

from typing import Annotated, Any, NamedTuple

from sqlalchemy import ColumnElement, select

from tracker.messages import Flag, Message
from tracker.names import counted
from tracker.operation import Option
from tracker.selection.scope import Scope
from tracker.store.all_ins import AT_STAKE, is_seat_of
from tracker.store.paging import batches
from tracker.store.schema import hands, players, plays, rounds, seats, tournaments

# An all-in before the flop has 1.7 million boards, so more than these are not worked out unasked.
FEW_ALL_INS = 300

WaitForExpected = Annotated[
    bool, Option("Work out the expected winnings of every all-in, however many are new.")
]


class AllInSeat(NamedTuple):
    """One player's hand in an all-in. Amounts are hundredths."""

    round_id: int
    seat: int
    winnings: int
    expected: int
    big_blind: int | None
    # The values of the columns that were asked for.
    keys: tuple[Any, ...]


class AllInLuck(NamedTuple):
    # None if some are withheld from the reader, or are left to work out.
    seats: list[AllInSeat] | None
    # How many all-ins are left to work out.
    pending: int = 0


def work_out_unless_many(scope: Scope, *, wait: bool) -> int:
    """Work out the selected all-ins that are new, if they are few. Count those that are left."""
    if scope.hides_expected:
        return 0
    pending = scope.all_ins.pending(scope.rounds & scope.of_unit(rounds.c.unit), scope.player_id)
    if len(pending) > FEW_ALL_INS and not wait:
        return len(pending)
    if pending:
        scope.work_out_all_ins(scope.rounds)
    return 0


def all_in_luck(scope: Scope, *keys: ColumnElement[Any], wait: bool = False) -> AllInLuck:
    """Read the selected player's lucky and unlucky all-ins, or everyone's, each with `keys`."""
    if (pending := work_out_unless_many(scope, wait=wait)) or scope.hides_expected:
        return AllInLuck(None, pending)
    chosen = scope.rounds & scope.of_unit(rounds.c.unit)
    differs = seats.c.expected.is_distinct_from(hands.c.winnings)
    # An outer join is dropped where no key needs it.
    source = seats.join(hands).join(rounds).join(tournaments).outerjoin(plays)
    source = source.outerjoin(players, players.c.id == hands.c.player_id)
    query = (
        select(
            *hands.c["round_id", "seat", "winnings"], seats.c.expected, rounds.c.big_blind, *keys
        )
        .select_from(source)
        .where(chosen, is_seat_of(scope.player_id), AT_STAKE, differs)
    )
    rows = scope.connection.execute(query).all()
    # What is new is not stored yet.
    unsure = {row[0] for row in rows if row[3] is None}
    told: dict[tuple[int, int], int] = {}
    for ids in batches(unsure):
        told |= scope.all_ins.expected(ids)
    found = []
    for round_id, seat, won, stored, big_blind, *own in rows:
        expected = told.get((round_id, seat), won) if round_id in unsure else stored
        found.append(AllInSeat(round_id, seat, won, expected, big_blind, tuple(own)))
    return AllInLuck(found)


def not_worked_out(count: int) -> list[str]:
    if not count:
        return []
    left = f"Expected winnings are left empty for {counted(count, 'all-in')} not yet worked out. "
    return [Message(left, Flag("expected"), " does that, once.")]
