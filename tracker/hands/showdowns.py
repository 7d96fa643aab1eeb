"""What parts a player's winnings from hand histories: showdowns, and the luck of all-ins."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import false, func, select, true

from tracker.deals.totals import cautions
from tracker.hands.search import at_showdown
from tracker.names import counted
from tracker.selection.scope import Scope
from tracker.store.paging import among, batches
from tracker.store.schema import hands, rounds, tournaments

# The running totals beside the winnings.
LINES = ("expected", "showdown", "non_showdown")
AS_THEY_FELL = "Luck is not taken out of"


class Showdown(NamedTuple):
    round_id: int
    seat: int
    player_id: int
    winnings: int
    expected: int


def has_histories(scope: Scope, unit: str | None) -> bool:
    """Whether any selected round is from a hand history."""
    # Only those have a key, which has an index.
    query = select(rounds.c.id).join(tournaments).where(rounds.c.key.is_not(None), scope.rounds)
    query = query.where(rounds.c.kind == "recorded", rounds.c.unit == unit if unit else true())
    return scope.connection.scalar(query.limit(1)) is not None


def line_cautions(scope: Scope) -> list[str]:
    """What running totals leave out, and what their three other lines do."""
    covered = select(func.count(rounds.c.id.distinct())).join_from(rounds, hands).join(tournaments)
    covered = covered.where(rounds.c.id.in_(scope.in_ledgers), scope.rounds)
    covered = covered.where(scope.of_unit(rounds.c.unit), scope.of_player(hands.c.player_id))
    notes = cautions(scope, AS_THEY_FELL)
    if count := scope.connection.scalar(covered):
        notes.append(
            f"{AS_THEY_FELL} {counted(count, 'hand')} whose money is taken from a ledger."
            " With --game or --stakes, the hands count in the ledger's place."
        )
    return notes


def showdowns(scope: Scope, round_ids: Sequence[int]) -> list[Showdown]:
    """The selected players' hands at the showdowns of these rounds. Deals have none."""
    own, found = hands.c, []
    query = select(own.round_id, own.seat, own.player_id, own.winnings)
    query = query.where(own.folded == false(), scope.of_player(own.player_id), at_showdown(hands))
    for ids in batches(round_ids):
        rows = scope.connection.execute(query.where(among(own.round_id, ids))).all()
        expected = scope.all_ins.expected(list({row.round_id for row in rows}))
        found += [Showdown(*row, expected.get((row[0], row[1]), row[3])) for row in rows]
    return found
