"""Settling as a change, and the accounts by which a change stays with a player."""

from sqlalchemy import Connection, select

from tracker.progress import Progress, unwatched
from tracker.rules import rule_set
from tracker.store import settling
from tracker.store.change import Change
from tracker.store.identity import account_of
from tracker.store.kinds.deals import Settling
from tracker.store.schema import accounts, source_players


def accounts_of(connection: Connection, player_id: int) -> tuple[str, ...]:
    """List a player's accounts, the one that was met first before the others."""
    named = source_players.c
    met = select(named.account).filter_by(player_id=player_id).where(named.account.is_not(None))
    first = connection.scalar(met.order_by(named.source_id, named.position).limit(1))
    owned = connection.execute(
        select(accounts.c.room, accounts.c.account).filter_by(player_id=player_id)
    )
    return tuple(
        sorted((account_of(*row) for row in owned), key=lambda account: (account != first, account))
    )


def settle(
    connection: Connection,
    tournament: str | None,
    rules: str | None,
    progress: Progress = unwatched,
) -> tuple[int, list[int], list[str]]:
    """Settle what is open, and what `rules` changes. Returns rounds, tournaments and notes."""
    counts, unrecorded = settling.settle(connection, tournament, rules, progress)
    if not counts:
        return 0, [], []
    change = Change(connection, " ".join(filter(None, ("settle", tournament, rules))))
    key = "" if tournament is None else change.tournaments.named(tournament).key
    change.add_typed("settle", [Settling(1, key, None, rules and rule_set(rules).name, unrecorded)])
    change.tournaments.touched.update(counts)
    change.finish()
    return sum(counts.values()), list(counts), change.notes
